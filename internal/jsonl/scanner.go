// Package jsonl finds the fields in a line of JSON Lines, so that one value can
// be read or replaced while every other byte stays.
package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// The errors for a line that holds something else than exactly one object.
var (
	errNotObject = errors.New("not a JSON object: each line must hold one")
	errCutOff    = errors.New("the JSON object does not end: each line must hold one")
	errTrailing  = errors.New("text follows the JSON object: each line must hold one")
)

// A Member is a name, and the offsets of its quoted key and of its value.
type Member struct {
	Name                    string
	Key, KeyEnd, Value, End int
}

// A Scanner lists the members of an object. It accepts repeated names and
// invalid UTF-8. The zero value is ready, and using it again saves allocations.
type Scanner struct {
	// Members are those of the last scan, up to any error.
	Members []Member

	decoder jsontext.Decoder
	in      bytes.Buffer
}

// Trim returns a line without white space at its ends, and without the BOM and
// end-of-file mark that are left where files were joined.
func Trim(line []byte) []byte {
	return bytes.Trim(bytes.TrimPrefix(line, []byte(textpos.BOM)), " \t\r\n\x1a")
}

// Scan checks that line is one object, and finds its members.
func (s *Scanner) Scan(line []byte) error {
	return s.scan(line, len(line)-len(bytes.TrimPrefix(line, []byte(textpos.BOM))))
}

// Find appends the members of the scanned line that name could mean: each that
// has it in any letter case, as programs disagree on which of them counts.
// Failing that, a dot leads into an inner object.
func (s *Scanner) Find(found []Member, line []byte, name string) []Member {
	before := len(found)
	for _, m := range s.Members {
		if input.SameName(m.Name, name) {
			found = append(found, m)
		}
	}
	outer, inner, dotted := strings.Cut(name, ".")
	if len(found) > before || !dotted {
		return found
	}
	var child Scanner
	for _, m := range s.Find(nil, line, outer) {
		if child.scan(line[:m.End], m.Value) == nil {
			found = child.Find(found, line, inner)
		}
	}
	return found
}

func (s *Scanner) scan(data []byte, start int) error {
	previous := s.Members[:cap(s.Members)]
	s.Members = s.Members[:0]
	s.in = *bytes.NewBuffer(data[start:]) // the decoder reads a bytes.Buffer in place
	d := &s.decoder
	d.Reset(&s.in, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return errNotObject
	}
	for i := 0; d.PeekKind() != '}'; i++ {
		var m Member
		var err error
		if m.Key, m.KeyEnd, err = s.next(start); err == nil {
			m.Value, m.End, err = s.next(start)
		}
		if err != nil {
			return syntaxError(err)
		}
		// Rows mostly repeat the names of the row before.
		if name := data[m.Key+1 : m.KeyEnd-1]; i < len(previous) && previous[i].Name == string(name) && bytes.IndexByte(name, '\\') < 0 {
			m.Name = previous[i].Name
		} else {
			m.Name = Unquote([]byte(input.Readable(string(data[m.Key:m.KeyEnd]), "")))
		}
		s.Members = append(s.Members, m)
	}
	if _, err := d.ReadToken(); err != nil {
		return syntaxError(err)
	}
	if len(bytes.TrimSpace(data[start+int(d.InputOffset()):])) > 0 {
		return errTrailing
	}
	return nil
}

func (s *Scanner) next(base int) (start, end int, err error) {
	value, err := s.decoder.ReadValue()
	end = base + int(s.decoder.InputOffset())
	return end - len(value), end, err
}

func syntaxError(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("not valid JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	return errCutOff
}

// Unquote decodes a JSON string. An invalid byte or lone surrogate becomes U+FFFD.
func Unquote(quoted []byte) string {
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
	return string(text)
}
