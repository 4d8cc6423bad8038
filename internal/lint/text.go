package lint

import (
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// References reports the faulty character references of a text or a value.
func (l *Linter) References(place Place, ctx decode.Context, span tree.Span) {
	if l != nil && !span.IsMade() {
		l.references(place, ctx, span)
	}
}

func (l *Linter) references(place Place, ctx decode.Context, span tree.Span) {
	raw := l.doc.Source[span.Start:span.End]
	if strings.IndexByte(raw, '&') < 0 {
		return
	}
	for ref := range decode.References(ctx, raw) {
		at := tree.Span{Start: span.Start + int32(ref.Offset), End: span.Start + int32(ref.End())}
		var c *diag.Cause
		switch {
		case ref.Problems.Has(decode.UnknownName | decode.NoDigits):
			l.NoteWith(diag.ReferenceUnknown, place, at, diag.Detail{X: ref.Raw})
		case ref.Problems.Has(decode.C1):
			c = diag.ReferenceC1
		case ref.Problems.Has(decode.Null | decode.OutOfRange | decode.Surrogate | decode.Noncharacter):
			c = diag.ReferenceInvalid
		case ref.Problems.Has(decode.MissingSemicolon):
			c = diag.ReferenceAmbiguous
		case ref.Runes[0] == '&':
			// Decoded, it would start another reference.
			rest := raw[ref.End():min(len(raw), ref.End()+maxReference)]
			if inner, ok := decode.At(decode.BodyText, "&"+rest, 0); ok && inner.Problems == 0 {
				at.End += int32(len(inner.Raw) - 1)
				l.NoteWith(diag.ReferenceTwice, place, at, diag.Detail{X: l.doc.Source[at.Start:at.End], Label: "shows as", Quoted: strings.Clone(inner.Raw)})
			}
		}
		if c != nil {
			l.NoteWith(c, place, at, diag.Detail{X: ref.Raw, Label: "decodes to", Quoted: ref.Text()})
		}
	}
}

// maxReference is the length of the longest named reference, less its "&".
const maxReference = len("CounterClockwiseContourIntegral;")

// Encoding reports each run of invalid bytes, and of NUL.
func (l *Linter) Encoding() {
	src := l.doc.Source
	if l.doc.ValidUTF8 && strings.IndexByte(src, 0) < 0 {
		return
	}
	faultAt := func(i int) (*diag.Cause, int) {
		switch r, size := utf8.DecodeRuneInString(src[i:]); {
		case r == 0:
			return diag.NULCharacter, size
		case r == utf8.RuneError && size == 1:
			return diag.InvalidUTF8, size
		default:
			return nil, size
		}
	}
	var run *diag.Cause
	for i, start := 0, 0; i <= len(src); {
		c, size := faultAt(i)
		if c != run {
			if run != nil {
				l.Note(run, Place{}, tree.Span{Start: int32(start), End: int32(i)})
			}
			run, start = c, i
		}
		i += max(size, 1)
	}
}
