package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

// orStdin returns paths or, if there are none, the path of standard input.
func orStdin(paths []string) []string {
	if len(paths) == 0 {
		return []string{input.Stdin}
	}
	return paths
}

// open opens a file, or standard input.
func (e *Env) open(path string) (io.ReadCloser, error) {
	if path != input.Stdin {
		return os.Open(path)
	}
	if isTerminal(e.Stdin) {
		fmt.Fprintln(e.Stderr, "htmlsieve: reading standard input; end it with Ctrl-D, or name a file")
	}
	if f, ok := e.Stdin.(*os.File); ok {
		return keptOpen{f}, nil
	}
	return io.NopCloser(e.Stdin), nil
}

// read is [input.Read] for a file, or standard input.
func (e *Env) read(path string, limit int) (string, error) {
	r, err := e.open(path)
	if err != nil {
		return "", err
	}
	defer r.Close()
	return input.Read(r, limit)
}

// keptOpen is a file that Close leaves open, and whose size is still known.
type keptOpen struct{ *os.File }

func (keptOpen) Close() error { return nil }

// displayName returns what messages and reports call a path.
func displayName(path string) string {
	if path == input.Stdin {
		return "<stdin>"
	}
	return path
}

// inFile returns err as a message that starts with the file's name.
func inFile(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", displayName(path), withFlagHint(err))
}
