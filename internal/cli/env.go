package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/report"
)

// Env is the process that the command runs in.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Version is that of the program. If empty, Run takes it from the build.
	Version string
	// Interrupt, if not nil, starts to catch signals, and returns a context
	// that one cancels.
	Interrupt func() context.Context
}

// fail reports err on standard error. Any message may quote an argument, and
// any argument may be a database address in the wrong place.
func (e *Env) fail(err error) {
	fmt.Fprintf(e.Stderr, "htmlsieve: %s\n", report.Escape(store.HidePasswords(err.Error())))
}

// print writes a result to standard output: byte for byte or, to a terminal,
// with its control characters escaped and its last line ended.
func (e *Env) print(text string) error {
	if isTerminal(e.Stdout) {
		text = endLine(report.EscapeLines(text))
	}
	_, err := io.WriteString(e.Stdout, text)
	return err
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// isTerminal reports whether a reader or writer is a terminal.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
