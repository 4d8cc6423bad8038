package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/parallel"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const (
	batchBytes = 64 << 10
	// A line may hold its HTML at six bytes for one, as \u003c, and this much more.
	otherKeysBytes = 16 << 20
	// maxMessages is how many failed records are named on standard error.
	maxMessages = 20
	// A stream of records has so little live data that the collector would take a
	// fifth of the time. Pages that are never touched space its runs out.
	ballastBytes = 24 << 20
)

// cleanedLines is what became of a batch of lines.
type cleanedLines struct {
	out    []byte
	failed []error
}

func (c *cleanCmd) runJSONL(env *Env, s *sanitize.Sanitizer) error {
	defer runtime.KeepAlive(make([]byte, ballastBytes))
	var code exitCode
	failures := 0
	for _, path := range orStdin(c.Files) {
		file, text, encoding, err := c.openRecords(env, path)
		if err != nil {
			env.fail(inFile(path, err))
			code = errIncomplete
			continue
		}
		lines := &input.RowReader{In: text, MaxBytes: int(min(6*int64(s.Limits().InputBytes)+otherKeysBytes, limits.Max)), Split: input.LineEnd, Eager: true}
		format := recordFormat{field: cmp.Or(c.Field, "html"), text: c.Text, knownEncoding: encoding != "", maxLine: lines.MaxBytes, baseField: c.BaseField, sanitizer: s}
		terminal := isTerminal(env.Stdout)
		for b := range parallel.InOrder(batches(lines), format.cleanBatch) {
			if terminal {
				b.out = report.AppendEscapedJSON(nil, string(b.out))
			}
			if _, err := env.Stdout.Write(b.out); err != nil {
				return errors.Join(err, file.Close())
			}
			for _, err := range b.failed {
				if code, failures = max(code, codeOf(err)), failures+1; failures <= maxMessages {
					env.fail(inFile(path, err))
				}
			}
		}
		file.Close()
		if !errors.Is(lines.Err, io.EOF) {
			env.fail(inFile(path, lines.Err))
			code = errIncomplete
		}
	}
	if failures > maxMessages {
		env.fail(fmt.Errorf(`%d records failed in all; each has an "error" key in the output`, failures))
	}
	return code.orNil()
}

// openRecords opens a file, which may be gzipped, as [input.NewReader] reads it.
func (c *cleanCmd) openRecords(env *Env, path string) (file io.Closer, text io.Reader, encoding string, err error) {
	stored, err := env.open(path)
	if err != nil {
		return nil, nil, "", err
	}
	if text, _, err = input.Unzip(stored); err == nil {
		text, encoding, err = input.NewReader(text, string(c.Encoding))
	}
	if err != nil {
		return nil, nil, "", errors.Join(err, stored.Close())
	}
	return stored, text, encoding, nil
}

// batches yields the lines that have arrived, so a program that sends one gets its answer.
func batches(lines *input.RowReader) iter.Seq[[]input.Row] {
	return func(yield func([]input.Row) bool) {
		for row, err := lines.Next(); err == nil; row, err = lines.Next() {
			batch, size := []input.Row{row}, len(row.Data)
			for size < batchBytes {
				row, ok := lines.Buffered()
				if !ok {
					break
				}
				batch, size = append(batch, row), size+len(row.Data)
			}
			if !yield(batch) {
				return
			}
		}
	}
}
