package filter

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// allowedValue returns what to write for an attribute under a rule of ours.
func (f *Filter) allowedValue(at *site, rule *verdict.Attribute, value string) (string, bool) {
	if rule.Kind == verdict.ByWord {
		return f.filterClasses(at, rule, value)
	}
	kind, use := floor.KindOf(at.Element.NS, at.Element.Name, at.Attr.Name)
	value, ok := f.checkAttrValue(at, kind, use, value)
	switch {
	case !ok:
		return "", false
	case rule.Kind == verdict.ByValue && !f.allows(at, rule, f.unprefixed(kind, value)):
		at.lint.Removed(diag.ValueNotAllowed, at.Place)
		return "", false
	}
	return value, true
}

// checkAttrValue holds an attribute to the floor and the rules for URLs and CSS,
// and returns its value in the form that is written. It reports why if it refuses.
func (f *Filter) checkAttrValue(at *site, kind floor.Kind, use urlcheck.Use, value string) (string, bool) {
	if name := at.Attr.Name; floor.Attribute(at.Element.NS, name, f.doc.Name(name)) != 0 || floor.OpensPopover(name) {
		at.lint.Removed(diag.AttributeForbidden, at.Place)
		return "", false
	} else if f.Unboxed && box.AttrLeaves(at.Element, f.doc.Name(name), value, false) {
		at.lint.Removed(diag.AttrNeedsBox, at.Place)
		return "", false
	}
	at.lint.References(at.Place, decode.Attribute, at.Attr.Value)
	switch kind {
	case floor.Plain:
		return value, true
	case floor.Classes:
		if !box.MayHaveScope(value) || !slices.ContainsFunc(ascii.Fields(value), box.IsScope) {
			return value, true
		}
		return f.filterClasses(at, nil, value)
	case floor.ID, floor.IDRefs:
		return f.prefixIDs(at, kind, value), true
	case floor.Declarations:
		return f.filterStyle(at, value)
	case floor.Paint:
		return f.filterPaint(at, value)
	}
	return f.filterURLs(at, kind, value, func(raw string, span tree.Span) (urlcheck.URL, bool) { return f.checkURL(at, raw, use, span) })
}

// maxMisses is how many of a document's values bluemonday is asked about one
// at a time, before it is asked about all the rest at once.
const maxMisses = 64

func (f *Filter) allows(at *site, rule *verdict.Attribute, value string) bool {
	if f.values.Misses > maxMisses && !f.values.AskedAhead() && !at.dryRun {
		f.compiled.AskAhead(&f.values, f.constrainedValues)
	}
	return f.compiled.Allows(&f.values, rule, value)
}

// constrainedValues yields each value of the document that a rule of ours constrains.
func (f *Filter) constrainedValues(yield func(*verdict.Attribute, string) bool) {
	var rule verdict.Attribute
	for n := range f.doc.Elements {
		e, attrs := f.compiled.Element(n.NS, n.Name, f.doc.Name(n.Name)), f.doc.AttrsOf(n)
		for i := range attrs {
			rule = e.Attribute(attrs[i].Name, f.doc.Name(attrs[i].Name))
			if rule.Kind == verdict.ByValue && !yield(&rule, f.doc.Value(&attrs[i])) {
				return
			} else if rule.Kind != verdict.ByWord {
				continue
			}
			for word := range strings.FieldsFuncSeq(f.doc.Value(&attrs[i]), ascii.IsSpace[rune]) {
				if !yield(&rule, word) {
					return
				}
			}
		}
	}
}

// filterTokens maps each token of a list, which to is given with its offset.
// It returns value itself if no token changed, and whether any is left.
func (f *Filter) filterTokens(value string, to func(token string, offset int) (string, bool)) (string, bool) {
	out, changed := f.scratch[:0], false
	for i := 0; i < len(value); i++ {
		start := i
		for i < len(value) && !ascii.IsSpace(value[i]) {
			i++
		}
		if i == start {
			continue
		}
		token, ok := to(value[start:i], start)
		changed = changed || !ok || token != value[start:i]
		if !ok {
			continue
		}
		if len(out) > 0 {
			out = append(out, ' ')
		}
		out = append(out, token...)
	}
	f.scratch = out
	if changed {
		value = string(out)
	}
	return value, len(out) > 0
}

// filterClasses keeps the classes that the rule, if there is one, allows. None may pose as the scope of a style sheet.
func (f *Filter) filterClasses(at *site, rule *verdict.Attribute, value string) (string, bool) {
	first, offset := "", 0
	out, ok := f.filterTokens(value, func(class string, start int) (string, bool) {
		allowed := !box.IsScope(class) && (rule == nil || f.allows(at, rule, class))
		if !allowed && first == "" {
			first, offset = class, start
		}
		return class, allowed
	})
	if !ok {
		at.lint.NoteWith(diag.ClassesRemoved, at.Place, at.Attr.Span, diag.Detail{X: first})
	} else if first != "" {
		cursor := at.lint.Cursor(at.Attr)
		at.lint.NoteWith(diag.ClassRemoved, at.Place, cursor.Span(offset, offset+len(first)), diag.Detail{X: first})
	}
	return out, ok
}
