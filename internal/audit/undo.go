package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// Undone is the result of [Undo].
type Undone struct {
	Version  int `json:"version"`
	Restored int `json:"restored"`
	// Already counts the records that held their original bytes.
	Already int `json:"already"`
	Skipped int `json:"skipped"`
	// Torn says that the journal's last line was cut off, and ignored.
	Torn bool `json:"torn"`
	Problems
}

// Undo restores the records that a journal's fixes changed. address, if set,
// is where the journal's database is now. problem receives each problem.
func Undo(ctx context.Context, path, address string, problem func(Problem)) (*Undone, error) {
	j, err := journal.Open(path)
	if err != nil {
		return nil, err
	}
	defer j.Close()
	if address != "" {
		if err := checkOneDatabase(j); err != nil {
			return nil, err
		}
	}
	u := undoer{Undone: Undone{Version: formatVersion, Torn: j.Torn}, report: problem, pending: map[string]verdict{}}
	for _, line := range j.Damaged {
		u.problem(Problem{Kind: Unreadable, Path: path, Message: fmt.Sprintf("line %d is damaged, and what it held cannot be restored", line)})
	}
	reviewReplaced(j, true, u.problem)
	earliest := map[string]int{}
	for i, s := range slices.Backward(j.Sections) {
		earliest[targetID(s.Target)] = i
	}
	for i, s := range slices.Backward(j.Sections) {
		target := targetID(s.Target)
		a := store.Application{Section: s, Undo: true, Address: address, KeepDir: j.KeepDir(), Split: splitNotice(u.problem)}
		a.Report = func(c journal.Change, cell journal.Cell, outcome store.Outcome, err error) {
			id := fmt.Sprintf("%s %q %d %q %d", target, c.Key, c.Row, strings.ToLower(cell.Column), cell.Repeat)
			alone := len(s.Target.Columns) == 1 && input.SameName(s.Target.Columns[0], cell.Column)
			u.note(id, outcome, problemOf(c, cell, alone, outcome, err), earliest[target] == i)
		}
		if err := a.Run(ctx); ctx.Err() != nil {
			return nil, errInterrupted
		} else if err != nil {
			u.problem(Problem{Kind: SourceFailed, Message: err.Error()})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(u.pending)) {
		u.count(u.pending[id])
	}
	reviewReplaced(j, false, u.problem)
	return &u.Undone, nil
}

func checkOneDatabase(j *journal.Journal) error {
	locations := map[journal.Bytes]bool{}
	for _, s := range j.Sections {
		if s.Target.Table != "" {
			locations[s.Target.Location] = true
		}
	}
	if len(locations) != 1 && len(j.Sections) > 0 {
		return fmt.Errorf("a database can be named only for a journal that changed exactly one, and this one changed %d", len(locations))
	}
	return nil
}

func targetID(t journal.Target) string { return fmt.Sprintf("%q %q", t.Location, t.Table) }

// A verdict is what became of a record. The problem is nil if it has its original bytes.
type verdict struct {
	restored bool
	problem  *Problem
}

// An undoer counts each record once, though several runs may have changed it.
type undoer struct {
	Undone
	report  func(Problem)
	pending map[string]verdict
}

// note takes a record's changes from the latest to the earliest, which decides.
func (u *undoer) note(id string, outcome store.Outcome, problem *Problem, final bool) {
	v := u.pending[id]
	v.restored = v.restored || outcome == store.Applied
	v.problem = problem
	if final {
		delete(u.pending, id)
		u.count(v)
	} else {
		u.pending[id] = v
	}
}

func (u *undoer) count(v verdict) {
	switch {
	case v.problem != nil:
		u.Skipped++
		u.problem(*v.problem)
	case v.restored:
		u.Restored++
	default:
		u.Already++
	}
}

func (u *undoer) problem(p Problem) {
	u.addProblem(p)
	u.report(p)
}
