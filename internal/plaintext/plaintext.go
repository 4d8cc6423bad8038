// Package plaintext turns a tree into the text that a reader would see.
package plaintext

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
)

// maxIndent keeps deep lists from multiplying the size of the text.
const maxIndent = 8

// A Writer writes the text of a tree. Separators wait until a word
// follows them, so none leads, trails or piles up.
type Writer struct {
	doc          *tree.Document
	budget       *budget.Budget
	buf, scratch []byte

	lists    []list
	marker   []byte
	newlines int
	tabs     int
	space    bool
	pre      int
	// rowHasText says that a word has been written since the table row began.
	rowHasText bool
}

type list struct {
	ordered    bool
	next, step int
}

// Write returns the text of doc, which is valid until the next call. It leaves
// out the content of each element for which unseen reports true.
func (w *Writer) Write(doc *tree.Document, account *budget.Budget, unseen func(*tree.Node) bool) []byte {
	*w = Writer{doc: doc, budget: account, buf: w.buf[:0], scratch: w.scratch, lists: w.lists[:0], marker: w.marker[:0]}
	for id, leave := doc.Step(tree.Root, true); id != tree.Root && account.OK(); {
		n, intoContent := &doc.Nodes[id], false
		if leave {
			w.leave(n)
		} else {
			intoContent = w.enter(n, unseen)
		}
		id, leave = doc.Step(id, intoContent)
	}
	return w.buf
}

// Size returns roughly how many bytes w holds on to.
func (w *Writer) Size() int { return cap(w.buf) + cap(w.scratch) }

// enter reports whether to go into n.
func (w *Writer) enter(n *tree.Node, unseen func(*tree.Node) bool) bool {
	w.space = w.space || n.Flags&tree.AfterGap != 0
	switch {
	case n.IsText():
		w.scratch = w.doc.AppendText(w.scratch[:0], n)
		w.write(w.scratch, n)
		return false
	case n.Kind != tree.Element:
		return false
	case unseen(n):
		w.space = w.space || n.SeparatesWords()
		return false
	}
	w.separate(n)
	switch name := n.HTMLName(); {
	case name == names.Br:
		w.newlines++
	case name == names.Img:
		w.writeEmoji(n)
	case name == names.Table:
		w.tabs = 0
	case name == names.Tr:
		w.tabs, w.rowHasText = 0, false
	case name.In(names.ItemList):
		w.beginList(n)
	case name == names.Li:
		w.beginItem(n)
	case keepsSpaces(name):
		w.pre++
	}
	return true
}

func (w *Writer) leave(n *tree.Node) {
	switch name := n.HTMLName(); {
	case name.In(names.Cell):
		// The blocks in a cell do not end its row.
		if w.rowHasText {
			w.newlines = 0
		}
		w.tabs++
		return
	case name == names.Tr:
		w.tabs, w.rowHasText = 0, false
	case name.In(names.ItemList):
		w.lists = w.lists[:len(w.lists)-1]
	case name == names.Li:
		w.marker = w.marker[:0]
	case keepsSpaces(name):
		w.pre--
	}
	w.separate(n)
}

// IsNeverDrawn reports whether n is never drawn, though a policy may keep it.
func IsNeverDrawn(n *tree.Node) bool {
	switch n.Name {
	case names.Desc, names.Defs, names.Metadata, names.Symbol, names.Annotation:
		return n.NS != names.InHTML
	}
	return n.Name == names.Datalist
}

func keepsSpaces(name names.Name) bool {
	return name == names.Pre || name == names.Listing || name == names.Xmp || name == names.Plaintext || name == names.Textarea
}

// separate asks for what stands at either edge of an element.
func (w *Writer) separate(n *tree.Node) {
	switch name := n.HTMLName(); {
	case name == names.Br, name.In(names.Cell):
	case w.tabs > 0 && w.rowHasText && name != names.Table && name.In(names.Block), len(w.marker) > 0 && name != names.Li && !name.In(names.ItemList):
		// A block that starts a cell or an item stays on its line.
	case (name == names.P || name.In(names.Heading)) && len(w.lists) == 0:
		w.newlines = max(w.newlines, 2)
	case name.In(names.Block):
		w.newlines = max(w.newlines, 1)
	default:
		w.space = w.space || n.SeparatesWords() || name == names.Img
	}
}

