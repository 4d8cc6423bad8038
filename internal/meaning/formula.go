package meaning

import (
	"cmp"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// Programs write a formula twice: as MathML for screen readers, and beside it as
// spans, SVG or an image that is hidden from those. A class or a style hides the MathML.

// Formulas makes each formula show once, and as a line of text where MathML is not kept.
// flattened is told of each such line.
func (k *Keeper) Formulas(forText bool, flattened func(line []byte, math *tree.Node)) {
	if !k.doc.HasMath {
		return
	}
	k.dropTwins(forText)
	doc := k.doc
	for id, leave := doc.Step(tree.Root, true); id != tree.Root; {
		n := &doc.Nodes[id]
		isMath := n.Name == names.Math && n.NS == names.InMathML
		if isMath && !leave && (forText || !k.filter.Keeps(n)) && !k.holdsHTML(id) {
			line := formula{doc}.appendRow(nil, n.First, 0)
			flattened(line, n)
			n.First, n.Last = 0, 0
			if len(line) > 0 {
				doc.Insert(id, 0, doc.NewText(string(line), n.Span))
			}
		}
		id, leave = doc.Step(id, !leave && !isMath)
	}
}

func (k *Keeper) holdsHTML(top tree.ID) bool {
	for id, leave := k.doc.Step(top, true); id != top; id, leave = k.doc.Step(id, !leave) {
		if n := &k.doc.Nodes[id]; n.Kind == tree.Element && n.NS == names.InHTML {
			return true
		}
	}
	return false
}

// dropTwins drops one of each such pair, unless the output keeps what hides the
// MathML. For text, it always keeps the MathML alone.
func (k *Keeper) dropTwins(forText bool) {
	nodes := k.doc.Nodes
	for n := range k.doc.Elements {
		if n.Name != names.Math || n.NS != names.InMathML || n.Parent <= tree.Root {
			continue
		}
		// What hides the MathML holds nothing else, and has an attribute to do it by.
		holder := &nodes[n.Parent]
		if holder.Attrs.Start == holder.Attrs.End || k.neighbour(n, true) != 0 || k.neighbour(n, false) != 0 {
			continue
		}
		twin := cmp.Or(k.twin(holder, true), k.twin(holder, false))
		switch {
		case twin == nil || holder.Name.In(names.Special) && holder.Name != names.Div || !forText && k.hidesMath(holder, n):
		case twin.Name == names.Img && !forText && k.filter.Keeps(twin):
			k.drop(holder)
		default:
			k.drop(twin)
			if forText {
				holder.Attrs = tree.Span{}
			}
		}
	}
}

func (k *Keeper) drop(n *tree.Node) {
	if n.Flags&tree.Dropped == 0 {
		k.lint.Node(diag.FormulaOnce, n)
		n.Flags |= tree.Dropped
	}
}

// twin returns the nearest element on one side of n, if that is hidden from screen readers.
func (k *Keeper) twin(n *tree.Node, forward bool) *tree.Node {
	n = &k.doc.Nodes[k.neighbour(n, forward)]
	if n.Kind != tree.Element || k.doc.Keyword(n, names.AriaHidden) != "true" {
		return nil
	}
	return n
}

func (k *Keeper) hidesMath(holder, math *tree.Node) bool {
	attrs := k.filter.Peek(holder).Attrs
	hasStyling := slices.ContainsFunc(attrs, func(a verdict.Attr) bool { return a.Name == "class" || a.Name == "style" })
	return hasStyling && k.filter.Keeps(math)
}
