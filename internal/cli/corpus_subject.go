package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/browser"
	"github.com/htmlsieve/htmlsieve/limits"
)

// SubjectFlags choose the sanitizer that the corpus tests, and how it is judged.
type SubjectFlags struct {
	SanitizerFlags
	Command     *string       `placeholder:"CMD" help:"Test this shell command, which filters standard input, and not a policy."`
	JSONL       bool          `name:"jsonl" help:"Keep the command running, and speak JSON Lines with it."`
	Browser     string        `enum:",chromium,firefox" default:"" placeholder:"NAME" help:"Also load each output in chromium or firefox."`
	BrowserPath string        `placeholder:"FILE" help:"The browser's program. Default: found on PATH."`
	Timeout     time.Duration `placeholder:"TIME" help:"Time for one cleaning. Default: 5s."`
	Jobs        int           `short:"j" placeholder:"N" help:"Inputs cleaned at once. Default: the number of processors."`
}

const commandHelp = `A command refuses an input by exiting with status 1 and no output. With --jsonl it answers each line {"html": INPUT} with a line {"html": OUTPUT}, or refuses with {"error": WHY}, and flushes. --max-output caps what it may write, and --context and --document say where its output goes.`

// withSubject starts the sanitizer and the browser, and stops them after test,
// which gets options with these flags applied.
func (f *SubjectFlags) withSubject(ctx context.Context, options corpus.Options, test func(corpus.Sanitizer, corpus.Options) error) (err error) {
	if f.BrowserPath != "" && f.Browser == "" {
		return errors.New("--browser-path needs --browser")
	}
	clean, stop, err := f.subject()
	if err != nil {
		return err
	}
	defer stop()
	options.Placement = corpus.Placement{Context: f.Context, Document: f.Document, PaintContained: f.PaintContained}
	options.Timeout, options.Jobs = f.Timeout, cmp.Or(f.Jobs, runtime.GOMAXPROCS(0))
	if f.Browser != "" {
		b, startErr := browser.Start(ctx, browser.Config{Kind: browser.Kind(f.Browser), Path: f.BrowserPath})
		if startErr != nil {
			return startErr
		}
		defer func() { err = cmp.Or(err, b.Close()) }()
		options.Browser = b
	}
	err = test(clean, options)
	if f.JSONL && errors.Is(err, corpus.ErrCannotRun) {
		return fmt.Errorf(`%w (with --jsonl it must answer each line with {"html": OUTPUT}, and flush)`, err)
	}
	return err
}

func (f *SubjectFlags) subject() (clean corpus.Sanitizer, stop func(), err error) {
	maxOutput := cmp.Or(int(f.MaxOutput), limits.Default().OutputBytes)
	switch {
	case f.Command == nil && f.JSONL:
		return nil, nil, errors.New("--jsonl needs --command")
	case f.Command == nil:
		s, err := f.sanitizer()
		if err != nil {
			return nil, nil, err
		}
		return corpus.Func(s.HTML), func() {}, nil
	case strings.TrimSpace(*f.Command) == "":
		return nil, nil, errors.New("--command is empty")
	case f.PolicyFlags != (PolicyFlags{Policy: "ugc"}) || f.Escape || f.limits() != (limits.Limits{OutputBytes: int(f.MaxOutput)}):
		return nil, nil, errors.New("--command has its own policy and limits: of their flags it takes only --max-output")
	case f.JSONL:
		clean, stop = corpus.LineCommand(*f.Command, maxOutput)
		return clean, stop, nil
	}
	return corpus.Command(*f.Command, maxOutput), func() {}, nil
}

// guarantees returns the guarantees among names.
func guarantees(names []string) []corpus.Guarantee {
	var named []corpus.Guarantee
	for _, g := range corpus.Guarantees() {
		if slices.Contains(names, string(g)) {
			named = append(named, g)
		}
	}
	return named
}
