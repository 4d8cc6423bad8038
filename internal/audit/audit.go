// Package audit lints HTML where it is stored, sums up what it finds, and
// fixes records in a way that can be undone.
//
// A fix has two steps for each source. The scan writes the changes to a
// journal, and only once that is durable are they applied, each to a record
// that still holds the same bytes. [Undo] is the second step in reverse.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// Config describes one run.
type Config struct {
	// Sources are files, folders, globs and database addresses.
	Sources []string
	Options store.Options
	// Sanitize is the configuration for fragments. A whole page is cleaned as one.
	Sanitize sanitize.Config
	// Against, if set, is a second configuration whose output is compared.
	Against     *sanitize.Config
	AgainstName string
	// Baseline holds the findings that do not count. With WriteBaseline, every
	// finding is added to it instead.
	Baseline      *report.Baseline
	WriteBaseline bool
	// Journal, if set, turns fixing on for records with a finding as severe as FixOn.
	Journal string
	FixOn   sanitize.Severity
	// Rewrite has a fix clean a record in full. Without it, only those findings are cut.
	Rewrite bool
	// RunTriggers lets a fix write to tables that have update triggers.
	RunTriggers bool
	// Trust lists the hosts whose scripts and frames neither count nor are cut.
	Trust []string
	// Findings, if set, receives a line of JSON for each finding, and with HostLines for each host of a record.
	Findings  io.Writer
	HostLines bool
	// Sample asks for [Summary.Samples].
	Sample bool
	// Problem, if set, receives each problem as it is met.
	Problem func(Problem)
	// Progress, if set, receives the number of records so far, and the share of
	// the work that is done, or 0 if that is unknown.
	Progress func(records int, done float64)
}

// A run holds the state of [Run].
type run struct {
	Config
	inspector *inspector
	summary   *Summary
	journal   *journal.Journal
	// several says that keys alone would not name records.
	several bool
}

// Run audits the sources. What goes wrong with one source or record is a
// [Problem]; an error means that the run could not go on.
func Run(ctx context.Context, c Config) (*Summary, error) {
	r := &run{Config: c}
	var err error
	if r.inspector, err = newInspector(&r.Config); err != nil {
		return nil, err
	}
	r.summary = newSummary(r.inspector)
	if c.Journal != "" {
		if r.journal, err = journal.Append(c.Journal); err != nil {
			return nil, err
		}
		defer r.journal.Close()
		if n := len(r.journal.Sections); n > 0 {
			store.Sweep(r.journal.Sections[n-1])
		}
		reviewReplaced(r.journal, true, r.problem)
	}
	r.Options.MaxBytes, r.Options.Fix = r.inspector.cleaner.fragment.Limits().InputBytes, c.Journal != ""
	sources := store.Find(c.Sources, r.Options)
	r.several = len(sources) > 1
	before, failed := 0, false
	for i, found := range sources {
		if i == 0 || found.Argument != sources[i-1].Argument {
			before, failed = r.summary.seen(), false
		}
		problems := r.summary.failures
		err := r.source(ctx, found, func(done float32) {
			if c.Progress != nil {
				c.Progress(r.summary.Records, (float64(i)+float64(done))/float64(len(sources)))
			}
		})
		if fatal, ok := errors.AsType[fatalError](err); ok {
			return nil, fatal.error
		} else if ctx.Err() != nil {
			return nil, errInterrupted
		} else if err != nil {
			r.problem(Problem{Kind: SourceFailed, Message: err.Error()})
		}
		failed = failed || r.summary.failures > problems
		if last := i+1 == len(sources) || sources[i+1].Argument != found.Argument; last && !failed && r.summary.seen() == before {
			r.problem(Problem{Kind: SourceFailed, Message: found.Argument + ": there is no record to audit"})
		}
	}
	if r.journal != nil {
		reviewReplaced(r.journal, false, r.problem)
	}
	r.summary.finish()
	return r.summary, nil
}

// A fatalError is a failure of the run's own output, after which no source is tried.
type fatalError struct{ error }

func (r *run) source(ctx context.Context, found store.Found, progress func(float32)) error {
	src, err := found.Open(ctx)
	if err != nil {
		return err
	}
	f, samples := newFixer(r, found.Address), len(r.summary.Samples)
	inspect := func(rows []store.Row) *batch { return r.inspector.inspectBatch(src, rows) }
	err = store.Each(ctx, src, inspect, func(b *batch) error {
		if err := r.collect(b); err != nil {
			return err
		}
		progress(b.done)
		return f.record(b)
	})
	if err == nil {
		err = f.review(ctx, src)
	}
	src.Close()
	for i := samples; i < len(r.summary.Samples); i++ {
		if s := &r.summary.Samples[i]; s.Cuts != nil {
			s.Unfixed = f.passesOver(s.column)
		}
	}
	if _, fatal := errors.AsType[fatalError](err); fatal || ctx.Err() != nil {
		return err
	}
	return cmp.Or(f.apply(ctx, err != nil), err)
}

func (r *run) collect(b *batch) error {
	for _, column := range b.order {
		r.summary.addClean(column, b.columns[column])
	}
	for i := range b.hosts {
		r.summary.addHosts(&b.hosts[i], r.several)
	}
	for i := range b.results {
		res := &b.results[i]
		r.summary.add(res, res.label(res.column, r.several))
		if res.problem != nil {
			r.problem(*res.problem)
		}
		if len(res.lines) > 0 {
			if _, err := r.Findings.Write(res.lines); err != nil {
				return fatalError{fmt.Errorf("writing findings: %w", err)}
			}
		}
	}
	for _, err := range b.failures {
		r.problem(Problem{Kind: SourceFailed, Message: err.Error()})
	}
	return nil
}

func (r *run) problem(p Problem) {
	r.summary.addProblem(p)
	if r.Problem != nil {
		r.Problem(p)
	}
}

var errInterrupted = errors.New("interrupted: nothing is lost, and the command can be run again")
