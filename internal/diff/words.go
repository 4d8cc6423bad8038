package diff

import (
	"strings"
	"unicode/utf8"
)

// wordLen returns the length of the first token of s, which is not empty.
func wordLen(s string) int {
	switch s[0] {
	case '<':
		if strings.HasPrefix(s, "</") {
			return named(s, 2, '>')
		}
		return 1 + letters(s[1:])
	case '&':
		if strings.HasPrefix(s, "&#") {
			return named(s, 2, ';')
		}
		return named(s, 1, ';')
	}
	if n := letters(s); n > 0 {
		return n
	}
	_, n := utf8.DecodeRuneInString(s)
	return n
}

// named returns the length of a prefix, the name after it, and end if that follows.
func named(s string, prefix int, end byte) int {
	n := prefix + letters(s[prefix:])
	if n < len(s) && s[n] == end {
		n++
	}
	return n
}

// unspaced is the first code point of Thai. From there on are the scripts that
// put no spaces between words, where each character is a token.
const unspaced = 0x0E00

// letters returns the length of the word at the start of s.
func letters(s string) int {
	for i, r := range s {
		ascii := 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
		latinExtended := 0x1E00 <= r && r < 0x2000
		if !ascii && (r < 'À' || r >= unspaced) && !latinExtended {
			return i
		}
	}
	return len(s)
}
