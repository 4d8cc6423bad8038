package serialize

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

const (
	popEmbedding = '\u202C'
	popIsolate   = '\u2069'
)

// balanceBidi rewrites the text from start so that it closes each embedding,
// override and isolate that it opens, and none that it does not:
// https://www.unicode.org/reports/tr9/#Explicit_Levels_and_Directions.
func (w *Writer) balanceBidi(start int, n *tree.Node) {
	if bytes.IndexByte(w.buf[start:], "\u202A"[0]) < 0 {
		return
	}
	text, out := string(w.buf[start:]), w.buf[:start]
	var closers []rune
	isolates := 0
	for _, r := range text {
		switch last := len(closers) - 1; {
		case '\u202A' <= r && r <= '\u202E' && r != popEmbedding:
			closers = append(closers, popEmbedding)
		case '\u2066' <= r && r < popIsolate:
			closers, isolates = append(closers, popIsolate), isolates+1
		case r == popEmbedding && (last < 0 || closers[last] != r), r == popIsolate && isolates == 0:
			continue
		case r == popEmbedding || r == popIsolate:
			for closers[last] != r {
				last--
			}
			closers = closers[:last]
			if r == popIsolate {
				isolates--
			}
		}
		out = utf8.AppendRune(out, r)
	}
	for _, r := range slices.Backward(closers) {
		out = utf8.AppendRune(out, r)
	}
	if string(out[start:]) != text {
		w.note(diag.BidiOpen, n)
	}
	w.buf = out
}
