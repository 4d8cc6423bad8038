package transform

import (
	"iter"

	"github.com/htmlsieve/htmlsieve/internal/edit"
)

// A Text is all the text between two tags, with its references decoded.
type Text edit.Text

// String returns the text as it was before any [Text.Replace].
func (t *Text) String() string {
	_, _, text := (*edit.Text)(t).Open()
	return text
}

// Ancestors yields the elements around the text, the innermost first.
func (t *Text) Ancestors() iter.Seq[Element] {
	ed, parent, _ := (*edit.Text)(t).Open()
	return ancestors(ed, parent)
}

// Value returns the Value of the call's options.
func (t *Text) Value() any {
	ed, _, _ := (*edit.Text)(t).Open()
	return ed.Value
}

// Replace replaces the bytes from start to end of [Text.String] with nodes.
// Ranges must come in order and lie on whole characters, or it panics.
func (t *Text) Replace(start, end int, nodes ...Node) {
	ed, parent, _ := (*edit.Text)(t).Open()
	at, before := (*edit.Text)(t).Cut(start, end)
	insert(ed, parent, before, at, nodes, 1)
}
