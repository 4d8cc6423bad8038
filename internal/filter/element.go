package filter

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/limits"
)

// missingRequiredAttr is the fate of an allowed element that lacks an attribute
// that it needs. Its attributes have been reported.
const missingRequiredAttr = verdict.Keep + 1

// judge holds an element to the floor and the policy.
func (f *Filter) judge(at *site, implied bool) verdict.Answer {
	n := at.Element
	text := f.doc.Name(n.Name)
	if rule := floor.Element(n.NS, n.Name, text); rule != 0 {
		drops := f.Drops(n)
		at.lint.Forbidden(n, rule, !drops)
		if drops {
			return verdict.Answer{Fate: verdict.Drop}
		}
		return verdict.Answer{Fate: verdict.Unwrap}
	}

	f.kept = f.kept[:0]
	var fate verdict.Fate
	switch {
	case n.Flags&tree.Own != 0:
		fate = f.judgeOwn(at)
	case f.user != nil:
		fate = f.judgeByUserPolicy(at)
	default:
		e := f.compiled.Element(n.NS, n.Name, text)
		fate = e.Fate
		if fate == verdict.Keep {
			fate = f.judgeAttrs(at, e)
		}
	}
	if fate == verdict.Keep {
		if f.ClassPrefix != "" {
			f.prefixClasses(at)
		}
		switch n.HTMLName() {
		case names.Iframe:
			fate = f.finishFrame(at)
		case names.Img:
			fate = f.finishImage(n)
		}
	}
	switch {
	case fate == verdict.Keep:
		if len(f.kept) > f.budget.Limits.Attributes && !at.dryRun {
			f.budget.Fail(limits.Attributes, int(n.Start))
		}
		return verdict.Answer{Fate: verdict.Keep, Attrs: f.kept}
	case implied && (fate != verdict.Drop || !n.Name.In(names.TablePart)):
		if fate != missingRequiredAttr {
			at.lint.AllRemoved(n)
		}
		return verdict.Answer{Fate: verdict.Keep}
	case fate == verdict.Drop || floor.HidesContent(n.Name):
		at.lint.Node(diag.ElementDropped, n)
		return verdict.Answer{Fate: verdict.Drop}
	case fate == missingRequiredAttr && (n.Name == names.A || n.Name == names.Img) && f.lostAttr(n):
		at.lint.Blame(n)
	case fate == missingRequiredAttr:
		at.lint.Node(diag.MissingRequiredAttr, n)
	case n.NS != names.InHTML && !n.IsForeignPart():
		at.lint.Node(diag.ForeignUnwrapped, n)
	default:
		at.lint.Node(diag.ElementUnwrapped, n)
	}
	return verdict.Answer{Fate: verdict.Unwrap}
}

// judgeAttrs judges the attributes of an element that a policy of ours allows.
func (f *Filter) judgeAttrs(at *site, e *verdict.Element) verdict.Fate {
	n, forced := at.Element, e.Force()
	attrs := f.doc.AttrsOf(n)
	hasOwn := false
	for i := range attrs {
		at.Attr = &attrs[i]
		name := f.doc.Name(at.Attr.Name)
		if f.doc.OriginOf(at.Attr) != tree.Input {
			hasOwn = true
		} else if _, isForced := verdict.Find(forced, name); !isForced && (n.Name != names.Iframe || at.Attr.Name != names.Sandbox) {
			f.judgeAttr(at, e, name)
		}
	}
	if hasOwn {
		f.keepOwn(at, true)
	}
	required := f.hasRequired(e, 0)
	for _, a := range forced {
		before := len(f.kept)
		f.force(at, e, a)
		required = required || at.Attr != nil && f.hasRequired(e, before)
	}
	if !required {
		return missingRequiredAttr
	}
	if hasOwn {
		f.keepOwn(at, false)
	}
	return verdict.Keep
}

