package report

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// Widths are in terminal cells.
const (
	lineWidth   = 100 // the most that is shown of a line
	markedWidth = 60  // the most that is shown of a span in a line that is too long
	// reach is how many bytes are looked at on each side of a span's start, so
	// that a finding costs the same on a line of any length.
	reach    = 4 * lineWidth
	ellipsis = "..."
)

// An excerpt is the line on which a span starts, trimmed and safe to print.
type excerpt struct{ before, marked, after string }

func newExcerpt(src string, start, end int) excerpt {
	start = min(start, len(src))
	from, to := textpos.RuneStart(src, max(0, start-reach)), textpos.RuneStart(src, min(len(src), start+reach))
	cutLeft, cutRight := from > 0, to < len(src)
	if i := strings.LastIndexAny(src[from:start], "\r\n"); i >= 0 {
		from, cutLeft = from+i+1, false
	} else if from == 0 && strings.HasPrefix(src[:start], textpos.BOM) {
		from = len(textpos.BOM)
	}
	if i := strings.IndexAny(src[start:to], "\r\n"); i >= 0 {
		to, cutRight = start+i, false
	}
	end = max(start, min(end, to))
	x := excerpt{printable(src[from:start]), printable(src[start:end]), printable(src[end:to])}

	before, marked, after := width(x.before), width(x.marked), width(x.after)
	if before+marked+after > lineWidth {
		if marked > markedWidth {
			x.marked, x.after, marked, after, cutRight = keepLeft(x.marked, markedWidth), "", markedWidth, 0, true
		}
		// The sides share what is left, and either may have what the other does not need.
		room := lineWidth - marked
		left := min(before, max(room/2, room-after))
		cutLeft, cutRight = cutLeft || left < before, cutRight || room-left < after
		x.before, x.after = dropLeft(x.before, before-left), keepLeft(x.after, room-left)
	}
	if cutLeft {
		x.before = ellipsis + x.before
	}
	if cutRight {
		x.after += ellipsis
	}
	return x
}

// printable gives tabs a fixed width, since a terminal's tab stops are unknown.
func printable(s string) string { return Escape(strings.ReplaceAll(s, "\t", "    ")) }

func width(s string) int {
	_, cells := fit(s, 4*len(s))
	return cells
}

// fit returns the bytes and cells of the longest start of s, which is
// printable, that takes at most limit cells.
func fit(s string, limit int) (size, cells int) {
	for state := -1; size < len(s); {
		n, w := 1, 1
		// An ASCII character may still begin a cluster with what follows.
		if s[size] >= utf8.RuneSelf || size+1 < len(s) && s[size+1] >= utf8.RuneSelf {
			var cluster string
			cluster, _, w, state = uniseg.FirstGraphemeClusterInString(s[size:], state)
			n = len(cluster)
		} else {
			state = -1
		}
		if cells+w > limit {
			break
		}
		size, cells = size+n, cells+w
	}
	return size, cells
}

func keepLeft(s string, cells int) string {
	size, _ := fit(s, cells)
	return s[:size]
}

func dropLeft(s string, cells int) string { return s[len(keepLeft(s, cells)):] }
