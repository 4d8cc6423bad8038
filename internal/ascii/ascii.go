// Package ascii has the letter case and the whitespace of HTML, URLs and CSS,
// which unlike those of package strings are ASCII only: https://infra.spec.whatwg.org/#strings.
package ascii

import "strings"

// Whitespace is the ASCII whitespace characters.
const Whitespace = " \t\n\f\r"

// IsSpace reports whether c is ASCII whitespace.
func IsSpace[C byte | rune](c C) bool {
	return uint64(1<<' '|1<<'\n'|1<<'\t'|1<<'\r'|1<<'\f')>>uint32(c)&1 != 0
}

// Trim returns s without ASCII whitespace at either end.
func Trim(s string) string {
	for s != "" && IsSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// Fields splits s on ASCII whitespace.
func Fields(s string) []string { return strings.FieldsFunc(s, IsSpace[rune]) }

// LowerByte maps an ASCII capital to lower case.
func LowerByte(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

// LowerBytes lowers b in place, and returns it.
func LowerBytes(b []byte) []byte {
	for i, c := range b {
		b[i] = LowerByte(c)
	}
	return b
}

// Lower maps the ASCII capitals of s to lower case, and no other letter.
func Lower(s string) string {
	for i := range len(s) {
		if s[i]-'A' < 26 {
			return string(LowerBytes([]byte(s)))
		}
	}
	return s
}
