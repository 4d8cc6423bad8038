package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/parallel"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/limits"
)

const (
	// batchBytes is how much is read at once. Whatever whole lines a read
	// brings are one job, so a program that sends one line gets its answer.
	batchBytes = 64 << 10
	// A line may hold its HTML at six bytes for one, as \u003c, and this much more.
	otherKeysBytes = 16 << 20
	// maxMessages is how many failed records are named on standard error.
	maxMessages = 20
)

// A batch is some whole lines of a file, and what became of them.
type batch struct {
	line    int // the number of the first
	in, out []byte
	tooLong bool // the first line was, and only its end is left
	failed  []error
}

func (c *cleanCmd) runJSONL(env *Env, clean func(string) (string, error), limit int) error {
	var code exitCode
	failures := 0
	for _, path := range orStdin(c.Files) {
		file, text, encoding, err := c.openRecords(env, path)
		if err != nil {
			env.fail(inFile(path, err))
			code = errIncomplete
			continue
		}
		lines := lineReader{r: text, maxLine: int(min(6*int64(limit)+otherKeysBytes, limits.Max))}
		format := recordFormat{field: cmp.Or(c.Field, "html"), text: c.Text, knownEncoding: encoding != "", clean: clean}
		terminal := isTerminal(env.Stdout)
		for b := range parallel.InOrder(lines.batches(), func(b *batch) *batch { return format.cleanBatch(b, lines.maxLine) }) {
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
			lines.recycle(b)
		}
		if err := errors.Join(lines.err, file.Close()); err != nil {
			env.fail(inFile(path, err))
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

// A lineReader cuts a stream into batches.
type lineReader struct {
	r       io.Reader
	maxLine int
	spare   sync.Pool
	err     error // set before batches ends
}

func (l *lineReader) newBatch(line int, start []byte) *batch {
	b, ok := l.spare.Get().(*batch)
	if !ok {
		b = &batch{in: make([]byte, 0, batchBytes)}
	}
	*b = batch{line: line, in: append(b.in[:0], start...), out: b.out[:0]}
	return b
}

func (l *lineReader) recycle(b *batch) {
	if cap(b.in) <= 4*batchBytes {
		l.spare.Put(b)
	}
}

func (l *lineReader) batches() iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		for b := l.newBatch(1, nil); ; {
			if len(b.in) == cap(b.in) {
				b.in = append(make([]byte, 0, min(2*cap(b.in), l.maxLine+batchBytes)), b.in...)
			}
			old := len(b.in)
			n, err := l.r.Read(b.in[old:min(cap(b.in), old+batchBytes)])
			b.in = b.in[:old+n]
			old = max(0, old-1) // a CR that ended the last read is decided now
			endLinesAtCR(b.in[old:])
			if last := bytes.LastIndexByte(b.in[old:], '\n'); last >= 0 {
				end := old + last + 1
				next := l.newBatch(b.line+bytes.Count(b.in[old:end], []byte("\n")), b.in[end:])
				if b.in = b.in[:end]; !yield(b) {
					return
				}
				b = next
			} else if b.tooLong || len(b.in) > l.maxLine {
				b.in, b.tooLong = b.in[:0], true
			}
			if errors.Is(err, io.EOF) {
				yield(b)
			} else {
				l.err = err
			}
			if err != nil {
				return
			}
		}
	}
}

// endLinesAtCR turns into LF each CR that is followed by anything but LF.
func endLinesAtCR(data []byte) {
	for {
		i := bytes.IndexByte(data, '\r')
		if i < 0 || i == len(data)-1 {
			return
		}
		if data[i+1] != '\n' {
			data[i] = '\n'
		}
		data = data[i+1:]
	}
}
