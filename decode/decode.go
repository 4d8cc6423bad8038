// Package decode turns HTML source into the text that a browser sees: it
// resolves character references and normalizes newlines and NUL, by the rules
// of the [Context] that the source stands in.
//
// The result is text, not HTML: escape it before writing it into a page, and
// never decode it a second time. Bytes that are not valid UTF-8 pass through
// untouched. Time is linear in the input.
package decode

import (
	"strings"
	"unicode/utf8"
)

// String returns the text that raw stands for in ctx. When that is raw itself,
// it does not allocate.
func String(ctx Context, raw string) string {
	var out strings.Builder
	controls := hasControls(raw)
	done := 0
	for i := skipPlain(ctx, raw, 0, controls); i < len(raw); i = skipPlain(ctx, raw, max(done, i+1), controls) {
		if first, second, n := decodeFirst(ctx, raw[i:]); n > 0 {
			if done == 0 {
				out.Grow(len(raw))
			}
			out.WriteString(raw[done:i])
			if first != 0 {
				out.WriteRune(first)
			}
			if second != 0 {
				out.WriteRune(second)
			}
			done = i + n
		}
	}
	if done == 0 {
		return raw
	}
	out.WriteString(raw[done:])
	return out.String()
}

// Append appends the text that raw stands for in ctx to dst, and returns the
// extended slice.
func Append(dst []byte, ctx Context, raw string) []byte {
	controls := hasControls(raw)
	done := 0
	for i := skipPlain(ctx, raw, 0, controls); i < len(raw); i = skipPlain(ctx, raw, max(done, i+1), controls) {
		if first, second, n := decodeFirst(ctx, raw[i:]); n > 0 {
			dst = appendRunes(append(dst, raw[done:i]...), first, second)
			done = i + n
		}
	}
	return append(dst, raw[done:]...)
}

func appendRunes(dst []byte, first, second rune) []byte {
	if first != 0 {
		dst = utf8.AppendRune(dst, first)
	}
	if second != 0 {
		dst = utf8.AppendRune(dst, second)
	}
	return dst
}

// hasControls reports whether s holds a CR or a NUL.
func hasControls(s string) bool {
	return strings.IndexByte(s, '\r') >= 0 || strings.IndexByte(s, 0) >= 0
}

// skipPlain returns the first offset from i on where s may need decoding, or
// len(s).
func skipPlain(ctx Context, s string, i int, controls bool) int {
	switch {
	case controls:
		for i < len(s) && s[i] != '&' && s[i] != '\r' && s[i] != 0 {
			i++
		}
		return i
	case ctx.hasReferences():
		return nextAmpersand(s, i)
	}
	return len(s)
}

// nextAmpersand returns the offset of the first "&" at or after i, or len(s).
func nextAmpersand(s string, i int) int {
	if i < len(s) && s[i] == '&' {
		return i // References often follow each other, and a call costs more.
	}
	if n := strings.IndexByte(s[i:], '&'); n >= 0 {
		return i + n
	}
	return len(s)
}
