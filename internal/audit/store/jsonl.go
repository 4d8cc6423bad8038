package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/jsonl"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// jsonLines is the layout of one JSON object a line.
type jsonLines struct {
	*fields
	narrow   bool
	scanners sync.Pool
	// first holds the names in the first row.
	first []string
}

// newJSONLines settles o.Columns by the start of the file.
func newJSONLines(start []byte, label string, o *Options) (*jsonLines, error) {
	start = bytes.TrimSpace(start)
	first := bytes.TrimSpace(start[:input.LineEnd(start, true)])
	switch {
	case bytes.HasPrefix(first, []byte("[")):
		return nil, errors.New(`the file is a JSON array, not one object a line: convert it with jq -c '.[]'`)
	case string(first) == "{":
		return nil, errors.New(`the file is indented JSON, not one object a line: convert it with jq -c '.'`)
	case bytes.HasPrefix(first, []byte("{\x00")):
		return nil, errors.New("the first line is not JSON")
	}
	l := &jsonLines{narrow: isNarrow(label)}
	l.scanners.New = func() any { return new(jsonl.Scanner) }
	var s jsonl.Scanner
	for len(start) > 0 && (len(o.Columns) == 0 || len(l.first) == 0) {
		line := start[:input.LineEnd(start, true)]
		start = start[len(line):]
		_ = s.Scan(line) // the members before an error serve too
		if len(l.first) == 0 {
			l.first = names(s.Members, func(m jsonl.Member) string { return m.Name })
		}
		if len(o.Columns) == 0 && s.Find(nil, line, defaultColumn) != nil {
			o.Columns = []string{defaultColumn}
		}
	}
	l.fields = newFields(*o, defaultKey)
	l.isHTML = isDefaultColumn
	return l, nil
}

func (*jsonLines) split(data []byte, atEOF bool) int { return input.LineEnd(data, atEOF) }

func (l *jsonLines) finish() error { return l.missing("the first has " + list(l.first)) }

func (l *jsonLines) parse(r *Row) (key []string) {
	if len(jsonl.Trim(r.raw)) == 0 {
		r.blank = true
		return nil
	}
	s := l.scanners.Get().(*jsonl.Scanner)
	defer l.scanners.Put(s)
	r.Err = s.Scan(r.raw)
	var room [2]jsonl.Member
	// The members before a syntax error may still name the row.
	for _, c := range l.key {
		found := s.Find(room[:0], r.raw, c.Name)
		if len(found) == 0 {
			continue
		}
		c.see()
		m := found[max(0, slices.IndexFunc(found, func(m jsonl.Member) bool { return m.Name == c.Name }))]
		if value := r.raw[m.Value:m.End]; value[0] == '"' {
			key = append(key, jsonText(value, utf8.Valid(value)))
		} else if value[0] != 'n' {
			key = append(key, string(value))
		}
	}
	if len(s.Members) > maxRowValues {
		r.Err = errTooManyValues
		return key
	}
	for _, c := range l.named {
		found := s.Find(room[:0], r.raw, c.Name)
		if len(found) == 0 {
			r.Records = append(r.Records, Record{Column: c, Null: true})
			continue
		}
		c.see()
		for _, m := range found {
			r.Records = append(r.Records, l.record(c, r.raw, m))
		}
	}
	if l.named == nil {
		for _, m := range s.Members {
			if kind := r.raw[m.Value]; kind == '"' || kind == '{' || kind == '[' {
				r.Records = append(r.Records, l.record(l.column(m.Name), r.raw, m))
			}
		}
	} else if len(r.Records) > 1 {
		r.Records = withoutOverlaps(r.Records)
	}
	numberRepeats(r.Records)
	return key
}

// withoutOverlaps sorts records, and drops one that lies in another, as a.b does in a.
func withoutOverlaps(records []Record) []Record {
	slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(a.start, b.start) })
	end := 0
	return slices.DeleteFunc(records, func(r Record) bool {
		inside := r.start < end
		end = max(end, r.end)
		return inside
	})
}

func (l *jsonLines) record(c *Column, line []byte, m jsonl.Member) Record {
	value := line[m.Value:m.End]
	r := Record{Column: c, Encoding: input.UTF8, Narrow: l.narrow, start: m.Value, end: m.End, cell: value}
	r.Valid = utf8.Valid(value)
	switch value[0] {
	case 'n':
		r.Null = true
	case '"':
		r.Data, r.syntax = jsonText(value, r.Valid), jsonString{}
	case '{', '[':
		r.Data, r.syntax, r.JSON = string(value), verbatim{}, true
	default:
		r.Err = fmt.Errorf("the field %q is not a string", c.Name)
	}
	if !r.Valid {
		r.Guessed, r.syntax = true, locked{ErrUnknownEncoding}
	}
	return r
}

func jsonText(quoted []byte, valid bool) string {
	if !valid {
		quoted = []byte(input.DecodeAs(string(quoted), input.GuessEncoding).Text)
	}
	return jsonl.Unquote(quoted)
}

func (*jsonLines) restate(cell string) (data, fitted string) {
	if len(cell) > 0 && cell[0] == '"' {
		return `"` + jsonl.Unquote([]byte(cell)), cell
	}
	return cell, cell
}

// jsonString is the syntax of a string.
type jsonString struct{}

func (jsonString) edit(cell, _ string, edits []splice.Edit) (string, error) {
	return splice.Apply(cell, jsonl.Edit(cell, edits)), nil
}
