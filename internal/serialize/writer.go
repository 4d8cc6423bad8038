// Package serialize writes a tree as https://html.spec.whatwg.org/#serialising-html-fragments
// says, and mends it on the way so that a parser builds exactly that tree again.
package serialize

import (
	"bytes"
	"slices"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/escape"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/limits"
)

// BrowserDepth is the deepest that output nests under any limit. Chromium
// flattens a tree at 512, and the page around the output needs room.
const BrowserDepth = 448

// A Writer writes one document at a time, and keeps its memory for the next.
type Writer struct {
	Config

	buf []byte
	// stack holds the open elements. The first is the context, which never closes.
	stack []opened
	// scratch holds one decoded text.
	scratch  []byte
	maxDepth int
	nodes    int
	// preEnd and textEnd are where the last <pre> tag and the last text end in buf.
	preEnd, textEnd int
	// word says that the line so far ends in a word, and gap that a tag which
	// kept it apart from the next is gone.
	word, gap bool
	// line says that the line so far holds something, and lineGap that a tag which ended it is gone.
	line, lineGap bool
	// deepest is the most elements that have been open.
	deepest int
}

type opened struct {
	// owner is the node that opened it, or 0 for an element that we added.
	owner tree.ID
	name  names.Name
	state state
	ns    names.Namespace
}

// is reports whether e is the HTML element with the name.
func (e *opened) is(name names.Name) bool { return e.name == name && e.ns == names.InHTML }

func (e *opened) in(g names.Group) bool { return e.name.In(g) && e.ns == names.InHTML }

// Config is what a [Writer] works with.
type Config struct {
	Doc    *tree.Document
	Budget *budget.Budget
	// Mended, if set, is told of each mending.
	Mended func(*diag.Cause, *tree.Node)
	// Joined, if set, is told of each word that is made of two texts, since what stood between is gone.
	Joined func(word []byte, second *tree.Node)
	// BalanceBidi keeps bidi controls from acting past their text, for output that the page's own text may follow.
	BalanceBidi bool
	// Added says whether an element may be added, and with which attributes.
	Added func(names.Name) verdict.Answer
}

// Start begins the output for a built document, in a context element or None.
func (w *Writer) Start(c Config, context names.Name) {
	root := opened{owner: tree.Root, name: context, state: stateIn(0, names.InHTML, context)}
	w.Config, w.buf, w.stack = c, slices.Grow(w.buf[:0], len(c.Doc.Source)), append(w.stack[:0], root)
	w.maxDepth, w.nodes, w.preEnd, w.textEnd = min(c.Budget.Limits.Depth, BrowserDepth), 0, -1, -1
	w.word, w.gap, w.line, w.lineGap, w.deepest = false, false, false, false, 0
}

// Finish closes what is open, and returns the output, which is valid until the next Start.
func (w *Writer) Finish() []byte {
	w.closeAbove(0)
	w.Check(int32(len(w.Doc.Source)))
	return w.buf
}

// Size returns roughly how many bytes w holds on to.
func (w *Writer) Size() int { return cap(w.buf) + cap(w.scratch) }

// InForeign reports whether the current node is SVG or MathML.
func (w *Writer) InForeign() bool { return w.top().ns != names.InHTML }

// InAnnotation reports whether the current node is a ruby annotation, or is in one.
func (w *Writer) InAnnotation() bool { return w.top().state&inAnnotation != 0 }

// InMath reports whether the current node is MathML, or is in it.
func (w *Writer) InMath() bool { return w.top().state&inMath != 0 }

// IsOpen reports whether a node's element is open at a depth from 1.
func (w *Writer) IsOpen(id tree.ID, depth int) bool {
	return depth < len(w.stack) && w.stack[depth].owner == id
}

// Depth returns the number of open elements.
func (w *Writer) Depth() int { return len(w.stack) - 1 }

// HoldsPhrasing reports whether an inline element can be added where the writer is.
func (w *Writer) HoldsPhrasing() bool {
	top := w.top()
	return w.room() > 0 && top.ns == names.InHTML && top.state&(textOnly|partsOnly|inSelect) == 0 && !top.in(names.RawText) &&
		top.name != names.HTML && top.name != names.Head
}

