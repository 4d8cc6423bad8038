// Package nested finds the strings inside JSON and PHP-serialized values, and
// carries edits of a string out to the value, in the value's own escaping.
package nested

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

const (
	// maxDepth limits arrays and objects in each other, and maxLayers values in strings of other values.
	maxDepth, maxLayers = 1000, 8
	maxPathBytes        = 300
)

// ErrTooDeep is the error for a value past the limits of nesting.
var ErrTooDeep = fmt.Errorf("the value is nested more than %d deep, or encoded more than %d times", maxDepth, maxLayers)

var (
	errSyntax = errors.New("not a value")
	errName   = errors.New("the finding is in the name of a member, which a fix must not change")
	errBroken = errors.New("it looks like JSON or PHP-serialized data that is not valid, and a cut could damage it further")
)

// A String is a text that holds no further value.
type String struct {
	Text string
	// Inner says that the text is only a part of the value.
	Inner bool
	path  []step
}

// A step is an index or, if that is negative, a name.
type step struct {
	name  string
	index int
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Path returns the way to the string as a JSON Pointer, such as /widgets/2/text,
// shortened if it is long. It is valid only during the visit.
func (s String) Path() string {
	var path strings.Builder
	for _, st := range s.path {
		if path.Len() > maxPathBytes {
			break
		}
		path.WriteByte('/')
		if st.index >= 0 {
			path.WriteString(strconv.Itoa(st.index))
		}
		path.WriteString(pointerEscapes.Replace(textpos.Clip(st.name, maxPathBytes)))
	}
	return textpos.Clip(path.String(), maxPathBytes)
}

// A Visitor returns the edits that it wants of a string, in order.
type Visitor func(String) ([]splice.Edit, error)

// Walk visits each string of value, names too, or value itself if it is neither
// JSON nor PHP-serialized. It returns the visitor's edits as edits of value.
func Walk(value string, visit Visitor) ([]splice.Edit, error) {
	w := walker{visit: visit}
	return w.text(value)
}

// MayBeValue reports whether s starts as JSON or PHP-serialized data does.
func MayBeValue(s string) bool { return formatOf(s) != nil }

// IsSerialized reports whether value starts with valid PHP-serialized data.
func IsSerialized(value string) bool {
	_, _, err := new(walker).php(value)
	return err == nil
}

// A walker with no visitor only checks syntax.
type walker struct {
	visit  Visitor
	path   []step
	layers int
}

// A format reads the value at the start of s, and returns its length.
type format func(w *walker, s string) (int, []splice.Edit, error)

// formatOf returns the format that s may be in, or nil.
func formatOf(s string) format {
	s = trimStart(s)
	switch {
	case len(s) < 2:
	case s[0] == '{' || s[0] == '[' || s[0] == '"':
		return (*walker).json
	case s[1] == ':' && strings.IndexByte("aOCsS", s[0]) >= 0:
		return (*walker).php
	}
	return nil
}

func trimStart(s string) string {
	return strings.TrimLeftFunc(strings.TrimPrefix(s, textpos.BOM), ascii.IsSpace[rune])
}

// text walks the values that s starts with, and then the rest of it: script is
// often appended to every column, whatever it holds.
func (w *walker) text(s string) (edits []splice.Edit, err error) {
	at := 0
	for read := formatOf(s); read != nil; read = formatOf(s[at:]) {
		start := len(s) - len(trimStart(s[at:]))
		n, _, err := read(new(walker), s[start:])
		if errors.Is(err, errSyntax) || err == nil && isProse(s[start:start+n], s[start+n:]) {
			break
		} else if err != nil || w.layers == maxLayers {
			return nil, ErrTooDeep
		}
		w.layers++
		_, inner, err := read(w, s[start:start+n])
		w.layers--
		if err != nil {
			return nil, err
		}
		edits, at = appendShifted(edits, inner, start), start+n
	}
	rest := s[at:]
	if at > 0 && ascii.Trim(rest) == "" {
		return edits, nil
	}
	inner, err := w.visit(String{Text: rest, Inner: at > 0 || w.layers > 0, path: w.path})
	if len(inner) > 0 && LooksStructured(rest) && !isValue(splice.Apply(rest, inner)) {
		return nil, errBroken
	}
	return appendShifted(edits, inner, at), err
}

// isProse reports a text that merely starts as JSON does, with a quotation or "[1]".
func isProse(value, rest string) bool {
	return ascii.Trim(rest) != "" && (value[0] == '"' || !strings.Contains(value, `"`))
}

var structuredStart = regexp.MustCompile(`^\s*(?:[\[\s]*\{\s*"[^"]*"\s*:|\[[\[\s]*"[^"]*"\s*,|(?:\w+\||x:)?(?:[aOCsS]:\d+:["{]|[ib]:\d+;))`)

// LooksStructured reports whether s starts unlike prose or HTML, valid or not.
func LooksStructured(s string) bool {
	return structuredStart.MatchString(s[:min(len(s), 1024)])
}

func isValue(s string) bool {
	read := formatOf(s)
	if read == nil {
		return false
	}
	_, _, err := read(new(walker), trimStart(s))
	return err == nil
}

// name walks the name of a member.
func (w *walker) name(s string) error {
	edits, err := w.visit(String{Text: s, Inner: true, path: w.path})
	if len(edits) > 0 {
		return errName
	}
	return err
}

func appendShifted(to, edits []splice.Edit, by int) []splice.Edit {
	for _, e := range edits {
		to = append(to, splice.Edit{Start: e.Start + by, End: e.End + by, Text: e.Text})
	}
	return to
}
