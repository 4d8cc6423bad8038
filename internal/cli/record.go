package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
)

// A recordFormat says how to clean the records of a JSON Lines file.
type recordFormat struct {
	field         string
	text          bool // the result goes under "text"
	knownEncoding bool // so invalid bytes are replaced, not refused
	clean         func(string) (string, error)
}

// A member is a key and its value, as offsets in a line.
type member struct {
	name                    []byte
	key, keyEnd, value, end int
}

// A recordCleaner holds what one goroutine uses again for each record.
type recordCleaner struct {
	recordFormat
	decoder jsontext.Decoder
	buffer  bytes.Buffer
	members []member
	html    []byte
}

// cleanBatch fills b.out with a line for each line of b.in that is not blank.
func (f recordFormat) cleanBatch(b *batch, maxLine int) *batch {
	c := recordCleaner{recordFormat: f}
	b.out = slices.Grow(b.out, len(b.in))
	number, rest := b.line, b.in
	fail := func(err error) { b.failed = append(b.failed, fmt.Errorf("line %d: %w", number, err)) }
	if b.tooLong {
		err := &limits.Error{Limit: limits.InputBytes, Value: maxLine, Line: 1, Column: 1}
		b.out = append(c.appendFailure(b.out, nil, err), '\n')
		fail(err)
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
		number++
	}
	for line := range bytes.Lines(rest) {
		// A BOM starts a later line too where files were joined.
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(textpos.BOM))); len(line) > 0 {
			out, err := c.appendRecord(b.out, line)
			if err != nil {
				out = c.appendFailure(b.out, line, err)
				fail(err)
			}
			out = append(out, '\n')
			b.out = out
		}
		number++
	}
	return b
}

// appendRecord appends line with only its HTML changed. Programs disagree on
// repeated keys and on letter case, so every key that could be read as the
// field is cleaned.
func (c *recordCleaner) appendRecord(out, line []byte) ([]byte, error) {
	if err := c.scan(line); err != nil {
		c.members = c.members[:0]
		return nil, err
	}
	if !slices.ContainsFunc(c.members, c.isField) {
		return nil, fmt.Errorf("the record has no %q key: name the key with --field", c.field)
	}
	done := 0
	for i, m := range c.members {
		if !c.isField(m) {
			if c.text && string(m.name) == "text" { // gives way to the new one
				out, done = append(out, line[done:max(done, m.key)]...), c.members[min(i+1, len(c.members)-1)].key
				if i == len(c.members)-1 {
					out, done = bytes.TrimRight(out, ", \t\r"), m.end
				}
			}
			continue
		}
		if c.text {
			out, done = append(append(out, line[done:m.key]...), `"text"`...), m.keyEnd
		}
		switch kind := jsontext.Value(line[m.value:m.end]).Kind(); kind {
		case 'n':
		case '"':
			// Both calls fail only to say that they wrote U+FFFD, as is right here.
			c.html, _ = jsontext.AppendUnquote(c.html[:0], line[m.value:m.end])
			cleaned, err := c.clean(string(c.html))
			if err != nil {
				return nil, err
			}
			out, _ = jsontext.AppendQuote(append(out, line[done:m.value]...), cleaned)
			done = m.end
		default:
			return nil, fmt.Errorf("the value of %q is not a string", c.field)
		}
	}
	return append(out, line[done:]...), nil
}

// appendFailure appends the record that stands for a line that failed: its
// other keys if they could be read, no HTML, and the error.
func (c *recordCleaner) appendFailure(out, line []byte, cause error) []byte {
	key := c.field
	if c.text {
		key = "text"
	}
	out = append(out, '{')
	for _, m := range c.members {
		if name := string(m.name); !c.isField(m) && name != key && name != "error" {
			out = append(append(out, line[m.key:m.end]...), ',')
		}
	}
	out, _ = jsontext.AppendQuote(out, key)
	out, _ = jsontext.AppendQuote(append(out, `:"","error":`...), cause.Error())
	return append(out, '}')
}

func (c *recordCleaner) isField(m member) bool { return strings.EqualFold(string(m.name), c.field) }

// scan checks that line is one JSON object, and finds its members.
func (c *recordCleaner) scan(line []byte) error {
	c.members = c.members[:0]
	if !c.knownEncoding && !utf8.Valid(line) {
		return errors.New("not UTF-8: name the encoding with --encoding, such as --encoding windows-1252")
	}
	if line[0] != '{' {
		return errors.New("not a JSON object: --jsonl takes one object on each line")
	}
	// The decoder reads a bytes.Buffer in place.
	c.buffer = *bytes.NewBuffer(line)
	d := &c.decoder
	d.Reset(&c.buffer, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		var m member
		if m.key, m.keyEnd, err = nextValue(d); err == nil {
			if m.name = line[m.key+1 : m.keyEnd-1]; bytes.IndexByte(m.name, '\\') >= 0 {
				m.name, _ = jsontext.AppendUnquote(nil, line[m.key:m.keyEnd])
			}
			m.value, m.end, err = nextValue(d)
			c.members = append(c.members, m)
		}
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("not valid JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	switch {
	case err != nil:
		return errors.New("the JSON object does not end: --jsonl takes one object on each line")
	case int(d.InputOffset()) < len(line):
		return errors.New("text follows the JSON object: --jsonl takes one object on each line")
	}
	return nil
}

func nextValue(d *jsontext.Decoder) (start, end int, err error) {
	value, err := d.ReadValue()
	end = int(d.InputOffset())
	return end - len(value), end, err
}
