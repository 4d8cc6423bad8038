package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// An export is the source whose records are the rows of a JSON Lines or CSV file.
type export struct {
	*rows
	path, abs string
	options   Options
	file      *os.File
	read      countingReader
	size      int64
}

type countingReader struct {
	io.Reader
	n int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += int64(n)
	return n, err
}

func openExport(path, abs, kind string, o Options) (_ Source, err error) {
	e := &export{path: path, abs: abs, options: o, read: countingReader{Reader: o.Stdin}}
	if path == input.Stdin {
		e.path = stdinName
	} else {
		if e.file, err = os.Open(path); err != nil {
			return nil, err
		}
		e.read.Reader = e.file
		if info, err := e.file.Stat(); err == nil {
			e.size = info.Size()
		}
	}
	if e.rows, err = openRows(&e.read, kind, o); err != nil {
		e.Close()
		return nil, fmt.Errorf("%s: %w", e.path, err)
	}
	return e, nil
}

func (e *export) Scan(_ context.Context, emit func(Record) error) error {
	var searches []*fieldSearch
	if lines, ok := e.layout.(*jsonLines); ok {
		searches = lines.searches(e.options)
	}
	for {
		r, err := e.next()
		if errors.Is(err, io.EOF) {
			missing := slices.IndexFunc(searches, func(s *fieldSearch) bool { return s.absent != nil })
			if missing < 0 {
				return nil
			}
			err = searches[missing].absent
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.path, err)
		}
		for _, s := range searches {
			s.see(r.raw)
		}
		if r.Path = e.path; e.size > 0 {
			r.Done = float32(e.read.n) / float32(e.size)
		}
		if err := emit(r); err != nil {
			return err
		}
	}
}

func (e *export) Load(r *Record) {
	if r.Key = strings.Join(e.load(r).key, ","); r.Key == "" {
		r.Key = e.place(r.row)
	} else if r.Err != nil {
		r.Err = fmt.Errorf("%s: %w", e.place(r.row), r.Err)
	}
}

func (e *export) Target() (journal.Target, error) {
	if !isRegular(e.path) {
		return journal.Target{}, errNotRegular(e.path)
	}
	o := e.options
	return journal.Target{Kind: e.kind, Location: journal.Bytes(e.abs), Column: o.Column, Key: o.Key, Encoding: o.Encoding}, nil
}

func (e *export) Change(r *Record, data string) (journal.Change, error) {
	c := e.load(&Record{row: r.row, raw: r.raw})
	before := r.raw[c.start:c.end]
	after := e.quote(before, data)
	if len(r.raw)-len(before)+len(after) > maxRowBytes {
		return journal.Change{}, errors.New("the cleaned row would be too large to read again")
	}
	key := identity(r.raw, c)
	if fixed := c.replace(r.raw, after); identity(fixed, e.load(&Record{row: r.row, raw: fixed})) != key {
		return journal.Change{}, errors.New("its HTML is part of its key, so undo could not find it: name another with --key")
	}
	return journal.Change{Key: []journal.Bytes{key}, Row: r.row, Before: journal.Bytes(before), After: journal.Bytes(after)}, nil
}

// replace returns a copy of the row with another cell in this one's place.
func (c cell) replace(row []byte, with string) []byte {
	return slices.Concat(row[:c.start], []byte(with), row[c.end:])
}

// identity is how a row is recognized: by its key, or else by its other fields.
func identity(raw []byte, c cell) journal.Bytes {
	if len(c.key) > 0 {
		return journal.Bytes(strings.Join(c.key, "\x00"))
	}
	rest := string(raw[:c.start]) + "\x00" + strings.TrimRight(string(raw[c.end:]), "\r\n")
	return journal.Bytes(fmt.Sprintf("sha256:%.16x", sha256.Sum256([]byte(rest))))
}

func (e *export) Close() {
	if e.file != nil {
		e.file.Close()
	}
}
