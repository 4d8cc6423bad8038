// Package report writes findings for people and for programs, and keeps
// baselines of known findings. Nothing from the input reaches its output in a
// form that a terminal or a build log would obey.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// A File is a document and its findings.
type File struct {
	Path string
	// Source is the text in which the findings' offsets count.
	Source   string
	Findings []sanitize.Finding
	// Omitted is the number of findings past the cap.
	Omitted int
}

// A Summary is the totals of a run.
type Summary struct {
	Files    int `json:"files"`
	Flagged  int `json:"filesWithFindings"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Infos    int `json:"infos"`
	Omitted  int `json:"omitted"`
	// Known is the number of findings that the baseline hid.
	Known int `json:"known"`
	// Failures are the messages for inputs that could not be read.
	Failures []string `json:"failures,omitempty"`
}

// Add counts f.
func (s *Summary) Add(f File) {
	s.Files++
	s.Omitted += f.Omitted
	if len(f.Findings) > 0 {
		s.Flagged++
	}
	for i := range f.Findings {
		switch f.Findings[i].Severity {
		case sanitize.Error:
			s.Errors++
		case sanitize.Warning:
			s.Warnings++
		default:
			s.Infos++
		}
	}
}

// String returns the totals in one line.
func (s Summary) String() string {
	text := "no findings in " + Count(s.Files, "file")
	if s.Flagged > 0 {
		text = fmt.Sprintf("%s, %s and %d info in %d of %s",
			Count(s.Errors, "error"), Count(s.Warnings, "warning"), s.Infos, s.Flagged, Count(s.Files, "file"))
	}
	if s.Omitted > 0 {
		text += fmt.Sprintf("; %d more past --max-findings", s.Omitted)
	}
	if s.Known > 0 {
		text += fmt.Sprintf("; %d in the baseline", s.Known)
	}
	if len(s.Failures) > 0 {
		text += "; " + Count(len(s.Failures), "input") + " not read"
	}
	return text
}

// Count returns n and the noun, in the plural where that is due.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A Format is one way to write findings: [Text], [JSON], [SARIF] or [GitHub]. It serves one run.
type Format interface {
	// Render returns what can be written of a file at once, for [Writer.Add]. It
	// is safe for concurrent use, so that workers can do it.
	Render(File) ([]byte, error)
	// hold keeps what must wait for the tail. It is given the files in order.
	hold(File)
	// frame returns what comes before the parts and between two of them.
	frame() (head, separator string)
	// tail returns what comes after the parts.
	tail(Summary) ([]byte, error)
}

// A Writer joins the parts of a report.
type Writer struct {
	out     io.Writer
	format  Format
	started bool
}

// NewWriter returns a Writer of a report in the format.
func NewWriter(out io.Writer, format Format) *Writer { return &Writer{out: out, format: format} }

// Add adds a file, for which [Format.Render] returned part.
func (w *Writer) Add(file File, part []byte) error {
	w.format.hold(file)
	if len(part) == 0 {
		return nil
	}
	lead, separator := w.format.frame()
	if w.started {
		lead = separator
	}
	w.started = true
	if lead != "" {
		if _, err := io.WriteString(w.out, lead); err != nil {
			return err
		}
	}
	_, err := w.out.Write(part)
	return err
}

// Close ends the report.
func (w *Writer) Close(s Summary) error {
	tail, err := w.format.tail(s)
	if err != nil {
		return err
	}
	if !w.started {
		head, _ := w.format.frame()
		tail = append([]byte(head), tail...)
	}
	_, err = w.out.Write(tail)
	return err
}

// sentence returns all that a finding says, in one line that is safe to print.
func sentence(f *sanitize.Finding) string {
	var s strings.Builder
	s.WriteString(f.Message)
	if f.Detail != "" {
		s.WriteString(" (" + f.Detail + ")")
	}
	if f.Action != "" {
		s.WriteString("; " + f.Action)
	}
	return Escape(s.String())
}

func omittedNote(n int) string {
	return Count(n, "more finding") + " left out; raise --max-findings to see all"
}

// WorstOmitted returns the highest severity that a finding past the cap may
// have: that of the mildest that was kept. It is 0 if none was left out.
func WorstOmitted(r sanitize.Result) sanitize.Severity {
	if r.Omitted == 0 {
		return 0
	}
	mildest := sanitize.Error
	for i := range r.Findings {
		mildest = min(mildest, r.Findings[i].Severity)
	}
	return mildest
}
