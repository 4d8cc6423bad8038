package audit

import (
	"context"
	"errors"
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// A fixer fixes one source.
type fixer struct {
	*run
	target  journal.Target
	address string
	section *journal.Section // nil until there is a change
}

func journalError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing the journal: %w; no record is changed before the journal holds it", err)
}

// record adds a result's change, if it has one, to the journal.
func (f *fixer) record(res *result) (err error) {
	if res.change == nil {
		return nil
	}
	if f.section == nil {
		if f.section, err = f.journal.Begin(f.target); err != nil {
			return journalError(err)
		}
	}
	return journalError(f.section.Add(*res.change))
}

// apply makes the journal durable, and then its changes.
func (f *fixer) apply(ctx context.Context) error {
	if f.section == nil {
		return nil
	}
	if err := f.journal.Sync(); err != nil {
		return fatalError{journalError(err)}
	}
	a := store.Application{Section: f.section, Address: f.address, Report: func(c journal.Change, outcome store.Outcome, err error) {
		if outcome == store.Changed || errors.Is(err, store.ErrAmbiguous) {
			// A failure to write the mark shows when the journal is synced.
			_ = f.section.Skip(c)
		}
		if p, ok := problemOf(c, outcome, err); ok {
			f.problem(p)
			return
		}
		var severity sanitize.Severity
		_ = severity.UnmarshalText([]byte(c.Severity)) // written by this run
		f.summary.addFixed(severity)
	}}
	err := a.Run(ctx)
	if syncErr := f.journal.Sync(); err == nil && syncErr != nil {
		return fatalError{journalError(syncErr)}
	}
	return err
}

// problemOf describes a change that was not made.
func problemOf(c journal.Change, outcome store.Outcome, err error) (Problem, bool) {
	p := Problem{Path: c.Path, Key: c.Name}
	switch {
	case outcome == store.Changed:
		p.Kind, p.Message = ChangedMeanwhile, "it was changed or deleted meanwhile"
	case errors.Is(err, store.ErrAmbiguous):
		p.Kind, p.Message = Unfixable, err.Error()
	case outcome == store.Failed:
		p.Kind, p.Message = WriteFailed, err.Error()
	}
	return p, p.Kind != ""
}
