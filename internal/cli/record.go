package cli

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/jsonl"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// A recordFormat says how to clean the records of a JSON Lines file.
type recordFormat struct {
	field         string
	text          bool // the result goes under "text"
	knownEncoding bool // so invalid bytes are replaced, not refused
	maxLine       int
	baseField     string
	sanitizer     *sanitize.Sanitizer
}

// A recordCleaner holds what one goroutine uses again for each record.
type recordCleaner struct {
	recordFormat
	jsonl.Scanner
	fields []jsonl.Member
}

// cleanBatch returns a line for each that is not blank.
func (f recordFormat) cleanBatch(lines []input.Row) (b cleanedLines) {
	c := recordCleaner{recordFormat: f}
	b.out = make([]byte, 0, min(batchBytes+batchBytes/8, 1024*len(lines)))
	for _, row := range lines {
		line := jsonl.Trim(row.Data)
		if row.Continued || len(line) == 0 {
			continue
		}
		var out []byte
		err := c.scan(line, row.TooLong)
		if err == nil {
			out, err = c.appendRecord(b.out, line)
		} else {
			c.Members = c.Members[:0]
		}
		if err != nil {
			out = c.appendFailure(b.out, line, err)
			b.failed = append(b.failed, fmt.Errorf("line %d: %w", row.Number, err))
		}
		out = append(out, '\n')
		b.out = out
	}
	return b
}

// appendRecord appends the scanned line with only its HTML changed.
func (c *recordCleaner) appendRecord(out, line []byte) ([]byte, error) {
	c.fields = c.Find(c.fields[:0], line, c.field)
	if len(c.fields) == 0 {
		return nil, fmt.Errorf("the record has no %q key: name the key with --field", c.field)
	} else if c.text && !slices.Contains(c.Members, c.fields[0]) {
		return nil, errors.New("--text needs a --field that is not inside an object")
	}
	s, err := c.sanitizerFor(line)
	if err != nil {
		return nil, err
	}
	done, fields, anyCut := 0, c.fields, false
	for i, outer := range c.Members {
		if c.text && outer.Name == "text" && !c.holdsField(outer) { // gives way to the new one
			out, done = append(out, line[done:max(done, outer.Key)]...), c.Members[min(i+1, len(c.Members)-1)].Key
			if i == len(c.Members)-1 {
				out, done = bytes.TrimRight(out, ", \t\r"), outer.End
			}
		}
		for ; len(fields) > 0 && fields[0].End <= outer.End; fields = fields[1:] {
			m := fields[0]
			if c.text {
				out, done = append(append(out, line[done:m.Key]...), `"text"`...), m.KeyEnd
			}
			switch line[m.Value] {
			case 'n':
			case '"':
				cleaned, cut, err := cleanAs(s, c.text, jsonl.Unquote(line[m.Value:m.End]))
				if err != nil {
					return nil, err
				}
				out, _ = jsontext.AppendQuote(append(out, line[done:m.Value]...), cleaned)
				done, anyCut = m.End, anyCut || cut
			default:
				return nil, fmt.Errorf("the value of %q is not a string", c.field)
			}
		}
	}
	out = append(out, line[done:]...)
	if anyCut {
		out = append(out[:len(out)-1], `,"excerptCut":true}`...)
	}
	return out, nil
}

// sanitizerFor returns the Sanitizer with the scanned line's own base. If that is null or empty, the usual one applies.
func (c *recordCleaner) sanitizerFor(line []byte) (*sanitize.Sanitizer, error) {
	if c.baseField == "" {
		return c.sanitizer, nil
	}
	found := c.Find(nil, line, c.baseField)
	if len(found) == 0 {
		return nil, fmt.Errorf("the record has no %q key for --base-field", c.baseField)
	}
	switch value := line[found[0].Value:found[0].End]; value[0] {
	case 'n':
		return c.sanitizer, nil
	case '"':
		return c.sanitizer.With(sanitize.Options{Base: jsonl.Unquote(value)})
	}
	return nil, fmt.Errorf("the value of %q is not a string", c.baseField)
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
		if !c.holdsField(m) && m.Name != key && m.Name != "error" {
			out = append(append(out, line[m.Key:m.End]...), ',')
		}
	}
	out, _ = jsontext.AppendQuote(out, key)
	out, _ = jsontext.AppendQuote(append(out, `:"","error":`...), cause.Error())
	return append(out, '}')
}

// holdsField reports whether m is one of the fields, or an object around one.
func (c *recordCleaner) holdsField(m jsonl.Member) bool {
	i := sort.Search(len(c.fields), func(i int) bool { return c.fields[i].Key >= m.Key })
	return i < len(c.fields) && c.fields[i].End <= m.End
}

// scan checks that line is one JSON object, and finds its members.
func (c *recordCleaner) scan(line []byte, tooLong bool) error {
	if tooLong {
		return &limits.Error{Limit: limits.InputBytes, Value: c.maxLine, Line: 1, Column: 1}
	} else if !c.knownEncoding && !utf8.Valid(line) {
		return errors.New("not UTF-8: name the encoding with --encoding, such as --encoding windows-1252")
	}
	return c.Scan(line)
}
