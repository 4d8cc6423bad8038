// Package view shows the summary of an audit to people: as text, and as one
// self-contained HTML page.
package view

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/report"
)

const (
	// textRows is the length of each table but that of the rules.
	textRows        = 10
	textDifferences = 20
	maxNameWidth    = 48
)

// Text writes the summary for a terminal: the answer, then the counts.
func Text(w io.Writer, s *audit.Summary, color report.Color) error {
	var b strings.Builder
	title := count(s.Records, "record")
	if len(s.Columns) > 1 {
		title += " in " + count(len(s.Columns), "column")
	}
	fmt.Fprintln(&b, color.Paint(report.Bold, title))
	width := len(number(s.Records))
	for _, class := range s.Classes() {
		label := fmt.Sprintf("%-19s", class.Label)
		if class.Records > 0 && class.Severity > 0 {
			label = color.Paint(report.SeverityStyle(class.Severity), label)
		}
		fmt.Fprintf(&b, "  %*s  %s %6s\n", width, number(class.Records), label, percent(class.Records, s.Records))
	}
	if notes := notes(s); len(notes) > 0 {
		fmt.Fprintf(&b, "\n%s\n", report.EscapeLines(strings.Join(notes, "\n")))
	}
	if a := s.Against; a != nil {
		fmt.Fprintf(&b, "\n%s\n", color.Paint(report.Bold, report.Escape(againstLine(a))))
		shown := a.Examples[:min(len(a.Examples), textDifferences)]
		for _, name := range shown {
			fmt.Fprintf(&b, "  %s\n", report.Escape(name))
		}
		if a.Different > len(shown) {
			fmt.Fprintf(&b, "  and %s more, which --format jsonl lists\n", number(a.Different-len(shown)))
		}
	}
	writeColumns(&b, s, color)
	writeTable(&b, "Rule", s.Rules, len(s.Rules), color)
	for _, t := range tables(s) {
		writeTable(&b, t.Title, t.Counts, textRows, color)
	}
	if s.Fix != nil {
		fmt.Fprintf(&b, "\n%s\n", color.Paint(report.Bold, report.Escape(fixLine(s.Fix))))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// flaggedColumns returns the columns with a finding, if more than one was read:
// all with an unsafe record, and the first of the others.
func flaggedColumns(s *audit.Summary) []*audit.ColumnCount {
	n := 0
	for len(s.Columns) > 1 && n < len(s.Columns) && s.Columns[n].Clean < s.Columns[n].Records && (n < textRows || s.Columns[n].Unsafe > 0) {
		n++
	}
	return s.Columns[:n]
}

func writeColumns(b *strings.Builder, s *audit.Summary, color report.Color) {
	shown := flaggedColumns(s)
	if len(shown) == 0 {
		return
	}
	width := len("Column")
	for _, c := range shown {
		width = max(width, min(uniseg.StringWidth(report.Escape(c.Name)), maxNameWidth))
	}
	const row = "%s  %9s  %9s  %9s  %10s"
	fmt.Fprintf(b, "\n%s\n", color.Paint(report.Bold, fmt.Sprintf(row, pad("Column", width), "Records", "Unsafe", "Lossy", "Normalized")))
	for _, c := range shown {
		fmt.Fprintf(b, row+"\n", pad(c.Name, width), number(c.Records), number(c.Unsafe), number(c.Lossy), number(c.Normalized))
	}
	if rest := len(s.Columns) - len(shown); rest > 0 {
		fmt.Fprintf(b, "and %s with no unsafe record, which --format json lists\n", count(rest, "column"))
	}
}

// pad escapes a name, and fills it up to a width.
func pad(name string, width int) string {
	name = report.Escape(name)
	return name + strings.Repeat(" ", max(0, width-uniseg.StringWidth(name)))
}

type table struct {
	Title  string
	Counts []*audit.Count
}

func tables(s *audit.Summary) []table {
	return []table{{"Element", s.Elements}, {"Attribute", s.Attributes}, {"Host", s.Hosts}}
}

func writeTable(b *strings.Builder, title string, counts []*audit.Count, rows int, color report.Color) {
	if len(counts) == 0 {
		return
	}
	shown := counts[:min(len(counts), rows)]
	width := len(title)
	for _, c := range shown {
		width = max(width, min(uniseg.StringWidth(report.Escape(c.Name)), maxNameWidth))
	}
	fmt.Fprintf(b, "\n%s\n", color.Paint(report.Bold, fmt.Sprintf("%-*s  %9s  %9s  %15s  Examples", width, title, "Records", "Findings", "Worst  ")))
	for _, c := range shown {
		worst := fmt.Sprintf("%7s %-7s", number(c.WorstRecords), c.Severity)
		fmt.Fprintf(b, "%s  %9s  %9s  %s  %s\n", pad(c.Name, width),
			number(c.Records), number(c.Findings), color.Paint(report.SeverityStyle(c.Severity), worst),
			report.Escape(strings.Join(c.Examples, "  ")))
	}
	if len(counts) > rows {
		fmt.Fprintf(b, "and %s more, which --format json lists\n", number(len(counts)-rows))
	}
}

// notes returns what qualifies the four classes.
func notes(s *audit.Summary) (notes []string) {
	for _, note := range []struct {
		label string
		n     int
	}{
		{"Without a value, and counted as clean", s.Null},
		{"Over a limit", s.OverLimit},
		{"Unreadable, and not counted", s.Unreadable},
		{"Binary, and neither read nor counted", s.Binary},
		{"Findings on trusted hosts, and not counted", s.Trusted},
		{"Findings in the baseline, and not counted", s.Known},
		{"Findings past --max-findings, and not counted", s.FindingsOmitted},
		{"Names that a full table did not count", s.Uncounted},
	} {
		if note.n > 0 {
			notes = append(notes, note.label+": "+number(note.n))
		}
	}
	if s.Incomplete {
		notes = append(notes, "The run is incomplete: something could not be read or written.")
	}
	return notes
}

func againstLine(a *audit.Against) string {
	return fmt.Sprintf("%s would come out differently under %s", count(a.Different, "record"), a.Policy)
}

func fixLine(f *audit.Fix) string {
	line := "Fixed " + count(f.Fixed, "record")
	if f.Skipped > 0 {
		line += " and skipped " + number(f.Skipped)
	}
	if f.Fixed == 0 {
		return line + "."
	}
	return line + ". To restore: htmlsieve undo " + shellWord(f.Journal)
}

// shellWord quotes a path so that a shell takes it as it is.
func shellWord(path string) string {
	if strings.Trim(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-") == "" {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// Undone writes the result of an undo in one line.
func Undone(w io.Writer, u *audit.Undone) error {
	line := "Restored " + count(u.Restored, "record")
	if u.Already > 0 {
		line += "; " + number(u.Already) + " already held the original"
	}
	if u.Skipped > 0 {
		line += "; skipped " + number(u.Skipped)
	}
	_, err := fmt.Fprintln(w, line+".")
	return err
}

func number(n int) string { return humanize.Comma(int64(n)) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// percent never rounds to none or all.
func percent(n, total int) string {
	switch share := 100 * float64(n) / float64(max(total, 1)); {
	case n > 0 && share < 0.1:
		return "<0.1%"
	case n < total && share > 99.9:
		return ">99.9%"
	default:
		return fmt.Sprintf("%.1f%%", share)
	}
}
