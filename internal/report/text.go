package report

import (
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// Text is the format for people. A finding in full has the rule, the place, the
// source line with carets under the span, and what was done. Errors come first,
// and the other findings of a run are folded into counts.
type Text struct {
	Color Color
	// All shows each finding in full, in the order of the source.
	All bool

	files int
	held  []heldFinding
	// root has a subject for each rule.
	root fold
}

func (t *Text) showsAtOnce(f *sanitize.Finding) bool { return t.All || f.Severity == sanitize.Error }

// Render implements [Format].
func (t *Text) Render(file File) (out []byte, _ error) {
	shown := 0
	for i := range file.Findings {
		if f := &file.Findings[i]; t.showsAtOnce(f) {
			out, shown = t.appendFinding(out, file, f), shown+1
		}
	}
	// Otherwise no error was left out, and the line of totals is enough.
	if file.Omitted > 0 && shown == len(file.Findings) {
		out = appendAll(out, t.Color.Paint(Bold, "note"), ": ", Escape(file.Path), ": ", omittedNote(file.Omitted), "\n\n")
	}
	return out, nil
}

func (t *Text) title(severity sanitize.Severity, rule string) string {
	return t.Color.Paint(SeverityStyle(severity), severity.String()+"["+rule+"]")
}

func place(path string, f *sanitize.Finding) string {
	return Escape(path) + ":" + strconv.Itoa(f.Line) + ":" + strconv.Itoa(f.Column)
}

func (t *Text) appendFinding(out []byte, file File, f *sanitize.Finding) []byte {
	paint, style := t.Color.Paint, SeverityStyle(f.Severity)
	line := strconv.Itoa(f.Line)
	indent, bar := strings.Repeat(" ", len(line)), paint(Blue, " |")
	x := newExcerpt(file.Source, f.Start, f.End)
	label := strings.Repeat("^", max(1, width(x.marked)))
	if f.Detail != "" {
		label += " " + Escape(f.Detail)
	}

	out = appendAll(out, t.title(f.Severity, f.Rule), ": ", paint(Bold, Escape(f.Message)), "\n",
		indent, paint(Blue, "-->"), " ", place(file.Path, f), "\n",
		indent, bar, "\n",
		paint(Blue, line), bar, " ", x.before, x.marked, x.after, "\n",
		indent, bar, strings.Repeat(" ", 1+width(x.before)), paint(style, label), "\n")
	if f.Action != "" {
		out = appendAll(out, indent, paint(Blue, " ="), " ", Escape(f.Action), "\n")
	}
	return append(out, '\n')
}

func (*Text) frame() (head, separator string) { return "", "" }

func appendAll(out []byte, pieces ...string) []byte {
	for _, piece := range pieces {
		out = append(out, piece...)
	}
	return out
}
