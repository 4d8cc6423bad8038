package report

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape makes untrusted text safe to print within one line. Control
// characters, bidi controls and invalid bytes become escapes such as \x1b and
// \u202e. It does not allocate when there are none.
func Escape(s string) string { return escape(s, false) }

// EscapeLines is like [Escape], but keeps tabs and line ends (LF and CRLF).
func EscapeLines(s string) string { return escape(s, true) }

func escape(s string, keepLayout bool) string {
	var out strings.Builder
	done := 0
	for i, r := range s {
		if ' ' <= r && r < 0x7F {
			continue
		}
		size, escaped := utf8.RuneLen(r), ""
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD"):
			size, escaped = 1, fmt.Sprintf(`\x%02x`, s[i])
		case !steers(r) || keepLayout && (r == '\t' || r == '\n' || strings.HasPrefix(s[i:], "\r\n")):
			continue
		case r == '\r': // a diff may have one for each line
			escaped = `\r`
		default:
			escaped = strings.Trim(strconv.QuoteRuneToASCII(r), "'")
		}
		out.WriteString(s[done:i])
		out.WriteString(escaped)
		done = i + size
	}
	if done == 0 {
		return s
	}
	out.WriteString(s[done:])
	return out.String()
}

// steers reports whether r can command a terminal, break a line, reorder the
// text around it or pass for a BOM.
func steers(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\uFEFF' ||
		r <= '\u2069' && unicode.Is(unicode.Bidi_Control, r)
}

// AppendJSON appends v as JSON on one line that is safe to print.
func AppendJSON(dst []byte, v any) ([]byte, error) {
	var buf strings.Builder
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return dst, err
	}
	return AppendEscapedJSON(dst, strings.TrimSuffix(buf.String(), "\n")), nil
}

// AppendEscapedJSON appends JSON text, writing as \u escapes the characters
// that JSON allows raw and a terminal would obey. The value is the same.
func AppendEscapedJSON(dst []byte, text string) []byte {
	done := 0
	for i, r := range text {
		if r >= 0x7F && steers(r) {
			dst = fmt.Appendf(append(dst, text[done:i]...), `\u%04x`, r)
			done = i + utf8.RuneLen(r)
		}
	}
	return append(dst, text[done:]...)
}
