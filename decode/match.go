package decode

import (
	"unicode"
	"unicode/utf16"
)

//go:generate go run gen.go

// decodeFirst decodes the reference, CR or NUL that starts s. It returns up to
// two code points, with 0 for none, and their length in s, which is 0 if the first
// byte stands for itself.
func decodeFirst(ctx Context, s string) (first, second rune, n int) {
	switch c := s[0]; {
	case c == '&' && ctx.hasReferences() && len(s) >= len("&lt"):
		if s[1] == '#' {
			code, n := number(s)
			return codePoint(code), 0, n
		}
		if e, n := named(ctx, s); e != nil {
			return e.runes[0], e.runes[1], n
		}
	case c == '\r' && len(s) > 1 && s[1] == '\n':
		return '\n', 0, 2
	case c == '\r':
		return '\n', 0, 1
	case c == 0 && ctx == BodyText:
		return 0, 0, 1
	case c == 0:
		return unicode.ReplacementChar, 0, 1
	}
	return 0, 0, 0
}

// named returns the longest name that ctx decodes after the "&" that starts s,
// and the length of the reference.
func named(ctx Context, s string) (*entity, int) {
	end := 1
	for limit := min(len(s), 1+longestName); end < limit && isAlphanumeric(s[end]); {
		end++
	}
	var next byte
	if end < len(s) {
		next = s[end]
	}
	if next == ';' {
		if e := lookup(s[1:end]); e != nil {
			return e, end + 1
		}
	}
	e := legacyPrefix(s[1:end])
	if e == nil || ctx == Attribute && (1+len(e.name) < end || next == '=') {
		return nil, 0
	}
	return e, 1 + len(e.name)
}

// An entity is a name of the standard's table, without its "&" and ";".
type entity struct {
	name   string
	runes  [2]rune
	legacy bool // also valid without the semicolon
}

// lookup mirrors gen.go, which fills the slots.
func lookup(name string) *entity {
	var slot uint
	for i := range len(name) {
		slot = slot*31 + uint(name[i])
	}
	for ; slots[slot%slotCount] != 0; slot++ {
		if e := &entities[slots[slot%slotCount]]; e.name == name {
			return e
		}
	}
	return nil
}

// legacyPrefix returns the name that starts s and needs no semicolon. No such
// name is a prefix of another, so the first is the longest.
func legacyPrefix(s string) *entity {
	for n := len("lt"); n <= min(len(s), longestLegacyName); n++ {
		if e := lookup(s[:n]); e != nil && e.legacy {
			return e
		}
	}
	return nil
}

// number reads the numeric reference that starts s, which starts with "&#". It
// returns the number, which stops growing once past unicode.MaxRune, and the
// length, which is 0 if there are no digits.
func number(s string) (code rune, n int) {
	start, base := len("&#"), uint8(10)
	if hasHexMark(s) {
		start, base = len("&#x"), 16
	}
	for n = start; n < len(s) && digits[s[n]] < base; n++ {
		if code <= unicode.MaxRune {
			code = code*rune(base) + rune(digits[s[n]])
		}
	}
	if n == start {
		return 0, 0
	}
	if n < len(s) && s[n] == ';' {
		n++
	}
	return code, n
}

func hasHexMark(s string) bool { return len(s) > 2 && s[2]|0x20 == 'x' }

// codePoint returns the character that a numeric reference to code stands for.
func codePoint(code rune) rune {
	switch {
	case isC1(code):
		return windows1252[code-0x80]
	case code == 0, code > unicode.MaxRune, utf16.IsSurrogate(code):
		return unicode.ReplacementChar
	}
	return code
}

func isC1(code rune) bool { return 0x80 <= code && code <= 0x9F }

func isAlphanumeric(c byte) bool { return digits[c] < 36 }
