package corpus

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/htmlsieve/htmlsieve/corpus/internal/proc"
)

// Command returns a Sanitizer that runs a line of the system's shell once for
// each input, which it passes on standard input. The command and its children
// are killed when the context ends, or once they have written more than
// maxOutput bytes. Line ends after the output are dropped.
//
// Exit status 1 with no output is [ErrRefused]. Statuses 126 and 127, with
// which the shell reports a command that it cannot run, are [ErrCannotRun].
func Command(line string, maxOutput int) Sanitizer {
	return func(ctx context.Context, input string) (string, error) {
		ctx, kill := context.WithCancelCause(ctx)
		defer kill(nil)
		stdout := capped{limit: maxOutput, full: func() { kill(tooMuchOutput(maxOutput)) }}
		var stderr tail
		cmd := proc.Shell(ctx, line)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
		err := cmd.Run()
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		output := strings.TrimRight(string(stdout.data), "\r\n")
		switch {
		case err == nil:
			return output, nil
		case cannotRun(cmd):
			err = fmt.Errorf("%w: %w", ErrCannotRun, err)
		case cmd.ProcessState.ExitCode() == 1 && output == "":
			err = ErrRefused
		}
		return "", stderr.explain(err)
	}
}

func tooMuchOutput(limit int) error { return fmt.Errorf("more than %d bytes of output", limit) }

// cannotRun reports whether a shell that has ended never ran its command.
func cannotRun(shell *exec.Cmd) bool {
	return shell.Process == nil || shell.ProcessState.ExitCode() == 126 || shell.ProcessState.ExitCode() == 127
}

// capped keeps the first limit bytes written to it, and calls full at any more.
type capped struct {
	data  []byte
	limit int
	full  func()
}

func (c *capped) Write(p []byte) (int, error) {
	room := max(0, c.limit-len(c.data))
	if len(p) > room {
		c.full()
	}
	c.data = append(c.data, p[:min(len(p), room)]...)
	return len(p), nil
}

// A tail keeps the end of what is written to it, where a traceback has its cause.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const size = 200
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-size):]
	return len(p), nil
}

// explain adds what was written to err.
func (t *tail) explain(err error) error {
	if said := strings.TrimSpace(string(*t)); said != "" {
		return fmt.Errorf("%w: %s", err, said)
	}
	return err
}
