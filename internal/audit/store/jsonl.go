package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/jsonl"
)

// jsonLines is the layout of one JSON object a line.
type jsonLines struct {
	column string
	key    []string
	// label is the file's encoding, or "" if it is only presumed to be UTF-8.
	label   string
	parsers sync.Pool
}

func newJSONLines(start []byte, label string, o Options) (*jsonLines, error) {
	l := &jsonLines{column: cmp.Or(o.Column, defaultColumn), key: o.Key, label: label}
	if len(l.key) == 0 {
		l.key = []string{defaultKey}
	}
	l.parsers.New = func() any { return new(jsonl.Scanner) }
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
	return l, nil
}

func (*jsonLines) split(data []byte, atEOF bool) int { return input.LineEnd(data, atEOF) }

func (l *jsonLines) parse(r *Record) (c cell) {
	if len(jsonl.Trim(r.raw)) == 0 {
		r.Blank = true
		return c
	}
	p := l.parsers.Get().(*jsonl.Scanner)
	defer l.parsers.Put(p)
	r.Err = p.Scan(r.raw)
	var room [2]jsonl.Member
	// The members before a syntax error may still name the record.
	for _, name := range l.key {
		if m := p.Find(room[:0], r.raw, name); len(m) > 0 && r.raw[m[0].Value] != 'n' {
			c.key = append(c.key, jsonText(r.raw[m[0].Value:m[0].End]))
		}
	}
	if r.Err != nil {
		return c
	}
	found := p.Find(room[:0], r.raw, l.column)
	m := append(found, jsonl.Member{})[0]
	switch value := r.raw[m.Value:m.End]; {
	case len(found) > 1:
		r.Err = fmt.Errorf("more than one field is named %q", l.column)
	case len(found) == 0 || string(value) == "null":
		r.Null = true
	case value[0] != '"':
		r.Err = fmt.Errorf("the field %q is not a string", l.column)
	default:
		c.start, c.end = m.Value, m.End
		r.Data, r.Encoding = jsonText(value), input.UTF8
		r.Guessed = !utf8.Valid(value)
	}
	return c
}

// jsonText returns a string's content, and any other value as it is written.
func jsonText(value []byte) string {
	if value[0] != '"' {
		return string(value)
	}
	if !utf8.Valid(value) {
		value = []byte(input.Readable(string(value), input.GuessEncoding))
	}
	return jsonl.Unquote(value)
}

// A fieldSearch looks for a field that the user named. JSON has no header, so
// a misspelt name shows only in that no row has it.
type fieldSearch struct {
	flag, name string
	found      bool
	// absent lists the fields of the first row, if that lacked the name.
	absent error
	parser jsonl.Scanner
}

func (l *jsonLines) searches(o Options) []*fieldSearch {
	all := []*fieldSearch{{flag: "--column", name: l.column}}
	for _, name := range o.Key {
		all = append(all, &fieldSearch{flag: "--key", name: name})
	}
	return all
}

func (s *fieldSearch) see(raw []byte) {
	if s.found || s.parser.Scan(raw) != nil {
		return
	}
	if s.parser.Find(nil, raw, s.name) != nil {
		s.found, s.absent = true, nil
	} else if s.absent == nil {
		fields := names(s.parser.Members, func(m jsonl.Member) string { return m.Name })
		s.absent = fmt.Errorf("no record has a field %q: name one with %s; the first has %s", s.name, s.flag, list(fields))
	}
}

// quote escapes what old has escaped, since the file's readers may depend on it.
func (l *jsonLines) quote(old []byte, data string) string {
	ascii := IsASCII(old) || l.label != "" && !strings.HasPrefix(l.label, "utf-")
	markup := !bytes.Contains(old, []byte("<")) && bytes.Contains(bytes.ToLower(old), []byte(`\u003c`))
	slash := bytes.Contains(old, []byte(`<\/`))
	quoted, _ := jsontext.AppendQuote(nil, data) // data is valid UTF-8
	var out strings.Builder
	for _, r := range string(quoted) {
		switch {
		case r == '/' && slash:
			out.WriteString(`\/`)
		case r >= utf8.RuneSelf && ascii, r == '\u2028', r == '\u2029', markup && strings.ContainsRune("<>&", r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (*jsonLines) unquote(stored string) (string, bool) {
	data, _ := jsontext.AppendUnquote(nil, stored)
	return string(data), true
}
