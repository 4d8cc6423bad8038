package journal

import (
	"bufio"
	"errors"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
)

const bufferSize = 64 << 10

// A Section holds the changes of one run to one target. Only a journal's last
// section can be added to.
type Section struct {
	Target Target

	journal    *Journal
	start, end int64
	skipped    map[int64]bool
}

// Add records a change.
func (s *Section) Add(c Change) error { return s.add(entry{Change: &c}) }

// Skip records that a change was not made, so that it is not undone.
func (s *Section) Skip(c Change) error {
	s.skipped[c.ID] = true
	return s.add(entry{Skipped: c.ID})
}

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

// Changes yields the changes in order, without those that were skipped.
func (s *Section) Changes() iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		for entries := s.entries(s.start); ; {
			c, err := entries.change()
			if errors.Is(err, io.EOF) || !s.skipped[c.ID] && !yield(c, err) || err != nil {
				return
			}
		}
	}
}

// Change reads the change with the given ID again.
func (s *Section) Change(id int64) (Change, error) { return s.entries(id).change() }

// Original returns a reader of what [Section.SaveOriginal] recorded, if anything.
func (s *Section) Original() io.Reader { return &originalReader{entries: s.entries(s.start)} }

type entryReader struct {
	in     *bufio.Reader
	offset int64
}

func (s *Section) entries(from int64) *entryReader {
	return &entryReader{bufio.NewReader(io.NewSectionReader(s.journal.file, from, s.end-from)), from}
}

// next returns the next sound entry that holds the field, and its offset.
func (r *entryReader) next(field string) (e entry, offset int64, err error) {
	for {
		line, err := r.in.ReadBytes('\n')
		if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
			return e, 0, err
		}
		offset, r.offset = r.offset, r.offset+int64(len(line))
		if body, err := unframe(line); err == nil && holds(body, field) {
			err = json.Unmarshal(body, &e)
			return e, offset, err
		}
	}
}

func (r *entryReader) change() (Change, error) {
	e, offset, err := r.next("change")
	if err != nil {
		return Change{}, err
	} else if e.Change == nil {
		return Change{}, errDamaged
	}
	e.Change.ID = offset
	return *e.Change, nil
}

type originalReader struct {
	entries *entryReader
	piece   []byte
}

func (r *originalReader) Read(p []byte) (int, error) {
	if len(r.piece) == 0 {
		e, _, err := r.entries.next("original")
		if err != nil {
			return 0, err
		}
		r.piece = e.Original
	}
	n := copy(p, r.piece)
	r.piece = r.piece[n:]
	return n, nil
}
