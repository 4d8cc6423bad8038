package corpus

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A FuzzReport is the outcome of a [Search].
type FuzzReport struct {
	Seed uint64
	// Inputs counts the inputs that were tried, of which Refused were refused.
	Inputs, Refused int
	// Faults are in the order in which they were found.
	Faults []*Fault

	byKind map[string]*Fault
}

// A Fault is one way in which inputs fail.
type Fault struct {
	// Result is that of the shrunk input. Its Case.Why says what is wrong.
	Result
	// Other is the result of [FuzzOptions].Against, if the fault is a difference.
	Other *Result
	// InBrowser is the browser's verdict on Output, or nil if none was asked or it gave none.
	InBrowser *Verdict
	// Inputs counts the inputs that showed the fault.
	Inputs int

	guarantee Guarantee
}

// add returns the fault that a kind of symptom now counts towards: an earlier
// one that shrank to the same input, or else f.
func (r *FuzzReport) add(kind string, f *Fault) *Fault {
	if i := slices.IndexFunc(r.Faults, func(old *Fault) bool {
		return old.Case.Input == f.Case.Input && (old.Other == nil) == (f.Other == nil)
	}); i >= 0 {
		f = r.Faults[i]
	} else {
		r.Faults = append(r.Faults, f)
	}
	if r.byKind == nil {
		r.byKind = map[string]*Fault{}
	}
	r.byKind[kind] = f
	return f
}

// String tells a person what is wrong. Control characters are escaped.
func (f *Fault) String() string {
	r := f.Result
	r.Case.Why = ""
	if f.Other != nil {
		r.Failures = nil
	}
	lines := []string{r.details(nil)}
	if f.Other != nil {
		if f.Other.Judged {
			lines = append(lines, printable("other:  "+shorten(f.Other.Output)))
		}
		lines = append(lines, printable(f.Case.Why))
	}
	switch {
	case f.InBrowser == nil:
	case f.InBrowser.Ran:
		lines = append(lines, "browser: script ran")
	case f.InBrowser.Holds(f.guarantee):
		lines = append(lines, "browser: it loads as "+string(f.guarantee))
	default:
		lines = append(lines, "browser: confirmed; no script ran")
	}
	return strings.Join(lines, "\n")
}

// WriteText writes each fault, and then the counts.
func (r *FuzzReport) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, f := range r.Faults {
		fmt.Fprintf(out, "FAIL %s (%s)\n    %s\n\n", f.Case.ID, plural(f.Inputs, "input"), strings.ReplaceAll(f.String(), "\n", "\n    "))
	}
	fmt.Fprintf(out, "%s in %s with seed %d", plural(len(r.Faults), "fault"), plural(r.Inputs, "input"), r.Seed)
	if r.Refused > 0 {
		fmt.Fprintf(out, "; %d refused", r.Refused)
	}
	fmt.Fprintln(out)
	return out.Flush()
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// WriteCases writes the case of each fault as a line of JSON, which [Load] reads.
func (r *FuzzReport) WriteCases(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, f := range r.Faults {
		if err := encoder.Encode(f.Case); err != nil {
			return err
		}
	}
	return nil
}
