package store

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

// csvSyntax cuts rows into cells. encoding/csv would not do: it changes the
// line ends inside a cell, and does not say where a cell ends.
type csvSyntax struct{ separator byte }

// noSeparator is the separator of a file with one column.
const noSeparator = '\n'

const separators = ",;\t|"

var (
	errOpenQuote  = errors.New("a quoted cell is never closed")
	errAfterQuote = errors.New(`text follows a cell's closing quote: a quote inside a cell must be doubled ("")`)
)

type span struct{ start, end int }

// scan returns the length of the first row, or -1, and passes each cell to
// visit. A row with broken quoting ends with the line on which that cell began,
// so that it does not swallow the rows after it.
func (s csvSyntax) scan(data []byte, atEOF bool, visit func(span)) (int, error) {
	for start := 0; ; {
		end := s.skipSpaces(data, start)
		if end < len(data) && data[end] == '"' {
			closing := closingQuote(data, end+1)
			if closing < 0 && !atEOF {
				return -1, nil
			} else if closing < 0 {
				return lineEnd(data, start, atEOF), errOpenQuote
			}
			if end = s.skipSpaces(data, closing+1); !s.endsCell(data, end) {
				return lineEnd(data, start, atEOF), errAfterQuote
			}
		}
		for !s.endsCell(data, end) {
			end++
		}
		if visit != nil {
			visit(span{start, end})
		}
		if end == len(data) || data[end] == '\n' || data[end] == '\r' {
			return lineEnd(data, end, atEOF), nil
		}
		start = end + 1
	}
}

func lineEnd(data []byte, from int, atEOF bool) int {
	if n := input.LineEnd(data[from:], atEOF); n >= 0 {
		return from + n
	}
	return -1
}

func (s csvSyntax) endsCell(data []byte, i int) bool {
	return i == len(data) || data[i] == s.separator || data[i] == '\n' || data[i] == '\r'
}

func (csvSyntax) skipSpaces(data []byte, i int) int {
	for i < len(data) && data[i] == ' ' {
		i++
	}
	return i
}

func closingQuote(data []byte, from int) int {
	for {
		i := bytes.IndexByte(data[from:], '"')
		if i < 0 {
			return -1
		}
		if i += from; i+1 == len(data) || data[i+1] != '"' {
			return i
		}
		from = i + 2
	}
}

func (s csvSyntax) split(data []byte, atEOF bool) int {
	n, _ := s.scan(data, atEOF, nil)
	return n
}

func unquoteCell(raw []byte) string {
	if quoted := bytes.Trim(raw, " "); len(quoted) > 0 && quoted[0] == '"' {
		return strings.ReplaceAll(string(quoted[1:len(quoted)-1]), `""`, `"`)
	}
	return string(raw)
}

// csvLayout is the layout of a CSV file whose header was found.
type csvLayout struct {
	csvHeader
	label  string // the encoding of the cells, or "" if unknown
	narrow bool
	column int
	key    []int
}

func newCSV(start []byte, label string, o Options) (*csvLayout, error) {
	l := &csvLayout{label: label}
	if HidesSyntax(label) {
		l.label, l.narrow = input.UTF8, !strings.HasPrefix(label, "utf-")
	}
	var err error
	if l.csvHeader, l.column, err = findHeader(start, l.label, o); err != nil {
		return nil, err
	}
	l.key, err = pickKey(l.names, o.Key)
	return l, err
}

func (l *csvLayout) parse(r *Record) (c cell) {
	if r.row <= l.row {
		r.Blank = true
		return c
	}
	cells := make([]span, 0, 16)
	total, used := 0, 0 // used counts up to the last cell that is not empty
	_, r.Err = l.scan(r.raw, true, func(s span) {
		if total++; total <= len(l.names) {
			cells = append(cells, s)
		}
		if text := bytes.Trim(r.raw[s.start:s.end], " \t\x1a"); len(text) > 0 && string(text) != `""` {
			used = total
		}
	})
	for _, i := range l.key {
		if i < len(cells) {
			if key := strings.TrimSpace(unquoteCell(r.raw[cells[i].start:cells[i].end])); key != "" {
				c.key = append(c.key, input.Readable(key, l.label))
			}
		}
	}
	switch {
	case r.Err != nil:
	case used > len(l.names):
		r.Err = fmt.Errorf("the row has %d cells and the header %d: a cell that holds %q must be quoted", used, len(l.names), l.separator)
	case l.column < len(cells):
		c.start, c.end = cells[l.column].start, cells[l.column].end
		r.Data, r.Encoding, r.Narrow = unquoteCell(r.raw[c.start:c.end]), l.label, l.narrow
		if r.Null = r.Data == ""; r.Encoding != input.UTF8 && showsUTF8(r.Data) {
			r.Encoding = ""
		}
		// Files that were joined repeat the header.
		r.Blank, r.Spreadsheet = used == 0 || string(trimRow(r.raw)) == l.text, true
	case bytes.IndexByte(r.raw, '<') >= 0:
		r.Err = fmt.Errorf("the row has %d cells and the header %d", len(cells), len(l.names))
	default:
		r.Null, r.Blank = true, used == 0
	}
	return c
}

func (*csvLayout) quote(old []byte, data string) string {
	quoted := bytes.HasPrefix(bytes.TrimLeft(old, " "), []byte(`"`))
	// An empty cell is quoted, or a row of one cell would vanish.
	if quoted || data == "" || strings.ContainsAny(data, separators+"\"\r\n") {
		return `"` + strings.ReplaceAll(data, `"`, `""`) + `"`
	}
	return data
}

func (l *csvLayout) unquote(stored string) (string, bool) {
	cells := 0
	_, err := l.scan([]byte(stored), true, func(span) { cells++ })
	if err != nil {
		return stored, false
	}
	return unquoteCell([]byte(stored)), cells == 1
}
