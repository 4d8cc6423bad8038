// Package textpos turns byte offsets into lines and columns.
package textpos

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// BOM is the byte order mark. At the start of a text it is not content.
const BOM = "\uFEFF"

// A Cursor moves forward through a text, so that any number of ascending
// offsets costs one scan. Lines end at LF, CR or CRLF, as they do in HTML.
// Copy a Cursor to look ahead.
type Cursor struct {
	src                  string
	offset, line, column int
}

// New returns a Cursor at the start of src.
func New(src string) Cursor {
	return Cursor{src: src, offset: len(src) - len(strings.TrimPrefix(src, BOM)), line: 1, column: 1}
}

// Advance moves to offset and returns its line and column, both from 1.
// It never moves back.
func (c *Cursor) Advance(offset int) (line, column int) {
	offset = min(offset, len(c.src))
	if offset <= c.offset {
		return c.line, c.column
	}
	s := c.src[c.offset:offset]
	if s[0] == '\n' && c.offset > 0 && c.src[c.offset-1] == '\r' {
		s = s[1:]
	}
	c.offset = offset
	if n := strings.Count(s, "\n"); n > 0 {
		last := strings.LastIndexByte(s, '\n')
		c.line, c.column = c.line+n, 1
		if strings.IndexByte(s, '\r') >= 0 {
			c.line += strings.Count(s[:last], "\r") - strings.Count(s, "\r\n")
		}
		s = s[last+1:]
	}
	if n := strings.Count(s, "\r"); n > 0 {
		c.line, c.column = c.line+n, 1
		s = s[strings.LastIndexByte(s, '\r')+1:]
	}
	// Most of a line is ASCII, which is counted eight bytes at a time.
	for ; len(s) >= 8 && s[0]|s[1]|s[2]|s[3]|s[4]|s[5]|s[6]|s[7] < utf8.RuneSelf; s = s[8:] {
		c.column += 8
	}
	c.column += utf8.RuneCountInString(s)
	return c.line, c.column
}

// HasBOM reports whether s starts with a byte order mark.
func HasBOM(s string) bool { return strings.HasPrefix(s, BOM) }

// RuneStart moves i back to the start of the character that it is in. An
// invalid byte is a character of its own.
func RuneStart(s string, i int) int {
	for back := 0; back < utf8.UTFMax && back <= i && i < len(s); back++ {
		if utf8.RuneStart(s[i-back]) {
			return i - back
		}
	}
	return i
}

// Clip returns s, or if that is longer than size bytes, its start and an ellipsis.
func Clip(s string, size int) string {
	if len(s) <= size {
		return s
	}
	return s[:RuneStart(s, size)] + "…"
}

// IsUnspaced reports whether r is of a script that puts no spaces between words, or is its punctuation.
func IsUnspaced(r rune) bool {
	return r >= 0xE00 && (0x3000 <= r && r <= 0x30FF || 0xFF00 <= r && r <= 0xFF9F ||
		unicode.In(r, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}
