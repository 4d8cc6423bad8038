package filter

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// HasURLHooks reports whether [Filter.RewriteURLs] has anything to do.
func (r *Rules) HasURLHooks() bool { return len(r.hooks.Rewrite) > 0 }

// RewriteURLs gives the application's hooks each URL of an element that is about
// to be written. If they remove an attribute, the element is judged again without it.
func (f *Filter) RewriteURLs(n *tree.Node, answer verdict.Answer, l *lint.Linter) verdict.Answer {
	if !f.HasURLHooks() {
		return answer
	}
	return f.rewriteURLs(n, answer, l)
}

func (f *Filter) rewriteURLs(n *tree.Node, answer verdict.Answer, l *lint.Linter) verdict.Answer {
	var rewritten []verdict.Attr
	var removed []names.Name
	for _, a := range answer.Attrs {
		name := f.doc.Names.Intern(a.Name)
		kind, use := floor.KindOf(n.NS, n.Name, name)
		if kind < floor.URL && (kind != floor.Declarations || !strings.Contains(a.Value, "url(")) {
			continue
		}
		at := &site{Place: lint.Place{Element: n, Attr: f.doc.Find(n, name)}}
		if value, ok := f.rewriteValue(at, kind, use, a.Value); !ok {
			l.Blame(n)
			l.Note(diag.URLRefused, at.Place, at.Attr.Value)
			removed = append(removed, name)
		} else if value != a.Value {
			l.Changed(diag.URLRewritten, at.Place, a.Value, value)
			rewritten = append(rewritten, verdict.Attr{Name: a.Name, Value: value})
		}
	}
	if len(removed) > 0 {
		rest := *n
		f.doc.SetAttrs(&rest, func(a *tree.Attr) bool { return !slices.Contains(removed, a.Name) })
		answer = f.judge(&site{Place: lint.Place{Element: &rest}}, n.HTMLName().In(names.TablePart) || n.Name == names.Body || n.Name == names.HTML)
		if answer.Fate == verdict.Keep && n.HTMLName() == names.Img && f.finishImage(n) != verdict.Keep {
			answer.Fate = verdict.Unwrap
		}
	}
	if len(rewritten) > 0 {
		answer.Attrs = slices.Clone(answer.Attrs) // Clones share them.
		for i, a := range answer.Attrs {
			if value, ok := verdict.Find(rewritten, a.Name); ok {
				answer.Attrs[i].Value = value
			}
		}
	}
	return answer
}

// rewriteValue runs the URLs of a value that has passed every check through the hooks.
func (f *Filter) rewriteValue(at *site, kind floor.Kind, use urlcheck.Use, value string) (string, bool) {
	rewrite := func(raw string, _ tree.Span) (urlcheck.URL, bool) {
		return f.rewriteURL(raw, names.Key(at.Element.NS, f.doc.Name(at.Element.Name)), f.doc.Name(at.Attr.Name), use)
	}
	if kind != floor.Declarations {
		return f.filterURLs(at, kind, value, rewrite)
	}
	out := f.scratch[:0]
	for d := range f.css.Declarations(value, func(raw string) (string, bool) {
		u, ok := rewrite(raw, tree.Span{})
		return u.String(), ok
	}) {
		if d.Problem == css.None {
			out = d.AppendAfter(out)
		}
	}
	f.scratch = out
	if !sameButForSpacing(value, out) {
		value = string(out)
	}
	return value, len(out) > 0
}

func (f *Filter) rewriteURL(checked, element, attribute string, use urlcheck.Use) (urlcheck.URL, bool) {
	u, err := urlcheck.Parse(checked)
	for i := 0; i < len(f.hooks.Rewrite) && err == nil && !strings.HasPrefix(checked, "#"); i++ {
		raw, ok := f.hooks.Rewrite[i](u, element, attribute, use, f.Value)
		if !ok {
			return u, false
		} else if raw != u.String() {
			u, err = f.resolveAndCheckURL(raw, use, true)
		}
	}
	return u, err == nil
}
