package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/browser"
	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/limits"
)

type corpusVerbs struct {
	Corpus corpusCmd `cmd:"" help:"Test a policy, or any sanitizer, against attacks."`
}

type corpusCmd struct {
	Run  corpusRunCmd  `cmd:"" help:"Clean every case and judge the output."`
	List corpusListCmd `cmd:"" help:"Print the cases."`
}

func (*corpusCmd) Help() string {
	return `Examples:

    htmlsieve corpus run --policy rich
    htmlsieve corpus list --only svg`
}

// CaseFlags choose cases.
type CaseFlags struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"Your own cases: JSON Lines, a payload a line, or a folder of files. Default: the built-in corpus."`
	BuiltIn bool     `name:"builtin" help:"Take the built-in corpus as well as the paths."`
	Only    []string `placeholder:"CLASS|ID" help:"Take only these classes or cases."`
	Skip    []string `placeholder:"CLASS|ID" help:"Leave out these classes or cases."`
}

func (f *CaseFlags) cases() ([]corpus.Case, error) {
	cases, err := corpus.Load(f.Paths...)
	if err != nil {
		return nil, err
	}
	if f.BuiltIn || len(f.Paths) == 0 {
		cases = append(corpus.Cases(), cases...)
	}
	in := func(names ...string) func(corpus.Case) bool {
		return func(c corpus.Case) bool { return slices.Contains(names, c.Class) || slices.Contains(names, c.ID) }
	}
	for _, name := range slices.Concat(f.Only, f.Skip) {
		if !slices.ContainsFunc(cases, in(name)) {
			return nil, fmt.Errorf("no class or case is called %q (see htmlsieve corpus list)", name)
		}
	}
	cases = slices.DeleteFunc(cases, func(c corpus.Case) bool { return in(f.Skip...)(c) || f.Only != nil && !in(f.Only...)(c) })
	if len(cases) == 0 {
		return nil, errors.New("--only and --skip leave no case")
	}
	return cases, nil
}

type corpusListCmd struct {
	CaseFlags
	JSONL bool `name:"jsonl" help:"Print whole cases as JSON Lines, with the exhaustion cases left out."`
}

func (*corpusListCmd) Help() string {
	return `Examples:

    htmlsieve corpus list --only mutation
    htmlsieve corpus list --jsonl > cases.jsonl`
}

func (c *corpusListCmd) Run(env *Env) error {
	cases, err := c.cases()
	if err != nil {
		return err
	}
	var out []byte
	for _, one := range cases {
		if !c.JSONL {
			out = fmt.Appendf(out, "%-36s %s\n", report.Escape(one.ID), report.Escape(one.Why))
		} else if one.Generate == nil {
			if out, err = report.AppendJSON(out, one); err != nil {
				return err
			}
			out = append(out, '\n')
		}
	}
	return env.print(string(out))
}

const defaultSnapshot = "corpus" + corpus.SnapshotSuffix

type corpusRunCmd struct {
	CaseFlags
	SanitizerFlags
	Command     *string       `placeholder:"CMD" help:"Test this shell command, which filters standard input, and not a policy."`
	Browser     string        `enum:",chromium,firefox" default:"" placeholder:"NAME" help:"Also load each output in chromium or firefox."`
	BrowserPath string        `placeholder:"FILE" help:"The browser's program. Default: found on PATH."`
	FailOn      []string      `enum:"inert,contained,stable,faithful,bounded,drift" default:"inert,contained,stable,faithful,bounded,drift" placeholder:"WHAT" help:"What fails a case: inert, contained, stable, faithful, bounded, drift. Default: all."`
	Format      string        `enum:"text,json,junit" default:"text" placeholder:"FORMAT" help:"text, json or junit."`
	All         bool          `help:"In text, also show what --fail-on lets pass."`
	Snapshot    string        `placeholder:"FILE" help:"Recorded outputs to compare with. Default: corpus.snapshot.json, if it exists."`
	Update      bool          `help:"Record the outputs in the snapshot."`
	Timeout     time.Duration `placeholder:"TIME" help:"Time for one cleaning. Default: 5s."`
	Size        byteSize      `placeholder:"SIZE" help:"Size of the exhaustion inputs. Default: 200KB."`
	Jobs        int           `short:"j" placeholder:"N" help:"Cases cleaned at once. Default: the number of processors."`
}

func (*corpusRunCmd) Help() string {
	return `A command refuses an input by exiting with status 1 and no output. --max-output caps what it may write, and --context and --document say where its output goes.

