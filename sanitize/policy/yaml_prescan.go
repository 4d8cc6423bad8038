package policy

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A prescanner passes over a file before the YAML parser does, and knows just
// enough of YAML to tell syntax from the text in quotes and comments. It notes
// typos, which the parser would report as something else or not at all.
//
// It also respells what version 1 allows and the parser does not: {key:value},
// a comment with no space before it, a tab after the spaces of an indent, a
// bracket right under its key, JSON's surrogate pairs and the %YAML directive.
// No line changes its number.
type prescanner struct {
	file string
	// rest is the text that is still to be read.
	rest  string
	out   []byte
	typos []*Error

	line, indent int
	// open holds the brackets of the flow collections around rest.
	open []byte
	// previous is the first byte of the last token, or '\n' at the start of a line outside brackets.
	previous byte
	// parentIndent is the indent of the last key or "-". Deeper lines continue a scalar after it.
	parentIndent int
	inScalar     scalarStyle
	anchored     bool
}

// A scalarStyle is a way to write text over several lines with no closing quote.
type scalarStyle uint8

const (
	plainScalar scalarStyle = iota + 1
	blockScalar
)

// prescan takes text whose lines end in "\n".
func prescan(file, text string) (string, []*Error) {
	s := prescanner{file: file, rest: text, out: make([]byte, 0, len(text)), line: 1, parentIndent: -1}
	s.startLine()
	for s.rest != "" {
		s.token()
	}
	return string(s.out), s.typos
}

// keep copies n bytes.
func (s *prescanner) keep(n int) { s.replace(n, s.rest[:n]) }

func (s *prescanner) replace(n int, with string) {
	s.line += strings.Count(s.rest[:n], "\n")
	s.out, s.rest = append(s.out, with...), s.rest[n:]
}

// until returns the number of bytes before the first of chars, or before the end.
func (s *prescanner) until(chars string) int {
	if i := strings.IndexAny(s.rest, chars); i >= 0 {
		return i
	}
	return len(s.rest)
}

// spaceAt reports whether rest has whitespace, or its end, at i.
func (s *prescanner) spaceAt(i int) bool { return i >= len(s.rest) || ascii.IsSpace(s.rest[i]) }

func (s *prescanner) inFlow() bool { return len(s.open) > 0 }

// typo notes the first typo of a line, if there is a cause.
func (s *prescanner) typo(cause string) {
	if cause != "" && (len(s.typos) == 0 || s.typos[len(s.typos)-1].Line != s.line) {
		s.typos = append(s.typos, &Error{File: s.file, Line: s.line, Cause: cause})
	}
}

func (s *prescanner) startLine() {
	text := strings.TrimLeft(s.rest, " \t")
	margin := s.rest[:len(s.rest)-len(text)]
	blank := text == "" || text[0] == '\n'
	if !s.inFlow() {
		if s.previous == ':' && len(margin) == s.parentIndent && strings.HasPrefix(text, "[") {
			s.replace(0, " ")
		}
		s.indent, s.previous = len(margin), '\n'
	}
	if !blank && s.indent <= s.parentIndent {
		s.inScalar = 0
	}
	switch {
	case s.inScalar == blockScalar:
		s.keep(s.until("\n"))
		return
	case strings.HasPrefix(s.rest, "%YAML "):
		s.replace(s.until("\n"), "")
		return
	case strings.Contains(margin, "\t") && !blank && !s.inFlow() && strings.IndexByte("#{[", text[0]) < 0:
		s.typo("this line is indented with a tab: YAML takes only spaces")
		if margin[0] == '\t' { // Nothing says how deep it is.
			return
		}
	}
	s.replace(len(margin), strings.ReplaceAll(margin, "\t", " "))
}

