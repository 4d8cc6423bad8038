package jsonl

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// Edit turns edits of what [Unquote] returns into edits of the JSON string.
func Edit(quoted string, edits []splice.Edit) []splice.Edit {
	at, decoded := 1, 0
	advance := func(to int) int {
		for decoded < to {
			n, size := character(quoted[at:])
			at, decoded = at+n, decoded+size
		}
		return at
	}
	style := styleOf(quoted)
	out := make([]splice.Edit, len(edits))
	for i, e := range edits {
		out[i] = splice.Edit{Start: advance(e.Start), End: advance(e.End), Text: style.escape(e.Text)}
	}
	return out
}

// character returns the length of the first character of s, as written and as decoded.
func character(s string) (n, size int) {
	const unit = len(`\u0000`)
	switch {
	case s[0] != '\\':
		r, n := utf8.DecodeRuneInString(s)
		return n, utf8.RuneLen(r)
	case s[1] != 'u':
		return 2, 1
	}
	if len(s) > 2*unit && s[unit:unit+2] == `\u` {
		pair := Unquote([]byte(`"` + s[:2*unit] + `"`))
		if utf8.RuneCountInString(pair) == 1 {
			return 2 * unit, len(pair)
		}
	}
	return unit, len(Unquote([]byte(`"` + s[:unit] + `"`)))
}

// A style is what a string escapes beyond need. Its readers may depend on that.
type style struct{ unicode, markup, slash bool }

var unicodeEscape = regexp.MustCompile(`(?i)\\u([^0]|0[^0]|00[^0-7])`)

func styleOf(quoted string) style {
	return style{
		unicode: input.IsASCII(quoted) || unicodeEscape.MatchString(quoted),
		markup:  !strings.Contains(quoted, "<") && strings.Contains(strings.ToLower(quoted), `\u003c`),
		slash:   strings.Contains(quoted, `\/`),
	}
}

func (s style) escape(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // an invalid byte becomes U+FFFD
	var out strings.Builder
	for _, r := range string(quoted[1 : len(quoted)-1]) {
		switch {
		case r == '/' && s.slash:
			out.WriteString(`\/`)
		case r >= utf8.RuneSelf && s.unicode, s.markup && strings.ContainsRune("<>&", r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
