package decode

import (
	"unicode"
	"unicode/utf16"
)

//go:generate go run gen.go

// match reads the reference that starts s, whose first byte is "&". It returns
// its one or two code points and its length, which is 0 if nothing is decoded.
func match(ctx Context, s string) (first, second rune, n int) {
	if len(s) < len("&lt") {
		return 0, 0, 0
	}
	if s[1] == '#' {
		code, n := number(s)
		return codePoint(code), 0, n
	}

	end, hash := 1, uint32(0)
	for limit := min(len(s), 1+longestName); end < limit && isAlphanumeric(s[end]); end++ {
		hash = hashStep(hash, s[end])
	}
	var next byte
	if end < len(s) {
		next = s[end]
	}
	if next == ';' {
		if e := lookup(s[1:end], hash); e != nil {
			return e.first, rune(e.second), end + 1
		}
	}
	e, n := legacyPrefix(s[1:end])
	if e == nil || ctx == Attribute && (1+n < end || next == '=') {
		return 0, 0, 0
	}
	return e.first, 0, 1 + n
}

// An entity is a name of the standard's table, without its "&" and ";".
type entity struct {
	first  rune
	second uint16 // 0 for most
	offset uint16 // of the name in names
	length uint8
	legacy bool // also valid without the semicolon
}

// hashStep and the probing in lookup mirror gen.go, which fills the slots.
func hashStep(hash uint32, c byte) uint32 { return hash*33 + uint32(c) }

func lookup(name string, hash uint32) *entity {
	for slot := hash * hashMultiplier >> (32 - slotBits); ; slot++ {
		index := slots[slot%(1<<slotBits)]
		if index == 0 {
			return nil
		}
		e := &entities[index-1]
		if int(e.length) == len(name) && names[e.offset:int(e.offset)+len(name)] == name {
			return e
		}
	}
}

// legacyPrefix returns the name that starts s and needs no semicolon, and its
// length. No such name is a prefix of another, so the first is the longest.
func legacyPrefix(s string) (*entity, int) {
	var hash uint32
	for i := range min(len(s), longestLegacyName) {
		hash = hashStep(hash, s[i])
		if i == 0 {
			continue
		}
		if e := lookup(s[:i+1], hash); e != nil && e.legacy {
			return e, i + 1
		}
	}
	return nil, 0
}

// number reads the numeric reference that starts s, which starts with "&#". It
// returns the number, which stops growing once past unicode.MaxRune, and the
// length, which is 0 if there are no digits.
func number(s string) (code rune, n int) {
	start, base := len("&#"), rune(10)
	if hasHexMark(s) {
		start, base = len("&#x"), 16
	}
	for n = start; n < len(s); n++ {
		digit := rune(digits[s[n]]) - 1
		if digit < 0 || digit >= base {
			break
		}
		if code <= unicode.MaxRune {
			code = code*base + digit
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

func isAlphanumeric(c byte) bool { return digits[c] != 0 }
