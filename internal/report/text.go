package report

import (
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// Text is the format for people: the rule, the place, the source line with
// carets under the span, and what was done.
type Text struct{ Color Color }

// Render implements [Format].
func (t Text) Render(file File) ([]byte, error) {
	out := make([]byte, 0, 384*len(file.Findings))
	path := Escape(file.Path)
	for i := range file.Findings {
		out = t.appendFinding(out, path, file.Source, &file.Findings[i])
	}
	if file.Omitted > 0 {
		out = appendAll(out, t.Color.Paint(Bold, "note"), ": ", path, ": ", omittedNote(file.Omitted), "\n\n")
	}
	return out, nil
}

func (t Text) appendFinding(out []byte, path, src string, f *sanitize.Finding) []byte {
	paint, style := t.Color.Paint, SeverityStyle(f.Severity)
	line := strconv.Itoa(f.Line)
	indent, bar := strings.Repeat(" ", len(line)), paint(Blue, " |")
	x := newExcerpt(src, f.Start, f.End)
	label := strings.Repeat("^", max(1, width(x.marked)))
	if f.Detail != "" {
		label += " " + Escape(f.Detail)
	}

	out = appendAll(out, paint(style, f.Severity.String()+"["+f.Rule+"]"), ": ", paint(Bold, Escape(f.Message)), "\n",
		indent, paint(Blue, "-->"), " ", path, ":", line, ":", strconv.Itoa(f.Column), "\n",
		indent, bar, "\n",
		paint(Blue, line), bar, " ", x.before, x.marked, x.after, "\n",
		indent, bar, strings.Repeat(" ", 1+width(x.before)), paint(style, label), "\n")
	if f.Action != "" {
		out = appendAll(out, indent, paint(Blue, " ="), " ", Escape(f.Action), "\n")
	}
	return append(out, '\n')
}

func (Text) frame() (head, separator string) { return "", "" }

func (Text) tail(Summary) ([]byte, error) { return nil, nil }

func appendAll(out []byte, pieces ...string) []byte {
	for _, piece := range pieces {
		out = append(out, piece...)
	}
	return out
}