Examples:

    htmlsieve corpus run --policy site.yaml --browser chromium
    htmlsieve corpus run --command 'python3 clean.py' --fail-on inert,faithful
    htmlsieve corpus run payloads/ --update`
}

func (c *corpusRunCmd) Run(ctx context.Context, env *Env) (err error) {
	clean, err := c.subject()
	if err != nil {
		return err
	}
	options, err := c.options()
	if err != nil {
		return err
	}
	if c.Browser != "" {
		b, startErr := browser.Start(ctx, browser.Config{Kind: browser.Kind(c.Browser), Path: c.BrowserPath})
		if startErr != nil {
			return startErr
		}
		defer func() { err = cmp.Or(err, b.Close()) }()
		options.Browser = b
	}
	result, err := corpus.Evaluate(ctx, clean, options)
	if err != nil {
		return err
	}
	if c.Update {
		snapshot := cmp.Or(options.Snapshot, new(corpus.Snapshot))
		snapshot.Record(result)
		if err := snapshot.WriteFile(c.snapshotPath()); err != nil {
			return err
		}
		fmt.Fprintf(env.Stderr, "recorded the outputs in %s\n", report.Escape(c.snapshotPath()))
	}
	if err := c.write(env, result); err != nil || result.Summary().Failed == 0 {
		return err
	}
	return errFound
}

// subject returns the sanitizer under test.
func (c *corpusRunCmd) subject() (corpus.Sanitizer, error) {
	if c.Command == nil {
		s, err := c.sanitizer()
		if err != nil {
			return nil, err
		}
		return corpus.Func(s.HTML), nil
	}
	if strings.TrimSpace(*c.Command) == "" {
		return nil, errors.New("--command is empty")
	}
	if c.PolicyFlags != (PolicyFlags{Policy: "ugc"}) || c.Escape || c.limits() != (limits.Limits{OutputBytes: int(c.MaxOutput)}) {
		return nil, errors.New("--command has its own policy and limits: of their flags it takes only --max-output")
	}
	return corpus.Command(*c.Command, cmp.Or(int(c.MaxOutput), limits.Default().OutputBytes)), nil
}

func (c *corpusRunCmd) options() (corpus.Options, error) {
	o := corpus.Options{
		Placement:  corpus.Placement{Context: c.Context, Document: c.Document},
		Timeout:    c.Timeout,
		Size:       int(c.Size),
		Jobs:       cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)),
		AllowDrift: c.Update || !slices.Contains(c.FailOn, "drift"),
	}
	if c.BrowserPath != "" && c.Browser == "" {
		return o, errors.New("--browser-path needs --browser")
	}
	for _, g := range corpus.Guarantees() {
		if slices.Contains(c.FailOn, string(g)) {
			o.Require = append(o.Require, g)
		}
	}
	if o.Require == nil {
		// With no output there is nothing to compare, so drift alone still needs this.
		o.Require = []corpus.Guarantee{corpus.Bounded}
	}
	var err error
	if o.Cases, err = c.cases(); err != nil {
		return o, err
	}
	o.Snapshot, err = corpus.ReadSnapshot(c.snapshotPath())
	if errors.Is(err, fs.ErrNotExist) {
		if c.Update || c.Snapshot == "" {
			return o, nil
		}
		return o, fmt.Errorf("%s: %w (--update records it)", c.Snapshot, os.ErrNotExist)
	}
	return o, err
}

func (c *corpusRunCmd) snapshotPath() string { return cmp.Or(c.Snapshot, defaultSnapshot) }

func (c *corpusRunCmd) write(env *Env, result *corpus.Report) error {
	result.Diff = showDrift
	switch c.Format {
	case "json":
		return result.WriteJSON(env.Stdout)
	case "junit":
		return result.WriteJUnit(env.Stdout)
	}
	return result.WriteText(env.Stdout, c.All)
}

// showDrift marks changes as [-was-]{+now+}, with a little text around each.
func showDrift(was, now string) string {
	const around = 40
	var b strings.Builder
	for _, edit := range diff.Words(was, now) {
		switch text := []rune(edit.Text); {
		case edit.Op == diff.Delete:
			b.WriteString("[-" + edit.Text + "-]")
		case edit.Op == diff.Insert:
			b.WriteString("{+" + edit.Text + "+}")
		case len(text) > 3*around:
			b.WriteString(string(text[:around]) + " ... " + string(text[len(text)-around:]))
		default:
			b.WriteString(edit.Text)
		}
	}
	return b.String()
}
