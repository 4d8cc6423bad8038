package report

import (
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// Text is the format for people: the rule, the place, the source line with
// carets under the span, and what was done.
type Text struct {
	Color Color
	// All shows each finding. Otherwise a warning or info that a file has more
	// than foldAbove times is shown foldTo times, with the number of the rest.
	All bool
}

const foldAbove, foldTo = 5, 3

// A kind is what findings have in common that are folded together.
type kind struct{ rule, message string }

func kindOf(f *sanitize.Finding) kind {
	if f.Rule == "document-tag" { // every page has many, each with its own message
		return kind{rule: f.Rule}
	}
	return kind{f.Rule, f.Message}
}

// Render implements [Format].
func (t Text) Render(file File) ([]byte, error) {
	total, seen := map[kind]int{}, map[kind]int{}
	for i := range file.Findings {
		if f := &file.Findings[i]; !t.All && f.Severity < sanitize.Error {
			total[kindOf(f)]++
		}
	}
	var out []byte
	path := Escape(file.Path)
	for i := range file.Findings {
		f := &file.Findings[i]
		k, note := kindOf(f), ""
		if total[k] > foldAbove {
			if seen[k]++; seen[k] > foldTo {
				continue
			} else if seen[k] == foldTo {
				note = strconv.Itoa(total[k]-foldTo) + " more like this in the file; --all shows each"
			}
		}
		out = t.appendFinding(out, path, file.Source, f, note)
	}
	if file.Omitted > 0 {
		out = appendAll(out, t.Color.Paint(Bold, "note"), ": ", path, ": ", omittedNote(file.Omitted), "\n\n")
	}
	return out, nil
}

func (t Text) appendFinding(out []byte, path, src string, f *sanitize.Finding, note string) []byte {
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
	for _, footer := range [...]string{Escape(f.Action), note} {
		if footer != "" {
			out = appendAll(out, indent, paint(Blue, " ="), " ", footer, "\n")
		}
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
