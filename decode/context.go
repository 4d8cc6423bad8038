package decode

import (
	"fmt"
	"strconv"
	"strings"
)

// Context is the place in a document that a piece of source comes from. The
// zero Context is Attribute.
//
// In every context CR and CRLF become LF, and in all but BodyText NUL becomes
// U+FFFD.
type Context uint8

const (
	// Attribute is an attribute value, without its quotes. A name that lacks
	// its semicolon is left alone before "=", an ASCII letter or a digit, so
	// that "?a=1&copy=2" keeps its meaning.
	Attribute Context = iota
	// BodyText is the text of an ordinary HTML element. NUL is dropped.
	BodyText
	// ForeignText is text in SVG or MathML. The text of title and textarea
	// follows the same rules.
	ForeignText
	// Script is the content of a script element. It has no references.
	Script
	// Style is the content of a style element, or of another raw-text
	// element. It has no references.
	Style
	// Comment is the text of a comment. It has no references.
	Comment
)

var contextNames = [...]string{
	Attribute:   "attribute",
	BodyText:    "body-text",
	ForeignText: "foreign-text",
	Script:      "script",
	Style:       "style",
	Comment:     "comment",
}

func (c Context) hasReferences() bool { return c <= ForeignText }

// String returns the name that [ParseContext] reads, such as "body-text".
func (c Context) String() string {
	if int(c) < len(contextNames) {
		return contextNames[c]
	}
	return "Context(" + strconv.Itoa(int(c)) + ")"
}

// ContextError reports a name that is not that of a [Context].
type ContextError struct {
	Name string
}

func (e *ContextError) Error() string {
	return fmt.Sprintf("unknown context %q: use one of %s", e.Name, strings.Join(contextNames[:], ", "))
}

// ParseContext returns the context with the given name. Letter case, hyphens,
// underscores and spaces do not matter: "body-text" and "BodyText" are the
// same. Any other name gives a [*ContextError].
func ParseContext(name string) (Context, error) {
	bare := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	for c, known := range contextNames {
		if strings.EqualFold(bare(name), bare(known)) {
			return Context(c), nil
		}
	}
	return 0, &ContextError{Name: name}
}

// MarshalText implements [encoding.TextMarshaler].
func (c Context) MarshalText() ([]byte, error) {
	if int(c) >= len(contextNames) {
		return nil, &ContextError{Name: c.String()}
	}
	return []byte(c.String()), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler] with [ParseContext].
func (c *Context) UnmarshalText(text []byte) error {
	parsed, err := ParseContext(string(text))
	if err == nil {
		*c = parsed
	}
	return err
}
