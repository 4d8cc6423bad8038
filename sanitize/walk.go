package sanitize

import (
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/excerpt"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/plaintext"
	"github.com/htmlsieve/htmlsieve/internal/serialize"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// clean walks the tree through the filter into the serializer, and returns the output.
func (p *pass) clean() []byte {
	if !p.ok() {
		return nil
	}
	doc := &p.doc.Document
	config := serialize.Config{Doc: doc, Budget: &p.budget, Added: p.added}
	if p.lint != nil {
		config.Mended = p.lint.Node
	}
	if p.excerpt > 0 {
		p.shorten()
	}
	p.filter.AskAhead()
	p.out.Start(config, names.Lookup(p.context))
	p.keepBackground()
	for id, leave := doc.Step(tree.Root, true); id != tree.Root && p.budget.OK(); {
		n, intoContent := &doc.Nodes[id], false
		switch {
		case !leave:
			intoContent = p.enter(id, n)
			p.out.Check(n.Start)
		case !doc.Fragment && n.Parent == tree.Root:
			p.leavePage(id, n)
		default:
			p.out.Leave(id, n)
		}
		id, leave = doc.Step(id, intoContent)
	}
	if p.lint != nil {
		p.lint.Encoding()
	}
	return p.out.Finish()
}

// enter writes what is kept of a node, and reports whether to go into it.
func (p *pass) enter(id tree.ID, n *tree.Node) bool {
	if n.Flags&tree.AfterGap != 0 {
		p.out.Gap()
	}
	switch n.Kind {
	case tree.Element:
		return p.enterElement(id, n)
	case tree.Text:
		p.lint.References(lint.Place{}, n.Context, n.Span)
		p.out.Text(n)
	case tree.Literal:
		p.out.Text(n)
	case tree.Comment:
		p.lint.Node(diag.CommentRemoved, n)
	case tree.Doctype:
		p.page.doctype = n.Span
	}
	return false
}

func (p *pass) enterElement(id tree.ID, n *tree.Node) bool {
	if !p.doc.Fragment && isPagePart(p.doc, n) {
		if handled, intoContent := p.enterPagePart(id, n); handled {
			return intoContent
		}
	}
	var answer verdict.Answer
	switch name := n.HTMLName(); {
	case n.Flags&tree.Dropped != 0:
		answer.Fate = verdict.Drop
	case n.Flags&tree.Unwrapped != 0:
	case n.IsForeignPart() && !p.out.InForeign():
		// Its svg or math element is gone, with a finding that covers it too.
		if p.filter.Drops(n) {
			answer.Fate = verdict.Drop
		}
	case (name == names.Tbody || name == names.Tr || name == names.Colgroup) && p.out.AmongTableParts():
		answer = p.filter.Implied(n, p.lint)
	default:
		answer = p.filter.Element(n, p.lint)
	}
	if answer.Fate == verdict.Keep {
		if problem := p.out.PrepareInsertion(n); problem != nil {
			p.lint.Node(problem, n)
			answer.Fate = verdict.Unwrap
		} else {
			answer = p.rewriteURLs(n, answer, p.lint)
		}
		if answer.Fate == verdict.Keep {
			return p.write(id, n, answer.Attrs)
		} else if n.Name == names.Iframe {
			answer.Fate = verdict.Drop
		}
	}
	p.lint.Gone(n, answer.Fate == verdict.Drop)
	p.out.KeepApart(n)
	return answer.Fate != verdict.Drop
}

// write writes the start tag of n, and reports whether to go into it.
func (p *pass) write(id tree.ID, n *tree.Node, attrs []verdict.Attr) bool {
	p.out.Open(id, n, attrs)
	if n.Name != names.Iframe {
		return n.First != 0 || !n.HTMLName().In(names.Void) // A transform may have made a void element of any.
	}
	p.out.Leave(id, n)
	if n.First != 0 {
		p.lint.Node(diag.FrameEmptied, n)
	}
	return false
}

// shorten cuts the tree down to the excerpt.
func (p *pass) shorten() {
	top := p.body()
	if top == 0 {
		return
	}
	if last := excerpt.Tree(&p.doc.Document, top, p.excerpt, p.unseen); last != nil {
		p.lint.Node(diag.ExcerptEnds, last)
		p.cut = true
	}
}

// unseen reports whether a reader of the output sees nothing of an element.
func (p *pass) unseen(n *tree.Node) bool {
	return n.Flags&tree.Dropped != 0 || n.Flags&tree.Unwrapped == 0 && (plaintext.IsNeverDrawn(n) || p.filter.Drops(n))
}
