package filter

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// prefixIDs returns an id, or a list of references to ids, with the prefix.
func (f *Filter) prefixIDs(at *site, kind floor.Kind, value string) string {
	if f.IDPrefix == "" {
		return value
	}
	var out string
	// A label names one id, which may hold a space.
	if kind == floor.ID || at.Attr.Name == names.For && at.Element.Name != names.Output {
		out = f.withPrefix(value)
	} else {
		out, _ = f.filterTokens(value, func(id string, _ int) (string, bool) { return f.withPrefix(id), true })
	}
	f.notePrefixed(at, value, out)
	return out
}

func (f *Filter) notePrefixed(at *site, before, after string) {
	if at.lint == nil || before == after {
		return
	}
	c := diag.ReferencePrefixed
	if at.Attr.Name == names.ID || at.Attr.Name == names.NameAttr {
		c = diag.IDPrefixed
	}
	at.lint.NoteWith(c, at.Place, at.Attr.Value, diag.Detail{X: f.IDPrefix})
}

func (f *Filter) withPrefix(id string) string {
	if id == "" || strings.HasPrefix(id, f.IDPrefix) {
		return id
	}
	return f.IDPrefix + id
}

// unprefixed returns a value without the id prefixes that we put in it. A
// policy's rules are written for that form, and must answer alike when our
// own output comes back.
func (f *Filter) unprefixed(kind floor.Kind, value string) string {
	if f.IDPrefix == "" {
		return value
	}
	switch kind {
	case floor.ID:
		return strings.TrimPrefix(value, f.IDPrefix)
	case floor.IDRefs:
		value, _ = f.filterTokens(value, func(id string, _ int) (string, bool) { return strings.TrimPrefix(id, f.IDPrefix), true })
	case floor.URL, floor.LocalURL:
		if id, ok := strings.CutPrefix(value, "#"+f.IDPrefix); ok {
			return "#" + id
		}
	case floor.Paint:
		if id, ok := strings.CutPrefix(value, "url(#"+f.IDPrefix); ok {
			return "url(#" + id
		}
	}
	return value
}

// localURL returns "#id" with the prefix, and whether raw has that form.
func (f *Filter) localURL(raw string) (string, bool) {
	id, ok := strings.CutPrefix(raw, "#")
	if !ok || strings.HasPrefix(id, f.IDPrefix) {
		return raw, ok
	}
	return "#" + f.withPrefix(id), true
}

// followPrefix points a link to "#id" at the prefixed id, if that is in the
// document. A link to any other, such as "#top", is meant for the page around it.
func (f *Filter) followPrefix(at *site, u urlcheck.URL, span tree.Span) urlcheck.URL {
	id := u.Fragment()
	if id == "" || at.dryRun || strings.HasPrefix(id, f.IDPrefix) {
		return u
	}
	if f.targets == nil {
		f.targets = f.findTargets()
	}
	if !f.targets[id] && !f.targets[u.DecodedFragment()] || strings.HasPrefix(u.DecodedFragment(), f.IDPrefix) {
		return u
	}
	at.lint.NoteWith(diag.ReferencePrefixed, at.Place, span, diag.Detail{X: f.IDPrefix})
	u, _ = urlcheck.Parse("#" + f.IDPrefix + id) // Both parts are valid.
	return u
}

func (f *Filter) findTargets() map[string]bool {
	targets := make(map[string]bool)
	for n := range f.doc.Elements {
		attrs := f.doc.AttrsOf(n)
		for i := range attrs {
			if a := &attrs[i]; a.Name == names.ID || a.Name == names.NameAttr && n.Name == names.A {
				targets[f.doc.Value(a)] = true
			}
		}
	}
	return targets
}

// listedOnly adapts the judging of a class attribute in a document with a style
// sheet: only listed classes stay as they are, and none is lost, so none is reported.
func listedOnly(at site, rule *verdict.Attribute) *site {
	if at.lint = nil; rule.Kind != verdict.ByWord {
		rule.Kind = 0
	}
	return &at
}

// prefixClasses adds each class with the prefix, which is how the document's
// style sheet names it, and the page's sheets do not.
func (f *Filter) prefixClasses(at *site) {
	kept, has := verdict.Find(f.kept, "class")
	given := ""
	if at.Attr = f.doc.Find(at.Element, names.Class); at.Attr != nil {
		given = f.doc.Value(at.Attr)
	} else if !has {
		return
	}
	var seen map[string]bool
	if kept != "" {
		seen = make(map[string]bool)
		kept, _ = f.filterTokens(kept, func(class string, _ int) (string, bool) { return class, !strings.HasPrefix(class, f.ClassPrefix) })
	}
	out := f.scratch[:0]
	out = append(out, kept...)
	for _, list := range [...]string{kept, given} {
		for class := range strings.FieldsFuncSeq(list, ascii.IsSpace[rune]) {
			class = strings.TrimPrefix(class, f.ClassPrefix)
			if seen[class] {
				continue
			} else if seen != nil {
				seen[class] = true
			}
			if len(out) > 0 {
				out = append(out, ' ')
			}
			out = append(append(out, f.ClassPrefix...), class...)
		}
	}
	f.scratch = out
	f.remove("class")
	if len(out) > 0 {
		f.keep("class", string(out))
	}
	if at.Attr != nil && at.lint != nil && given != string(out) {
		at.lint.NoteWith(diag.ClassPrefixed, at.Place, at.Attr.Value, diag.Detail{X: f.ClassPrefix})
	}
}
