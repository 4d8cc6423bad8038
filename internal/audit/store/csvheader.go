package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

// A csvHeader is a row that may be the header, read with one separator.
type csvHeader struct {
	csvSyntax
	row   int64
	text  string
	names []string
	// rank is higher the more the row looks like a header, and not like a title.
	rank int
}

// findHeader finds the row that holds the column, and with it the separator.
func findHeader(start []byte, label string, o Options) (h csvHeader, column int, err error) {
	want := strings.TrimSpace(cmp.Or(o.Column, defaultColumn))
	var widest []string
	for _, separator := range []byte(string(noSeparator) + separators) {
		found, names := csvSyntax{separator}.search(start, label, want)
		if found.rank > h.rank || found.rank == h.rank && found.row < h.row {
			h = found
		}
		if len(names) > len(widest) {
			widest = names
		}
	}
	switch {
	case h.rank > 0:
		column, err = pick("column", h.names, want)
		return h, column, err
	case widest == nil:
		return h, 0, fmt.Errorf("no header row has a column %q: if this is an HTML file, give --input-format html", want)
	}
	return h, 0, fmt.Errorf("no header row has a column %q: name one with --column; the header seems to be %s", want, list(widest))
}

// search returns the best row that holds the column, and the cells of the
// widest row above the data.
func (s csvSyntax) search(data []byte, label, want string) (best csvHeader, widest []string) {
	// A title may hold the column's name too, so look a little past a match.
	const lookAhead = 10
	inData := false
	for row := int64(1); len(data) > 0 && (best.rank == 0 || row <= best.row+lookAhead); row++ {
		h := csvHeader{csvSyntax: s, row: row}
		var match, exact bool
		n, _ := s.scan(data, true, func(c span) {
			name := input.Readable(unquoteCell(data[c.start:c.end]), label)
			h.names = append(h.names, strings.TrimSpace(name))
			match = match || input.SameName(strings.TrimSpace(name), want)
			exact = exact || input.SameName(name, want)
		})
		h.text, data = string(trimRow(data[:n])), data[n:]
		if strings.Contains(h.text, "</") || strings.Contains(h.text, "<") && (best.rank > 0 || !match) {
			if inData = true; best.rank > 0 {
				break
			}
			continue
		}
		named := slices.DeleteFunc(slices.Clone(h.names), func(name string) bool { return name == "" })
		if !inData && len(named) > len(widest) {
			widest = named
		}
		hasKey := slices.ContainsFunc(named, func(name string) bool { return input.SameName(name, defaultKey) })
		for _, sign := range []bool{match, len(named) > 1, hasKey, exact, len(h.names) > 1} {
			if h.rank *= 2; sign {
				h.rank++
			}
		}
		// Below the first data, only a row with several names counts.
		if match && h.rank > best.rank && (!inData || len(named) > 1 && row <= lookAhead) {
			best = h
		}
	}
	return best, widest
}
