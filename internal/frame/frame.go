// Package frame writes what goes around the content: the box, the style sheet,
// and the html, head and body elements or those that stand for them.
package frame

import (
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/filter"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/meaning"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/serialize"
	"github.com/htmlsieve/htmlsieve/internal/stylesheet"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// Config holds the stages that a [Frame] works with.
type Config struct {
	Doc     *tree.Document
	Filter  *filter.Filter
	Meaning *meaning.Keeper
	Sheets  *stylesheet.Builder
	Out     *serialize.Writer
	// Lint may be nil.
	Lint *lint.Linter
	// Uncontained says that nothing is known to contain the output, and Inline that its context admits no box.
	Uncontained, Inline bool
}

// A Frame writes what goes around one document.
type Frame struct {
	Config
	// Doctype is that of the source.
	Doctype tree.Span

	tags   box.Frame
	layout box.Layout
	sheet  []byte
	scope  string
	// watching says that no element has needed the box so far, and boxed that one has.
	watching, boxed   bool
	hasTitle, hasBody bool
}

// Start takes the frame of an earlier cleaning out of a built document.
func (f *Frame) Start(c Config) { *f = Frame{Config: c, tags: box.Open(c.Doc, c.Lint)} }

// ReadSheets takes the style elements out of the document, but for those in a dropped element.
func (f *Frame) ReadSheets(dropped func(*tree.Node) bool, forText bool) {
	f.Sheets.Start(stylesheet.Config{
		Doc: f.Doc, Lint: f.Lint, IDPrefix: f.Filter.IDPrefix, Block: f.Filter.SheetBlock, ForText: forText,
	})
	f.Sheets.Read(dropped)
	if body := &f.tags.Body; body.Attrs.Start < body.Attrs.End {
		if rules, needSheet := f.Meaning.ColorRules(body); needSheet || f.Sheets.HasRules() {
			f.Sheets.Prepend(rules, body)
		}
	}
	if f.Sheets.HasRules() {
		f.Filter.ClassPrefix = stylesheet.ClassPrefix
	}
	f.sheet, f.scope = f.Sheets.Text()
}

// Open writes what comes before the content of a fragment, as far as that is known.
func (f *Frame) Open() {
	f.boxed = f.scope != ""
	f.watching, f.layout.Styled = f.Uncontained && !f.boxed, f.Filter.Styled() && !f.Inline
	if f.Doc.Fragment {
		f.openStandIn(&f.tags.HTML, names.HsHtml)
		f.openStandIn(&f.tags.Body, names.HsBody)
	}
}

// openStandIn opens an element for what a fragment's html or body tag says.
// A sheet needs one in any case, under a name that its other selectors do not match.
func (f *Frame) openStandIn(tag *tree.Node, nameForSheet names.Name) {
	forSheet := f.scope != ""
	if !forSheet && (tag.Attrs.Start == tag.Attrs.End || !f.Out.HoldsPhrasing()) {
		return
	}
	n, l := f.Meaning.StandIn(tag, forSheet), f.Lint
	if f.Inline {
		n.Name = names.Span
	}
	if !f.Filter.Styled() || !f.Filter.Keeps(&n) {
		l = nil // The finding on the tag says enough.
	}
	answer := f.Filter.RewriteURLs(&n, f.Filter.Element(&n, l), l)
	says := slices.ContainsFunc(answer.Attrs, func(a verdict.Attr) bool { return a.Name == "dir" || a.Name == "lang" || a.Name == "style" })
	if forSheet {
		n.Name = nameForSheet
	} else if !says || !f.Meaning.MayAdd(n.Name) || !f.Fits(tree.Root, &n, answer.Attrs, nil) {
		return
	}
	if says {
		f.Lint.Node(diag.RootKept, &n)
	}
	f.Out.Open(tree.Root, &n, answer.Attrs)
}

// Fits reports whether an element may be written, and notes if it needs the box.
func (f *Frame) Fits(id tree.ID, n *tree.Node, attrs []verdict.Attr, l *lint.Linter) bool {
	switch {
	case !f.watching || !f.layout.Leaves(f.Out, id, n, attrs):
	case f.Inline:
		l.Node(diag.ElementNeedsBox, n)
		return false
	default:
		f.Lint.Node(diag.Boxed, n)
		f.watching, f.boxed = false, true
	}
	return true
}

// Close puts the box around the output, if it needs one.
func (f *Frame) Close() {
	if f.boxed {
		f.Out.Wrap(box.Tags(f.scope, f.sheet))
	}
}
