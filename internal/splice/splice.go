// Package splice edits a text in rounds, and keeps account of the edits as edits of the original.
package splice

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// An Edit replaces the bytes from Start to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// A Text is an original and what has become of it.
type Text struct {
	original, current string
	pieces            []piece
}

// A piece is a run of the current text.
type piece struct {
	start, end int
	// origin is where it starts in the original, or -1 if it was inserted.
	origin int
}

// New returns a Text with no edit yet.
func New(original string) *Text {
	return &Text{original: original, current: original, pieces: []piece{{0, len(original), 0}}}
}

func (t *Text) String() string { return t.current }

// Apply makes edits of the current text, which may come in any order. Those
// that overlap are joined, and one inside another is left out.
func (t *Text) Apply(edits []Edit) {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	out.Grow(len(t.current))
	var pieces []piece
	add := func(s string, origin int) {
		if s != "" {
			pieces = append(pieces, piece{out.Len(), out.Len() + len(s), origin})
			out.WriteString(s)
		}
	}
	done, rest := 0, t.pieces
	copyTo := func(end int) {
		for ; done < end; done = min(end, rest[0].end) {
			for rest[0].end <= done {
				rest = rest[1:]
			}
			add(t.current[done:min(end, rest[0].end)], rest[0].originOf(done))
		}
	}
	for _, e := range edits {
		if e.Start >= done {
			copyTo(e.Start)
			add(e.Text, -1)
		}
		done = max(done, e.End)
	}
	copyTo(len(t.current))
	t.current, t.pieces = out.String(), pieces
}

func (p piece) originOf(offset int) int {
	if p.origin < 0 {
		return -1
	}
	return p.origin + offset - p.start
}

// Origin returns where a byte of the current text was in the original, or -1.
func (t *Text) Origin(offset int) int {
	i := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].end > offset })
	if i == len(t.pieces) {
		return -1
	}
	return t.pieces[i].originOf(offset)
}

// Edits returns the edits that make the current text of the original: in order, and apart.
func (t *Text) Edits() (edits []Edit) {
	originalEnd, currentEnd := 0, 0
	gap := func(origin, start int) {
		if origin > originalEnd || start > currentEnd {
			edits = append(edits, Edit{originalEnd, origin, t.current[currentEnd:start]})
		}
	}
	for _, p := range t.pieces {
		if p.origin >= 0 {
			gap(p.origin, p.start)
			originalEnd, currentEnd = p.originOf(p.end), p.end
		}
	}
	gap(len(t.original), len(t.current))
	return edits
}
