package edit

import (
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// A Text is a run of adjacent text nodes, as a hook is given it. Package transform defines its methods.
type Text struct {
	editor      *Editor
	first, last tree.ID
	text        string
	place       tree.Span
	// cursor maps offsets in text to the source, once there is a replacement.
	cursor lint.ValueCursor
	// done is how much of text has been replaced or written out as new nodes.
	done     int
	replaced bool
}

// Open returns the editor, the parent and the text.
func (t *Text) Open() (*Editor, tree.ID, string) {
	ed, _, n := Element{t.editor, t.first}.Open()
	return ed, n.Parent, t.text
}

// load takes the run that starts at id. Comments do not end it, as they will be gone.
func (t *Text) load(id, firstMade tree.ID) {
	doc := t.editor.Doc
	n := &doc.Nodes[id]
	*t = Text{editor: t.editor, first: id, last: id, place: n.Span, text: doc.Text(n)}
	var joined []byte
	for id = n.Next; id != 0 && id < firstMade; id = n.Next {
		n = &doc.Nodes[id]
		if n.Kind == tree.Element || n.Flags&tree.AfterGap != 0 {
			break
		} else if !n.IsText() {
			continue
		}
		if joined == nil {
			joined = []byte(t.text)
		}
		joined, t.last, t.place.End = doc.AppendText(joined, n), id, max(t.place.End, n.End)
	}
	if joined != nil {
		t.text = string(joined)
	}
}

// Cut leaves out the bytes from start to end. It returns their place in the
// source, and the node before which their replacement goes.
func (t *Text) Cut(start, end int) (at tree.Span, before tree.ID) {
	if start < t.done || start > end || end > len(t.text) || textpos.RuneStart(t.text, start) != start || textpos.RuneStart(t.text, end) != end {
		panic(fmt.Sprintf("htmlsieve: Replace(%d, %d) is out of order, or not on characters of the text", start, end))
	}
	if !t.replaced {
		t.replaced, t.cursor = true, t.editor.Lint.TextCursor(t.place, t.text)
	}
	t.writeTo(start)
	t.done, at = end, t.cursor.Span(start, end)
	t.editor.Lint.Note(diag.HookReplaced, lint.Place{}, at)
	return at, t.first
}

func (t *Text) writeTo(end int) {
	if id := t.editor.NewText(t.text[t.done:end], t.cursor.Span(t.done, end)); id != 0 {
		t.editor.Insert(t.editor.Doc.Nodes[t.first].Parent, t.first, id)
	}
}

// finish retires the old nodes if they were replaced, and returns the last node of the run.
func (t *Text) finish() tree.ID {
	if !t.replaced {
		return t.last
	}
	t.writeTo(len(t.text))
	for id, nodes := t.first, t.editor.Doc.Nodes; ; id = nodes[id].Next {
		if nodes[id].IsText() {
			nodes[id].Kind = tree.Replaced
		}
		if id == t.last {
			return id
		}
	}
}

// Insert puts a new node before another, or last in parent if that is 0.
func (ed *Editor) Insert(parent, before, id tree.ID) {
	ed.Doc.Insert(parent, before, id)
	if next := &ed.Doc.Nodes[before]; next.Flags&tree.AfterGap != 0 {
		next.Flags &^= tree.AfterGap
		ed.Doc.Nodes[id].Flags |= tree.AfterGap
	}
}
