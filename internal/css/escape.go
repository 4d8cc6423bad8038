package css

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const whitespace = " \t\n\r\f"

func hasEscape(s string) bool { return strings.IndexByte(s, '\\') >= 0 }

// appendUnescaped appends s with its escapes resolved.
func appendUnescaped(dst []byte, s string) []byte {
	for {
		before, after, found := strings.Cut(s, `\`)
		dst = append(dst, before...)
		if !found || after == "" {
			return dst
		}
		digits := 0
		for digits < min(len(after), 6) && isHex(after[digits]) {
			digits++
		}
		s = after[digits:]
		switch {
		case digits > 0:
			code, _ := strconv.ParseUint(after[:digits], 16, 32) // six digits always fit
			if code == 0 {
				code = utf8.RuneError
			}
			dst = utf8.AppendRune(dst, rune(code))
			s = skipOneSpace(s)
		case s[0] == '\n' || s[0] == '\r' || s[0] == '\f': // continues a string
			s = skipOneSpace(s)
		default:
			dst, s = append(dst, s[0]), s[1:]
		}
	}
}

func skipOneSpace(s string) string {
	if strings.HasPrefix(s, "\r\n") {
		return s[2:]
	}
	if s != "" && strings.IndexByte(whitespace, s[0]) >= 0 {
		return s[1:]
	}
	return s
}

// appendEscape writes the ASCII character c in hexadecimal. Unlike "\;", that
// misleads no mail client that splits on punctuation.
func appendEscape(dst []byte, c byte) []byte {
	if c == 0 {
		return utf8.AppendRune(dst, utf8.RuneError)
	}
	return append(strconv.AppendUint(append(dst, '\\'), uint64(c), 16), ' ')
}

// appendName writes name characters, such as those after a "#".
func appendName(dst, name []byte) []byte {
	for _, c := range name {
		if isNameByte(c) {
			dst = append(dst, c)
		} else {
			dst = appendEscape(dst, c)
		}
	}
	return dst
}

// appendIdent writes a name that must not be taken for a number or a minus.
func appendIdent(dst, name []byte) []byte {
	if len(name) > 1 && name[0] == '-' {
		dst, name = append(dst, '-'), name[1:]
	} else if string(name) == "-" {
		return appendEscape(dst, '-')
	}
	if len(name) > 0 && isDigit(name[0]) {
		dst, name = appendEscape(dst, name[0]), name[1:]
	}
	return appendName(dst, name)
}

// appendUnit writes a name that must not be taken for an exponent either.
func appendUnit(dst, unit []byte) []byte {
	if len(unit) > 1 && unit[0]|0x20 == 'e' && (isDigit(unit[1]) || unit[1] == '-') {
		return appendName(appendEscape(dst, unit[0]), unit[1:])
	}
	return appendIdent(dst, unit)
}

func appendQuoted[S string | []byte](dst []byte, s S, quote byte) []byte {
	dst = append(dst, quote)
	done := 0
	for i := range len(s) {
		if c := s[i]; c == quote || c == '\\' || c < ' ' || c == 0x7F {
			dst = appendEscape(append(dst, s[done:i]...), c)
			done = i + 1
		}
	}
	return append(append(dst, s[done:]...), quote)
}

// appendURL writes what goes inside "url()". It has quotes unless no byte of it
// could start a string, an escape, a comment or a bracket, even to a lax parser.
func appendURL(dst []byte, url string) []byte {
	bare := url != ""
	for i := 0; bare && i < len(url); i++ {
		c := url[i]
		bare = c < utf8.RuneSelf && isNameByte(c) || strings.IndexByte("/.:#?&=%+,;~@$", c) >= 0
	}
	if bare {
		return append(dst, url...)
	}
	return appendQuoted(dst, url, '"')
}

// trimCloser removes the closer that ends a string or URL token, unless the
// input ended before it.
func trimCloser(s, closer string) string {
	if body, ok := strings.CutSuffix(s, closer); ok && !endsInEscape(body) {
		return body
	}
	return s
}

// endsInEscape reports whether a character after s would be escaped.
func endsInEscape(s string) bool {
	return (len(s)-len(strings.TrimRight(s, `\`)))%2 == 1
}

// urlBody returns the still escaped URL in what follows "url(".
func urlBody(s string) string {
	s = strings.TrimLeft(s, whitespace)
	if s != "" && (s[0] == '"' || s[0] == '\'') {
		for i := 1; i < len(s); i++ {
			switch s[i] {
			case '\\':
				i++
			case s[0]:
				return s[1:i]
			}
		}
		return s[1:]
	}
	s = trimCloser(s, ")")
	body := strings.TrimRight(s, whitespace)
	if len(body) < len(s) && endsInEscape(body) {
		return s[:len(body)+1]
	}
	return body
}

// splitNumber splits a numeric token into its number and its unit.
func splitNumber(s string) (number, unit string) {
	n := skipDigits(s, skipSign(s, 0))
	if n < len(s) && s[n] == '.' {
		n = skipDigits(s, n+1)
	}
	if n < len(s) && s[n]|0x20 == 'e' {
		if digits := skipSign(s, n+1); skipDigits(s, digits) > digits {
			n = skipDigits(s, digits)
		}
	}
	return s[:n], s[n:]
}

func skipSign(s string, i int) int {
	if i < len(s) && (s[i] == '+' || s[i] == '-') {
		i++
	}
	return i
}

func skipDigits(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isHex(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '-' || c == '_' || c >= utf8.RuneSelf
}
