package corpus

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A Report is the outcome of a run.
type Report struct {
	Results []Result
	// Required lists the guarantees that fail a case.
	Required []Guarantee
	// Diff, if not nil, renders drift for the text and JUnit reports, which
	// otherwise quote the recorded output.
	Diff func(was, now string) string
}

// A Summary counts the results of a run.
type Summary struct {
	Cases      int `json:"cases"`
	Failed     int `json:"failed"`
	Refused    int `json:"refused"`
	Ran        int `json:"ran"`
	Drifted    int `json:"drifted"`
	Unrecorded int `json:"unrecorded"`
	// Guarantees counts, for each guarantee, the cases that test it.
	Guarantees map[Guarantee]Tally `json:"guarantees"`
}

// A Tally says how many of the cases that test a guarantee passed.
type Tally struct {
	Passed int `json:"passed"`
	Cases  int `json:"cases"`
}

// Summary counts the results. Every case tests [Bounded], benign cases test
// [Faithful], and all but exhaustion cases test the rest.
func (r *Report) Summary() Summary {
	s := Summary{Cases: len(r.Results), Guarantees: map[Guarantee]Tally{}}
	count := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	for _, result := range r.Results {
		count(&s.Failed, result.Failed)
		count(&s.Refused, result.Refused)
		count(&s.Ran, result.Ran)
		count(&s.Drifted, result.Drift != nil)
		count(&s.Unrecorded, result.Unrecorded)
		for _, g := range Guarantees() {
			tally := s.Guarantees[g]
			if g == Bounded || result.Case.Generate == nil && (g != Faithful || result.Case.Benign()) {
				tally.Cases++
				count(&tally.Passed, result.Holds(g) && (g == Bounded || result.Judged || result.Refused))
			}
			s.Guarantees[g] = tally
		}
	}
	return s
}

// WriteText writes each case that failed or drifted, and then the counts. With
// all, it also writes those that break only guarantees that are not required.
// Control characters are escaped.
func (r *Report) WriteText(w io.Writer, all bool) error {
	out := bufio.NewWriter(w)
	for _, result := range r.Results {
		label := "note"
		if result.Failed {
			label = "FAIL"
		} else if result.Drift == nil && (!all || result.OK()) {
			continue
		}
		details := strings.ReplaceAll(result.details(r.Diff), "\n", "\n    ")
		fmt.Fprintf(out, "%s %s\n    %s\n\n", label, printable(result.Case.ID), details)
	}
	s := r.Summary()
	for _, g := range Guarantees() {
		fmt.Fprintf(out, "%-10s %4d of %d", g, s.Guarantees[g].Passed, s.Guarantees[g].Cases)
		if !slices.Contains(r.Required, g) {
			fmt.Fprint(out, " (not required)")
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%d of %d cases passed", s.Cases-s.Failed, s.Cases)
	for _, part := range []struct {
		n    int
		what string
	}{{s.Ran, "ran script"}, {s.Refused, "refused"}, {s.Drifted, "drifted"}, {s.Unrecorded, "not in the snapshot"}} {
		if part.n > 0 {
			fmt.Fprintf(out, "; %d %s", part.n, part.what)
		}
	}
	fmt.Fprintln(out)
	return out.Flush()
}

// details tells a person what went wrong with a case.
func (r *Result) details(diff func(was, now string) string) string {
	var lines []string
	if r.Case.Why != "" {
		lines = append(lines, r.Case.Why)
	}
	if r.Case.Generate == nil {
		lines = append(lines, "input:  "+shorten(r.Case.Input))
	}
	if r.Judged {
		lines = append(lines, "output: "+shorten(r.Output))
	}
	for _, f := range r.Failures {
		lines = append(lines, f.String())
	}
	switch {
	case r.Drift == nil:
	case r.Drift.Refused:
		lines = append(lines, "drift: the input used to be refused")
	case r.Refused:
		lines = append(lines, "drift: the input is now refused; it gave "+shorten(r.Drift.Output))
	case diff == nil:
		lines = append(lines, "drift: it gave "+shorten(r.Drift.Output))
	default:
		lines = append(lines, "drift: "+diff(r.Drift.Output, r.Output))
	}
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

func shorten(s string) string {
	if short := fmt.Sprintf("%.300s", s); len(short) < len(s) {
		return fmt.Sprintf("%s... (%d bytes)", short, len(s))
	}
	return s
}

// printable escapes whatever could act on a terminal or be refused by XML.
func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if strconv.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
