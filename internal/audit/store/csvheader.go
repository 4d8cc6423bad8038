package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

// A csvHeader is a row that may be the header, read with one separator.
type csvHeader struct {
	csvSyntax
	row   int64
	text  string
	names []string
	// padded says which names have white space around them.
	padded []bool
	// regular says that the file is a table beyond doubt.
	regular bool
	// rank is higher the more the row looks like a header, and not like a title.
	rank int
}

// findHeader finds the header, and with it the separator. It settles o.Columns and o.header.
func findHeader(start []byte, label string, o *Options) (csvHeader, error) {
	if named := o.named(); named != nil {
		o.header = named[0]
	}
	want := strings.TrimSpace(cmp.Or(o.header, defaultColumn))
	var holder, likely csvHeader
	for _, separator := range []byte(string(noSeparator) + separators) {
		s := csvSyntax{separator: separator, plain: o.plain && separator == '\t'}
		if h := s.search(start, label, want); h.rank > holder.rank || h.rank == holder.rank && h.row < holder.row {
			holder = h
		}
		if h := s.guess(start, label); h.rank > likely.rank {
			likely = h
		}
	}
	// Below a header, "html" is more likely a value, as of a column of formats.
	isValue := o.header == "" && likely.regular && likely.row < holder.row && len(likely.names) >= len(holder.names) && !slices.ContainsFunc(holder.names, isDefaultKey)
	switch {
	case holder.rank > 0 && !isValue:
		if len(o.Columns) == 0 {
			o.Columns = []string{defaultColumn}
		}
		o.header, holder.regular = want, true
		return holder, nil
	case likely.rank == 0:
		return likely, errors.New("the file has no header row, which names the columns above the first markup")
	case o.header != "":
		return likely, fmt.Errorf("no header row has a column %q: name one with --column; the header seems to be %s", want, list(nonEmpty(likely.names)))
	}
	// The header is found again by a name that no title above it is likely to be.
	o.header = nonEmpty(likely.names)[len(nonEmpty(likely.names))-1]
	return likely, nil
}

func isDefaultKey(name string) bool { return input.SameName(name, defaultKey) }

func nonEmpty(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
}

// readRow returns the first row as a header, and the data after it.
func (s csvSyntax) readRow(data []byte, number int64, label string) (h csvHeader, rest []byte) {
	h = csvHeader{csvSyntax: s, row: number}
	n, _ := s.scan(data, true, func(c span) {
		name := input.Readable(c.text(data), label)
		h.names, h.padded = append(h.names, strings.TrimSpace(name)), append(h.padded, name != strings.TrimSpace(name))
	})
	h.text = string(trimRow(data[:n]))
	return h, data[n:]
}

// guess returns the row above all markup that looks most like a header: it has
// names, and as many cells as the rows below it.
func (s csvSyntax) guess(data []byte, label string) (best csvHeader) {
	const candidates, sample = 20, 100
	var rows []csvHeader
	for number := int64(1); len(data) > 0 && len(rows) < sample; number++ {
		var h csvHeader
		if h, data = s.readRow(data, number, label); len(nonEmpty(h.names)) > 0 {
			rows = append(rows, h)
		}
	}
	for i, h := range rows[:min(len(rows), candidates)] {
		if strings.Contains(h.text, "<") {
			break
		}
		below, alike := rows[i+1:], 0
		for _, row := range below {
			if len(row.names) == len(h.names) {
				alike++
			}
		}
		names := nonEmpty(h.names)
		h.regular = len(names) > 1 && alike > 0 && 10*alike >= 9*(len(below)-1)
		// Numbers, dates, addresses and sentences are values.
		wordy := !slices.ContainsFunc(names, func(name string) bool {
			return unicode.IsDigit(rune(name[0])) || strings.ContainsAny(name, "@{") || strings.Contains(name, "://") || strings.HasSuffix(name, ":") || len(name) > 100
		})
		for _, sign := range []bool{true, len(names) > 1 && 2*alike >= len(below), len(names) > 1 && wordy, slices.ContainsFunc(names, isDefaultKey)} {
			if h.rank *= 2; sign {
				h.rank++
			}
		}
		h.rank = h.rank<<16 + min(len(names), 1<<16-1)
		if h.rank > best.rank {
			best = h
		}
	}
	return best
}

// search returns the best row that holds the column.
func (s csvSyntax) search(data []byte, label, want string) (best csvHeader) {
	// A title may hold the column's name too, so look a little past a match.
	const lookAhead = 10
	inData := false
	for row := int64(1); len(data) > 0 && (best.rank == 0 || row <= best.row+lookAhead); row++ {
		var h csvHeader
		h, data = s.readRow(data, row, label)
		at := slices.IndexFunc(h.names, func(name string) bool { return input.SameName(name, want) })
		if strings.Contains(h.text, "</") || strings.Contains(h.text, "<") && (best.rank > 0 || at < 0) {
			if inData = true; best.rank > 0 {
				break
			}
			continue
		} else if at < 0 {
			continue
		}
		named := nonEmpty(h.names)
		for _, sign := range []bool{true, len(named) > 1, slices.ContainsFunc(named, isDefaultKey), !h.padded[at], len(h.names) > 1} {
			if h.rank *= 2; sign {
				h.rank++
			}
		}
		// Below the first data, only a row with several names counts.
		if h.rank > best.rank && (!inData || len(named) > 1 && row <= lookAhead) {
			best = h
		}
	}
	return best
}
