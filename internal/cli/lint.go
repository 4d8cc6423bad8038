package cli

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/parallel"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

type lintCmd struct {
	Paths         []string          `arg:"" optional:"" name:"path" help:"Files, folders or globs. None, or -, means standard input."`
	Format        string            `short:"f" enum:"text,json,sarif,github" default:"text" placeholder:"FORMAT" help:"text, json, sarif or github. Default: text."`
	FailOn        sanitize.Severity `default:"warning" placeholder:"SEVERITY" help:"Exit 1 on a finding this severe: error, warning or info. Default: warning."`
	Quiet         bool              `short:"q" help:"Report only the findings that are as severe as --fail-on."`
	All           bool              `help:"List each finding: text folds none, and sarif may pass the 25,000 that GitHub takes."`
	Ignore        []string          `placeholder:"RULE" help:"Rules not to report."`
	Exclude       []string          `sep:"none" placeholder:"GLOB" help:"Files or folders to pass over. May be repeated."`
	Baseline      string            `xor:"baseline" placeholder:"FILE" help:"Report only the findings that this file does not hold."`
	WriteBaseline string            `xor:"baseline" placeholder:"FILE" help:"Record every finding in this file as known."`
	MaxFindings   int               `placeholder:"N" help:"Findings for one document, the most severe first. Default: 1000."`
	SanitizerFlags
	DocumentFlags
	InputFlags
	ColorFlag
}

func (*lintCmd) Help() string {
	return `In a folder, .html, .htm, .xhtml and .eml files are read, at any depth, except in .git and node_modules. Render templates first: they are not HTML. The findings are what clean would change under the same flags.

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
	if err := refuseAddresses(c.Paths...); err != nil {
		return fmt.Errorf("%w: lint reads files, and audit reads databases", err)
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
	pages := false
	out := report.NewWriter(env.Stdout, l.format)
	for r := range l.lintAll {
		if r.err != nil {
			env.fail(r.err)
			sum.Failures, code = append(sum.Failures, r.err.Error()), errIncomplete
			continue
		}
		if r.fails {
			code = max(code, errFound)
		}
		pages = pages || r.page && len(r.file.Findings) > 0
		sum.Add(r.file)
		sum.Known += r.known
		if err := out.Add(r.file, r.part); err != nil {
			return err
		}
	}
	if err := out.Close(sum); err != nil {
		return err
	}
	if sarif, ok := l.format.(*report.SARIF); ok && sarif.CutNote(sum) != "" {
		fmt.Fprintln(env.Stderr, "note:", sarif.CutNote(sum))
	}
	if c.WriteBaseline != "" {
		if err := writeBaseline(l.baseline, c.WriteBaseline, code == errIncomplete); err != nil {
			return err
		}
	}
	if (c.Format == "text" || c.Format == "github") && sum.Files > 0 {
		// Acting on this unasked would let a document choose the rules for itself.
		if pages && !c.Document && !c.Quiet {
			fmt.Fprintln(env.Stderr, "note: whole pages were linted as fragments; --document lints them as pages")
		}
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
	env       *Env
	sanitizer *sanitize.Sanitizer
	baseline  *report.Baseline
	format    report.Format
}

func (c *lintCmd) linter(env *Env) (*linter, error) {
	config, err := c.config()
	if err != nil {
		return nil, err
	}
	config.Mute, config.MaxFindings = c.Ignore, c.MaxFindings
	l := &linter{lintCmd: c, env: env}
	if l.baseline, err = openBaseline(c.Baseline, c.WriteBaseline, &config); err != nil {
		return nil, err
	}
	if l.sanitizer, err = c.with(sanitize.New(config)); err != nil {
		return nil, err
	}

	switch c.Format {
	case "json":
		l.format = report.JSON{}
	case "sarif":
		l.format = &report.SARIF{Version: env.Version, Rules: sanitize.Rules(), All: c.All}
	case "github":
		l.format = report.GitHub{}
	default:
		l.format = &report.Text{Color: c.color(env.Stdout), All: c.All}
	}
	return l, nil
}

// linted is the outcome for one document.
type linted struct {
	file  report.File
	part  []byte
	known int
	fails bool
	page  bool
	err   error
}

// lintAll yields the outcome for each document of each target, in order.
func (l *linter) lintAll(yield func(linted) bool) {
	for results := range parallel.InOrder(l.targets(), l.lintTarget) {
		for _, r := range results {
			if !yield(r) {
				return
			}
		}
	}
}

func (l *linter) lintTarget(t target) (results []linted) {
	if t.err != nil {
		return []linted{{err: t.err}}
	}
	for _, doc := range l.loadAll(l.env, t.path, l.sanitizer.Limits()) {
		results = append(results, l.lint(doc))
	}
	return results
}

func (l *linter) lint(doc namedDocument) linted {
	if doc.err != nil {
		return linted{err: inFile(doc.path, doc.err)}
	}
	record := report.Record{Path: displayName(doc.path)}
	src, result := l.lintReadings(doc, record)

	file := report.File{Path: record.Path, Source: src, Findings: result.Findings, Omitted: result.Omitted}
	if l.WriteBaseline != "" {
		l.baseline.Add(record, src, result.Findings)
		file.Findings = nil
	} else {
		file.Findings = l.baseline.Filter(record, src, result.Findings)
	}
	r := linted{known: len(result.Findings) - len(file.Findings), page: input.IsPage(src)}

	passes := func(f sanitize.Finding) bool { return f.Severity < l.FailOn }
	omittedFail := report.WorstOmitted(result) >= l.FailOn
	r.fails = omittedFail || sanitize.Result{Findings: file.Findings}.Worst() >= l.FailOn
	if l.Quiet {
		if file.Findings = slices.DeleteFunc(file.Findings, passes); !omittedFail {
			file.Omitted = 0
		}
	}
	r.part, r.err = l.format.Render(file)
	r.file = file
	return r
}

// lintReadings lints a document as it was decoded, unless another reading of its bytes shows more script.
func (l *linter) lintReadings(doc namedDocument, record report.Record) (src string, result sanitize.Result) {
	result = lintEdited(l.sanitizer, doc.Text, doc.images)
	other, ok := doc.OtherReading()
	if !ok || l.Baseline != "" && (sanitize.Result{Findings: l.baseline.Filter(record, doc.Text, result.Findings)}).Worst() == sanitize.Error {
		return doc.Text, result
	}
	hidden, _ := l.sanitizer.Lint(other.Text)
	if !report.ErrorCounts(nil).Add(hidden.Findings).Exceed(report.ErrorCounts(nil).Add(result.Findings)) {
		return doc.Text, result
	}
	for i, f := range hidden.Findings {
		hidden.Findings[i].Detail = report.WithReading(f.Detail, "when read as "+other.Encoding)
	}
	return other.Text, hidden
}