// Wrap puts one element of our own making, with what it starts with, around all that has been written.
func (w *Writer) Wrap(start, end string, nodes int) {
	w.closeAbove(0)
	w.buf = append(slices.Insert(w.buf, 0, []byte(start)...), end...)
	w.nodes += nodes
	if max(w.deepest, min(nodes-1, 1)) >= w.Budget.Limits.Depth {
		w.Budget.Fail(limits.Depth, 0)
	}
}

// TextIn writes a text node inside those of the elements that may be added there.
func (w *Writer) TextIn(n *tree.Node, elements []names.Name) {
	if w.isSpace(n) || w.top().state&(partsOnly|synthetic) != 0 && !w.enterFlow(n) {
		w.Text(n)
		return
	}
	depth := w.Depth()
	for _, name := range elements {
		if w.HoldsPhrasing() {
			w.add(name)
		}
	}
	w.Text(n)
	w.closeAbove(depth)
}

// AmongTableParts reports whether the current node holds only parts of a table.
func (w *Writer) AmongTableParts() bool { return w.top().state&partsOnly != 0 }

// Verbatim writes nodes of our own making, which leave nothing open.
func (w *Writer) Verbatim(markup string, nodes int) {
	w.buf = append(w.buf, markup...)
	w.nodes += nodes
}

func (w *Writer) note(c *diag.Cause, n *tree.Node) {
	if w.Mended != nil {
		w.Mended(c, n)
	}
}

func (w *Writer) top() *opened { return &w.stack[len(w.stack)-1] }

// room returns how many more elements can be opened.
func (w *Writer) room() int { return w.maxDepth + 1 - len(w.stack) }

// Check holds the output to the limits, so that it is accepted as input again.
func (w *Writer) Check(offset int32) {
	if l := &w.Budget.Limits; len(w.buf) > l.OutputBytes || w.nodes > l.Nodes {
		w.fail(offset)
	}
}

func (w *Writer) fail(offset int32) {
	if len(w.buf) > w.Budget.Limits.OutputBytes {
		w.Budget.Fail(limits.OutputBytes, int(offset))
	}
	w.Budget.Fail(limits.Nodes, int(offset))
}

func (w *Writer) spelling(e *opened) string {
	text := w.Doc.Name(e.name)
	if e.ns != names.InHTML {
		return names.ElementSpelling(e.ns, text)
	}
	return text
}

// Open writes a start tag, and opens the element for owner unless it is void.
// It mends nothing: see [Writer.PrepareInsertion].
func (w *Writer) Open(owner tree.ID, n *tree.Node, attrs []verdict.Attr) {
	e := opened{owner: owner, name: n.Name, ns: n.NS, state: stateIn(w.top().state, n.NS, n.Name)}
	if owner == 0 {
		e.state |= synthetic
	}
	if e.in(names.Block) {
		w.word, w.gap, w.line, w.lineGap = false, false, false, false
	} else {
		if w.gap || w.lineGap {
			w.fillGap()
		}
		w.line = w.line || e.name == names.Img
	}
	w.nodes++
	buf := append(append(w.buf, '<'), w.spelling(&e)...)
	for _, a := range attrs {
		if e.ns != names.InHTML {
			a.Name = names.AttributeSpelling(e.ns, a.Name)
		}
		buf = escape.Attribute(buf, a.Name, a.Value)
	}
	buf = append(buf, '>')
	w.buf = buf
	if e.in(names.Void) {
		return
	}
	if e.is(names.Pre) || e.is(names.Listing) {
		w.preEnd = len(w.buf)
	}
	w.stack = append(w.stack, e)
	w.deepest = max(w.deepest, len(w.stack)-1)
	if w.room() < 0 {
		w.Budget.Fail(limits.Depth, int(n.Start))
	}
}

func (w *Writer) close() {
	e := w.top()
	w.buf = append(append(append(w.buf, '<', '/'), w.spelling(e)...), '>')
	if e.in(names.Block) {
		w.word, w.line = false, false
	}
	w.stack = w.stack[:len(w.stack)-1]
}

func (w *Writer) closeAbove(i int) {
	for len(w.stack) > i+1 {
		w.close()
	}
}

