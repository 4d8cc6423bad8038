// Package filter decides the fate and the attributes of each element: by the
// safety floor, the rules for URLs and CSS, and then bluemonday.
package filter

import (
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// Options are what can differ from one document to the next.
type Options struct {
	// Base, if it is absolute, is what relative URLs are resolved against.
	Base     urlcheck.URL
	IDPrefix string
	// Unboxed says that nothing will contain the output, so what could leave the normal flow is removed.
	Unboxed bool
	// ClassPrefix is set once the document has a style sheet. Every class is then kept, with it.
	ClassPrefix string
	// Value is for the hooks.
	Value any
}

// A Filter judges the elements of one document at a time, and keeps its memory for the next.
type Filter struct {
	*Rules
	Options
	doc    *tree.Document
	budget *budget.Budget

	// kept holds the attributes of the last answer.
	kept []verdict.Attr
	// scratch holds one rebuilt value.
	scratch []byte
	css     css.Scanner

	// targets holds the document's ids, once a link to "#id" needs them.
	targets map[string]bool
	// clones holds the answer for each start tag that made several elements,
	// so that the tag is judged, and reported, once.
	clones map[cloneKey]verdict.Answer
	added  map[names.Name]verdict.Answer
	// doneStyles holds filtered style attributes, since mail and pasted text repeat a few many times.
	doneStyles map[styleKey]string
	values     verdict.Values
	questions  questions
}

type cloneKey struct {
	tag, attrs tree.Span
	name       names.Name
}

// A site is the element and attribute that are being checked, and how.
type site struct {
	lint.Place
	// subject, if set, is the element that declarations are judged for in its place.
	subject *tree.Node
	// lint is nil if no finding is wanted.
	lint *lint.Linter
	// dryRun says that the verdict will not be written. The tree need not be whole.
	dryRun bool
}

func (s *site) silent() *site { return &site{Place: s.Place, dryRun: s.dryRun} }

// Start prepares f for a document, which need not be built yet.
func (f *Filter) Start(rules *Rules, options Options, doc *tree.Document, account *budget.Budget) {
	f.Rules, f.Options, f.doc, f.budget = rules, options, doc, account
}

// Release drops every reference to the document and the rules.
func (f *Filter) Release() {
	clear(f.kept[:cap(f.kept)])
	if f.user != nil {
		f.questions.reset()
	}
	f.Rules, f.Options, f.values = nil, Options{}, verdict.Values{}
	f.targets, f.clones, f.added, f.doneStyles = nil, nil, emptied(f.added), emptied(f.doneStyles)
}

// emptied returns m for use by the next document, or nil if it is large:
// clearing costs a map's capacity, which a later small document should not pay.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if len(m) > 400 {
		return nil
	}
	clear(m)
	return m
}

// Size returns roughly how many bytes f holds on to.
func (f *Filter) Size() int { return cap(f.scratch) + 32*cap(f.kept) + f.questions.size() }

// Element judges an element. The attributes of the answer are valid until the next one.
func (f *Filter) Element(n *tree.Node, l *lint.Linter) verdict.Answer {
	if n.Flags&tree.Cloned == 0 {
		return f.judge(&site{Place: lint.Place{Element: n}, lint: l}, false)
	}
	key := cloneKey{n.Span, n.Attrs, n.Name}
	answer, ok := f.clones[key]
	if !ok {
		answer = f.judge(&site{Place: lint.Place{Element: n}, lint: l}, false)
		answer.Attrs = slices.Clone(answer.Attrs)
		if f.clones == nil {
			f.clones = make(map[cloneKey]verdict.Answer)
		}
		f.clones[key] = answer
	}
	return answer
}

// Implied is Element for one that a parser would put back if it were unwrapped.
// It is then kept, without its attributes.
func (f *Filter) Implied(n *tree.Node, l *lint.Linter) verdict.Answer {
	return f.judge(&site{Place: lint.Place{Element: n}, lint: l}, true)
}

// Peek is Element with no finding.
func (f *Filter) Peek(n *tree.Node) verdict.Answer {
	return f.judge(&site{Place: lint.Place{Element: n}, dryRun: true}, false)
}

// Keeps reports whether an element would be kept.
func (f *Filter) Keeps(n *tree.Node) bool { return f.Peek(n).Fate == verdict.Keep }

// Added judges an element that is not in the source. Its attributes are those
// that the policy forces. An earlier answer stays valid.
func (f *Filter) Added(name names.Name) verdict.Answer {
	answer, ok := f.added[name]
	if !ok {
		kept := f.kept
		f.kept = nil
		answer = f.Element(&tree.Node{Name: name, Flags: tree.Implied}, nil)
		f.kept = kept
		if f.added == nil {
			f.added = make(map[names.Name]verdict.Answer)
		}
		f.added[name] = answer
	}
	return answer
}

// AllowsAttr reports whether an HTML element could keep an attribute that holds neither a URL nor CSS.
func (f *Filter) AllowsAttr(element, name names.Name, value string) bool {
	if f.user != nil {
		attr := verdict.Attr{Name: name.String(), Value: value}
		return slices.Contains(f.answer(f.user.Ask(&f.questions.batch, element, f.doc.Name(element), []verdict.Attr{attr}, false)).Attrs, attr)
	}
	rule := f.compiled.Element(names.InHTML, element, f.doc.Name(element)).Attribute(name, name.String())
	return rule.Kind == verdict.AnyValue || rule.Kind == verdict.ByValue && f.compiled.Allows(&f.values, &rule, value)
}

// AllowsDeclaration reports whether n could keep a declaration in its style attribute.
func (f *Filter) AllowsDeclaration(n *tree.Node, property, value string) bool {
	if f.user != nil {
		return floor.Element(n.NS, n.Name, f.doc.Name(n.Name)) == 0 && f.judgeDeclaration(n, css.Declaration{Property: property, Value: value}, false) == nil
	}
	return len(f.styles) > 0 && f.styles[property] &&
		f.compiled.Element(n.NS, n.Name, f.doc.Name(n.Name)).Attribute(names.Style, "style").Kind != 0
}

// Drops reports whether the content of n goes with it, if it is not kept.
func (f *Filter) Drops(n *tree.Node) bool {
	if floor.HidesContent(n.Name) || n.First == 0 {
		return floor.HidesContent(n.Name)
	}
	text := f.doc.Name(n.Name)
	if f.user == nil {
		return f.compiled.Element(n.NS, n.Name, text).Fate == verdict.Drop
	}
	return floor.IsName(text) && f.bare(n.Name) == verdict.Drop
}
