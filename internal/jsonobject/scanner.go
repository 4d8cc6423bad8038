// Package jsonobject finds the members of a JSON object, so that one value can
// be read or replaced while every other byte stays.
package jsonobject

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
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

// Scan checks that data[start:] is one object, and finds its members in data.
func (s *Scanner) Scan(data []byte, start int) error {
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
			m.Name = Unquote(data[m.Key:m.KeyEnd])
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
