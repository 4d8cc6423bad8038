package corpus

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/htmlsieve/htmlsieve/corpus/internal/proc"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// LineCommand is [Command] for a command that stays running and speaks JSON
// Lines, as "htmlsieve clean --jsonl" does. For each line {"html": INPUT} on its
// standard input it writes, and flushes, one line: {"html": OUTPUT}, or
// {"error": WHY} for [ErrRefused].
//
// A process has one input at a time, so concurrent calls start more. One that
// ends, gives any other answer or outlasts the context fails that call, and is
// replaced. Calling stop kills them all.
func LineCommand(line string, maxOutput int) (clean Sanitizer, stop func()) {
	ctx, kill := context.WithCancel(context.Background())
	pool := &linePool{line: line, maxOutput: maxOutput}
	clean = func(call context.Context, input string) (string, error) {
		p, err := pool.take(ctx)
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrCannotRun, err)
		}
		keep := context.AfterFunc(call, p.stop)
		output, err := p.ask(input, maxOutput)
		if !keep() {
			p.stop()
			return "", context.Cause(call)
		}
		if err != nil && !errors.Is(err, ErrRefused) {
			p.stop()
			return "", p.stderr.explain(err)
		}
		pool.put(p)
		return output, err
	}
	return clean, func() {
		kill()
		pool.stop()
	}
}

// A linePool holds the processes of a [LineCommand] that wait for an input.
type linePool struct {
	line      string
	maxOutput int

	mu   sync.Mutex
	idle []*lineProcess
}

func (l *linePool) take(ctx context.Context) (*lineProcess, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.idle) - 1; last >= 0 {
		p := l.idle[last]
		l.idle = l.idle[:last]
		return p, nil
	}
	return startLineProcess(ctx, l.line, l.maxOutput)
}

func (l *linePool) put(p *lineProcess) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.idle = append(l.idle, p)
}

func (l *linePool) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, p := range l.idle {
		p.stop()
	}
	l.idle = nil
}

type lineProcess struct {
	stdin   io.Writer
	answers *bufio.Scanner
	surplus bool // something followed the last answer
	stderr  tail // safe to read after stop
	// stop kills the process and waits for it.
	stop func()
}

func startLineProcess(ctx context.Context, line string, maxOutput int) (*lineProcess, error) {
	ctx, kill := context.WithCancel(ctx)
	answers, stdout := io.Pipe()
	p := &lineProcess{answers: bufio.NewScanner(answers)}
	// JSON may spell a byte in six, as \u003c.
	p.answers.Buffer(nil, 6*maxOutput+bufio.MaxScanTokenSize)
	p.answers.Split(p.scanAnswer)

	cmd := proc.Shell(ctx, line)
	cmd.Stdout, cmd.Stderr = stdout, &p.stderr
	var err error
	p.stdin, err = cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait() // ProcessState says how it ended.
		why := errors.New("the command ended with no answer")
		if cannotRun(cmd) {
			why = ErrCannotRun
		}
		stdout.CloseWithError(fmt.Errorf("%w: %v", why, cmd.ProcessState))
	}()
	p.stop = func() {
		kill()
		answers.Close()
		<-ended
	}
	return p, nil
}

// scanAnswer is [bufio.ScanLines], and notes whether more than that line came.
func (p *lineProcess) scanAnswer(data []byte, atEOF bool) (int, []byte, error) {
	end, line, err := bufio.ScanLines(data, atEOF)
	p.surplus = len(bytes.TrimSpace(data[end:])) > 0
	return end, bytes.TrimSpace(bytes.TrimPrefix(line, []byte(textpos.BOM))), err
}

func (p *lineProcess) ask(input string, maxOutput int) (string, error) {
	// A command may start to answer before it has read all of a long line. If the
	// write fails, it has ended, and the read says how.
	go json.NewEncoder(p.stdin).Encode(map[string]string{"html": input}) //nolint:errcheck // see above

	var line []byte
	for len(line) == 0 {
		switch {
		case p.answers.Scan():
			line = p.answers.Bytes()
		case errors.Is(p.answers.Err(), bufio.ErrTooLong):
			return "", tooMuchOutput(maxOutput)
		default:
			return "", p.answers.Err()
		}
	}
	var answer struct {
		HTML  *string
		Error string
	}
	switch err := json.Unmarshal(line, &answer); {
	case err != nil || answer.HTML == nil && answer.Error == "":
		return "", fmt.Errorf(`want a line of JSON with "html" or "error", got %.100q`, line)
	case p.surplus:
		// Each later answer would be taken for that of the next input.
		return "", errors.New("more than one line in answer to one input")
	case answer.Error != "":
		return "", fmt.Errorf("%w: %.200s", ErrRefused, answer.Error)
	case len(*answer.HTML) > maxOutput:
		return "", tooMuchOutput(maxOutput)
	}
	return *answer.HTML, nil
}
