// Package stylesheet rewrites a document's style sheets as one that can match
// only inside that document's box. It is written from what was parsed, never
// from the source's bytes.
//
// Inlining the rules instead would need selector matching, which is quadratic, and would lose @media.
package stylesheet

import (
	"bytes"
	"slices"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// The limits. A rule past one is removed.
const (
	maxSelectors     = 8192
	maxSelectorBytes = 1024
	maxNesting       = 8
)

// ClassPrefix goes before each class, so that the page's own do not apply. It is
// not the id prefix, since a short one could be the start of such a class.
const ClassPrefix = "user-content-"

// scopeMark stands before each selector until the scope is known. No CSS that is written holds a NUL.
const scopeMark = "\x00"

// These come before the author's rules, and lose to any of them.
const (
	// rootRules give the elements that stand for html and body a browser's defaults.
	rootRules = scopeMark + ":where(hs-html,hs-body){display:block}" + scopeMark + ":where(hs-body){margin:8px}"
	// quirkRules take away the gap under an image, which quirks mode does not have.
	quirkRules = scopeMark + ":where(img:not([align])){vertical-align:bottom}"
)

// Config is what a [Builder] works with.
type Config struct {
	Doc *tree.Document
	// Lint may be nil.
	Lint *lint.Linter
	// IDPrefix goes before the ids in selectors, as it does in attributes.
	IDPrefix string
	// ForText says that [Builder.Hides] will be called.
	ForText bool
	// Block appends what is kept of the declarations at which the scanner
	// stands, in the sheet that is the value of at.
	Block func(dst []byte, s *css.Scanner, at lint.Place, l *lint.Linter) []byte
}

// A Builder builds one sheet at a time, and keeps its memory for the next.
type Builder struct {
	Config
	in css.Scanner
	// out holds the rules so far, and text the finished sheet.
	out, text []byte
	selectors int
	quirks    bool
	visibility
}

// Start begins a document's sheet.
func (b *Builder) Start(c Config) {
	b.Config, b.out, b.selectors, b.quirks, b.visibility = c, b.out[:0], 0, false, visibility{}
}

// Size returns roughly how many bytes b holds on to.
func (b *Builder) Size() int { return cap(b.out) + cap(b.text) }

// HasRules reports whether any of the author's rules is kept.
func (b *Builder) HasRules() bool { return len(b.out) > 0 }

// Read takes the style elements out of the document, and keeps their rules. It
// does not look into an element for which dropped reports true.
func (b *Builder) Read(dropped func(*tree.Node) bool) {
	doc, cells := b.Doc, 0
	for id, leave := doc.Step(tree.Root, true); id != tree.Root; {
		n := &doc.Nodes[id]
		switch name := n.HTMLName(); {
		case name.In(names.Cell) && n.First != 0 && leave:
			cells--
		case leave || n.Kind != tree.Element || n.Flags&(tree.Dropped|tree.Unwrapped) != 0:
		case name.In(names.Cell) && n.First != 0:
			cells++
		case name == names.Img:
			b.quirks = b.quirks || doc.Quirks && cells > 0
		case name == names.Style && b.readElement(n):
			n.Flags |= tree.Dropped
		}
		id, leave = doc.Step(id, !leave && n.First != 0 && !dropped(n))
	}
}

// readElement reports whether n holds CSS.
func (b *Builder) readElement(n *tree.Node) bool {
	if kind := b.Doc.Keyword(n, names.Type); kind != "" && kind != "text/css" || n.Flags&tree.Implied != 0 {
		return false
	}
	b.Lint.Node(diag.SheetScoped, n)
	text := &b.Doc.Nodes[n.First]
	if text.Kind != tree.Text {
		return true
	}
	sheet := b.withoutOwnRules(b.Doc.Raw(text.Span))
	// Findings are placed as in an attribute that holds all the sheet.
	span := tree.Span{Start: max(text.Start, text.End-int32(len(sheet))), End: text.End}
	r := reader{Builder: b, at: lint.Place{Element: n, Attr: &tree.Attr{Name: names.Style, Span: n.Span, Value: span}, InSheet: true}}

	start, depth, wide := len(b.out), 0, true
	if media := b.Doc.Keyword(n, names.Media); media != "" && media != "all" {
		b.in.Start(media)
		b.out = append(b.out, "@media"...)
		if !r.condition() || b.in.Kind() != lex.ErrorToken {
			b.out = b.out[:start]
			b.Lint.Note(diag.RuleMalformed, r.at, n.Span)
			return true
		}
		b.out, depth, wide = append(b.out, '{'), 1, holdsOnWideScreen(b.out[start:])
	}
	opened := len(b.out)
	b.in.Start(sheet)
	r.rules(depth, wide, false)
	b.in.End()
	if depth > 0 {
		b.closeGroup(start, opened)
	}
	return true
}

// Prepend puts rules that stand for the attributes of a tag before all others. They have no findings.
func (b *Builder) Prepend(rules string, tag *tree.Node) {
	later, l := b.out, b.Lint
	b.out, b.Lint = b.text[:0], nil
	r := reader{Builder: b, at: lint.Place{Element: tag, Attr: &tree.Attr{Name: names.Style, Span: tag.Span}, InSheet: true}}
	b.in.Start(rules)
	r.rules(0, true, false)
	b.in.End()
	b.out, b.text, b.Lint = append(b.out, later...), later, l
}

// withoutOwnRules takes off what [Builder.Text] put first in an earlier cleaning.
func (b *Builder) withoutOwnRules(sheet string) string {
	scope, _, _ := strings.Cut(sheet[:min(len(sheet), 32)], " ")
	if scope = strings.TrimPrefix(scope, "."); box.IsScope(scope) {
		sheet = strings.TrimPrefix(sheet, string(appendScoped(nil, []byte(rootRules), scope)))
	} else {
		scope = ""
	}
	b.text = appendScoped(b.text[:0], []byte(quirkRules), scope)
	sheet, quirks := strings.CutPrefix(sheet, string(b.text))
	b.quirks = b.quirks || quirks
	return sheet
}

// appendScoped appends rules with the class of a box, if there is one, in place of each mark.
func appendScoped(dst, rules []byte, scope string) []byte {
	for {
		before, rest, found := bytes.Cut(rules, []byte(scopeMark))
		if dst, rules = append(dst, before...), rest; !found {
			return dst
		} else if scope != "" {
			dst = append(append(append(dst, '.'), scope...), ' ')
		}
	}
}

// closeGroup ends a conditional rule that begins at start, or takes it out if nothing follows opened.
func (b *Builder) closeGroup(start, opened int) {
	if len(b.out) == opened {
		b.out = b.out[:start]
	} else {
		b.out = append(b.out, '}')
	}
}

// Text returns the sheet, which holds no "<" and is valid until the next Start,
// and in a fragment the class that its box must have.
func (b *Builder) Text() (sheet []byte, scope string) {
	if b.quirks {
		b.out = slices.Insert(b.out, 0, []byte(quirkRules)...)
	}
	if len(b.out) == 0 {
		return nil, ""
	}
	if bytes.IndexByte(b.out, '<') >= 0 {
		b.out = bytes.ReplaceAll(b.out, []byte("<"), []byte(`\3c `)) // Only a string can hold one.
	}
	b.text = b.text[:0]
	if b.Doc.Fragment {
		scope = box.Scope(b.out)
		b.text = appendScoped(b.text, []byte(rootRules), scope)
	}
	b.text = appendScoped(b.text, b.out, scope)
	return b.text, scope
}

func prefixed(prefix, name string) string {
	if strings.HasPrefix(name, prefix) {
		return name
	}
	return prefix + name
}
