package sanitize

import (
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/excerpt"
	"github.com/htmlsieve/htmlsieve/internal/frame"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/serialize"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// clean walks the tree through the filter into the serializer, and returns the output.
func (p *pass) clean() []byte {
	if !p.prepare(false) {
		return nil
	}
	doc := &p.doc.Document
	config := serialize.Config{Doc: doc, Budget: &p.budget, Added: p.added, BalanceBidi: p.inline}
	if p.lint != nil {
		config.Mended = p.lint.Node
	}
	if p.relinks {
		config.Joined, config.Mended = p.noteJoined, p.noteMended
	}
	if p.excerpt > 0 {
		p.shorten()
	}
	p.filter.AskAhead()
	p.out.Start(config, names.Lookup(p.context))
	p.frame.Open()
	for id, leave := doc.Step(tree.Root, true); id != tree.Root && p.budget.OK(); {
		n, intoContent := &doc.Nodes[id], false
		switch {
		case !leave:
			intoContent = p.enter(id, n)
			p.out.Check(n.Start)
		case !doc.Fragment && n.Parent == tree.Root:
			p.frame.LeavePage(id, n)
		default:
			p.meaning.Leave(id)
			p.out.Leave(id, n)
		}
		id, leave = doc.Step(id, intoContent)
	}
	if p.lint != nil {
		p.lint.Encoding()
	}
	p.frame.Close()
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
		fallthrough
	case tree.Literal:
		if p.meaning.LacksEmphasis() {
			p.out.TextIn(n, p.meaning.Elements())
		} else {
			p.out.Text(n)
		}
	case tree.Comment:
		p.lint.Node(diag.CommentRemoved, n)
	case tree.Doctype:
		p.frame.Doctype = n.Span
	}
	return false
}

func (p *pass) enterElement(id tree.ID, n *tree.Node) bool {
	if !p.doc.Fragment && frame.IsPagePart(&p.doc.Document, n) {
		if handled, intoContent := p.frame.EnterPagePart(id, n); handled {
			return intoContent
		}
	}
	style := p.meaning.Translate(n)
	answer := p.judge(n)
	if answer.Fate == verdict.Keep {
		answer = p.place(id, n, answer)
	}
	switch answer.Fate {
	case verdict.Keep:
		intoContent := p.write(id, n, answer.Attrs)
		if intoContent {
			p.meaning.Enter(id, n, style, true)
		}
		return intoContent
	case verdict.Unwrap:
		p.meaning.Enter(id, n, style, false)
	}
	p.lint.Gone(n, answer.Fate == verdict.Drop)
	p.out.KeepApart(n)
	return answer.Fate != verdict.Drop
}

// judge asks the filter about an element, unless an earlier stage has decided.
func (p *pass) judge(n *tree.Node) (answer verdict.Answer) {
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
	return answer
}

// place makes room in the output for an element that the filter keeps, and returns the last word on it.
func (p *pass) place(id tree.ID, n *tree.Node, answer verdict.Answer) verdict.Answer {
	if problem := p.out.PrepareInsertion(n); problem != nil {
		p.noteMended(problem, n)
		answer.Fate = verdict.Unwrap
	} else if answer = p.filter.RewriteURLs(n, answer, p.lint); answer.Fate == verdict.Keep && !p.frame.Fits(id, n, answer.Attrs, p.lint) {
		answer.Fate = verdict.Unwrap
	}
	if answer.Fate != verdict.Keep && n.Name == names.Iframe {
		answer.Fate = verdict.Drop
	}
	return answer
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

// dropped reports whether an element goes with its content.
func (p *pass) dropped(n *tree.Node) bool {
	return n.Flags&tree.Dropped != 0 || n.Flags&tree.Unwrapped == 0 && p.filter.Drops(n)
}

// unseen reports whether a reader of the output sees nothing of an element.
func (p *pass) unseen(n *tree.Node) bool {
	if gone := p.dropped(n); gone || n.Flags&tree.Unwrapped != 0 {
		return gone
	}
	return n.IsNeverDrawn() || n.Name != names.HTML && n.Name != names.Body && (p.meaning.StaysHidden(n) || p.sheets && p.sheet.Hides(n))
}

// linkTarget returns the URL that the output would have for a link, or "".
func (p *pass) linkTarget(n *tree.Node) string {
	href, _ := verdict.Find(p.filter.RewriteURLs(n, p.filter.Element(n, nil), nil).Attrs, "href")
	return href
}