// Leave closes the element that a node opened, or else makes up for its end tag.
func (w *Writer) Leave(id tree.ID, n *tree.Node) {
	i := len(w.stack) - 1
	for w.stack[i].owner == 0 {
		i--
	}
	if w.stack[i].owner == id {
		w.closeAbove(i - 1)
		return
	}
	w.KeepApart(n)
	// A cell that we added for an unwrapped one ends where that did.
	if top := w.top(); top.owner == 0 && top.is(names.Td) && n.Name.In(names.TablePart) {
		w.close()
	}
}

// Gap keeps the next word apart from the last.
func (w *Writer) Gap() { w.gap = true }

// KeepApart makes up for the tag of an element that is not written, if that kept words apart.
func (w *Writer) KeepApart(n *tree.Node) {
	if n.SeparatesWords() {
		w.gap = true
		w.lineGap = w.lineGap || n.HTMLName().In(names.Block) && !n.Name.In(names.Cell)
	}
}

// parts reports whether c does the work of a gap: in a pre, only a newline does.
func (w *Writer) parts(c byte) bool { return c == '\n' || ascii.IsSpace(c) && w.top().state&inPre == 0 }

func (w *Writer) fillGap() {
	breaks := w.lineGap && w.line && w.top().state&(inPre|inAnnotation) == 0 && w.HoldsPhrasing()
	w.gap, w.lineGap = false, false
	if breaks && w.add(names.Br) || !w.word {
		return
	}
	w.beginText()
	if w.top().state&inPre != 0 {
		w.buf = append(w.buf, '\n')
	} else {
		w.buf = append(w.buf, ' ')
	}
	w.word, w.textEnd = false, len(w.buf)
}

func (w *Writer) beginText() {
	if len(w.buf) != w.textEnd {
		w.nodes++
	}
}

// Text writes a text node.
func (w *Writer) Text(n *tree.Node) {
	if w.top().state&(partsOnly|synthetic) != 0 && !w.isSpace(n) && !w.enterFlow(n) {
		w.note(diag.TextLost, n)
		return
	}
	raw := w.Doc.RawText(n)
	if w.gap && !w.parts(raw[0]) || w.lineGap && w.line && w.top().state&inPre == 0 && !w.isSpace(n) {
		w.fillGap()
	}
	w.gap = false
	w.beginText()
	start, plain := len(w.buf), escape.Plain(raw)
	w.buf = append(w.buf, raw[:plain]...)
	if plain < len(raw) {
		w.scratch = decode.Append(w.scratch[:0], n.Context, raw[plain:])
		w.buf = escape.Text(w.buf, w.scratch)
	}
	if w.BalanceBidi {
		w.balanceBidi(start, n)
	}
	if len(w.buf) == start {
		return
	}
	if w.Joined != nil && start == w.textEnd && w.word {
		w.Joined(wordAround(w.buf, start), n)
	}
	// A parser drops a newline after <pre>, and a byte order mark at the start.
	if start == w.preEnd && w.buf[start] == '\n' {
		w.buf = slices.Insert(w.buf, start, '\n')
	} else if start == 0 && bytes.HasPrefix(w.buf, []byte(textpos.BOM)) {
		w.buf = slices.Replace(w.buf, 0, len(textpos.BOM), []byte("&#xFEFF;")...)
	}
	w.word, w.textEnd = !w.parts(w.buf[len(w.buf)-1]), len(w.buf)
	if (!w.line || w.lineGap) && (w.word || n.Flags&tree.Blank == 0 && ascii.Trim(raw) != "") {
		w.line, w.lineGap = true, false
	}
}

func (w *Writer) isSpace(n *tree.Node) bool {
	if n.Flags&tree.Blank != 0 {
		return true
	}
	w.scratch = w.Doc.AppendText(w.scratch[:0], n)
	return len(bytes.Trim(w.scratch, ascii.Whitespace)) == 0
}

// wordAround returns the word that an offset is in, or as much of it as is near.
func wordAround(out []byte, at int) []byte {
	const reach, ends = 256, ascii.Whitespace + ">"
	start, end := max(0, at-reach), min(len(out), at+reach)
	if i := bytes.IndexAny(out[at:end], ends); i >= 0 {
		end = at + i
	}
	return out[start+bytes.LastIndexAny(out[start:at], ends)+1 : end]
}
