package store

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// An edit is a change, and the place in which its row is now.
type edit struct {
	id, row  int64
	outcomes []Outcome // of each cell
}

// An exportEditor applies a section to one state of an export.
type exportEditor struct {
	*Application
	file  *atomicfile.File
	edits []edit // in the journal's order
}

func (a *Application) applyExport(ctx context.Context) error {
	path := string(a.Section.Target.Location)
	var e exportEditor
	saved := a.Undo
	err := a.rewrite(ctx, path, func(f *atomicfile.File) error {
		e = exportEditor{Application: a, file: f}
		if err := e.locate(ctx); err != nil {
			return err
		}
		plan := slices.DeleteFunc(slices.Clone(e.edits), func(d edit) bool { return !slices.Contains(d.outcomes, Applied) })
		if len(plan) == 0 {
			return nil
		}
		zipped, err := e.write(ctx, plan)
		// Compressing the same text again gives other bytes, so only a copy can restore them.
		if err == nil && zipped && !saved {
			saved, err = true, a.Section.SaveOriginal(f.Old())
		}
		if err != nil {
			return err
		}
		return a.commit(f, path)
	})
	if err != nil {
		return fmt.Errorf("rewriting %s: %w", path, err)
	}
	i := 0
	for c, err := range a.Section.Changes() {
		if err != nil {
			return err
		}
		for n, cell := range c.Cells {
			a.report(c, cell, e.edits[i].outcomes[n], nil)
		}
		i++
	}
	if a.Undo {
		return a.rewrite(ctx, path, a.restoreArchive)
	}
	return nil
}

func (e *exportEditor) open(r io.Reader) (*rows, error) {
	t := e.Section.Target
	return openRows(r, t.Kind, optionsOf(t))
}

// locate decides the outcome of each change. A row is expected in its old place.
func (e *exportEditor) locate(ctx context.Context) error {
	s, err := e.open(e.file.Old())
	if err != nil {
		return err
	}
	moved := map[journal.Bytes]*candidate{}
	var r Row
	for c, err := range e.Section.Changes() {
		for err == nil && r.number < c.Row {
			r, err = s.next()
		}
		if errors.Is(err, io.EOF) {
			r, err = Row{blank: true}, nil
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		} else if len(c.Key) != 1 {
			return errBadKey
		}
		d := edit{id: c.ID, row: c.Row, outcomes: make([]Outcome, len(c.Cells))}
		if key := s.load(&r); r.number == c.Row && identity(r.raw, key, findCells(&r, c.Cells)) == c.Key[0] {
			_, d.outcomes = e.decide(s, &r, c)
		} else {
			moved[c.Key[0]] = &candidate{index: len(e.edits)}
		}
		e.edits = append(e.edits, d)
	}
	if len(moved) == 0 {
		return nil
	}
	return e.relocate(ctx, moved)
}

// decide returns the edits of a loaded row, and the outcome for each cell. A
// value that was saved again with other quoting has not changed.
func (e *exportEditor) decide(s *rows, r *Row, c journal.Change) (edits []splice.Edit, outcomes []Outcome) {
	outcomes = make([]Outcome, len(c.Cells))
	for i, now := range findCells(r, c.Cells) {
		if c.Cells[i].Skipped {
			continue
		}
		from, to := e.values(c.Cells[i])
		nowData, _ := s.restate(string(now.cell))
		fromData, _ := s.restate(from)
		toData, to := s.restate(to)
		if outcomes[i] = compare(nowData, fromData, toData); outcomes[i] == Applied {
			edits = append(edits, splice.Edit{Start: now.start, End: now.end, Text: to})
		}
	}
	return edits, outcomes
}

// A candidate is where a row that left its place may be now.
type candidate struct {
	index, matches int
	edit
}

// maxShapes bounds the sets of changed cells by which rows with no key are looked for.
const maxShapes = 64

