package sanitize

import (
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// Unwrapping and foster parenting make trees that no markup expresses, such as
// a table in a p. This file mends them as they are written: before each node,
// it closes or adds elements until a parser would put the node exactly there.

// A state is what a parser knows at a place in the output.
type state uint16

const (
	// These say that a start tag would find such an element open, and act on it.
	inP state = 1 << iota
	inLink
	inNobr
	inButton
	inSelect
	inRuby
	inForm
	// inList and inDl say that a new item would be in a list of its own, and
	// so could close no other item, the host page's included.
	inList
	inDl
	inPre
	inForeign
	// These are about the innermost element alone.
	textOnly
	partsOnly
	synthetic

	scoped = inP | inNobr | inButton | inSelect | inRuby
)

func holdsOnlyTableParts(name names.Name) bool {
	return name.In(names.Foster) || name == names.Colgroup
}

// stateIn returns the state inside an element whose parent's state is s.
func stateIn(s state, ns names.Namespace, name names.Name) state {
	if s &^= textOnly | partsOnly | synthetic; ns != names.InHTML {
		s |= inForeign
	}
	switch {
	case ns == names.InSVG && (name == names.Title || name == names.Desc):
		return s | textOnly
	case ns == names.InSVG && name.HoldsHTML(), ns == names.InMathML && name.IsMathText():
		return s &^ scoped
	case ns != names.InHTML:
		return s
	case name.In(names.Marking):
		return s &^ (scoped | inLink)
	case name.In(names.ItemList):
		return s | inList
	case holdsOnlyTableParts(name):
		return s&^scoped | partsOnly
	}
	switch name {
	case names.P:
		return s | inP
	case names.A:
		return s | inLink
	case names.Nobr:
		return s | inNobr
	case names.Button:
		return s&^inP | inButton
	case names.Select:
		return s&^scoped | inSelect
	case names.Option:
		return s | textOnly
	case names.Ruby:
		return s | inRuby
	case names.Form:
		return s | inForm
	case names.Li:
		return s &^ inList
	case names.Dl:
		return s | inDl
	case names.Dd, names.Dt:
		return s &^ inDl
	case names.Pre, names.Listing:
		return s | inPre
	}
	return s
}

// makeRoom prepares the output for the element n, or returns why it cannot go there.
func (p *pass) makeRoom(n *tree.Node) *cause {
	if n.NS == names.InHTML && n.Name.In(names.TablePart) {
		return p.makeRoomInTable(n)
	}
	o := &p.out
	for {
		parent := o.top()
		switch {
		case parent.state&textOnly != 0, parent.is(names.HTML): // Formatting is reopened even after a frameset.
			return &cannotNest
		case namespaceUnder(parent, n.Name) != n.NS && p.enforces(floor.Namespace):
			return &namespaceChanges
		case parent.state&inForeign != 0 && (n.Name == names.Table || n.Name == names.Select):
			return &cannotNest // At the end of either, Firefox would forget that the page has a cell open.
		case parent.state&partsOnly != 0 && (n.Name == names.Form || n.Name == names.Input) && n.First == 0:
			return &cannotNest // The parser leaves these two among the rows. They are not worth a cell.
		case parent.state&(partsOnly|synthetic) != 0 && !p.enterFlow(n):
			return &cannotNest
		}
		parent = o.top()
		if parent.state&inSelect != 0 && (n.NS != names.InHTML || n.Name != names.Option && n.Name != names.Optgroup && n.Name != names.Hr) {
			return &cannotNest // Parsers from before customizable selects ignore other tags there.
		}
		if n.NS != names.InHTML {
			break
		}
		i := o.conflict(n.Name)
		if i < 0 {
			break
		}
		if i == 0 {
			return &cannotNest
		}
		p.note(&outerClosed, n.Span)
		o.closeAbove(i - 1)
	}
	if o.room() < 1 {
		return &tooDeep
	}
	return p.giveList(n)
}

// namespaceUnder returns the namespace that a parser gives a start tag.
func namespaceUnder(parent *opened, name names.Name) names.Namespace {
	switch {
	case parent.ns == names.InSVG && !parent.name.HoldsHTML(),
		parent.ns == names.InMathML && (!parent.name.IsMathText() || name == names.Mglyph || name == names.Malignmark):
		return parent.ns
	case name == names.SVG:
		return names.InSVG
	case name == names.Math:
		return names.InMathML
	}
	return names.InHTML
}

// conflict returns the index of an open element that the start tag would
// close, or -1. It returns 0 if that is the context, or the tag would be ignored.
func (o *output) conflict(name names.Name) int {
	last := len(o.stack) - 1
	parent := &o.stack[last]
	s := parent.state
	switch {
	case name == names.Form && s&inForm != 0:
		return 0
	case name.In(names.ClosesP) && s&inP != 0:
		return o.innermost(names.P, inP)
	case name.In(names.Heading) && parent.in(names.Heading):
		return last
	}
	switch name {
	case names.A:
		return o.innermost(name, inLink)
	case names.Nobr:
		return o.innermost(name, inNobr)
	case names.Button:
		return o.innermost(name, inButton)
	case names.Optgroup, names.Hr:
		if s&inSelect != 0 && parent.is(names.Optgroup) {
			return last
		}
	case names.Rb, names.Rtc, names.Rp, names.Rt:
		annotates := parent.is(names.Rtc) && (name == names.Rp || name == names.Rt)
		if s&inRuby != 0 && parent.in(names.ImpliedEnd) && !annotates {
			return last
		}
	}
	return -1
}

// innermost returns the index of the element with the name that set the flag, or -1.
func (o *output) innermost(name names.Name, flag state) int {
	if o.top().state&flag == 0 {
		return -1
	}
	if o.stack[0].state&flag != 0 {
		return 0
	}
	i := len(o.stack) - 1
	for !o.stack[i].is(name) {
		i--
	}
	return i
}

// giveList opens a list for an item that has none.
func (p *pass) giveList(n *tree.Node) *cause {
	var lists []names.Name
	switch s := p.out.top().state; {
	case n.NS != names.InHTML:
		return nil
	case n.Name == names.Li && s&inList == 0:
		lists = []names.Name{names.Ul, names.Ol}
	case (n.Name == names.Dd || n.Name == names.Dt) && s&inDl == 0:
		lists = []names.Name{names.Dl}
	default:
		return nil
	}
	for _, list := range lists {
		if p.out.room() >= 2 && p.add(list) {
			p.note(&listAdded, n.Span)
			return nil
		}
	}
	return &itemUnwrapped
}

// add opens an element that is not in the source, if the policy keeps it.
func (p *pass) add(name names.Name) bool {
	attrs, fate := p.judgeAdded(name)
	if fate == verdict.Keep {
		p.out.open(0, &tree.Node{Name: name}, attrs)
	}
	return fate == verdict.Keep
}

// judgeAdded returns the attributes that the policy forces on an added
// element, and its fate. It leaves the element in hand as it is.
func (p *pass) judgeAdded(name names.Name) ([]byte, verdict.Fate) {
	v, ok := p.added[name]
	if !ok {
		el, tag, lint := p.el, p.tag, p.silence()
		p.tag = nil
		v.fate = p.judge(&tree.Node{Name: name, Flags: tree.Implied})
		v.attrs, p.el, p.tag, p.lint = p.tag, el, tag, lint
		if p.added == nil {
			p.added = make(map[names.Name]addedElement)
		}
		p.added[name] = v
	}
	return v.attrs, v.fate
}

type addedElement struct {
	attrs []byte
	fate  verdict.Fate
}

// enterFlow moves to a place that holds text and ordinary elements: out of a
// list that we added, and into a cell or else out of the table.
func (p *pass) enterFlow(n *tree.Node) bool {
	o := &p.out
	switch top := o.top(); {
	case top.state&partsOnly == 0:
		item := n.Kind == tree.Element && n.NS == names.InHTML
		if top.in(names.ItemList) && (!item || n.Name != names.Li) || top.is(names.Dl) && (!item || n.Name != names.Dd && n.Name != names.Dt) {
			o.close()
		}
		return true
	case top.is(names.Colgroup):
		if len(o.stack) == 1 {
			return false
		}
		o.close()
	}
	if _, fate := p.judgeAdded(names.Td); fate == verdict.Keep && o.room() >= 3 && p.reachParentOf(names.Td) {
		p.note(&cellAdded, n.Span)
		return p.add(names.Td)
	}
	for o.top().state&partsOnly != 0 {
		if len(o.stack) == 1 {
			return false
		}
		o.close()
	}
	p.note(&tableClosed, n.Span)
	return true
}

func (p *pass) makeRoomInTable(n *tree.Node) *cause {
	before := len(p.out.buf)
	if !p.reachParentOf(n.Name) {
		return &cannotNest
	}
	if p.out.room() < 1 {
		return &tooDeep
	}
	if len(p.out.buf) != before {
		p.note(&tableMended, n.Span)
	}
	return nil
}

// reachParentOf opens what a parser would imply around a table part, or
// closes elements that we added, until the part fits.
func (p *pass) reachParentOf(part names.Name) bool {
	o := &p.out
	for {
		var implied names.Name
		switch top := o.top(); {
		case top.is(names.Table) && part == names.Col:
			implied = names.Colgroup
		case top.is(names.Table) && (part == names.Tr || part.In(names.Cell)):
			implied = names.Tbody
		case top.in(names.TableSection) && part.In(names.Cell):
			implied = names.Tr
		case top.is(names.Table), top.in(names.TableSection) && part == names.Tr,
			top.is(names.Tr) && part.In(names.Cell), top.is(names.Colgroup) && part == names.Col:
			return true
		case top.owner == 0:
			o.close()
			continue
		default:
			return false
		}
		// A parser would add it even if the policy unwraps it.
		attrs, fate := p.judgeAdded(implied)
		if fate == verdict.Drop || o.room() < 2 {
			return false
		}
		o.open(0, &tree.Node{Name: implied}, attrs)
	}
}
