package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/audit/view"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// SourceFlags say which stored HTML to read.
type SourceFlags struct {
	Sources []string `arg:"" optional:"" name:"source" help:"A file, folder, glob or database URL, or env:NAME for a URL in a variable. None, or -, means standard input."`

	Table       []string `group:"Source" sep:"none" placeholder:"NAME" help:"A table or view. May be repeated. Default: every table."`
	Column      []string `group:"Source" sep:"none" placeholder:"NAME" help:"A column or field that holds HTML, or * for all. May be repeated. Default: html, or else all."`
	Key         []string `group:"Source" placeholder:"NAME" help:"The columns or fields that name a record. Default: the primary key, or id."`
	InputFormat string   `group:"Source" enum:"auto,html,jsonl,csv,feed,mail,sqlite" default:"auto" placeholder:"FORMAT" help:"html, jsonl, csv, feed, mail or sqlite. Default: by each file's name and start."`
	Exclude     []string `group:"Source" sep:"none" placeholder:"GLOB" help:"Files or folders to pass over. May be repeated."`

	Encoding encodingName `group:"Source" placeholder:"NAME" help:"The encoding of text that is not UTF-8 and declares none, such as windows-1252."`
}

// options checks the flags, and returns them as the store takes them.
func (f *SourceFlags) options(env *Env) (store.Options, error) {
	o := store.Options{Tables: f.Table, Columns: f.Column, Key: f.Key, Encoding: string(f.Encoding), Exclude: f.Exclude, Stdin: env.Stdin}
	if f.InputFormat != "auto" {
		o.Kind = f.InputFormat
	}
	if len(f.Sources) == 0 && isTerminal(env.Stdin) {
		return o, errors.New("name a file, folder or database to read (see --help)")
	}
	return o, cmp.Or(refuseAddresses(slices.Concat(f.Table, f.Column)...), input.Finder{Exclude: f.Exclude}.Validate())
}

type auditCmd struct {
	SourceFlags

	Format        string            `short:"f" enum:"text,json,jsonl" default:"text" placeholder:"FORMAT" help:"text or json for the summary, jsonl for every finding. Default: text."`
	Report        string            `placeholder:"FILE" help:"Also write an HTML page with the hosts, and what a fix would cut from a sample of records."`
	Hosts         bool              `help:"List every host in text, and add a line for each host of a record to jsonl."`
	Against       string            `xor:"against" placeholder:"NAME|FILE" help:"List the records that would come out differently under this policy."`
	FailOn        sanitize.Severity `default:"warning" placeholder:"SEVERITY" help:"Exit 1 on a finding this severe that a fix has not removed: error, warning or info. Default: warning."`
	Ignore        []string          `placeholder:"RULE" help:"Rules that neither count nor are cut."`
	Trust         []string          `xor:"trust" placeholder:"HOST" help:"Hosts whose scripts and frames neither count nor are cut, such as cdn.example.com or *.example.com."`
	Baseline      string            `xor:"baseline" placeholder:"FILE" help:"Findings that neither count nor are cut."`
	WriteBaseline string            `xor:"baseline,write" placeholder:"FILE" help:"Record every finding in this file as known."`
	MaxFindings   int               `placeholder:"N" help:"Findings for one record, the most severe first. Default: 1000."`

	Fix         bool              `group:"Fixing" xor:"against,write" help:"Cut out what could run script, and leave every other byte. Needs --journal."`
	Journal     string            `group:"Fixing" placeholder:"FILE" help:"Where the original bytes are kept for htmlsieve undo. An existing journal is added to."`
	FixOn       sanitize.Severity `group:"Fixing" placeholder:"SEVERITY" help:"Cut every finding this severe: error, warning or info. Default: error."`
	Rewrite     bool              `group:"Fixing" xor:"trust" help:"Replace each record that has such a finding with its cleaned form, which loses all that the policy does not allow."`
	RunTriggers bool              `group:"Fixing" help:"Write to tables that have update triggers, whose effects undo cannot restore."`

	SanitizerFlags
	ColorFlag
}

func (*auditCmd) Help() string {
	return `Reads HTML files, JSON Lines, CSV, WordPress exports, RSS, Atom and mail (gzipped too), SQLite, PostgreSQL and MySQL or MariaDB. Without --fix, the source is not written to.

Examples:

    htmlsieve audit posts.csv --column body --report audit.html
    htmlsieve audit env:DATABASE_URL --table posts --column body --against basic
    htmlsieve audit site.db --fix --journal fix.journal`
}

