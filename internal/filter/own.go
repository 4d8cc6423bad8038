package filter

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// What the application itself makes need not be on the allow-list. The floor
// and the rules for URLs hold for it as for input.

// judgeOwn judges an element of the application's. A transform may have given it the author's attributes too.
func (f *Filter) judgeOwn(at *site) verdict.Fate {
	attrs := f.doc.AttrsOf(at.Element)
	for i := range attrs {
		at.Attr = &attrs[i]
		if f.doc.OriginOf(at.Attr) == tree.Input {
			at.lint.Removed(diag.AttributeNotAllowed, at.Place)
		}
	}
	f.keepOwn(at, true)
	f.keepOwn(at, false)
	return verdict.Keep
}

// keepOwn keeps the application's attributes, in two rounds. Those that hold a
// URL come first, since what the policy requires and adds depends on them. The
// others come last, and overrule the policy.
func (f *Filter) keepOwn(at *site, urls bool) {
	n := at.Element
	attrs := f.doc.AttrsOf(n)
	for i := range attrs {
		at.Attr = &attrs[i]
		origin, name := f.doc.OriginOf(at.Attr), f.doc.Name(at.Attr.Name)
		kind, use := floor.KindOf(n.NS, n.Name, at.Attr.Name)
		if origin == tree.Input || kind.HoldsURL() != urls || f.needsHref(n, name) {
			continue
		}
		value := f.doc.Value(at.Attr)
		if origin > tree.OwnValue {
			given, _ := verdict.Find(f.kept, name)
			value = mergeWords(given, value, origin == tree.OwnWords)
		}
		f.remove(name)
		if origin > tree.OwnValue && value == "" {
			continue
		}
		// Words are checked with the rest, since together they could mean something else.
		if value, ok := f.checkAttrValue(at, kind, use, value); ok {
			f.keep(name, value)
		}
	}
}

// mergeWords returns the given words without the others, and then with those at the end if add is set.
func mergeWords(given, others string, add bool) string {
	// Most often the policy's forced words are all there is, and are among the others.
	if rest, ok := strings.CutPrefix(others, given); ok && (given == "" || rest == "" || rest[0] == ' ') {
		if add {
			return others
		}
		return ""
	}
	words := ascii.Fields(others)
	rest := slices.DeleteFunc(ascii.Fields(given), func(word string) bool { return slices.Contains(words, word) })
	if add {
		rest = append(rest, words...)
	}
	return strings.Join(rest, " ")
}

// isOwn reports whether the attribute at a site is the application's.
func (f *Filter) isOwn(at *site) bool { return f.doc.OriginOf(at.Attr) != tree.Input }
