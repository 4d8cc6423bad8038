package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/report"
)

var (
	errNoOtherMarkup = errors.New("it holds no other markup, and so may be plain text or source code: if it is not, name it with --column")
	errForeignKey    = errors.New("it is part of a foreign key, so a change would reach or orphan other rows")
)

// A fixer fixes one source.
type fixer struct {
	*run
	address string
	parts   []*part
	// selected counts each column's records that are to be fixed, and order lists those columns.
	selected map[*store.Column]int
	order    []*store.Column
	// holdsHTML has the columns with markup besides what is unsafe.
	holdsHTML map[*store.Column]bool
	// passedOver holds the reasons that show only after the scan.
	passedOver map[*store.Column]error
}

// A part is the changes to one table or export, or to the files.
type part struct {
	target  *journal.Target
	section *journal.Section
	columns map[string]*store.Column
}

func newFixer(r *run, address string) *fixer {
	return &fixer{
		run: r, address: address,
		selected: map[*store.Column]int{}, holdsHTML: map[*store.Column]bool{}, passedOver: map[*store.Column]error{},
	}
}

func journalError(err error) error {
	if err == nil {
		return nil
	}
	return fatalError{fmt.Errorf("writing the journal: %w; no record is changed before the journal holds it", err)}
}

// record adds a batch's changes to the journal.
func (f *fixer) record(b *batch) error {
	for column, tally := range b.columns {
		f.holdsHTML[column] = f.holdsHTML[column] || tally.harmless
	}
	for i := range b.results {
		if res := &b.results[i]; res.selected && res.problem == nil && res.column != nil {
			if f.selected[res.column]++; f.selected[res.column] == 1 {
				f.order = append(f.order, res.column)
			}
		}
	}
	for _, c := range b.changes {
		if len(f.parts) == 0 || f.parts[len(f.parts)-1].target != c.target {
			section, err := f.journal.Begin(*c.target)
			if err != nil {
				return journalError(err)
			}
			f.parts = append(f.parts, &part{c.target, section, map[string]*store.Column{}})
		}
		p := f.parts[len(f.parts)-1]
		for i, cell := range c.Cells {
			p.columns[cell.Column] = c.columns[i]
		}
		if err := p.section.Add(c.Change); err != nil {
			return journalError(err)
		}
	}
	return nil
}

// review decides, before the first write, which columns to pass over. It fails
// if a write would run a trigger.
func (f *fixer) review(ctx context.Context, src store.Source) error {
	var triggers []string
	for _, p := range f.parts {
		hazards, err := src.Hazards(ctx, p.target)
		if err != nil {
			return err
		}
		var written *store.Column
		for _, c := range p.columns {
			switch {
			case c == nil:
			case slices.ContainsFunc(hazards.Linked, func(name string) bool { return input.SameName(name, c.Name) }):
				f.passedOver[c] = errForeignKey
			case f.passesOver(c) != nil:
				f.passedOver[c] = f.passesOver(c)
			default:
				written = c
			}
		}
		if written != nil && len(hazards.Triggers) > 0 {
			triggers = append(triggers, written.Table+": "+strings.Join(hazards.Triggers, ", "))
		}
	}
	for _, c := range f.order {
		if err := cmp.Or(c.ReadOnly, f.passedOver[c]); err != nil {
			f.problem(Problem{Kind: ColumnSkipped, Message: fmt.Sprintf("%s: %s not fixed: %v", c, report.Count(f.selected[c], "record"), err)})
		}
	}
	if len(triggers) > 0 && !f.RunTriggers {
		return fmt.Errorf("nothing in the database was changed: an update would run triggers, whose effects undo cannot restore (%s); "+
			"to go on, add --run-triggers", strings.Join(triggers, "; "))
	}
	return nil
}

// passesOver returns why a column is not to be fixed, as far as the scan has shown.
func (f *fixer) passesOver(c *store.Column) error {
	if c != nil && !c.Named && !f.holdsHTML[c] {
		return errNoOtherMarkup
	}
	return f.passedOver[c]
}

// skip marks the cells that are not to be written, and reports whether any is left.
func (f *fixer) skip(p *part, all bool) (left bool, err error) {
	for c, err := range p.section.Changes() {
		for _, cell := range c.Cells {
			if err == nil && (all || f.passedOver[p.columns[cell.Column]] != nil) {
				err = f.journal.Skip(cell)
			} else {
				left = true
			}
		}
		if err != nil {
			return false, journalError(err)
		}
	}
	return left, journalError(f.journal.Sync())
}

// apply makes the journal durable, and then its changes. After a failure, it
// marks them all as not made.
func (f *fixer) apply(ctx context.Context, failed bool) error {
	for _, p := range f.parts {
		if err := f.journal.Sync(); err != nil {
			return journalError(err)
		}
		if failed || len(f.passedOver) > 0 {
			if left, err := f.skip(p, failed); err != nil {
				return err
			} else if !left {
				continue
			}
		}
		a := store.Application{Section: p.section, Address: f.address, KeepDir: f.journal.KeepDir(), Split: splitNotice(f.problem)}
		a.Report = func(c journal.Change, cell journal.Cell, outcome store.Outcome, err error) {
			if outcome == store.Changed || errors.Is(err, store.ErrAmbiguous) {
				_ = f.journal.Skip(cell) // a failure shows when the journal is synced
			}
			column := p.columns[cell.Column]
			if problem := problemOf(c, cell, column == nil || column.Alone, outcome, err); problem != nil {
				f.problem(*problem)
			}
			if outcome == store.Applied || outcome == store.Already {
				f.summary.addFixed(cell.Severity, cell.Left)
			} else if errors.Is(err, store.ErrAltered) {
				f.summary.Fix.Skipped--
			}
		}
		if err := a.Run(ctx); ctx.Err() != nil {
			return err
		} else if err != nil {
			f.problem(Problem{Kind: SourceFailed, Message: err.Error()})
		} else if err := f.journal.Sync(); err != nil {
			return journalError(err)
		}
	}
	return nil
}

// problemOf describes a cell that was not written, if it was not.
func problemOf(c journal.Change, cell journal.Cell, alone bool, outcome store.Outcome, err error) *Problem {
	name := recordName{report.Record{Path: c.Path, Key: c.Name, Field: cell.Column}, alone}
	switch {
	case outcome == store.Changed:
		return name.problem(ChangedMeanwhile, "it was changed or deleted meanwhile")
	case errors.Is(err, store.ErrAmbiguous):
		return name.problem(Unfixable, err.Error())
	case errors.Is(err, store.ErrAltered):
		return name.problem(Conflict, err.Error())
	case outcome == store.Failed:
		return name.problem(WriteFailed, err.Error())
	}
	return nil
}

func splitNotice(problem func(Problem)) func(string, int) {
	return func(path string, links int) {
		problem(Problem{Kind: LinksSplit, Path: path, Message: "the file was replaced, and the old content stays under " + report.Count(links, "other hard link")})
	}
}

// reviewReplaced reports what other programs wrote to files that a journal's runs had replaced.
func reviewReplaced(j *journal.Journal, prune bool, problem func(Problem)) {
	for _, path := range atomicfile.Review(j.KeepDir(), prune) {
		problem(Problem{Kind: Conflict, Path: path, Message: "another program wrote to this old version of a file after it was replaced: carry its change over by hand"})
	}
}
