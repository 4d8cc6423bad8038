package audit

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// These bound the size of a report. A record shows up to maxCuts while reportCuts last, and then minCuts.
const (
	minCuts, maxCuts = 20, 500
	reportCuts       = 10_000
	cutContextBytes  = 50
	cutBytes         = 100
)

// A Cut is one edit of a fix, amid the text that stays.
type Cut struct {
	// Path leads to the string inside the value, if any.
	Path         string
	Line, Column int
	Pieces       []Piece
}

// addCuts adds what a fix does to a record, as [inspector.edits] has it done.
func (s *sampler) addCuts(sample *Sample, r *result) error {
	switch {
	case r.problem != nil:
		return errors.New(r.problem.Message)
	case r.column != nil && r.column.ReadOnly != nil:
		return r.column.ReadOnly
	case r.reading.Whole:
		return errPosesAsData
	}
	room := max(minCuts, min(maxCuts, reportCuts-s.cuts))
	for _, index := range slices.Sorted(maps.Keys(r.toFix)) {
		t := r.toFix[index]
		edits, err := s.editText(r.column, t, false)
		if err != nil {
			return limitError(err)
		}
		cursor, kept := textpos.New(t.value), 0
		for i, e := range edits {
			if sample.AllCuts++; len(sample.Cuts) == room {
				continue
			}
			next := len(t.value)
			if i+1 < len(edits) {
				next = edits[i+1].Start
			}
			c := Cut{Path: t.path}
			c.Line, c.Column = cursor.Advance(e.Start)
			c.Pieces = appendPiece(nil, diff.Equal, textBefore(t.value[kept:e.Start]), cutBytes)
			c.Pieces = appendPiece(c.Pieces, diff.Delete, t.value[e.Start:e.End], cutBytes)
			c.Pieces = appendPiece(c.Pieces, diff.Insert, e.Text, cutBytes)
			c.Pieces = appendPiece(c.Pieces, diff.Equal, textAfter(t.value[e.End:next]), cutBytes)
			sample.Cuts, kept = append(sample.Cuts, c), e.End
		}
	}
	s.cuts += len(sample.Cuts)
	return nil
}

// textBefore returns the end of s, which indentation does not use up.
func textBefore(s string) string {
	if trimmed := strings.TrimRight(s, ascii.Whitespace); trimmed != s {
		s = trimmed + " "
	}
	if len(s) <= cutContextBytes {
		return s
	}
	return "…" + s[textpos.RuneStart(s, len(s)-cutContextBytes):]
}

func textAfter(s string) string {
	if trimmed := strings.TrimLeft(s, ascii.Whitespace); trimmed != s {
		s = " " + trimmed
	}
	return textpos.Clip(s, cutContextBytes)
}
