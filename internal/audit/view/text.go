// Package view shows the summary of an audit to people: as text, and as one
// self-contained HTML page.
package view

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/hosts"
	"github.com/htmlsieve/htmlsieve/internal/report"
)

const (
	// textRows is the length of each table but that of the rules.
	textRows        = 10
	textDifferences = 20
)

// Text writes the summary for a terminal: the classes, the counts, and last what to do.
func Text(w io.Writer, a Audit, color report.Color) error {
	var b strings.Builder
	s := a.Summary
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
	if notes := a.Notes(); len(notes) > 0 {
		fmt.Fprintf(&b, "\n%s\n", report.EscapeLines(strings.Join(notes, "\n")))
	}
	if a := s.Against; a != nil {
		fmt.Fprintf(&b, "\n%s\n", color.Paint(report.Bold, report.Escape(againstLine(a))))
		shown := a.Examples[:min(len(a.Examples), textDifferences)]
		for _, name := range shown {
			fmt.Fprintf(&b, "  %s\n", report.Escape(name))
		}
		writeRest(&b, a.Different-len(shown), "--format jsonl")
		writeDifferences(&b, "Element", a.Elements, color)
		writeDifferences(&b, "Attribute", a.Attributes, color)
	}
	writeColumns(&b, s, color)
	writeTable(&b, "Rule", s.Rules, len(s.Rules), color)
	for _, t := range tables(s) {
		writeTable(&b, t.Title, t.Counts, textRows, color)
	}
	writeHosts(&b, s.Hosts, a.AllHosts, color)
	fmt.Fprintf(&b, "\n%s\n", color.Paint(report.Bold, a.Answer()))
	for _, step := range a.Steps() {
		fmt.Fprintln(&b, step.Text)
		if step.Command != "" {
			fmt.Fprintf(&b, "  %s\n", report.Escape(step.Command))
		}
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
	g := grid{head: []string{"Column", "Records", "Unsafe", "Lossy", "Normalized"}, numbers: 4}
	for _, c := range flaggedColumns(s) {
		g.add(0, c.Name, number(c.Records), number(c.Unsafe), number(c.Lossy), number(c.Normalized))
	}
	g.write(b, color)
	if rest := len(s.Columns) - len(g.rows); rest > 0 && len(g.rows) > 0 {
		fmt.Fprintf(b, "and %s with no unsafe record, which --format json lists\n", count(rest, "column"))
	}
}

type table struct {
	Title  string
	Counts []*audit.Count
}

func tables(s *audit.Summary) []table {
	return []table{{"Element", s.Elements}, {"Attribute", s.Attributes}}
}

func writeTable(b *strings.Builder, title string, counts []*audit.Count, rows int, color report.Color) {
	g := grid{head: []string{title, "Records", "Findings", "Worst finding", "Examples"}, numbers: 2}
	for _, c := range counts[:min(len(counts), rows)] {
		g.add(c.Severity, c.Name, number(c.Records), number(c.Findings), worst(c), strings.Join(c.Examples, "  "))
	}
	g.write(b, color)
	writeRest(b, len(counts)-rows, "--format json")
}

func writeDifferences(b *strings.Builder, title string, all []*audit.Difference, color report.Color) {
	g := grid{head: []string{title, "Records", "Lost", "Gained", "Changed"}, numbers: 4}
	for _, d := range all {
		g.add(0, d.Name, number(d.Records), number(d.Lost), number(d.Gained), number(d.Changed))
	}
	g.write(b, color)
}

// writeHosts lists every active host, and all or the first of the others.
func writeHosts(b *strings.Builder, list []*audit.HostCount, all bool, color report.Color) {
	g, others := grid{head: []string{"Host", "Records", "URLs", "Records by use", "Example"}, numbers: 2}, 0
	for _, h := range list {
		if !h.Active() {
			others++
		}
		if all || others <= textRows {
			g.add(0, h.Name, number(h.Records), number(h.URLs), uses(h), h.Examples[0])
		}
	}
	g.write(b, color)
	writeRest(b, len(list)-len(g.rows), "--hosts")
}

func writeRest(b *strings.Builder, n int, flag string) {
	if n > 0 {
		fmt.Fprintf(b, "and %s more, which %s lists\n", number(n), flag)
	}
}

func worst(c *audit.Count) string {
	return c.Severity.String() + " in " + count(c.WorstRecords, "record")
}

func uses(h *audit.HostCount) string {
	var list []string
	for _, use := range hosts.Names {
		if n := h.Uses[use]; n > 0 {
			list = append(list, use+" "+number(n))
		}
	}
	return strings.Join(list, ", ")
}

// Notes returns what qualifies the four classes.
func (a Audit) Notes() (notes []string) {
	s := a.Summary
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
	if s.Fix != nil && s.Fix.Fixed > 0 {
		notes = append(notes, "The counts describe the records before the fix.")
	}
	return notes
}

func againstLine(a *audit.Against) string {
	return fmt.Sprintf("%s would come out differently under %s", count(a.Different, "record"), a.Policy)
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
