package cli

import (
	"sort"

	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// lintEdited lints src as it is after edits, which are in order, and places the findings in src itself.
func lintEdited(s *sanitize.Sanitizer, src string, edits []splice.Edit) sanitize.Result {
	result, _ := s.Lint(splice.Apply(src, edits)) // the only error is a limit's, which is among the findings
	if len(edits) == 0 {
		return result
	}
	// growth[i] is what the edits before the ith add.
	growth := make([]int, len(edits)+1)
	for i, e := range edits {
		growth[i+1] = growth[i] + len(e.Text) - (e.End - e.Start)
	}
	origin := func(offset int) int {
		i := sort.Search(len(edits), func(i int) bool { return edits[i].End+growth[i+1] > offset })
		if i < len(edits) {
			return min(offset-growth[i], edits[i].Start)
		}
		return offset - growth[i]
	}
	cursor := textpos.New(src)
	for i := range result.Findings {
		f := &result.Findings[i]
		f.Start, f.End = origin(f.Start), origin(f.End)
		f.Line, f.Column = cursor.Advance(f.Start)
		ahead := cursor
		f.EndLine, f.EndColumn = ahead.Advance(f.End)
	}
	return result
}
