package tree

import (
	"io"
	"strings"

	"golang.org/x/net/html"
)

// A source splits a string into tokens. x/net's tokenizer reads every start
// tag and all markup whose end is in any doubt. Text, raw text, comments and
// end tags that are only a name end where a search for a byte says.
//
// The tokenizer is given a token and no more, so it holds nothing of the
// source in between, and serves for the next token wherever that starts.
//
// A start tag is given with a "/" before its name. The standard reads the
// attributes of an end tag by the same states, and the tokenizer then makes no
// index of them, which every later tag would pay to clear.
type source struct {
	z   *html.Tokenizer
	src string
	// pos is the end of the last token, and read the end of what z was given.
	pos, read int
	// spent says that z is of no more use, and is replaced before the next token.
	spent bool
	// opener is what z has yet to be given in place of the "<" of a start tag.
	opener string
	// tooCostly is asked once about each long token, before z is given more of it.
	tooCostly func(start int) bool
}

const (
	// shortToken is the length up to which a token is given one ">" at a time.
	shortToken = 512
	longToken  = 64 << 10
)

// Read gives the source up to the next ">". The tokenizer copies a token at
// each read, so reads of a long one double, and may then go past its end.
func (s *source) Read(p []byte) (int, error) {
	n := copy(p, s.opener)
	s.opener, p = s.opener[n:], p[n:]
	given, rest := s.read-s.pos, s.src[s.read:]
	if rest == "" || longToken < given && !s.spent && s.isTooCostly() {
		s.spent = true
		return n, io.EOF
	}
	rest = rest[:min(len(rest), len(p))]
	if given < shortToken {
		given = 0
	}
	if given < len(rest) {
		if i := strings.IndexByte(rest[given:], '>'); i >= 0 {
			rest = rest[:given+i+1]
		}
	}
	s.read += len(rest)
	return n + copy(p, rest), nil
}

func (s *source) isTooCostly() bool {
	s.spent = true // Its buffer is too large to keep, too.
	return s.tooCostly(s.pos)
}

// next returns the next token in the data state. At the end of the input it
// returns an ErrorToken, whose span is any tag that was cut off.
func (s *source) next(allowCDATA bool) (html.TokenType, Span) {
	rest := s.src[s.pos:]
	if rest == "" {
		return html.ErrorToken, s.take(0)
	}
	if !startsMarkup(rest) {
		return html.TextToken, s.take(textLength(rest))
	}
	switch rest[1] {
	case '/':
		if end := until(rest, 2, endsTagName); end < len(rest) && rest[end] == '>' && isLetter(rest[2]) {
			return html.EndTagToken, s.take(end + 1)
		}
	case '!':
		if n := commentLength(rest); n > 0 {
			return html.CommentToken, s.take(n)
		}
	}
	return s.tokenize(allowCDATA)
}

func (s *source) take(n int) Span {
	s.pos += n
	return Span{int32(s.pos - n), int32(s.pos)}
}

func (s *source) tokenize(allowCDATA bool) (html.TokenType, Span) {
	if s.spent || s.z == nil {
		s.z, s.spent = html.NewTokenizer(s), false
	}
	isStartTag := isLetter(s.src[s.pos+1])
	if s.read = s.pos; isStartTag {
		s.opener, s.read = "</", s.pos+len("<")
	}
	s.z.AllowCDATA(allowCDATA)
	kind, length := s.z.Next(), len(s.z.Raw())
	if isStartTag {
		if length -= len("/"); kind == html.EndTagToken {
			kind = html.StartTagToken
		}
	}
	span := s.take(length)
	s.spent = s.spent || s.read != s.pos
	return kind, span
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// startsMarkup reports whether s starts with a "<" that is not text:
// https://html.spec.whatwg.org/#tag-open-state.
func startsMarkup(s string) bool {
	return len(s) > 1 && s[0] == '<' && (isLetter(s[1]) || s[1] == '/' || s[1] == '!' || s[1] == '?')
}

func textLength(s string) int {
	for i := 1; ; i++ {
		if startsMarkup(s[i:]) { // Many texts are one line break.
			return i
		}
		n := strings.IndexByte(s[i:], '<')
		if n < 0 {
			return len(s)
		}
		if i += n; startsMarkup(s[i:]) {
			return i
		}
	}
}

// commentLength returns the length of the closed comment that s starts with, or 0.
func commentLength(s string) int {
	if strings.HasPrefix(s, "<!>") {
		return len("<!>") // The tokenizer would look past its end.
	}
	if !strings.HasPrefix(s, "<!--") {
		return 0
	}
	for end := len("<!--"); ; {
		n := strings.IndexByte(s[end:], '>')
		if n < 0 {
			return 0
		}
		if end += n + 1; commentIsClosed(s[:end]) {
			return end
		}
	}
}

func commentIsClosed(s string) bool {
	if !strings.HasPrefix(s, "<!--") {
		return strings.HasSuffix(s, ">")
	}
	return strings.HasSuffix(s, "-->") || strings.HasSuffix(s[len("<!--"):], "--!>")
}

// rawTextLength returns how much of s is the text of the raw-text element with the name.
func rawTextLength(s, name string) int {
	for i := 0; ; i++ {
		n := strings.IndexByte(s[i:], '<')
		if n < 0 {
			return len(s)
		}
		if i += n; isEndTag(s[i:], name) {
			return i
		}
		if name == "script" && strings.HasPrefix(s[i:], "<!--") {
			i += escapedLength(s[i:]) - 1
		}
	}
}

// escapedLength returns how much of s, which starts with "<!--" in a script,
// is in https://html.spec.whatwg.org/#script-data-escaped-state or doubly so.
func escapedLength(s string) int {
	double := false
	for i := len("<!--"); i < len(s); i++ {
		switch {
		case s[i] == '>' && strings.HasSuffix(s[:i], "--"):
			return i
		case s[i] != '<':
		case startsWithName(s[i+1:], "script"):
			double = true
		case isEndTag(s[i:], "script"):
			if !double {
				return i
			}
			double = false
		}
	}
	return len(s)
}

func isEndTag(s, name string) bool { return strings.HasPrefix(s, "</") && startsWithName(s[2:], name) }

func startsWithName(s, name string) bool {
	return len(s) > len(name) && class[s[len(name)]]&endsTagName != 0 && strings.EqualFold(s[:len(name)], name)
}
