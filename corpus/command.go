package corpus

import (
	"context"
	"errors"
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
		stdout := capped{limit: maxOutput, full: func() { kill(fmt.Errorf("more than %d bytes of output", maxOutput)) }}
		stderr := capped{limit: 200, full: func() {}}
		cmd := proc.Shell(ctx, line)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
		err := cmd.Run()
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		output := strings.TrimRight(string(stdout.data), "\r\n")
		if err == nil {
			return output, nil
		}
		exit, exited := errors.AsType[*exec.ExitError](err)
		switch {
		case cmd.Process == nil || exited && (exit.ExitCode() == 126 || exit.ExitCode() == 127):
			err = fmt.Errorf("%w: %w", ErrCannotRun, err)
		case exited && exit.ExitCode() == 1 && output == "":
			err = ErrRefused
		}
		if said := strings.TrimSpace(string(stderr.data)); said != "" {
			err = fmt.Errorf("%w: %s", err, said)
		}
		return "", err
	}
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
