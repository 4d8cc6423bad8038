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
)

// maxIndent keeps deep lists from multiplying the size of the text.
const maxIndent = 8

// Config is what a [Writer] works with.
type Config struct {
	Doc    *tree.Document
	Budget *budget.Budget
	// Unseen reports whether to leave out an element.
	Unseen func(*tree.Node) bool
	// LinkTarget, if set, asks for annotations, and returns the URL of a link or "".
	LinkTarget func(*tree.Node) string
}

// A Writer writes the text of a tree. Separators wait until a word
// follows them, so none leads, trails or piles up.
type Writer struct {
	Config
	buf, scratch []byte

	lists    []list
	marker   []byte
	newlines int
	tabs     int
	// space is due, or lineBreak if all that asks for one is a line break in the source.
	space, lineBreak bool
	pre              int
	// quotes is the depth of quotation, quoted that of the last line, and label where the text of the open link starts.
	quotes, quoted, label int
	// rowHasText says that a word has been written since the table row began.
	rowHasText bool
}

type list struct {
	ordered    bool
	next, step int
}

// Write returns the text of a document, which is valid until the next call.
func (w *Writer) Write(c Config) []byte {
	*w = Writer{Config: c, buf: w.buf[:0], scratch: w.scratch, lists: w.lists[:0], marker: w.marker[:0]}
	for id, leave := c.Doc.Step(tree.Root, true); id != tree.Root && c.Budget.OK(); {
		n, intoContent := &c.Doc.Nodes[id], false
		if leave {
			w.leave(n)
		} else {
			intoContent = w.enter(n)
		}
		id, leave = c.Doc.Step(id, intoContent)
	}
	return w.buf
}

// Size returns roughly how many bytes w holds on to.
func (w *Writer) Size() int { return cap(w.buf) + cap(w.scratch) }

// enter reports whether to go into n.
func (w *Writer) enter(n *tree.Node) bool {
	w.space = w.space || n.Flags&tree.AfterGap != 0
	switch {
	case n.IsText():
		w.scratch = w.Doc.AppendText(w.scratch[:0], n)
		w.write(w.scratch, n)
		return false
	case n.Kind != tree.Element:
		return false
	case w.Unseen(n):
		w.space = w.space || n.SeparatesWords()
		return false
	}
	w.separate(n)
	switch name := n.HTMLName(); {
	case name == names.Br:
		w.newlines++
	case name == names.Img:
		w.writeAlt(n)
	case name == names.A:
		w.label = len(w.buf)
	case name == names.Blockquote && w.LinkTarget != nil:
		w.quotes++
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
	case name == names.A && w.LinkTarget != nil && n.First != 0:
		w.writeTarget(n)
	case name == names.Blockquote && w.LinkTarget != nil:
		w.quotes--
	case keepsSpaces(name):
		w.pre--
	}
	w.separate(n)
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
	case name.In(names.Block), n.Name == names.Math && w.Doc.Keyword(n, names.Display) == "block":
		w.newlines = max(w.newlines, 1)
	default:
		w.space = w.space || n.SeparatesWords() || name == names.Img
	}
}

// writeAlt writes the alt text of an image that stands for a symbol or a
// :shortcode:. Any other describes the image, and is an annotation.
func (w *Writer) writeAlt(n *tree.Node) {
	a := w.Doc.Find(n, names.Alt)
	if a == nil {
		return
	}
	switch alt := ascii.Trim(w.Doc.Value(a)); {
	case !strings.ContainsFunc(alt, unicode.IsLetter) || alt[0] == ':' && alt[len(alt)-1] == ':':
		w.write([]byte(alt), n)
	case w.LinkTarget != nil:
		w.write([]byte("["+alt+"]"), n)
	}
}

// writeTarget writes the URL of a link after its label, unless that says the same.
func (w *Writer) writeTarget(n *tree.Node) {
	target := w.LinkTarget(n)
	label := bytes.TrimLeft(w.buf[max(w.label, len(w.buf)-len(target)-maxIndent):], "\n\t> -")
	if target == "" || target[0] == '#' || bareURL(string(label)) == bareURL(target) {
		return
	}
	// It stays on the line of a label that is a block.
	newlines, tabs := w.newlines, w.tabs
	if len(w.buf) > w.label {
		w.newlines, w.tabs = 0, 0
	} else {
		newlines, tabs = 0, 0
	}
	w.space = true
	w.write([]byte("<"+target+">"), n)
	w.newlines, w.tabs = newlines, tabs
}

func bareURL(s string) string {
	for _, scheme := range [...]string{"https://", "http://", "mailto:", "tel:"} {
		s = strings.TrimPrefix(s, scheme)
	}
	return strings.TrimSuffix(s, "/")
}

func (w *Writer) number(n *tree.Node, attribute names.Name, otherwise int) int {
	if a := w.Doc.Find(n, attribute); a != nil {
		if v, err := strconv.ParseInt(strings.TrimSpace(w.Doc.Value(a)), 10, 32); err == nil {
			return int(v)
		}
	}
	return otherwise
}

func (w *Writer) beginList(n *tree.Node) {
	l := list{ordered: n.Name == names.Ol, next: 1, step: 1}
	if w.Doc.Find(n, names.Reversed) != nil {
		l.next, l.step = 0, -1
		for id := n.First; id != 0; id = w.Doc.Nodes[id].Next {
			if w.Doc.Nodes[id].Name == names.Li {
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
	// Quill writes every list as an ol.
	if len(w.lists) == 0 || !w.lists[len(w.lists)-1].ordered || w.Doc.Keyword(n, names.DataList) == "bullet" || w.Doc.Keyword(n, names.Type) == "disc" {
		w.marker = append(w.marker, "- "...)
		return
	}
	l := &w.lists[len(w.lists)-1]
	l.next = w.number(n, names.Value, l.next)
	w.marker = append(strconv.AppendInt(w.marker, int64(l.next), 10), ". "...)
	l.next += l.step
}
