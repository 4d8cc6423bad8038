package journal

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
)

const bufferSize = 64 << 10

// A Section holds the changes of one run to one target. Only a journal's last
// section can be added to.
type Section struct {
	Target Target

	journal    *Journal
	start, end int64
}

// Add records a change.
func (s *Section) Add(c Change) error { return s.add(entry{Change: &c}) }

// SaveOriginal records a copy of the whole target, and makes it durable.
func (s *Section) SaveOriginal(r io.Reader) error {
	piece := make([]byte, 1<<20)
	for {
		n, err := io.ReadFull(r, piece)
		if errors.Is(err, io.EOF) {
			return s.journal.Sync()
		} else if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if err := s.add(entry{Original: piece[:n]}); err != nil {
			return err
		}
	}
}

func (s *Section) add(e entry) error {
	err := s.journal.add(e)
	s.end = s.journal.size
	return err
}

// Changes yields the changes in order, without those whose every cell was skipped.
func (s *Section) Changes() iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		for entries := s.entries(s.start); ; {
			c, err := s.next(entries)
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(c, err)
				return
			}
			if slices.ContainsFunc(c.Cells, func(cell Cell) bool { return !cell.Skipped }) && !yield(c, nil) {
				return
			}
		}
	}
}

// Change reads the change with the given ID again.
func (s *Section) Change(id int64) (Change, error) { return s.next(s.entries(id)) }

func (s *Section) next(entries *entryReader) (Change, error) {
	var e struct {
		Change struct {
			Change
			Cell // version 1 has one, in the change itself
		} `json:"change"`
	}
	offset, err := entries.next("change", &e)
	c := e.Change.Change
	if len(c.Cells) == 0 {
		c.Cells = []Cell{e.Change.Cell}
		if s.Target.Kind != "html" {
			c.Cells[0].Column = cmp.Or(s.Target.Column, version1Column)
		}
	}
	c.ID = offset
	for i := range c.Cells {
		cell := &c.Cells[i]
		cell.ID = offset + int64(i)
		cell.Skipped = s.journal.skipped[cell.ID]
	}
	return c, err
}

// Original returns a reader of what [Section.SaveOriginal] recorded, if anything.
func (s *Section) Original() io.Reader { return &originalReader{entries: s.entries(s.start)} }

type entryReader struct {
	in     *bufio.Reader
	offset int64
}

func (s *Section) entries(from int64) *entryReader {
	return &entryReader{bufio.NewReader(io.NewSectionReader(s.journal.file, from, s.end-from)), from}
}

// next reads the next sound entry that holds the field, and returns its offset.
func (r *entryReader) next(field string, into any) (offset int64, err error) {
	for {
		line, err := r.in.ReadBytes('\n')
		if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
			return 0, err
		}
		offset, r.offset = r.offset, r.offset+int64(len(line))
		if body, err := unframe(line); err == nil && holds(body, field) {
			return offset, json.Unmarshal(body, into)
		}
	}
}

type originalReader struct {
	entries *entryReader
	piece   []byte
}

func (r *originalReader) Read(p []byte) (int, error) {
	if len(r.piece) == 0 {
		var e entry
		if _, err := r.entries.next("original", &e); err != nil {
			return 0, err
		}
		r.piece = e.Original
	}
	n := copy(p, r.piece)
	r.piece = r.piece[n:]
	return n, nil
}
