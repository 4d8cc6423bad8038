package verdict

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/escape"
)

// An Attr is an attribute with its value decoded.
type Attr struct{ Name, Value string }

// An Answer is what bluemonday made of one tag.
type Answer struct {
	Fate  Fate
	Attrs []Attr
}

func appendTag(dst []byte, element string, attrs []Attr) []byte {
	dst = append(append(dst, '<'), element...)
	for _, a := range attrs {
		dst = escape.Attribute(dst, a.Name, a.Value)
	}
	return append(dst, '>')
}

// Each question ends in a text that always comes back. Content that comes back
// before it shows that the element is not dropped.
const (
	content   = "X"
	separator = "|"
)

// appendLongQuestion closes the element, which resets bluemonday's state for
// the next question.
func appendLongQuestion(dst []byte, element string, tag []byte) []byte {
	dst = append(append(dst, tag...), content+"</"...)
	return append(append(dst, element...), ">"+separator...)
}

// readAnswers reads n answers. bluemonday escapes <, > and " in values, so
// its output splits without a tokenizer.
func readAnswers(s string, n int) []Answer {
	answers := make([]Answer, n)
	attrs := make([]Attr, 0, strings.Count(s, `="`))
	for i := range answers {
		a := &answers[i]
		if s = strings.TrimLeft(s, " "); strings.HasPrefix(s, "<") && !strings.HasPrefix(s, "</") {
			var tag string
			tag, s, _ = strings.Cut(s, ">")
			start := len(attrs)
			attrs = appendAttrs(attrs, tag)
			a.Fate, a.Attrs = Keep, attrs[start:len(attrs):len(attrs)]
		} else if strings.HasPrefix(s, content) {
			a.Fate = Unwrap
		} else {
			a.Fate = Drop
		}
		_, s, _ = strings.Cut(s, separator)
	}
	return answers
}

func appendAttrs(attrs []Attr, tag string) []Attr {
	for {
		_, rest, ok := strings.Cut(tag, " ")
		if !ok {
			return attrs
		}
		var a Attr
		a.Name, rest, _ = strings.Cut(rest, `="`)
		a.Value, tag, _ = strings.Cut(rest, `"`)
		a.Value = decode.String(decode.Attribute, a.Value)
		attrs = append(attrs, a)
	}
}
