// Package escape writes text as https://html.spec.whatwg.org/#escapingString
// says, and a carriage return as a reference, which alone survives parsing.
package escape

import "encoding/binary"

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// zeros sets the high bit of each zero byte of x, and maybe of bytes above one.
func zeros(x uint64) uint64 { return (x - ones) &^ x }

const (
	inText = 1 << iota
	inAttribute
)

// 0xC2 starts U+00A0. NUL is here so that Plain stops at it.
var special = [256]uint8{
	'&': inText | inAttribute, '<': inText | inAttribute, '>': inText | inAttribute, '\r': inText | inAttribute,
	0xC2: inText | inAttribute, 0: inText | inAttribute, '"': inAttribute,
}

// span returns the length of the start of s that needs no escape.
func span[S string | []byte](s S, where uint8) int {
	i := 0
	for {
		for ; i+8 <= len(s); i += 8 {
			x := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
			// < and > differ in one bit, and so do " and &.
			if (zeros(x&^(2*ones)^('<'*ones))|zeros(x&^(4*ones)^('"'*ones))|zeros(x^('\r'*ones))|zeros(x^(0xC2*ones))|zeros(x))&highs != 0 {
				break
			}
		}
		for end := min(i+8, len(s)); i < end; i++ {
			if c := s[i]; special[c]&where != 0 && (c != 0xC2 || i+1 < len(s) && s[i+1] == 0xA0) {
				return i
			}
		}
		if i == len(s) {
			return i
		}
	}
}

// Plain returns the length of the start of s that is the same as source, as
// text and as output.
func Plain(s string) int { return span(s, inText) }

func appendEscaped[S string | []byte](dst []byte, s S, where uint8) []byte {
	for {
		i := span(s, where)
		if dst = append(dst, s[:i]...); i == len(s) {
			return dst
		}
		switch s[i] {
		case '&':
			dst = append(dst, "&amp;"...)
		case '<':
			dst = append(dst, "&lt;"...)
		case '>':
			dst = append(dst, "&gt;"...)
		case '"':
			dst = append(dst, "&quot;"...)
		case '\r':
			dst = append(dst, "&#13;"...)
		case 0:
			dst = append(dst, "\uFFFD"...)
		default:
			dst = append(dst, "&nbsp;"...)
			i++
		}
		s = s[i+1:]
	}
}

// Text appends the UTF-8 text s.
func Text[S string | []byte](dst []byte, s S) []byte { return appendEscaped(dst, s, inText) }

// Attribute appends a space, the name, and the UTF-8 value in double quotes.
func Attribute(dst []byte, name, value string) []byte {
	dst = append(append(append(dst, ' '), name...), `="`...)
	return append(appendEscaped(dst, value, inAttribute), '"')
}
