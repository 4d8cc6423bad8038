package lint

import (
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// A ValueCursor finds the source of parts of a decoded value, taken in order.
type ValueCursor struct {
	value   tree.Span
	context decode.Context
	// verbatim says that the value is its source.
	verbatim bool
	// raw is the source of the value, or "" if parts of it are not to be told apart.
	raw              string
	decodedAt, rawAt int
}

// Cursor returns a cursor at the start of the value of a.
func (l *Linter) Cursor(a *tree.Attr) ValueCursor {
	if l == nil {
		return ValueCursor{value: a.Value}
	}
	return newCursor(l.doc, a)
}

// TextCursor returns a cursor for a text whose source, if it has one, is at span.
func (l *Linter) TextCursor(span tree.Span, text string) ValueCursor {
	c := ValueCursor{value: span, context: decode.BodyText}
	if l != nil {
		// Dropped NULs would throw it off. Made text may be far shorter than its place.
		raw := l.doc.Source[span.Start:span.End]
		if len(raw) <= 64*len(text) && strings.IndexByte(raw, 0) < 0 && decode.String(c.context, raw) == text {
			c.raw = raw
		}
	}
	return c
}

// CursorAt is Cursor for an attribute or a style sheet.
func (l *Linter) CursorAt(at Place) ValueCursor {
	if at.InSheet {
		return ValueCursor{value: at.Attr.Value, verbatim: l != nil && l.doc.ValidUTF8}
	}
	return l.Cursor(at.Attr)
}

func newCursor(doc *tree.Document, a *tree.Attr) ValueCursor {
	c := ValueCursor{value: a.Value, context: decode.Attribute}
	if !a.Value.IsMade() && (doc.ValidUTF8 || utf8.ValidString(doc.Source[a.Value.Start:a.Value.End])) {
		c.raw = doc.Source[a.Value.Start:a.Value.End]
	}
	return c
}

// Span returns the source of the decoded value's bytes from start to end.
func (c *ValueCursor) Span(start, end int) tree.Span {
	if c.verbatim {
		return tree.Span{Start: c.value.Start + int32(start), End: c.value.Start + int32(end)}
	} else if c.raw == "" {
		return c.value
	}
	return tree.Span{Start: c.advance(start), End: c.advance(end)}
}

func (c *ValueCursor) advance(offset int) int32 {
	for c.decodedAt < offset && c.rawAt < len(c.raw) {
		from, to := 1, 1
		switch c.raw[c.rawAt] {
		case '&':
			if ref, ok := decode.At(c.context, c.raw, c.rawAt); ok {
				from, to = len(ref.Raw), len(ref.Text())
			}
		case '\r':
			if strings.HasPrefix(c.raw[c.rawAt:], "\r\n") {
				from = 2
			}
		case 0:
			to = utf8.RuneLen(utf8.RuneError)
		}
		c.rawAt, c.decodedAt = c.rawAt+from, c.decodedAt+to
	}
	return c.value.Start + int32(c.rawAt)
}
