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
	"github.com/htmlsieve/htmlsieve/internal/parallel"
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
	// Findings, if set, receives a line of JSON for each finding.
	Findings io.Writer
	// Sample asks for [Summary.Samples].
	Sample bool
	// Problem, if set, receives each problem as it is met.
	Problem func(Problem)
	// Progress, if set, receives the number of records so far, and the share of
	// the work that is done, or 0 if that is unknown.
	Progress func(records int, done float64)
}

// A batch is the unit of work. Its size evens out the cost of handing it over.
const (
	batchRecords = 256
	batchBytes   = 256 << 10
)

type batch struct {
	records []store.Record
	results []result // only for records that need more than counting
	clean   int
	null    int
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
	r := &run{Config: c, summary: newSummary(c)}
	var err error
	if r.inspector, err = newInspector(&r.Config); err != nil {
		return nil, err
	}
	if c.Journal != "" {
		if r.journal, err = journal.Append(c.Journal); err != nil {
			return nil, err
		}
		defer r.journal.Close()
		if n := len(r.journal.Sections); n > 0 {
			store.Sweep(r.journal.Sections[n-1])
		}
	}
	r.Options.MaxBytes = r.inspector.cleaner.fragment.Limits().InputBytes
	sources := store.Find(c.Sources, r.Options)
	r.several = len(sources) > 1
	for i, found := range sources {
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
	f := fixer{run: r, address: found.Address}
	if r.journal != nil {
		f.target, err = src.Target()
	}
	if err == nil {
		err = r.scan(ctx, src, func(b *batch) error {
			r.summary.addClean(b.clean, b.null)
			for i := range b.results {
				if err := errors.Join(r.collect(&b.results[i]), f.record(&b.results[i])); err != nil {
					return fatalError{err}
				}
			}
			progress(b.records[len(b.records)-1].Done)
			return nil
		})
	}
	src.Close()
	if err != nil {
		return err
	}
	return f.apply(ctx)
}

// scan inspects the records on all cores, and passes the batches to collect in
// order. It returns only when nothing reads from the source any more.
func (r *run) scan(ctx context.Context, src store.Source, collect func(*batch) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var readErr, failed error
	batches := func(yield func(*batch) bool) { readErr = readBatches(ctx, src, yield) }
	for b := range parallel.InOrder(batches, func(b *batch) *batch {
		r.inspector.inspectBatch(src, b)
		return b
	}) {
		// After a failure the loop goes on, to wait for the reader and the workers.
		if failed == nil {
			if failed = collect(b); failed != nil {
				cancel()
			}
		}
	}
	return cmp.Or(failed, readErr)
}

func readBatches(ctx context.Context, src store.Source, yield func(*batch) bool) error {
	var records []store.Record
	size := 0
	err := src.Scan(ctx, func(record store.Record) error {
		records, size = append(records, record), size+record.Size()
		if len(records) < batchRecords && size < batchBytes {
			return nil
		}
		b := &batch{records: records}
		if records, size = make([]store.Record, 0, len(records)), 0; !yield(b) {
			return context.Canceled
		}
		return ctx.Err()
	})
	// What was read before a failure still counts.
	if len(records) > 0 {
		yield(&batch{records: records})
	}
	return err
}

func (r *run) collect(res *result) error {
	name := res.name(r.several)
	r.summary.add(res, name)
	if res.problem != nil {
		r.problem(*res.problem)
	}
	if len(res.lines) > 0 {
		if _, err := r.Findings.Write(res.lines); err != nil {
			return fmt.Errorf("writing findings: %w", err)
		}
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
