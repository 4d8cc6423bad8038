package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// csvSyntax cuts rows into cells. encoding/csv would not do: it changes the
// line ends inside a cell, and does not say where a cell ends.
type csvSyntax struct {
	separator byte
	// plain says that quotes are text like any other, as in most tab-separated files.
	plain bool
}

// noSeparator is the separator of a file with one column.
const noSeparator = '\n'

const separators = ",;\t|"

var (
	errOpenQuote  = errors.New("a quoted cell is never closed")
	errAfterQuote = errors.New(`text follows a cell's closing quote: a quote inside a cell must be doubled ("")`)
)

// A span is the place of a cell in its row.
type span struct {
	start, end int
	quoted     bool
}

func (c span) text(row []byte) string {
	if !c.quoted {
		return string(row[c.start:c.end])
	}
	quoted := bytes.Trim(row[c.start:c.end], " ")
	return strings.ReplaceAll(string(quoted[1:len(quoted)-1]), `""`, `"`)
}

// scan returns the length of the first row, or -1, and passes each cell to
// visit. A row with broken quoting ends with the line on which that cell began,
// so that it does not swallow the rows after it. Between tabs, such a cell is plain text.
func (s csvSyntax) scan(data []byte, atEOF bool, visit func(span)) (int, error) {
	for start := 0; ; {
		c := span{start: start, end: start}
		if opening := skipSpaces(data, start); !s.plain && opening < len(data) && data[opening] == '"' {
			closing := closingQuote(data, opening+1)
			after := skipSpaces(data, closing+1)
			switch {
			case !atEOF && (closing < 0 || after == len(data)):
				return -1, nil
			case closing >= 0 && s.endsCell(data, after):
				c.end, c.quoted = after, true
			case s.separator == '\t':
			case closing < 0:
				return lineEnd(data, start, atEOF), errOpenQuote
			default:
				return lineEnd(data, start, atEOF), errAfterQuote
			}
		}
		for !s.endsCell(data, c.end) {
			c.end++
		}
		if visit != nil {
			visit(c)
		}
		if c.end == len(data) || data[c.end] == '\n' || data[c.end] == '\r' {
			return lineEnd(data, c.end, atEOF), nil
		}
		start = c.end + 1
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

func skipSpaces(data []byte, i int) int {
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

// only returns text as one cell, and whether it is one.
func (s csvSyntax) only(text string) (c span, ok bool) {
	_, err := s.scan([]byte(text), true, func(next span) { c = next })
	if err != nil || c.start > 0 || c.end < len(text) {
		return span{end: len(text)}, false
	}
	return c, true
}

func quoteCell(data string) string { return `"` + strings.ReplaceAll(data, `"`, `""`) + `"` }

func (s csvSyntax) restate(cell string) (data, fitted string) {
	c, fits := s.only(cell)
	if data = c.text([]byte(cell)); !fits {
		cell = quoteCell(data)
	}
	return data, cell
}

// edit quotes a cell only if it was quoted, or has to be.
func (s csvSyntax) edit(cell, old string, edits []splice.Edit) (string, error) {
	data := splice.Apply(old, edits)
	if c, _ := s.only(cell); c.quoted {
		return cell[:strings.IndexByte(cell, '"')] + quoteCell(data) + cell[strings.LastIndexByte(cell, '"')+1:], nil
	}
	c, fits := s.only(data)
	// A writer that quotes would not have left a quote bare.
	unquoting := s.plain || s.separator == '\t' && strings.Contains(old, `"`)
	newQuote := s.separator != '\t' && strings.Contains(data, `"`) && !strings.Contains(old, `"`)
	switch {
	case s.plain && !fits:
		return "", errors.New("its fixed form has a tab or line end, which a file without quoting cannot hold")
	case unquoting && fits && !c.quoted:
		return data, nil
	// A row of one empty cell would vanish.
	case !fits || newQuote || strings.HasPrefix(strings.TrimLeft(data, " "), `"`) || data == "" && s.separator == noSeparator:
		return quoteCell(data), nil
	}
	return data, nil
}

// csvLayout is the layout of a CSV file whose header was found.
type csvLayout struct {
	csvHeader
	label  string // the encoding of the cells, or "" if unknown
	narrow bool
	// columns has one for each name of the header, or nil where that is not read.
	columns []*Column
	key     []int
	syntax  cellSyntax
}

// newCSV settles o.Columns and the hints for reading the file again.
func newCSV(start []byte, atEOF bool, label string, o *Options) (l *csvLayout, err error) {
	l = &csvLayout{label: label}
	if input.HidesSyntax(label) {
		l.label, l.narrow = input.UTF8, isNarrow(label)
	}
	if l.csvHeader, err = findHeader(start, l.label, o); err != nil {
		return nil, err
	}
	if l.separator == noSeparator && o.tabs {
		l.separator = '\t'
	}
	if !o.again {
		o.plain = l.separator == '\t' && l.lacksQuoting(start, atEOF)
	}
	l.plain = o.plain && l.separator == '\t'
	l.syntax = l.csvSyntax
	if l.key, err = pickKey(l.names, o.Key); err != nil {
		return nil, err
	}
	l.columns = make([]*Column, len(l.names))
	for _, name := range o.named() {
		i, err := pick("column", l.names, strings.TrimSpace(name))
		if err != nil {
			return nil, fmt.Errorf("--column: %w", err)
		}
		l.columns[i] = &Column{Name: l.names[i], Named: true, Alone: len(o.Columns) == 1}
	}
	if o.named() == nil {
		seen := map[string]bool{"": true}
		for i, name := range l.names {
			c := &Column{Name: name, Named: isDefaultColumn(name)}
			if seen[name] || len(name) > maxFieldBytes {
				c.Name = fmt.Sprintf("(column %d)", i+1)
			}
			if slices.Contains(l.key, i) {
				c.ReadOnly = errKeyColumn
			}
			l.columns[i], seen[name] = c, true
		}
	}
	return l, nil
}

// lacksQuoting reports rows with a bare quote, and no sign of a writer that doubles them.
func (s csvSyntax) lacksQuoting(data []byte, atEOF bool) bool {
	anyBare := false
	for len(data) > 0 {
		bare, doubled := false, false
		n, _ := s.scan(data, atEOF, func(c span) {
			hasQuote := strings.Contains(c.text(data), `"`)
			bare, doubled = bare || hasQuote && !c.quoted, doubled || hasQuote && c.quoted
		})
		if n < 0 {
			break
		} else if doubled {
			return false
		}
		anyBare, data = anyBare || bare, data[n:]
	}
	return anyBare
}

func (*csvLayout) finish() error { return nil }

func (l *csvLayout) parse(r *Row) (key []string) {
	if r.number <= l.row {
		r.blank = true
		return nil
	}
	cells := make([]span, 0, 16)
	total, used := 0, 0 // used counts up to the last cell that is not empty
	_, r.Err = l.scan(r.raw, true, func(c span) {
		if total++; total <= len(l.names) {
			cells = append(cells, c)
		}
		if text := bytes.Trim(r.raw[c.start:c.end], " \t\x1a"); len(text) > 0 && string(text) != `""` {
			used = total
		}
	})
	for _, i := range l.key {
		if i < len(cells) {
			if text := strings.TrimSpace(cells[i].text(r.raw)); text != "" {
				key = append(key, input.Readable(text, l.label))
			}
		}
	}
	if r.Err == nil && used > len(l.names) {
		r.Err = fmt.Errorf("the row has %d cells and the header %d: a cell that holds %q must be quoted", used, len(l.names), l.separator)
	}
	if r.Err != nil {
		return key
	}
	// Files that were joined repeat the header.
	r.blank = used == 0 || string(trimRow(r.raw)) == l.text
	for i, column := range l.columns {
		switch {
		case column == nil:
		case i < len(cells):
			r.Records = append(r.Records, l.record(column, r.raw, cells[i]))
		case !column.Named:
		case bytes.IndexByte(r.raw, '<') >= 0:
			r.Err = fmt.Errorf("the row has %d cells and the header %d", len(cells), len(l.names))
		default:
			r.Records = append(r.Records, Record{Column: column, Null: true})
		}
	}
	return key
}

func (l *csvLayout) record(column *Column, row []byte, c span) Record {
	r := Record{
		Column: column, Data: c.text(row), Encoding: l.label, Narrow: l.narrow, Spreadsheet: true, Escaped: l.separator == '\t' && !c.quoted,
		start: c.start, end: c.end, cell: row[c.start:c.end], syntax: l.syntax,
	}
	r.Null = r.Data == ""
	if r.Encoding != input.UTF8 && r.Encoding != "" && showsUTF8(r.Data) {
		r.Encoding = ""
	}
	return r
}
