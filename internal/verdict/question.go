package verdict

import (
	"bytes"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/escape"
)

// An Attr is an attribute with its value decoded.
type Attr struct{ Name, Value string }

// Find returns the value of the attribute with the name, and whether there is one.
func Find(attrs []Attr, name string) (string, bool) {
	for i := range attrs {
		if attrs[i].Name == name {
			return attrs[i].Value, true
		}
	}
	return "", false
}

// An Answer is what becomes of one tag.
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

// A reader reads answers. bluemonday escapes <, > and " in values, so its
// output splits without a tokenizer.
type reader struct {
	rest  string
	attrs []Attr
}

// put puts questions to judge, and returns a reader of its answers. out is scratch space.
func put(judge *bluemonday.Policy, questions []byte, out *bytes.Buffer) reader {
	out.Reset()
	_ = judge.SanitizeReaderToWriter(bytes.NewReader(questions), out) // Neither the reader nor the writer can fail.
	return reader{rest: out.String()}
}

// next reads one answer, up to the separator if its question had one.
func (r *reader) next(separated bool) Answer {
	a := Answer{Fate: Drop}
	if r.rest = strings.TrimLeft(r.rest, " "); strings.HasPrefix(r.rest, "<") && !strings.HasPrefix(r.rest, "</") {
		var tag string
		tag, r.rest, _ = strings.Cut(r.rest, ">")
		start := len(r.attrs)
		r.attrs = appendAttrs(r.attrs, tag)
		a.Fate, a.Attrs = Keep, slices.Clip(r.attrs[start:])
	} else if strings.HasPrefix(r.rest, content) {
		a.Fate = Unwrap
	}
	if separated {
		_, r.rest, _ = strings.Cut(r.rest, separator)
	}
	return a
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
