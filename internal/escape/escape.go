// Package escape writes text as https://html.spec.whatwg.org/#escapingString
// says, and a carriage return as a reference, which alone survives parsing.
package escape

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
		// The last eight bytes may overlap the others, which spares most texts the slow loop.
		for last := len(s) - 8; last >= 0; i += 8 {
			w := s[min(i, last):][:8]
			if (special[w[0]]|special[w[1]]|special[w[2]]|special[w[3]]|special[w[4]]|special[w[5]]|special[w[6]]|special[w[7]])&where != 0 {
				break
			}
			if i >= last {
				return len(s)
			}
		}
		for i < len(s) && special[s[i]]&where == 0 {
			i++
		}
		if i == len(s) || s[i] != 0xC2 || i+1 < len(s) && s[i+1] == 0xA0 {
			return i
		}
		i++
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
