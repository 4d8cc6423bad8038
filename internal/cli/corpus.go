package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/diff"
	"github.com/htmlsieve/htmlsieve/internal/report"
)

type corpusCmd struct {
	Run  corpusRunCmd  `cmd:"" help:"Clean every case and judge the output."`
	Fuzz corpusFuzzCmd `cmd:"" help:"Make new inputs, and shrink those that fail."`
	List corpusListCmd `cmd:"" help:"Print the cases."`
}

func (*corpusCmd) Help() string {
	return `Examples:

    htmlsieve corpus run --policy rich
    htmlsieve corpus fuzz --policy site.yaml --for 1m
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
	SubjectFlags
	FailOn   []string `enum:"inert,contained,stable,faithful,bounded,drift" default:"inert,contained,stable,faithful,bounded,drift" placeholder:"WHAT" help:"What fails a case: inert, contained, stable, faithful, bounded, drift. Default: all."`
	Format   string   `enum:"text,json,junit" default:"text" placeholder:"FORMAT" help:"text, json or junit."`
	All      bool     `help:"In text, also show what --fail-on lets pass."`
	Snapshot string   `placeholder:"FILE" help:"Recorded outputs to compare with. Default: corpus.snapshot.json, if it exists."`
	Update   bool     `help:"Record the outputs in the snapshot."`
	Size     byteSize `placeholder:"SIZE" help:"Size of the exhaustion inputs. Default: 200KB."`
}

func (*corpusRunCmd) Help() string {
	return commandHelp + `

Examples:

    htmlsieve corpus run --policy site.yaml --browser chromium
    htmlsieve corpus run --command 'python3 clean.py' --fail-on inert,faithful
    htmlsieve corpus run payloads/ --update`
}

func (c *corpusRunCmd) Run(ctx context.Context, env *Env) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	return c.withSubject(ctx, options, func(clean corpus.Sanitizer, options corpus.Options) error {
		return c.run(ctx, env, clean, options)
	})
}

func (c *corpusRunCmd) run(ctx context.Context, env *Env, clean corpus.Sanitizer, options corpus.Options) error {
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

func (c *corpusRunCmd) options() (corpus.Options, error) {
	o := corpus.Options{
		Require:    guarantees(c.FailOn),
		Size:       int(c.Size),
		AllowDrift: c.Update || !slices.Contains(c.FailOn, "drift"),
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
