package diag

import (
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// maxQuoted is the most of the input that a finding repeats.
const maxQuoted = 80

// Words are a note as a person reads it. None of them pins the source.
type Words struct{ Element, Attribute, Message, Action, Detail, Host string }

// Describe puts n into words, which share the memory of buf.
func (n *Note) Describe(interned *names.Interner, buf *strings.Builder) Words {
	own := func(s string) string {
		start := buf.Len()
		buf.WriteString(textpos.Clip(s, maxQuoted))
		return buf.String()[start:]
	}
	name := func(n names.Name) string {
		if n < names.Known {
			return n.String()
		}
		return own(interned.String(n))
	}
	w := Words{
		Element:   names.ElementSpelling(n.NS, name(n.Element)),
		Attribute: names.AttributeSpelling(n.NS, name(n.Attribute)),
		Host:      strings.Clone(n.Host),
	}
	action := n.Cause.words
	switch {
	case n.Outcome == Shown:
		action = MarkupEscaped.words
	case n.Outcome == Unwrapped:
		action = "removed the <{e}> tags, kept the content"
	case n.Outcome == Dropped:
		action = "removed the whole <{e}>"
	case n.Partial && n.Cause.Action == removedAttr:
		action = "removed this URL from {a}"
	}
	w.Message, w.Action = w.fill(buf, n.Cause.message, n.X), w.fill(buf, action, n.X)
	if n.Label != "" {
		w.Detail = n.Label + " " + strconv.Quote(textpos.Clip(n.Quoted, maxQuoted))
	}
	return w
}

func (w *Words) fill(buf *strings.Builder, template, x string) string {
	start, rest := buf.Len(), template
	for i := strings.IndexByte(rest, '{'); i >= 0; i = strings.IndexByte(rest, '{') {
		buf.WriteString(rest[:i])
		switch rest[i+1] {
		case 'e':
			buf.WriteString(w.Element)
		case 'a':
			buf.WriteString(w.Attribute)
		default:
			buf.WriteString(textpos.Clip(x, maxQuoted))
		}
		rest = rest[i+len("{e}"):]
	}
	if len(rest) == len(template) {
		return template
	}
	buf.WriteString(rest)
	return buf.String()[start:]
}
