package filter

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// judgeByUserPolicy reads a user's policy's answer on an element.
func (f *Filter) judgeByUserPolicy(at *site) verdict.Fate {
	n, q := at.Element, &f.questions
	bare := n.Attrs.Start == n.Attrs.End
	if bare && n.Name != names.Iframe {
		return f.bare(n.Name)
	}
	var tag tagQuestion
	if !bare && int(n.Attrs.Start) < len(q.tags) {
		tag = q.tags[n.Attrs.Start]
	}
	if tag.element != n.Name {
		tag = f.askAboutTag(n)
	}
	var style *tree.Attr
	if tag.style == 0 || !q.styles[tag.style-1].refused {
		style = f.doc.Find(n, names.Style)
	}
	if style != nil && f.doc.OriginOf(style) != tree.Input {
		style = nil
	}
	answer := f.answer(tag.ticket)
	switch {
	case answer.Fate == verdict.Drop:
		return verdict.Drop
	case answer.Fate == verdict.Unwrap && !f.keepsStyle(n, style):
		return f.unwrappedByUserPolicy(at)
	}

	asked := q.attrs[tag.start:tag.end]
	f.keepAnswered(at, asked, answer.Attrs, style)
	f.keepOwn(at, true)
	if len(f.kept) == 0 || len(f.kept) == 1 && f.kept[0].Name == "style" {
		answer = f.askAboutStripped(n, answer)
		if answer.Fate != verdict.Keep && len(f.kept) == 0 {
			return missingRequiredAttr
		}
	}
	for _, name := range settable {
		if value, ok := verdict.Find(answer.Attrs, name); ok && isSetByPolicy(n, name) {
			if given, _ := verdict.Find(asked, name); given == "" {
				value = strings.TrimLeft(value, " ") // bluemonday adds to an empty rel with a space.
			}
			f.keep(name, value)
		}
	}
	f.keepOwn(at, false)
	return verdict.Keep
}

// keepAnswered keeps the attributes that the policy kept of those that it was
// asked about, and what it allows of style. bluemonday keeps their order, but
// for those that it can set.
func (f *Filter) keepAnswered(at *site, asked, answered []verdict.Attr, style *tree.Attr) {
	n, rest := at.Element, answered
	attrs := f.doc.AttrsOf(n)
	for i := range attrs {
		at.Attr = &attrs[i]
		name := f.doc.Name(at.Attr.Name)
		if len(asked) == 0 || asked[0].Name != name {
			// This is the style attribute, or one that our own checks refuse, and now say why.
			if at.Attr == style || at.lint != nil && !f.isOwn(at) {
				kind, use := floor.KindOf(n.NS, n.Name, at.Attr.Name)
				if value, ok := f.checkAttrValue(at, kind, use, f.doc.Value(at.Attr)); ok && at.Attr == style {
					f.keep(name, value)
				}
			}
			continue
		}
		for len(rest) > 0 && isSetByPolicy(n, rest[0].Name) {
			rest = rest[1:]
		}
		switch isKept := len(rest) > 0 && rest[0].Name == name; {
		case f.isOwn(at):
			if isKept {
				rest = rest[1:]
			}
		case isSetByPolicy(n, name):
			noteSettable(at, answered, name)
		case isKept:
			if value, ok := f.acceptAnswer(at, asked[0].Value, rest[0].Value); ok {
				f.keep(name, value)
			}
			rest = rest[1:]
		default:
			noteRefused(at)
		}
		asked = asked[1:]
	}
}

// acceptAnswer returns what to write for an attribute that the policy kept, and may have rewritten.
func (f *Filter) acceptAnswer(at *site, asked, answered string) (string, bool) {
	kind, use := floor.KindOf(at.Element.NS, at.Element.Name, at.Attr.Name)
	value := asked
	if at.lint != nil || kind != floor.Plain && f.IDPrefix != "" {
		value, _ = f.checkAttrValue(at, kind, use, f.doc.Value(at.Attr))
	}
	if !kind.HoldsURL() {
		return value, true
	}
	checks := verdict.ChecksURL(at.Element.Name, at.Attr.Name)
	if checks && asWritten(asked, answered) == asked {
		return value, true
	}
	out, ok := f.filterURLs(at.silent(), kind, value, func(raw string, _ tree.Span) (urlcheck.URL, bool) {
		if checks {
			u, err := f.resolveAndCheckURL(answered, use, true)
			return u, err == nil
		}
		u, _ := urlcheck.Parse(raw) // It has been checked.
		return f.askAboutURL(u, use)
	})
	if ok {
		at.lint.Changed(diag.URLRewritten, at.Place, value, out)
	} else {
		at.lint.Note(diag.URLRefused, at.Place, at.Attr.Value)
	}
	return out, ok
}

// noteSettable reports what the policy made of an attribute that it can set.
func noteSettable(at *site, answered []verdict.Attr, name string) {
	switch set, ok := verdict.Find(answered, name); {
	case name == "sandbox": // finishFrame answers for it.
	case ok:
		at.lint.Forced(at.Place, set)
	default:
		at.lint.Removed(diag.AttributeNotAllowed, at.Place)
	}
}

// noteRefused reports an attribute. bluemonday does not say whether its name or its value was at fault.
func noteRefused(at *site) {
	if at.lint != nil && verdict.ChecksURL(at.Element.Name, at.Attr.Name) {
		at.lint.Removed(diag.URLOrAttributeRefused, at.Place)
	} else {
		at.lint.Removed(diag.AttributeNotAllowed, at.Place)
	}
}

// unwrappedByUserPolicy blames the URL of a link or an image, which is the likely reason.
func (f *Filter) unwrappedByUserPolicy(at *site) verdict.Fate {
	n := at.Element
	attrs := f.doc.AttrsOf(n)
	if at.lint == nil || n.Name != names.A && n.Name != names.Img ||
		!slices.ContainsFunc(attrs, func(a tree.Attr) bool { return verdict.ChecksURL(n.Name, a.Name) }) {
		return verdict.Unwrap
	}
	for i := range attrs {
		at.Attr = &attrs[i]
		noteRefused(at)
	}
	return missingRequiredAttr
}

// settable are the attributes that bluemonday can add. Where it puts them
// depends on which the tag had, so they are written last, in this order.
var settable = [...]string{"rel", "target", "crossorigin", "sandbox"}

func isSetByPolicy(n *tree.Node, name string) bool {
	switch n.Name {
	case names.A, names.Area, names.Base, names.Link:
		return name == "rel" || name == "target" || name == "crossorigin"
	case names.Iframe:
		return name == "sandbox"
	}
	return name == "crossorigin"
}

// askAboutStripped returns the answer on an element with no attribute left but its
// style and settable ones, which is how the policy will see it when the output comes back.
func (f *Filter) askAboutStripped(n *tree.Node, first verdict.Answer) verdict.Answer {
	if len(first.Attrs) == 0 {
		return first
	}
	left := slices.DeleteFunc(slices.Clone(first.Attrs), func(a verdict.Attr) bool { return !isSetByPolicy(n, a.Name) })
	return f.answer(f.user.Ask(&f.questions.batch, n.Name, f.doc.Name(n.Name), left, false))
}

// keepsStyle reports whether any of a style attribute is kept, which keeps an
// element that the policy unwraps when it is bare.
func (f *Filter) keepsStyle(n *tree.Node, style *tree.Attr) bool {
	if style == nil {
		return false
	}
	_, ok := f.filterStyle(&site{Place: lint.Place{Element: n, Attr: style}, dryRun: true}, f.doc.Value(style))
	return ok
}
