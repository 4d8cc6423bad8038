// Package infer writes the policy file that keeps the harmless markup of stored HTML.
//
// Each record is parsed once, and the presets are asked about its markup. What
// a preset lacks is counted as a rule. The file extends the nearest preset with
// the rules that are known to be harmless, and suggests the others in comments.
package infer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/internal/audit/content"
	"github.com/htmlsieve/htmlsieve/internal/audit/nested"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/limits"
)

// Config describes one run.
type Config struct {
	// Sources and Options are as in an audit.
	Sources []string
	Options store.Options
	Limits  limits.Limits
	// MinRecords leaves out the rules that fewer records need.
	MinRecords int
	// Problem receives each source or record that could not be read, as it is met.
	Problem func(error)
	// Progress receives the number of records so far, and the share of the work that is done, or 0.
	Progress func(records int, done float64)
}

// A Result is a policy file, and what it rests on.
type Result struct {
	// YAML is nil if no record was read.
	YAML []byte
	// Notes say what the file does not cover. It has them as comments too.
	Notes []string
	// Records were read. Refused ones broke a limit, and Unreadable counts records and sources.
	Records, Refused, Unreadable int

	// guessed counts the records whose encoding was guessed.
	guessed int
}

// Run reads the sources, and infers their policy.
func Run(ctx context.Context, c Config) Result {
	c.Limits = c.Limits.WithDefaults()
	c.Options.MaxBytes = c.Limits.InputBytes
	r := run{Config: c, tally: tally{counts: map[need]*count{}}}
	sources, met := store.Find(c.Sources, c.Options), 0
	for i, found := range sources {
		err := r.source(ctx, found, func(done float32) {
			c.Progress(r.Records, (float64(i)+float64(done))/float64(len(sources)))
		})
		if err != nil {
			r.fail(err)
		}
		if i+1 == len(sources) || sources[i+1].Argument != found.Argument {
			if r.Records+r.Refused+r.Unreadable == met {
				r.fail(fmt.Errorf("%s: there is no record to read", found.Argument))
			}
			met = r.Records + r.Refused + r.Unreadable
		}
	}
	if r.Records > 0 {
		r.write(&r.tally, c.MinRecords)
	}
	return r.Result
}

// A run holds the state of [Run].
type run struct {
	Config
	Result
	tally tally
}

// A batch is what some rows showed.
type batch struct {
	// needs has an entry for each record that holds markup.
	needs            [][]sighting
	problems         []error
	records, guessed int
	cut              bool
	done             float32
}

// A refusal is the problem of a record that broke a limit.
type refusal struct{ error }

func (r *run) fail(err error) {
	if _, ok := errors.AsType[refusal](err); ok {
		r.Refused++
	} else {
		r.Unreadable++
	}
	r.Problem(err)
}

func (r *run) source(ctx context.Context, found store.Found, progress func(float32)) error {
	src, err := found.Open(ctx)
	if err != nil {
		return err
	}
	defer src.Close()
	return store.Each(ctx, src, func(rows []store.Row) *batch { return r.readRows(src, rows) }, func(b *batch) error {
		for _, needs := range b.needs {
			r.tally.add(needs)
		}
		for _, err := range b.problems {
			r.fail(err)
		}
		r.Records, r.guessed, r.tally.cut = r.Records+b.records, r.guessed+b.guessed, r.tally.cut || b.cut
		progress(b.done)
		return nil
	})
}

func (c *Config) readRows(src store.Source, rows []store.Row) *batch {
	b, s := &batch{done: rows[len(rows)-1].Done}, newSurvey(c.Limits)
	for i := range rows {
		row := &rows[i]
		if row.Failure != nil {
			b.problems = append(b.problems, row.Failure)
			continue
		}
		if src.Load(row); row.Err != nil {
			row.Records = []store.Record{{Err: row.Err}}
		}
		for j := range row.Records {
			record := &row.Records[j]
			if record.Null || !holdsHTML(record) && content.IsBinary(record) {
				continue
			}
			guessed, err := c.readRecord(s, record)
			needs := s.take()
			if err != nil {
				b.problems = append(b.problems, problem(row, record, err))
				continue
			}
			if b.records++; len(needs) > 0 {
				b.needs = append(b.needs, needs)
			}
			if guessed && len(needs) > 0 {
				b.guessed++
			}
		}
	}
	b.cut = s.cut
	return b
}

// holdsHTML reports whether a record is said to be HTML. Any other must show that it is.
func holdsHTML(r *store.Record) bool { return r.Column == nil || r.Column.Named }

func (c *Config) readRecord(s *survey, r *store.Record) (guessed bool, err error) {
	switch {
	case errors.Is(r.Err, store.ErrTooLarge) || len(r.Data) > c.Limits.InputBytes:
		return false, &limits.Error{Limit: limits.InputBytes, Value: c.Limits.InputBytes}
	case r.Err != nil:
		return false, r.Err
	}
	reading := content.Read(r, c.Options.Encoding)
	_, err = reading.Walk(func(text nested.String) ([]splice.Edit, error) {
		if strings.Contains(text.Text, "<") && (holdsHTML(r) && !text.Inner || content.HasTag(text.Text)) {
			return nil, s.read(text.Text)
		}
		return nil, nil
	})
	return reading.Guessed, err
}

// problem names a record as an audit does.
func problem(row *store.Row, r *store.Record, err error) error {
	p := audit.Problem{Kind: audit.Unreadable, Path: row.Path, Key: report.ShortKey(row.Key), Message: err.Error()}
	if r.Part != "" {
		p.Key += "/" + r.Part
	}
	if r.Column != nil && !r.Column.Alone {
		p.Field = r.Column.Name
	}
	if limit, ok := errors.AsType[*limits.Error](err); ok {
		p.Message = fmt.Sprintf("%s limit of %d exceeded (--max-%[1]s raises it)", limit.Limit, limit.Value)
	} else if !errors.Is(err, nested.ErrTooDeep) {
		return errors.New(p.String())
	}
	return refusal{errors.New(p.String())}
}
