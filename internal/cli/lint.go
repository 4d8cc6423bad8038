package cli

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// baselineFindings is the cap on findings under a baseline, which cannot vouch
// for those that are left out.
const baselineFindings = 100_000

type lintCmd struct {
	Paths         []string          `arg:"" optional:"" name:"path" help:"Files, folders or globs. None, or -, means standard input."`
	Format        string            `short:"f" enum:"text,json,sarif,github" default:"text" placeholder:"FORMAT" help:"text, json, sarif or github. Default: text."`
	FailOn        sanitize.Severity `default:"warning" placeholder:"SEVERITY" help:"Exit 1 on a finding this severe: error, warning or info. Default: warning."`
	Quiet         bool              `short:"q" help:"Report only the findings that are as severe as --fail-on."`
	All           bool              `help:"In text, show each finding, even one that a file repeats many times."`
	Ignore        []string          `placeholder:"RULE" help:"Rules not to report."`
	Exclude       []string          `sep:"none" placeholder:"GLOB" help:"Files or folders to pass over. May be repeated."`
	Baseline      string            `xor:"baseline" placeholder:"FILE" help:"Report only the findings that this file does not hold."`
	WriteBaseline string            `xor:"baseline" placeholder:"FILE" help:"Record every finding in this file as known."`
	MaxFindings   int               `placeholder:"N" help:"Findings for one document, the most severe first. Default: 1000."`
	Fragment      bool              `xor:"shape" help:"Treat even an input that starts like a whole page as a fragment."`
	SanitizerFlags
	EncodingFlag
	ColorFlag
}

func (*lintCmd) Help() string {
	return `In a folder, .html, .htm and .xhtml files are read, at any depth. An input that starts with a doctype or an html, head or body tag is linted as a whole page.

Examples:

    htmlsieve lint posts/
    htmlsieve lint 'site/**/*.html' --exclude vendor --format sarif > lint.sarif
    htmlsieve lint posts/ --write-baseline known.json
    htmlsieve lint posts/ --baseline known.json --fail-on error`
}

func (c *lintCmd) Validate() error {
	if c.MaxFindings < 0 {
		return errors.New("--max-findings must be 1 or more")
	}
	return input.Finder{Exclude: c.Exclude}.Validate()
}

func (c *lintCmd) Run(env *Env) error {
	l, err := c.linter(env)
	if err != nil {
		return err
	}
	var sum report.Summary
	var code exitCode
	out := report.NewWriter(env.Stdout, l.format)
	for r := range inOrder(c.targets(), l.lint) {
		if r.err != nil {
			env.fail(r.err)
			sum.Failures, code = append(sum.Failures, r.err.Error()), errIncomplete
			continue
		}
		if r.fails {
			code = max(code, errFound)
		}
		sum.Add(r.file)
		sum.Known += r.known
		if err := out.Part(r.part); err != nil {
			return err
		}
	}
	if err := out.Close(sum); err != nil {
		return err
	}
	if c.WriteBaseline != "" {
		if code == errIncomplete {
			return fmt.Errorf("%s was not written, since not every input was read", c.WriteBaseline)
		}
		if err := l.baseline.WriteFile(c.WriteBaseline); err != nil {
			return err
		}
	}
	if (c.Format == "text" || c.Format == "github") && sum.Files > 0 {
		fmt.Fprintln(env.Stderr, sum)
	}
	return code.orNil()
}

// A target is a file to lint, or the reason why an argument gave none.
type target struct {
	path string
	err  error
}

func (c *lintCmd) targets() iter.Seq[target] {
	return func(yield func(target) bool) {
		for path, err := range (input.Finder{Exclude: c.Exclude}).Files(orStdin(c.Paths)) {
			if !yield(target{path, err}) {
				return
			}
		}
	}
}

// A linter is what the workers of one run share.
type linter struct {
	*lintCmd
	env *Env
	// forPage is for an input that starts like a whole page, and usual for the rest.
	usual    *sanitize.Sanitizer
	forPage  func() (*sanitize.Sanitizer, error)
	baseline *report.Baseline
	format   report.Format
}

func (c *lintCmd) linter(env *Env) (*linter, error) {
	config, err := c.config()
	if err != nil {
		return nil, err
	}
	config.Mute, config.MaxFindings = c.Ignore, c.MaxFindings
	l := &linter{lintCmd: c, env: env}
	if c.WriteBaseline != "" {
		l.baseline = new(report.Baseline)
	} else if c.Baseline != "" {
		if l.baseline, err = report.ReadBaseline(c.Baseline); err != nil {
			return nil, err
		}
	}
	if l.baseline != nil {
		config.MaxFindings = cmp.Or(c.MaxFindings, baselineFindings)
	}
	if l.usual, err = sanitize.New(config); err != nil {
		return nil, err
	}
	if !c.Fragment && !c.Document && c.Context == "" {
		config.Document = true
		l.forPage = sync.OnceValues(func() (*sanitize.Sanitizer, error) { return sanitize.New(config) })
	}

	switch c.Format {
	case "json":
		l.format = report.JSON{}
	case "sarif":
		l.format = report.SARIF{Version: env.Version, Rules: sanitize.Rules()}
	case "github":
		l.format = report.GitHub{}
	default:
		l.format = report.Text{Color: c.color(env.Stdout), All: c.All}
	}
	return l, nil
}

// linted is the outcome for one target.
type linted struct {
	file  report.File
	part  []byte
	known int
	fails bool
	err   error
}

func (l *linter) lint(t target) linted {
	if t.err != nil {
		return linted{err: t.err}
	}
	src, result, err := l.findings(t.path)
	refused := codeOf(err) == errFound
	if err != nil && !refused {
		return linted{err: inFile(t.path, err)}
	}

	file := report.File{Path: displayName(t.path), Source: src, Findings: result.Findings, Omitted: result.Omitted}
	record := report.Record{Path: file.Path}
	if l.WriteBaseline != "" {
		l.baseline.Add(record, src, result.Findings)
		file.Findings = nil
	} else {
		file.Findings = l.baseline.Filter(record, src, result.Findings)
	}
	r := linted{known: len(result.Findings) - len(file.Findings)}

	passes := func(f sanitize.Finding) bool { return f.Severity < l.FailOn }
	// A finding that was left out may be as severe as the mildest that was kept.
	omittedFail := result.Omitted > 0 && !slices.ContainsFunc(result.Findings, passes)
	r.fails = omittedFail || sanitize.Result{Findings: file.Findings}.Worst() >= l.FailOn
	if l.Quiet {
		if file.Findings = slices.DeleteFunc(file.Findings, passes); !omittedFail {
			file.Omitted = 0
		}
	}
	r.part, r.err = l.format.Render(file)
	file.Source = "" // the result may wait for slower files
	r.file = file
	return r
}

// findings lints one file. Past a limit, it returns findings and an error.
func (l *linter) findings(path string) (string, sanitize.Result, error) {
	doc, err := l.load(l.env, path, l.usual.Limits().InputBytes)
	// What was read of too long an input is enough for Lint to refuse it with a finding.
	if _, tooLong := errors.AsType[*limits.Error](err); err != nil && !tooLong {
		return "", sanitize.Result{}, err
	}
	s := l.usual
	if l.forPage != nil && input.IsPage(doc.Text) {
		if s, err = l.forPage(); err != nil {
			return "", sanitize.Result{}, err
		}
	}
	result, err := s.Lint(doc.Text)
	return doc.Text, result, err
}