// writeEmoji writes the alt text of an image that stands for a symbol or a
// :shortcode:. Any other describes the image, and is not part of the text.
func (w *Writer) writeEmoji(n *tree.Node) {
	if a := w.doc.Find(n, names.Alt); a != nil {
		alt := w.doc.Value(a)
		if !strings.ContainsFunc(alt, unicode.IsLetter) || alt[0] == ':' && alt[len(alt)-1] == ':' {
			w.scratch = append(w.scratch[:0], alt...)
			w.write(w.scratch, n)
		}
	}
}

func (w *Writer) number(n *tree.Node, attribute names.Name, otherwise int) int {
	if a := w.doc.Find(n, attribute); a != nil {
		if v, err := strconv.ParseInt(strings.TrimSpace(w.doc.Value(a)), 10, 32); err == nil {
			return int(v)
		}
	}
	return otherwise
}

func (w *Writer) beginList(n *tree.Node) {
	l := list{ordered: n.Name == names.Ol, next: 1, step: 1}
	if w.doc.Find(n, names.Reversed) != nil {
		l.next, l.step = 0, -1
		for id := n.First; id != 0; id = w.doc.Nodes[id].Next {
			if w.doc.Nodes[id].Name == names.Li {
				l.next++
			}
		}
	}
	l.next = w.number(n, names.Start, l.next)
	w.lists = append(w.lists, l)
}

func (w *Writer) beginItem(n *tree.Node) {
	// An item that starts with a list keeps its own marker, before the inner one.
	if len(w.marker) == 0 || len(w.lists) > maxIndent {
		w.marker = append(w.marker[:0], strings.Repeat("  ", max(0, min(len(w.lists)-1, maxIndent)))...)
	}
	if len(w.lists) == 0 || !w.lists[len(w.lists)-1].ordered {
		w.marker = append(w.marker, "- "...)
		return
	}
	l := &w.lists[len(w.lists)-1]
	l.next = w.number(n, names.Value, l.next)
	w.marker = append(strconv.AppendInt(w.marker, int64(l.next), 10), ". "...)
	l.next += l.step
}

func (w *Writer) write(text []byte, from *tree.Node) {
	if w.collapse(text); len(w.buf) > w.budget.Limits.OutputBytes {
		w.budget.Fail(limits.OutputBytes, int(from.Start))
	}
}

// collapse adds text, with its whitespace collapsed unless it is preformatted.
func (w *Writer) collapse(text []byte) {
	if w.pre > 0 {
		if body := bytes.TrimRight(text, "\n"); len(body) > 0 {
			w.beginWord()
			w.buf = append(w.buf, body...)
			text = text[len(body):]
		}
		w.newlines += len(text)
		return
	}
	for i := 0; i < len(text); {
		if ascii.IsSpace(text[i]) {
			w.space = true
			i++
			continue
		}
		// Single spaces between words need no care, so a run ends only at other whitespace.
		start := i
		for i < len(text) && (text[i] > ' ' || !ascii.IsSpace(text[i]) || text[i] == ' ' && i+1 < len(text) && text[i+1] > ' ') {
			i++
		}
		w.beginWord()
		w.buf = append(w.buf, text[start:i]...)
	}
}

// beginWord writes the separators that are due.
func (w *Writer) beginWord() {
	buf := w.buf
	switch {
	case len(buf) == 0:
	case w.newlines > 0:
		buf = append(buf, "\n\n"[:min(w.newlines, 2)]...)
		for i := 2; i < w.newlines && w.pre > 0; i++ {
			buf = append(buf, '\n')
		}
	case w.space && w.tabs == 0:
		buf = append(buf, ' ')
	}
	// Empty cells keep their columns, at the start of a row too.
	for range w.tabs {
		buf = append(buf, '\t')
	}
	buf = append(buf, w.marker...)
	w.buf = buf
	w.marker, w.newlines, w.tabs, w.space, w.rowHasText = w.marker[:0], 0, 0, false, true
}
