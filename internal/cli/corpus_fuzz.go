package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/htmlsieve/htmlsieve/corpus"
)

type corpusFuzzCmd struct {
	Paths []string `arg:"" optional:"" name:"path" help:"Your own cases, as for corpus run. Payloads are put into them, so let them show any syntax that your pipeline expands."`
	SubjectFlags
	Against string         `placeholder:"NAME|FILE" help:"Also report inputs for which this policy gives another output."`
	FailOn  []string       `enum:"inert,contained,stable,bounded" default:"inert,contained,stable,bounded" placeholder:"WHAT" help:"What is a fault: inert, contained, stable, bounded. Default: all."`
	For     *time.Duration `placeholder:"TIME" help:"Stop after this long; 0 waits for an interrupt. Default: 30s, unless --inputs is given."`
	Inputs  int            `placeholder:"N" help:"Stop after this many inputs."`
	Seed    *uint64        `placeholder:"N" help:"The same seed gives the same inputs. Default: a random one, which is printed."`
	Out     string         `placeholder:"FILE.jsonl" help:"Add the shrunk inputs to this file, as cases for corpus run."`
}

func (*corpusFuzzCmd) Help() string {
	return commandHelp + `

Examples:

    htmlsieve corpus fuzz --policy site.yaml --for 10m
    htmlsieve corpus fuzz samples.txt --command 'python3 render.py' --jsonl --out found.jsonl
    htmlsieve corpus fuzz --policy new.yaml --against old.yaml`
}

func (c *corpusFuzzCmd) Run(ctx context.Context, env *Env) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	var out *caseFile
	if c.Out != "" {
		// Opened first, so that a wrong path does not cost the search.
		if out, err = openCaseFile(c.Out); err != nil {
			return err
		}
		defer out.file.Close()
	}
	return c.withSubject(ctx, options.Options, func(clean corpus.Sanitizer, common corpus.Options) error {
		progress := newFuzzProgress(env.Stderr)
		options.Options, options.Progress = common, progress.update
		result, err := corpus.Search(ctx, clean, options)
		progress.clear()
		if err != nil {
			return err
		}
		if err := errors.Join(result.WriteText(env.Stdout), out.add(result)); err != nil || len(result.Faults) == 0 {
			return err
		}
		return errFound
	})
}

func (c *corpusFuzzCmd) options() (o corpus.FuzzOptions, err error) {
	o.Require, o.Inputs, o.Seed = guarantees(c.FailOn), c.Inputs, uint64(rand.Uint32())
	if c.Seed != nil {
		o.Seed = *c.Seed
	}
	if c.For != nil {
		o.For = *c.For
	} else if c.Inputs == 0 {
		o.For = 30 * time.Second
	}
	if o.Cases, err = corpus.Load(c.Paths...); err != nil {
		return o, err
	}
	var policies []SanitizerFlags
	if c.Command == nil {
		policies = append(policies, c.SanitizerFlags)
	}
	if c.Against != "" {
		other := c.SanitizerFlags
		other.Policy = c.Against
		s, err := other.sanitizer()
		if err != nil {
			return o, fmt.Errorf("--against: %w", err)
		}
		o.Against, policies = corpus.Func(s.HTML), append(policies, other)
	}
	own := o.Cases
	for _, flags := range policies {
		p, err := flags.open()
		if err != nil {
			return o, err
		}
		for _, sample := range policySamples(p) {
			o.Cases = append(o.Cases, corpus.Case{Input: sample})
		}
	}
	// The user's few cases must not drown among the samples.
	for samples := len(o.Cases) - len(own); len(own) > 0 && samples > len(own); samples -= len(own) {
		o.Cases = append(o.Cases, own...)
	}
	return o, nil
}

// A caseFile is a file of cases that grows.
type caseFile struct {
	file *os.File
	old  []byte
}

func openCaseFile(path string) (*caseFile, error) {
	if !slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path))) {
		return nil, errors.New("--out must end in .jsonl, or corpus run would take each line for markup")
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	old, err := io.ReadAll(file)
	if bytes.IndexByte(old, 0) >= 0 {
		err = fmt.Errorf("%s is not UTF-8, so --out cannot add to it", path)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &caseFile{file, old}, nil
}

// add appends the cases of the faults that the file lacks. A nil caseFile drops them.
func (f *caseFile) add(result *corpus.FuzzReport) error {
	if f == nil {
		return nil
	}
	fresh := corpus.FuzzReport{Faults: slices.DeleteFunc(slices.Clone(result.Faults), func(fault *corpus.Fault) bool {
		return bytes.Contains(f.old, []byte(fault.Case.ID))
	})}
	var lines bytes.Buffer
	if len(fresh.Faults) > 0 && len(f.old) > 0 && f.old[len(f.old)-1] != '\n' {
		lines.WriteByte('\n')
	}
	err := fresh.WriteCases(&lines)
	if err == nil {
		_, err = lines.WriteTo(f.file)
	}
	return errors.Join(err, f.file.Close())
}

// A fuzzProgress shows the counts: in place on a terminal, and else on a new
// line now and then, for a log.
type fuzzProgress struct {
	out          io.Writer
	inPlace      bool
	began, shown time.Time
}

func newFuzzProgress(out io.Writer) *fuzzProgress {
	now := time.Now()
	return &fuzzProgress{out, isTerminal(out) && os.Getenv("TERM") != "dumb", now, now}
}

func (p *fuzzProgress) update(inputs, faults int) {
	interval, format := 10*time.Second, "%s\n"
	if p.inPlace {
		interval, format = 200*time.Millisecond, "\r%s\x1b[K"
	}
	if time.Since(p.shown) < interval {
		return
	}
	p.shown = time.Now()
	elapsed := p.shown.Sub(p.began)
	fmt.Fprintf(p.out, format, fmt.Sprintf("%v: %s inputs, %s a second; faults: %d", elapsed.Round(time.Second),
		humanize.Comma(int64(inputs)), humanize.Comma(int64(float64(inputs)/elapsed.Seconds())), faults))
}

func (p *fuzzProgress) clear() {
	if p.inPlace {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}
