package sanitize

import (
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/stylesheet"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// frameState is what goes around the content of a fragment: the box, the style
// sheet, and the elements that stand for html and body.
type frameState struct {
	box.Frame
	layout box.Layout
	// watching says that no element has needed the box so far, and boxed that one has.
	watching, boxed bool
	sheet           []byte
	scope           string
}

func (p *pass) readSheets(forText bool) {
	p.sheet.Start(stylesheet.Config{
		Doc: &p.doc.Document, Lint: p.lint, IDPrefix: p.filter.IDPrefix, Block: p.filter.SheetBlock, ForText: forText,
	})
	p.sheet.Read(p.dropped)
	if body := &p.frame.Body; body.Attrs.Start < body.Attrs.End {
		if rules, needSheet := p.meaning.ColorRules(body); needSheet || p.sheet.HasRules() {
			p.sheet.Prepend(rules, body)
		}
	}
	if p.sheet.HasRules() {
		p.filter.ClassPrefix = stylesheet.ClassPrefix
	}
	p.frame.sheet, p.frame.scope = p.sheet.Text()
}

func (p *pass) openFrame() {
	p.frame.boxed = p.frame.scope != ""
	p.frame.watching, p.frame.layout.Styled = p.watchesLayout && !p.frame.boxed, p.rules.Styled() && !p.inline
	if p.doc.Fragment {
		p.openStandIn(&p.frame.HTML, names.HsHtml)
		p.openStandIn(&p.frame.Body, names.HsBody)
	}
}

// openStandIn opens an element for what a fragment's html or body tag says.
// A sheet needs one in any case, under a name that its other selectors do not match.
func (p *pass) openStandIn(tag *tree.Node, nameForSheet names.Name) {
	forSheet := p.frame.scope != ""
	if !forSheet && (tag.Attrs.Start == tag.Attrs.End || !p.out.HoldsPhrasing()) {
		return
	}
	n, l := p.meaning.StandIn(tag, forSheet), p.lint
	if p.inline {
		n.Name = names.Span
	}
	if !p.rules.Styled() || !p.filter.Keeps(&n) {
		l = nil // The finding on the tag says enough.
	}
	answer := p.rewriteURLs(&n, p.filter.Element(&n, l), l)
	says := slices.ContainsFunc(answer.Attrs, func(a verdict.Attr) bool { return a.Name == "dir" || a.Name == "lang" || a.Name == "style" })
	if forSheet {
		n.Name = nameForSheet
	} else if !says || !p.meaning.MayAdd(n.Name) || !p.fits(tree.Root, &n, answer.Attrs, nil) {
		return
	}
	if says {
		p.lint.Node(diag.RootKept, &n)
	}
	p.out.Open(tree.Root, &n, answer.Attrs)
}

// fits reports whether an element may be written, and notes if it needs the box.
func (p *pass) fits(id tree.ID, n *tree.Node, attrs []verdict.Attr, l *lint.Linter) bool {
	switch {
	case !p.frame.watching || !p.frame.layout.Leaves(&p.out, id, n, attrs):
	case p.inline:
		l.Node(diag.ElementNeedsBox, n)
		return false
	default:
		p.lint.Node(diag.Boxed, n)
		p.frame.watching, p.frame.boxed = false, true
	}
	return true
}

func (p *pass) closeFrame() {
	if p.frame.boxed {
		p.out.Wrap(box.Tags(p.frame.scope, p.frame.sheet))
	}
}
