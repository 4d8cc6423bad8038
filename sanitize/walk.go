package sanitize

import (
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// Enter filters one node into the output. It implements [tree.Visitor].
func (p *pass) Enter(id tree.ID, n *tree.Node) bool {
	if !p.budget.OK() {
		return false
	}
	p.el, p.at = n, nil
	if p.hidden != 0 {
		p.noteThreats()
		return true
	}
	if n.Flags&tree.AfterGap != 0 {
		p.out.gap = true
	}
	descend := false
	switch n.Kind {
	case tree.Element:
		descend = p.enterElement(id, n)
	case tree.Text, tree.Literal:
		p.enterText(n)
	case tree.Comment:
		p.note(&commentRemoved, n.Span)
	case tree.Doctype:
		p.page.doctype = n.Span
	}
	p.out.check(n.Start)
	return descend
}

// Leave implements [tree.Visitor].
func (p *pass) Leave(id tree.ID, n *tree.Node) {
	switch {
	case p.hidden == id:
		p.hidden = 0
	case p.hidden != 0:
	case p.context == "" && n.Parent == tree.Root:
		p.leavePage(id)
	case !p.out.closeOwned(id):
		p.out.leaveUnwrapped(n)
	}
}

func (p *pass) enterElement(id tree.ID, n *tree.Node) bool {
	if p.context == "" && isPagePart(p.doc, n) {
		if handled, descend := p.enterPagePart(id, n); handled {
			return descend
		}
	}
	var fate verdict.Fate
	if isForeignPart(n) && p.out.top().ns == names.InHTML && p.enforces(floor.Namespace) {
		// Its svg or math element is gone, with a finding that covers it too.
		fate = p.fateOfUnkept(n)
		p.noteThreats()
	} else {
		fate = p.judgeOnce(n)
	}
	if fate == verdict.Keep {
		problem := p.makeRoom(n)
		if problem == nil {
			return p.openKept(id, n)
		}
		if p.note(problem, n.Span); n.Name == names.Iframe {
			fate = verdict.Drop
		}
	}
	p.out.keepApart(n)
	if fate == verdict.Drop {
		if p.lint {
			p.hidden = id
		}
		return p.lint
	}
	return true
}

// openKept writes the start tag of n, and reports whether to go into it.
func (p *pass) openKept(id tree.ID, n *tree.Node) bool {
	p.out.open(id, n, p.tag)
	if n.Name != names.Iframe {
		return n.First != 0 || !n.Name.In(names.Void) || n.NS != names.InHTML
	}
	if p.out.closeOwned(id); n.First != 0 {
		p.note(&frameEmptied, n.Span)
	}
	return false
}

// isForeignPart reports whether n can stand only inside an svg or math element.
func isForeignPart(n *tree.Node) bool {
	return n.NS != names.InHTML && n.Name != names.SVG && n.Name != names.Math
}

func (p *pass) enterText(n *tree.Node) {
	if p.lint && n.Kind == tree.Text {
		p.noteReferences(n.Context, n.Span)
	}
	if parent := p.out.top(); parent.state&(partsOnly|synthetic) != 0 && !p.isSpace(n) {
		if !p.enterFlow(n) {
			p.note(&textLost, n.Span)
			return
		}
	}
	p.scratch = p.out.text(n, p.scratch)
}

func (p *pass) isSpace(n *tree.Node) bool {
	if n.Flags&tree.Blank != 0 {
		return true
	}
	p.scratch = p.doc.AppendText(p.scratch[:0], n)
	return !slices.ContainsFunc(p.scratch, func(c byte) bool { return !isSpace(c) })
}

func isSpace(c byte) bool { return uint64(1<<' '|1<<'\n'|1<<'\t'|1<<'\r'|1<<'\f')>>c&1 != 0 }

// A cloneMemo holds the verdict on each start tag that made several elements,
// so that the tag is judged, and reported, once.
type cloneMemo struct {
	byOffset map[int32]cloneVerdict
	tags     []byte
}

type cloneVerdict struct {
	fate       verdict.Fate
	start, end int
}

func (m *cloneMemo) reset() { m.byOffset, m.tags = nil, m.tags[:0] }

func (p *pass) judgeOnce(n *tree.Node) verdict.Fate {
	if n.Flags&tree.Cloned == 0 {
		return p.judge(n)
	}
	m := &p.clones
	if v, ok := m.byOffset[n.Start]; ok {
		p.tag = append(p.tag[:0], m.tags[v.start:v.end]...)
		return v.fate
	}
	v := cloneVerdict{fate: p.judge(n), start: len(m.tags)}
	m.tags = append(m.tags, p.tag...)
	v.end = len(m.tags)
	m.put(n.Start, v)
	return v.fate
}

// first reports whether the tag at offset is met for the first time, among dropped content.
func (m *cloneMemo) first(offset int32) bool {
	_, seen := m.byOffset[^offset]
	m.put(^offset, cloneVerdict{})
	return !seen
}

func (m *cloneMemo) put(offset int32, v cloneVerdict) {
	if m.byOffset == nil {
		m.byOffset = make(map[int32]cloneVerdict)
	}
	m.byOffset[offset] = v
}