func (s *prescanner) token() {
	c := s.rest[0]
	switch {
	case c == '\n':
		s.keep(1)
		s.startLine()
		return
	case c == ' ' || c == '\t':
		s.keep(1)
		return
	case c == '#':
		if len(s.out) > 0 && !ascii.IsSpace(s.out[len(s.out)-1]) {
			s.replace(0, " ")
		}
		s.replace(s.until("\n"), "#")
		s.inScalar = 0
		return
	case s.inScalar == plainScalar && c != ':':
		s.plain()
	case c == '"' || c == '\'':
		s.quoted()
	case c == '[' || c == '{':
		s.open = append(s.open, c)
		s.keep(1)
	case s.inFlow() && (c == ']' || c == '}'):
		s.open = s.open[:len(s.open)-1]
		s.keep(1)
	case c == ',':
		s.typo(s.strayComma())
		s.keep(1)
	case c == ':' && s.inFlow() && (s.previous == '"' || s.previous == '\''), strings.IndexByte(":-?", c) >= 0 && s.spaceAt(1):
		if !s.inFlow() {
			s.parentIndent, s.inScalar = s.indent, 0
		}
		s.keep(1)
	case strings.HasPrefix(s.rest, "---") && s.spaceAt(3):
		s.keep(3)
	case c == '&' || c == '*' || c == '!':
		s.anchored = s.anchored || c == '&'
		if c == '*' && (!s.anchored || strings.IndexAny(s.rest[1:min(2, len(s.rest))], ".:,]} \n") == 0) {
			s.typo(`a name that starts with * needs quotes, as in "*.example.com"`)
		}
		s.keep(s.until(" \t\n,[]{}"))
	case !s.inFlow() && (c == '|' || c == '>'):
		s.inScalar = blockScalar
		s.keep(s.until("\n"))
	default:
		s.plain()
	}
	s.previous = c
}

const commaOutside = "a comma stands outside any brackets: remove it"

// strayComma returns what is wrong with a comma here, or "". One before a closing bracket does no harm.
func (s *prescanner) strayComma() string {
	switch {
	case !s.inFlow():
		return commaOutside
	case s.previous == ',' || s.previous == '[' || s.previous == '{':
		return "a comma has no item before it: remove it"
	}
	return ""
}

func (s *prescanner) quoted() {
	quote, n := s.rest[0], 1
	for n < len(s.rest) && s.rest[n] != quote {
		if quote == '"' && s.rest[n] == '\\' {
			n++
		}
		n++
	}
	n = min(n+1, len(s.rest))
	// JSON spells some characters as surrogate pairs, and leaves as they are some that end a line in YAML.
	var text string
	if token := s.rest[:n]; (strings.Contains(token, `\u`) || strings.ContainsAny(token, "\u0085\u2028\u2029")) &&
		json.Unmarshal([]byte(token), &text) == nil {
		s.replace(n, strconv.Quote(text))
		return
	}
	s.keep(n)
}

// plain reads a scalar that has no quotes, as far as it goes on this line.
func (s *prescanner) plain() {
	if s.inFlow() && s.open[len(s.open)-1] == '{' && (s.previous == '{' || s.previous == ',') {
		if n := s.flowKeyLength(); n > 0 {
			s.typo(typoIn(s.rest[:n]))
			s.replace(n+1, s.rest[:n]+": ")
			return
		}
	}
	n := 1
	for ; n < len(s.rest); n++ {
		c := s.rest[n]
		if c == '\n' || c == ':' && s.spaceAt(n+1) || c == '#' && s.spaceAt(n-1) || s.inFlow() && strings.IndexByte(",[]{}", c) >= 0 {
			break
		}
	}
	s.typo(typoIn(s.rest[:n]))
	if !s.inFlow() {
		if s.previous == '\n' && !strings.HasPrefix(s.rest[n:], ":") {
			s.typo(typoInKey(s.rest[:n]))
		}
		if word := strings.TrimSpace(s.rest[:n]); strings.HasSuffix(word, ",") && !strings.Contains(word, " ") {
			s.typo(commaOutside + ifMeant)
		}
		// Before the first key, text is a stray line and not the start of a value.
		if s.parentIndent >= 0 {
			s.inScalar = plainScalar
		}
	}
	s.keep(n)
}

// flowKeyLength returns the offset of the colon after a key of one word, or -1.
func (s *prescanner) flowKeyLength() int {
	word := s.rest[:s.until(" \t\n,[]{}\"'")]
	// The first colon of "svg:path: {}" is not that of "target:_blank".
	if strings.HasSuffix(word, ":") {
		return len(word) - 1
	}
	if after := strings.TrimLeft(s.rest[len(word):], " \t"); strings.HasPrefix(after, ":") {
		return len(s.rest) - len(after)
	}
	return strings.IndexByte(word, ':')
}
