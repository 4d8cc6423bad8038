package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
)

// An Outcome is what became of one change.
type Outcome uint8

const (
	// Changed means that someone changed or deleted the record, which was left alone.
	Changed Outcome = iota
	// Applied means that the record now holds the wanted value.
	Applied
	// Already means that the record held the wanted value.
	Already
	// Failed means that the record could not be written.
	Failed
)

var errBadKey = errors.New("the journal holds a key that does not fit its target")

// An Application makes or reverses the changes of a journal's section. Each
// record is written only if it holds exactly the bytes that are expected.
type Application struct {
	Section *journal.Section
	// Undo turns each After into its Before.
	Undo bool
	// Address, if set, is where the database is now, with its password.
	Address string
	// KeepDir is where replaced files are kept.
	KeepDir string
	// Report receives each cell once its outcome is final. The error is set with [Failed].
	Report func(journal.Change, journal.Cell, Outcome, error)
	// Split receives each replaced file that had other hard links, and their number.
	Split func(path string, links int)

	mu sync.Mutex
}

// Run applies the changes. After an error, some have not been reported.
func (a *Application) Run(ctx context.Context) error {
	switch kind := a.Section.Target.Kind; kind {
	case HTML:
		return a.applyFiles(ctx)
	case JSONL, CSV, Feed:
		return a.applyExport(ctx)
	case SQLite, Postgres, MySQL:
		return a.applyTable(ctx)
	default:
		return fmt.Errorf("the journal names an unknown kind of source, %q", kind)
	}
}

// inBatches passes the changes to apply, at most n and about 4 MiB at a time.
func (a *Application) inBatches(n int, apply func([]journal.Change) error) error {
	var batch []journal.Change
	size := 0
	for c, err := range a.Section.Changes() {
		if err != nil {
			return err
		}
		for _, cell := range c.Cells {
			size += len(cell.Before)
		}
		if batch = append(batch, c); len(batch) == n || size >= 4<<20 {
			if err := apply(batch); err != nil {
				return err
			}
			batch, size = nil, 0
		}
	}
	if len(batch) == 0 {
		return nil
	}
	return apply(batch)
}

// Sweep removes the temporary files of a run that was killed while it applied
// the section. They may hold originals, beside files that no longer need a fix.
func Sweep(s *journal.Section) {
	sweep := func(path journal.Bytes) {
		if f, err := atomicfile.Open(string(path)); err == nil {
			f.Close()
		}
	}
	switch s.Target.Kind {
	case JSONL, CSV, Feed:
		sweep(s.Target.Location)
	case HTML:
		for c, err := range s.Changes() {
			if err == nil && len(c.Key) == 1 {
				sweep(c.Key[0])
			}
		}
	}
}

func (a *Application) values(c journal.Cell) (from, to string) {
	if a.Undo {
		return string(c.After), string(c.Before)
	}
	return string(c.Before), string(c.After)
}

func (a *Application) report(c journal.Change, cell journal.Cell, outcome Outcome, err error) {
	if err != nil {
		outcome = Failed
	}
	if !cell.Skipped {
		a.Report(c, cell, outcome, err)
	}
}

// compare returns the outcome for a record that holds now.
func compare(now, from, to string) Outcome {
	switch now {
	case from:
		return Applied
	case to:
		return Already
	}
	return Changed
}

// rewrite calls edit on the file at path, and again if another writer got in the way.
func (a *Application) rewrite(ctx context.Context, path string, edit func(*atomicfile.File) error) error {
	for wait := 20 * time.Millisecond; ; wait *= 2 {
		f, err := atomicfile.Open(path)
		if err == nil {
			f.KeepDir = a.KeepDir
			err = edit(f)
			f.Close()
		}
		if !errors.Is(err, atomicfile.ErrBusy) || wait > 400*time.Millisecond {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (a *Application) commit(f *atomicfile.File, path string) error {
	err := f.Commit()
	if err == nil && f.OtherLinks() > 0 {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.Split(path, f.OtherLinks())
	}
	return err
}