// relocate finds rows that were moved. One counts as found only if no other
// row has its identity and no other change has that identity either.
func (e *exportEditor) relocate(ctx context.Context, moved map[journal.Bytes]*candidate) error {
	shapes := map[string][]journal.Cell{}
	for c, err := range e.Section.Changes() {
		if err != nil {
			return err
		}
		if m := moved[c.Key[0]]; m != nil && e.edits[m.index].id != c.ID {
			delete(moved, c.Key[0])
		} else if m != nil && len(shapes) < maxShapes && strings.HasPrefix(string(c.Key[0]), checksumPrefix) {
			shapes[fmt.Sprintf("%q", names(c.Cells, func(c journal.Cell) string { return fmt.Sprint(c.Repeat, c.Column) }))] = c.Cells
		}
	}
	s, err := e.open(e.file.Old())
	if err != nil {
		return err
	}
	err = eachRow(ctx, s, func(r *Row) error {
		key := s.load(r)
		identities := map[journal.Bytes]bool{identity(r.raw, key, nil): true}
		for _, cells := range shapes {
			identities[identity(r.raw, key, findCells(r, cells))] = true
		}
		for id := range identities {
			m := moved[id]
			if m == nil {
				continue
			}
			if m.matches++; m.matches == 1 {
				c, err := e.Section.Change(e.edits[m.index].id)
				if err != nil {
					return err
				}
				m.edit = edit{id: c.ID, row: r.number}
				_, m.outcomes = e.decide(s, r, c)
			}
		}
		return nil
	})
	taken := map[int64]bool{}
	for _, d := range e.edits {
		taken[d.row] = taken[d.row] || slices.Contains(d.outcomes, Applied)
	}
	for _, m := range moved {
		if m.matches == 1 && !taken[m.row] {
			e.edits[m.index], taken[m.row] = m.edit, true
		}
	}
	return err
}

// write copies the export with the planned edits, and reports whether it is gzipped.
func (e *exportEditor) write(ctx context.Context, plan []edit) (zipped bool, err error) {
	slices.SortFunc(plan, func(a, b edit) int { return cmp.Compare(a.row, b.row) })
	s, err := e.open(e.file.Old())
	if err == nil && s.recode != nil {
		err = e.checkReversible(s)
	}
	if err != nil {
		return false, err
	}
	var written shape
	out, end := s.writer(e.file)
	err = eachRow(ctx, s, func(r *Row) error {
		row := r.raw
		if len(plan) > 0 && plan[0].row == r.number {
			c, err := e.Section.Change(plan[0].id)
			if err != nil {
				return err
			}
			s.load(r)
			edits, _ := e.decide(s, r, c)
			row, plan = []byte(splice.Apply(string(row), edits)), plan[1:]
		}
		written.add(r.number, len(row))
		_, err := out.Write(row)
		return err
	})
	if err == nil {
		err = end()
	}
	if before, ok := s.layout.(*csvLayout); ok && err == nil && !e.Undo {
		err = e.checkShape(ctx, before, written)
	}
	return s.gzip != nil, err
}

// A shape is a checksum of which bytes of a file belong to which row.
type shape uint64

func (s *shape) add(row int64, size int) { *s += shape(row) * shape(row) * shape(size) }

// checkShape makes sure that the new CSV has the header and rows of the old,
// for undo depends on them. After a stray quote, one row decides where another ends.
func (e *exportEditor) checkShape(ctx context.Context, before *csvLayout, written shape) error {
	s, err := e.open(e.file.New())
	if err != nil {
		return err
	}
	var found shape
	err = eachRow(ctx, s, func(r *Row) error {
		found.add(r.number, len(r.raw))
		return nil
	})
	after := s.layout.(*csvLayout)
	if err == nil && (found != written || after.row != before.row || after.separator != before.separator) {
		return errors.New("after the fix, its broken rows would run into others: mend those first")
	}
	return err
}

// checkReversible makes sure that converting the export to UTF-8 and back changes no byte.
func (e *exportEditor) checkReversible(s *rows) error {
	text, _, err := input.Unzip(e.file.Old())
	if err != nil {
		return err
	}
	stored := sha256.New()
	again := checksum(transform.NewReader(io.TeeReader(text, stored), transform.Chain(s.recode.NewDecoder(), s.recode.NewEncoder())))
	if !bytes.Equal(again, stored.Sum(nil)) {
		return errors.New("it holds bytes that would not survive a conversion from its encoding and back")
	}
	return nil
}

// restoreArchive puts the journal's copy of a gzipped export back, if the file holds the same text.
func (a *Application) restoreArchive(f *atomicfile.File) error {
	want := unzippedChecksum(a.Section.Original())
	if want == nil || !bytes.Equal(want, unzippedChecksum(f.Old())) || bytes.Equal(checksum(a.Section.Original()), checksum(f.Old())) {
		return nil
	}
	if _, err := io.Copy(f, a.Section.Original()); err != nil {
		return err
	}
	return f.Commit()
}

// checksum returns nil if r fails.
func checksum(r io.Reader) []byte {
	h := sha256.New()
	if _, err := io.Copy(h, r); err != nil {
		return nil
	}
	return h.Sum(nil)
}

func unzippedChecksum(r io.Reader) []byte {
	z, err := gzip.NewReader(r)
	if err != nil {
		return nil
	}
	return checksum(z)
}
