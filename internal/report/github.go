package report

import (
	"fmt"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// GitHub is the format of workflow commands, which GitHub Actions shows as annotations.
type GitHub struct{}

// Render implements [Format].
func (GitHub) Render(file File) ([]byte, error) {
	var out []byte
	path := commandData(Escape(portablePath(file.Path)))
	path = strings.ReplaceAll(strings.ReplaceAll(path, ":", "%3A"), ",", "%2C")
	for i := range file.Findings {
		f := &file.Findings[i]
		level := f.Severity.String()
		if f.Severity == sanitize.Info {
			level = "notice"
		}
		out = fmt.Appendf(out, "::%s file=%s,line=%d,endLine=%d", level, path, f.Line, f.EndLine)
		if f.Line == f.EndLine { // GitHub takes columns only within one line
			out = fmt.Appendf(out, ",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		out = fmt.Appendf(out, ",title=%s::%s\n", f.Rule, commandData(sentence(f)))
	}
	if file.Omitted > 0 {
		out = fmt.Appendf(out, "::notice file=%s::%s\n", path, omittedNote(file.Omitted))
	}
	return out, nil
}

func (GitHub) hold(File) {}

func (GitHub) frame() (head, separator string) { return "", "" }

func (GitHub) tail(s Summary) ([]byte, error) {
	var out []byte
	for _, failure := range s.Failures {
		out = fmt.Appendf(out, "::error::%s\n", commandData(Escape(failure)))
	}
	return out, nil
}

// commandData encodes text that [Escape] has rid of line ends.
func commandData(s string) string { return strings.ReplaceAll(s, "%", "%25") }