// finishImage removes an image that has lost its URL, and has no alt text, size or id to be there for.
func (f *Filter) finishImage(n *tree.Node) verdict.Fate {
	for _, a := range f.kept {
		switch a.Name {
		case "src", "srcset", "width", "height", "id":
			return verdict.Keep
		case "alt":
			if a.Value != "" {
				return verdict.Keep
			}
		case "style":
			if strings.Contains(a.Value, "width") || strings.Contains(a.Value, "height") {
				return verdict.Keep
			}
		}
	}
	if f.doc.Find(n, names.Src) == nil && f.doc.Find(n, names.Srcset) == nil {
		return verdict.Keep
	}
	return missingRequiredAttr
}

// lostAttr reports whether some attribute of n was not kept, and so has a finding.
func (f *Filter) lostAttr(n *tree.Node) bool {
	return slices.ContainsFunc(f.doc.AttrsOf(n), func(a tree.Attr) bool { return f.doc.OriginOf(&a) <= tree.OwnValue && !f.has(f.doc.Name(a.Name)) })
}

// hasRequired reports whether the kept attributes from index i on are enough for e.
func (f *Filter) hasRequired(e *verdict.Element, i int) bool {
	for _, name := range e.Require {
		if _, ok := verdict.Find(f.kept[i:], name); ok || name == "*" && len(f.kept) > i {
			return true
		}
	}
	return len(e.Require) == 0
}

func (f *Filter) has(name string) bool {
	_, ok := verdict.Find(f.kept, name)
	return ok
}

func (f *Filter) remove(name string) {
	f.kept = slices.DeleteFunc(f.kept, func(a verdict.Attr) bool { return a.Name == name })
}

// needsHref reports whether an attribute would have no meaning on n, as it is a link that leads nowhere.
func (f *Filter) needsHref(n *tree.Node, name string) bool {
	return (n.Name == names.A || n.Name == names.Area) && (name == "rel" || name == "target") && !f.has("href") && !f.has("xlink:href")
}

func (f *Filter) keep(name, value string) {
	f.kept = append(f.kept, verdict.Attr{Name: name, Value: value})
}

func (f *Filter) judgeAttr(at *site, e *verdict.Element, name string) {
	rule := e.Attribute(at.Attr.Name, name)
	if at.Attr.Name == names.Class && f.ClassPrefix != "" {
		at = listedOnly(*at, &rule)
	}
	if rule.Kind == 0 {
		at.lint.Removed(diag.AttributeNotAllowed, at.Place)
	} else if value, ok := f.allowedValue(at, &rule, f.doc.Value(at.Attr)); ok {
		f.keep(name, value)
	}
}

// force keeps a forced attribute, which goes last wherever the source had it.
// It points at.Attr to the source's, if there is one.
func (f *Filter) force(at *site, e *verdict.Element, forced verdict.Attr) {
	at.Attr = nil
	for i, attrs := 0, f.doc.AttrsOf(at.Element); i < len(attrs) && at.Attr == nil; i++ {
		if f.doc.Name(attrs[i].Name) == forced.Name && f.doc.OriginOf(&attrs[i]) == tree.Input {
			at.Attr = &attrs[i]
		}
	}
	if f.needsHref(at.Element, forced.Name) {
		if at.Attr != nil {
			f.judgeAttr(at, e, forced.Name)
		}
		return
	}
	value := forced.Value
	if at.Attr != nil {
		rule := e.Attribute(at.Attr.Name, forced.Name)
		if at.Attr.Name == names.Class && f.ClassPrefix != "" {
			at = listedOnly(*at, &rule)
		}
		if rule.Kind != 0 && (at.Attr.Name == names.Rel || at.Attr.Name == names.Class) {
			// The rule judges the rest alone, or it could refuse our own output.
			if rest, ok := f.allowedValue(at.silent(), &rule, mergeWords(f.doc.Value(at.Attr), forced.Value, false)); ok && rest != "" {
				value = strings.TrimSuffix(rest+" "+value, " ")
			}
		}
		at.lint.Forced(at.Place, value)
	}
	f.keep(forced.Name, value)
}
