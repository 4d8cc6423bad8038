package tree

import (
	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/names"
)

// adjustedCurrent is https://html.spec.whatwg.org/#adjusted-current-node.
func (b *Builder) adjustedCurrent() *Node {
	if b.Fragment && b.stack.len() == 1 {
		return &b.context
	}
	return &b.Nodes[b.current().id]
}

func (n *Node) isMathText() bool { return n.NS == names.InMathML && n.Name.IsMathText() }

// tokenIsForeign reports whether the rules for foreign content apply, given
// that the adjusted current node is SVG or MathML.
func (b *Builder) tokenIsForeign() bool {
	t, n := &b.tok, b.adjustedCurrent()
	switch {
	case t.kind != startTag && t.kind != textToken:
		return t.kind != endOfFile
	case n.isMathText():
		return t.isStart(names.Mglyph) || t.isStart(names.Malignmark)
	case n.NS == names.InMathML && n.Name == names.AnnotationXml && t.isStart(names.SVG):
		return false
	}
	return n.Flags&integration == 0
}

// namespaceOfTag returns the namespace of the element that the current start tag would make.
func (b *Builder) namespaceOfTag() names.Namespace {
	switch {
	case b.stack.foreign && b.tokenIsForeign() && !b.breaksOut():
		return b.adjustedCurrent().NS
	case b.tok.name == names.SVG:
		return names.InSVG
	case b.tok.name == names.Math:
		return names.InMathML
	}
	return names.InHTML
}

func (b *Builder) breaksOut() bool {
	t := &b.tok
	if t.isStart(names.Font) {
		attrs := b.tokenAttrs()
		return find(attrs, names.Color) != nil || find(attrs, names.Face) != nil || find(attrs, names.Size) != nil
	}
	return t.kind == startTag && t.name.In(names.Breakout) || t.isEnd(names.Br) || t.isEnd(names.P)
}

// inForeignContent is https://html.spec.whatwg.org/#parsing-main-inforeign.
// It returns reprocess to hand the token to the current insertion mode.
func (b *Builder) inForeignContent() result {
	switch t := &b.tok; {
	case t.kind == textToken:
		b.noteText()
		return b.insertTextAs(decode.ForeignText)
	case t.kind == commentToken:
		return b.insertComment()
	case t.kind == doctypeToken:
		return b.ignore()
	case b.breaksOut():
		for n := &b.Nodes[b.current().id]; n.NS != names.InHTML && !n.isMathText() && n.Flags&integration == 0; {
			b.closeAbove(b.stack.len() - 2)
			n = &b.Nodes[b.current().id]
		}
		return reprocess
	case t.kind == startTag:
		return b.insertForeign(b.adjustedCurrent().NS)
	case b.stack.len() == 1:
		return b.ignore()
	}
	if i := b.stack.lookup(keyOf(names.InSVG, b.tok.name)); i > b.current().html {
		b.closeAt(i)
		return done
	}
	return reprocess
}

func (b *Builder) insertForeign(ns names.Namespace) result {
	id, name := b.insertLeaf(ns), b.tok.name
	if ns == names.InSVG && name.HoldsHTML() ||
		ns == names.InMathML && name == names.AnnotationXml && b.tokenAttrIs(names.Encoding, "text/html", "application/xhtml+xml") {
		b.Nodes[id].Flags |= integration
	}
	if !b.tok.selfClosing {
		b.push(id)
	}
	return done
}
