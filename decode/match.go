package decode

import (
	"unicode"
	"unicode/utf16"
)

//go:generate go run gen.go

// decodeFirst decodes the reference, newline or byte that starts s, and returns
// its length in s. Only a reference starts with "&" and is longer than 1.
func decodeFirst(ctx Context, s string) (text, int) {
	switch c := s[0]; {
	case c == '&' && ctx.hasReferences() && len(s) >= len("&lt"):
		if s[1] == '#' {
			if code, n := number(s); n > 0 {
				return runeText(codePoint(code)), n
			}
			break
		}
		if e, n := named(ctx, s); e != nil {
			return e.text, n
		}
	case c == '\r' && len(s) > 1 && s[1] == '\n':
		return byteText('\n'), 2
	case c == '\r':
		return byteText('\n'), 1
	case c == 0 && ctx == BodyText:
		return 0, 1
	case c == 0:
		return runeText(unicode.ReplacementChar), 1
	}
	return byteText(s[0]), 1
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
	if e == nil || ctx == Attribute && (1+int(e.length) < end || next == '=') {
		return nil, 0
	}
	return e, 1 + int(e.length)
}

// An entity is a name of the standard's table, without its "&" and ";".
type entity struct {
	key    uint64 // the first word of the name
	text   text
	offset uint16 // of the name in names
	length uint8
	legacy bool // also valid without the semicolon
}

func (e *entity) name() string { return names[e.offset:][:e.length] }

// slotOf and the probing in lookup mirror gen.go, which fills the slots.
func slotOf(key uint64) uint64 { return key * hashMultiplier >> (64 - slotBits) }

func lookup(name string) *entity {
	key := wordAt(name, 0)
	for slot := slotOf(key); slots[slot] != 0; slot = (slot + 1) % (1 << slotBits) {
		if e := &entities[slots[slot]]; e.key == key && e.name() == name {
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
