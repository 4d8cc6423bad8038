package cli

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/internal/jsonobject"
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

// A recordCleaner holds what one goroutine uses again for each record.
type recordCleaner struct {
	recordFormat
	jsonobject.Scanner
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
		c.Members = c.Members[:0]
		return nil, err
	}
	if !slices.ContainsFunc(c.Members, c.isField) {
		return nil, fmt.Errorf("the record has no %q key: name the key with --field", c.field)
	}
	done := 0
	for i, m := range c.Members {
		if !c.isField(m) {
			if c.text && m.Name == "text" { // gives way to the new one
				out, done = append(out, line[done:max(done, m.Key)]...), c.Members[min(i+1, len(c.Members)-1)].Key
				if i == len(c.Members)-1 {
					out, done = bytes.TrimRight(out, ", \t\r"), m.End
				}
			}
			continue
		}
		if c.text {
			out, done = append(append(out, line[done:m.Key]...), `"text"`...), m.KeyEnd
		}
		switch kind := jsontext.Value(line[m.Value:m.End]).Kind(); kind {
		case 'n':
		case '"':
			cleaned, err := c.clean(jsonobject.Unquote(line[m.Value:m.End]))
			if err != nil {
				return nil, err
			}
			out, _ = jsontext.AppendQuote(append(out, line[done:m.Value]...), cleaned)
			done = m.End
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
	for _, m := range c.Members {
		if !c.isField(m) && m.Name != key && m.Name != "error" {
			out = append(append(out, line[m.Key:m.End]...), ',')
		}
	}
	out, _ = jsontext.AppendQuote(out, key)
	out, _ = jsontext.AppendQuote(append(out, `:"","error":`...), cause.Error())
	return append(out, '}')
}

func (c *recordCleaner) isField(m jsonobject.Member) bool { return strings.EqualFold(m.Name, c.field) }

// scan checks that line is one JSON object, and finds its members.
func (c *recordCleaner) scan(line []byte) error {
	if !c.knownEncoding && !utf8.Valid(line) {
		return errors.New("not UTF-8: name the encoding with --encoding, such as --encoding windows-1252")
	}
	return c.Scan(line, 0)
}
