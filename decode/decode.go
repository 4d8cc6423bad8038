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
	if isShortAndPlain(raw) {
		return raw
	}
	controls := hasControls(raw)
	if !controls && !hasReference(ctx, raw) {
		return raw
	}
	var small [256]byte
	dst := small[:0]
	if len(raw) > len(small) {
		dst = make([]byte, 0, len(raw))
	}
	return string(appendDecoded(dst, ctx, raw, controls))
}

// Append appends the text that raw stands for in ctx to dst, and returns the
// extended slice.
func Append(dst []byte, ctx Context, raw string) []byte {
	if isShortAndPlain(raw) {
		return append(dst, raw...)
	}
	return appendDecoded(dst, ctx, raw, hasControls(raw))
}

// short is the length below which a loop is faster than strings.IndexByte.
const short = 16

var special = [256]bool{0: true, '\r': true, '&': true}

func isShortAndPlain(s string) bool {
	if len(s) >= short {
		return false
	}
	for i := range len(s) {
		if special[s[i]] {
			return false
		}
	}
	return true
}

// hasControls reports whether s holds a CR or a NUL.
func hasControls(s string) bool {
	return strings.IndexByte(s, '\r') >= 0 || strings.IndexByte(s, 0) >= 0
}

// hasReference reports whether s holds a reference that ctx decodes.
func hasReference(ctx Context, s string) bool {
	if !ctx.hasReferences() {
		return false
	}
	for i := nextAmpersand(s, 0); i < len(s); i = nextAmpersand(s, i+1) {
		if _, _, n := match(ctx, s[i:]); n > 0 {
			return true
		}
	}
	return false
}

// nextAmpersand returns the offset of the first "&" at or after i, or len(s).
func nextAmpersand(s string, i int) int {
	if i < len(s) && s[i] == '&' {
		return i
	}
	if n := strings.IndexByte(s[i:], '&'); n >= 0 {
		return i + n
	}
	return len(s)
}

func appendDecoded(dst []byte, ctx Context, s string, controls bool) []byte {
	done := 0
	if ctx.hasReferences() {
		for i := nextAmpersand(s, 0); i < len(s); i = nextAmpersand(s, i) {
			first, second, n := match(ctx, s[i:])
			if n == 0 {
				i++
				continue
			}
			if controls {
				dst = appendNormalized(dst, ctx, s[done:i])
			} else if done < i {
				dst = append(dst, s[done:i]...)
			}
			dst = appendRunes(dst, first, second)
			i += n
			done = i
		}
	}
	if controls {
		return appendNormalized(dst, ctx, s[done:])
	}
	return append(dst, s[done:]...)
}

func appendRunes(dst []byte, first, second rune) []byte {
	dst = utf8.AppendRune(dst, first)
	if second != 0 {
		dst = utf8.AppendRune(dst, second)
	}
	return dst
}

// appendNormalized appends s, which holds no reference, with its CRs and NULs
// replaced.
func appendNormalized(dst []byte, ctx Context, s string) []byte {
	done := 0
	for i := 0; i < len(s); i++ {
		if c := s[i]; c == '\r' || c == 0 {
			text, n := control(ctx, s[i:])
			dst = append(append(dst, s[done:i]...), text...)
			done = i + n
		}
	}
	return append(dst, s[done:]...)
}

// control returns what the CR or NUL that starts s becomes, and the number of
// bytes that this replaces.
func control(ctx Context, s string) (text string, n int) {
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return "\n", 2
	case s[0] == '\r':
		return "\n", 1
	case ctx == BodyText:
		return "", 1
	}
	return "\uFFFD", 1
}