func (c *auditCmd) Validate() error {
	switch {
	case c.Fix && c.Journal == "":
		return errors.New("--fix needs --journal FILE, where it keeps the original bytes")
	case !c.Fix && (c.Journal != "" || c.FixOn != 0 || c.Rewrite || c.RunTriggers):
		return errors.New("--journal, --fix-on, --rewrite and --run-triggers do nothing without --fix")
	case c.MaxFindings < 0:
		return errors.New("--max-findings must be 1 or more")
	case c.Report != "" && c.Journal != "" && store.SamePath(c.Report, c.Journal):
		return errors.New("--report and --journal name the same file")
	}
	return refuseAddresses(c.Journal, c.Report, c.Baseline, c.WriteBaseline, c.Against, c.Policy)
}

// refuseAddresses keeps a database URL in the wrong place, and its password, out of messages and file names.
func refuseAddresses(values ...string) error {
	for _, value := range values {
		if store.IsAddress(value) && !exists(value) {
			return errors.New("a URL or database address stands where a file or a name is expected")
		}
	}
	return nil
}

func (c *auditCmd) Run(env *Env, parsed *kong.Context) error {
	about := c.describe(parsed)
	config, err := c.auditConfig(env)
	if err != nil {
		return err
	}
	if c.Report != "" {
		if err := checkReportFile(c.Report); err != nil {
			return err
		}
	}
	// Only a fix has anything to put in order; a plain audit ends at once on a signal.
	ctx := context.Background()
	if c.Fix && env.Interrupt != nil {
		ctx = env.Interrupt()
	}
	bar := newProgress(env, config.Findings != nil)
	config.Progress = bar.update
	config.Problem = func(p audit.Problem) {
		bar.clear()
		env.fail(errors.New(p.String()))
	}
	defer runtime.KeepAlive(make([]byte, ballastBytes))
	summary, err := audit.Run(ctx, config)
	bar.clear()
	if err != nil {
		return err
	}
	if summary.Incomplete && summary.Records == summary.Null && summary.Unreadable == 0 {
		return errIncomplete // a table of zeros would read as a clean result
	}
	if err := c.write(env, view.Audit{Summary: summary, Run: about}, config.Baseline); err != nil {
		return err
	}
	switch {
	case summary.Incomplete:
		return errIncomplete
	case summary.Fails(c.FailOn) || summary.Fix != nil && summary.Fix.Skipped > 0:
		return errFound
	}
	return nil
}

func (c *auditCmd) auditConfig(env *Env) (config audit.Config, err error) {
	config = audit.Config{
		Sources: orStdin(c.Sources), Journal: c.Journal, FixOn: cmp.Or(c.FixOn, sanitize.Error),
		WriteBaseline: c.WriteBaseline != "", Sample: c.Report != "", Trust: c.Trust, Rewrite: c.Rewrite, RunTriggers: c.RunTriggers,
	}
	if config.Options, err = c.options(env); err != nil {
		return config, err
	}
	if c.Format == "jsonl" {
		config.Findings, config.HostLines = env.Stdout, c.Hosts
	}
	config.Options.Own = []string{c.Report, c.Journal}
	if config.Sanitize, err = c.config(); err != nil {
		return config, err
	}
	if c.Against != "" {
		against := config.Sanitize
		if against.Policy, err = c.openPolicy(c.Against); err != nil {
			return config, fmt.Errorf("--against: %w", err)
		}
		config.Against, config.AgainstName = &against, c.Against
	}
	config.Sanitize.Mute, config.Sanitize.MaxFindings = c.Ignore, c.MaxFindings
	config.Baseline, err = openBaseline(c.Baseline, c.WriteBaseline, &config.Sanitize)
	return config, err
}

// write writes the summary, the report and the baseline.
func (c *auditCmd) write(env *Env, s view.Audit, baseline *report.Baseline) (err error) {
	if s.Guessed > 0 && !c.Fix {
		fmt.Fprintf(env.Stderr, "htmlsieve: the encoding of %s, such as %s, is unknown and was guessed: name it with --encoding\n",
			report.Count(s.Guessed, "record"), report.Escape(s.FirstGuessed))
	}
	switch c.Format {
	case "text":
		err = view.Text(env.Stdout, s, c.color(env.Stdout))
	case "json":
		err = writeJSONLine(env.Stdout, s.Summary)
	}
	if err == nil && c.Report != "" {
		err = writeReportFile(c.Report, s)
	}
	if err != nil || c.WriteBaseline == "" {
		return err
	}
	return writeBaseline(baseline, c.WriteBaseline, s.Incomplete)
}

func writeJSONLine(w io.Writer, v any) error {
	line, err := report.AppendJSON(nil, v)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}
