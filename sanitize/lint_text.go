package sanitize

import (
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// noteReferences reports the faulty character references of a text or a value.
func (p *pass) noteReferences(ctx decode.Context, span tree.Span) {
	raw := p.doc.Source[span.Start:span.End]
	if strings.IndexByte(raw, '&') < 0 {
		return
	}
	for ref := range decode.References(ctx, raw) {
		at := tree.Span{Start: span.Start + int32(ref.Offset), End: span.Start + int32(ref.End())}
		var c *cause
		switch {
		case ref.Problems.Has(decode.UnknownName | decode.NoDigits):
			p.noteWith(&referenceUnknown, at, extra{x: ref.Raw})
		case ref.Problems.Has(decode.C1):
			c = &referenceC1
		case ref.Problems.Has(decode.Null | decode.OutOfRange | decode.Surrogate | decode.Noncharacter):
			c = &referenceInvalid
		case ref.Problems.Has(decode.MissingSemicolon):
			c = &referenceAmbiguous
		case ref.Runes[0] == '&':
			// Decoded, it would start another reference.
			rest := raw[ref.End():min(len(raw), ref.End()+maxReference)]
			if inner, ok := decode.At(decode.BodyText, "&"+rest, 0); ok && inner.Problems == 0 {
				at.End += int32(len(inner.Raw) - 1)
				p.noteWith(&referenceTwice, at, extra{x: p.doc.Source[at.Start:at.End], label: "shows as", quoted: strings.Clone(inner.Raw)})
			}
		}
		if c != nil {
			p.noteWith(c, at, extra{x: ref.Raw, label: "decodes to", quoted: ref.Text()})
		}
	}
}

// maxReference is the length of the longest named reference, less its "&".
const maxReference = len("CounterClockwiseContourIntegral;")

// noteEncoding reports each run of invalid bytes, and of NUL.
func (p *pass) noteEncoding() {
	src := p.doc.Source
	if p.doc.ValidUTF8 && strings.IndexByte(src, 0) < 0 {
		return
	}
	p.el, p.at = nil, nil
	faultAt := func(i int) (*cause, int) {
		switch r, size := utf8.DecodeRuneInString(src[i:]); {
		case r == 0:
			return &nulCharacter, size
		case r == utf8.RuneError && size == 1:
			return &invalidUTF8, size
		default:
			return nil, size
		}
	}
	var run *cause
	for i, start := 0, 0; i <= len(src); {
		c, size := faultAt(i)
		if c != run {
			if run != nil {
				p.note(run, tree.Span{Start: int32(start), End: int32(i)})
			}
			run, start = c, i
		}
		i += max(size, 1)
	}
}
