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

	"golang.org/x/text/transform"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// An edit is a change, and the row in which its record is now.
type edit struct {
	id, row int64
	outcome Outcome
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
	err := rewrite(ctx, path, func(f *atomicfile.File) error {
		e = exportEditor{Application: a, file: f}
		if err := e.locate(ctx); err != nil {
			return err
		}
		plan := slices.DeleteFunc(slices.Clone(e.edits), func(d edit) bool { return d.outcome != Applied })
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
		return f.Commit()
	})
	if err != nil {
		return fmt.Errorf("rewriting %s: %w", path, err)
	}
	i := 0
	for c, err := range a.Section.Changes() {
		if err != nil {
			return err
		}
		a.report(c, e.edits[i].outcome, nil)
		i++
	}
	if a.Undo {
		return rewrite(ctx, path, a.restoreArchive)
	}
	return nil
}

func (e *exportEditor) open(r io.Reader) (*rows, error) {
	t := e.Section.Target
	return openRows(r, t.Kind, Options{Column: t.Column, Key: t.Key, Encoding: t.Encoding})
}

// eachRow calls visit for every row that is left, until it returns an error.
func eachRow(ctx context.Context, s *rows, visit func(*Record) error) error {
	for ctx.Err() == nil {
		r, err := s.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(&r)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// locate decides the outcome of each change. A record is expected in its old row.
func (e *exportEditor) locate(ctx context.Context) error {
	s, err := e.open(e.file.Old())
	if err != nil {
		return err
	}
	moved := map[journal.Bytes]*candidate{}
	var r Record
	for c, err := range e.Section.Changes() {
		for err == nil && r.row < c.Row {
			r, err = s.next()
		}
		if errors.Is(err, io.EOF) {
			r, err = Record{}, nil
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		} else if len(c.Key) != 1 {
			return errBadKey
		}
		d := edit{id: c.ID, row: c.Row}
		if at := s.load(&r); r.row == c.Row && identity(r.raw, at) == c.Key[0] {
			_, d.outcome = e.decide(s, &r, at, c)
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

// decide returns the outcome of a change to a row, and the cell to store. A
// value that was saved again with other quoting has not changed.
func (e *exportEditor) decide(s *rows, r *Record, at cell, c journal.Change) (string, Outcome) {
	if r.Err != nil || at.end == 0 {
		return "", Changed
	}
	now := r.raw[at.start:at.end]
	from, to := e.values(c)
	toData, fits := s.unquote(to)
	if outcome := compare(string(now), from, to); outcome != Changed && fits {
		return to, outcome
	}
	nowData, _ := s.unquote(string(now))
	fromData, _ := s.unquote(from)
	return s.quote(now, toData), compare(nowData, fromData, toData)
}

// A candidate is where a record that left its row may be now.
type candidate struct {
	index, matches int
	edit
}

// relocate finds records that were moved. One counts as found only if no
// other row has its identity and no other change has that identity either.
func (e *exportEditor) relocate(ctx context.Context, moved map[journal.Bytes]*candidate) error {
	for c, err := range e.Section.Changes() {
		if err != nil {
			return err
		}
		if m := moved[c.Key[0]]; m != nil && e.edits[m.index].id != c.ID {
			delete(moved, c.Key[0])
		}
	}
	s, err := e.open(e.file.Old())
	if err != nil {
		return err
	}
	err = eachRow(ctx, s, func(r *Record) error {
		at := s.load(r)
		m := moved[identity(r.raw, at)]
		if m == nil {
			return nil
		}
		if m.matches++; m.matches > 1 {
			return nil
		}
		c, err := e.Section.Change(e.edits[m.index].id)
		m.edit = edit{id: c.ID, row: r.row}
		_, m.outcome = e.decide(s, r, at, c)
		return err
	})
	for _, m := range moved {
		if m.matches == 1 {
			e.edits[m.index] = m.edit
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
	err = eachRow(ctx, s, func(r *Record) error {
		row := r.raw
		if len(plan) > 0 && plan[0].row == r.row {
			c, err := e.Section.Change(plan[0].id)
			if err != nil {
				return err
			}
			at := s.load(r)
			to, _ := e.decide(s, r, at, c)
			row, plan = at.replace(row, to), plan[1:]
		}
		written.add(r.row, len(row))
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
	err = eachRow(ctx, s, func(r *Record) error {
		found.add(r.row, len(r.raw))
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
