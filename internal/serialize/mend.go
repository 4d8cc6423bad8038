package serialize

import (
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// Unwrapping and foster parenting make trees that no markup expresses, such as
// a table in a w. This file mends them as they are written: before each node,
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
	inMath
	inAnnotation
	// These are about the innermost element alone.
	textOnly
	partsOnly
	synthetic

	scoped = inP | inNobr | inButton | inSelect | inRuby
)

// HoldsOnlyTableParts reports whether text cannot stand directly in the HTML element.
func HoldsOnlyTableParts(name names.Name) bool {
	return name.In(names.Foster) || name == names.Colgroup
}

// stateIn returns the state inside an element whose parent's state is s.
func stateIn(s state, ns names.Namespace, name names.Name) state {
	if s &^= textOnly | partsOnly | synthetic; ns != names.InHTML {
		s |= inForeign
		if ns == names.InMathML {
			s |= inMath
		}
	}
	switch {
	case ns == names.InSVG && (name == names.Title || name == names.Desc):
		return s | textOnly
	case ns == names.InSVG && name.HoldsHTML(), ns == names.InMathML && name.IsMathText():
		return s &^ scoped
	case ns != names.InHTML:
		return s
	case name.In(names.InsertsMarker):
		return s &^ (scoped | inLink)
	case name.In(names.ItemList):
		return s | inList
	case HoldsOnlyTableParts(name):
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
	case names.Rt, names.Rtc:
		return s | inAnnotation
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

// PrepareInsertion prepares the output for the element n, or returns why it cannot go there.
func (w *Writer) PrepareInsertion(n *tree.Node) *diag.Cause {
	if w.InAnnotation() && isTall(n) {
		return diag.CannotNest // An annotation stands above its line, and would rise over the page.
	}
	if n.NS == names.InHTML && n.Name.In(names.TablePart) {
		return w.prepareTablePart(n)
	}
	for {
		parent := w.top()
		switch name := n.HTMLName(); {
		case name == names.HTML, name == names.Head, name == names.Body, name == names.Image: // Only a transform can make these.
			return diag.CannotNest
		case parent.state&textOnly != 0, parent.is(names.HTML): // Formatting is reopened even after a frameset.
			return diag.CannotNest
		case namespaceUnder(parent, n.Name) != n.NS:
			return diag.NamespaceChanges
		case parent.state&inForeign != 0 && (n.Name == names.Table || n.Name == names.Select):
			return diag.CannotNest // At the end of either, Firefox would forget that the page has a cell open.
		case parent.state&partsOnly != 0 && (n.Name == names.Form || n.Name == names.Input) && n.First == 0:
			return diag.CannotNest // The parser leaves these two among the rows. They are not worth a cell.
		case parent.state&(partsOnly|synthetic) != 0 && !w.enterFlow(n):
			return diag.CannotNest
		}
		parent = w.top()
		if parent.state&inSelect != 0 && (n.NS != names.InHTML || n.Name != names.Option && n.Name != names.Optgroup && n.Name != names.Hr) {
			return diag.CannotNest // Parsers from before customizable selects ignore other tags there.
		}
		if n.NS != names.InHTML {
			break
		}
		i := w.conflict(n.Name)
		if i < 0 {
			break
		}
		if i == 0 {
			return diag.CannotNest
		}
		w.note(diag.OuterClosed, n)
		w.closeAbove(i - 1)
	}
	if w.room() < 1 {
		return diag.TooDeep
	}
	return w.giveList(n)
}

// isTall reports whether an element may be taller than the text around it.
func isTall(n *tree.Node) bool {
	switch n.Name {
	case names.Img, names.Ruby, names.Video, names.Audio, names.Canvas, names.Meter, names.Progress:
		return true
	}
	return n.NS != names.InHTML || n.Name.In(names.Block|names.Box)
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
func (w *Writer) conflict(name names.Name) int {
	last := len(w.stack) - 1
	parent := &w.stack[last]
	s := parent.state
	switch {
	case name == names.Form && s&inForm != 0:
		return 0
	case name.In(names.ClosesP) && s&inP != 0:
		return w.innermost(names.P, inP)
	case name.In(names.Heading) && parent.in(names.Heading):
		return last
	}
	switch name {
	case names.A:
		return w.innermost(name, inLink)
	case names.Nobr:
		return w.innermost(name, inNobr)
	case names.Button:
		return w.innermost(name, inButton)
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
func (w *Writer) innermost(name names.Name, flag state) int {
	if w.top().state&flag == 0 {
		return -1
	}
	if w.stack[0].state&flag != 0 {
		return 0
	}
	i := len(w.stack) - 1
	for !w.stack[i].is(name) {
		i--
	}
	return i
}

// giveList opens a list for an item that has none.
func (w *Writer) giveList(n *tree.Node) *diag.Cause {
	var lists []names.Name
	switch s := w.top().state; {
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
		// In a formula the item may yet be refused, for want of a box.
		if w.room() >= 2 && !w.InMath() && w.add(list) {
			w.note(diag.ListAdded, n)
			return nil
		}
	}
	return diag.ItemUnwrapped
}

// add opens an element that is not in the source, if the policy keeps it.
func (w *Writer) add(name names.Name) bool {
	answer := w.Added(name)
	if answer.Fate == verdict.Keep {
		w.Open(0, &tree.Node{Name: name}, answer.Attrs)
	}
	return answer.Fate == verdict.Keep
}

// enterFlow moves to a place that holds text and ordinary elements: out of a
// list that we added, and into a cell or else out of the table.
func (w *Writer) enterFlow(n *tree.Node) bool {
	switch top := w.top(); {
	case top.state&partsOnly == 0:
		item := n.Kind == tree.Element && n.NS == names.InHTML
		if top.in(names.ItemList) && (!item || n.Name != names.Li) || top.is(names.Dl) && (!item || n.Name != names.Dd && n.Name != names.Dt) {
			w.close()
		}
		return true
	case top.is(names.Colgroup):
		if len(w.stack) == 1 {
			return false
		}
		w.close()
	}
	if w.Added(names.Td).Fate == verdict.Keep && w.room() >= 3 && w.reachParentOf(names.Td) {
		w.note(diag.CellAdded, n)
		return w.add(names.Td)
	}
	for w.top().state&partsOnly != 0 {
		if len(w.stack) == 1 {
			return false
		}
		w.close()
	}
	w.note(diag.TableClosed, n)
	return true
}

func (w *Writer) prepareTablePart(n *tree.Node) *diag.Cause {
	before := len(w.buf)
	if !w.reachParentOf(n.Name) {
		return diag.CannotNest
	}
	if w.room() < 1 {
		return diag.TooDeep
	}
	if len(w.buf) != before {
		w.note(diag.TableMended, n)
	}
	return nil
}

// reachParentOf opens what a parser would imply around a table part, or
// closes elements that we added, until the part fits.
func (w *Writer) reachParentOf(part names.Name) bool {
	for {
		var implied names.Name
		switch top := w.top(); {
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
			w.close()
			continue
		default:
			return false
		}
		// A parser would add it even if the policy unwraps it.
		answer := w.Added(implied)
		if answer.Fate == verdict.Drop || w.room() < 2 {
			return false
		}
		w.Open(0, &tree.Node{Name: implied}, answer.Attrs)
	}
}
