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
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// An export is the source whose rows are those of a JSON Lines, CSV, feed or mailbox file.
type export struct {
	*rows
	path   string
	target *journal.Target
	file   *os.File
	read   countingReader
	size   int64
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
	e := &export{path: path, read: countingReader{Reader: o.Stdin}}
	if path == input.Stdin {
		e.path = stdinName
	}
	if o.Fix && !isRegular(path) {
		return nil, errNotRegular(e.path)
	}
	if path != input.Stdin {
		if e.file, err = os.Open(path); err != nil {
			return nil, err
		}
		e.read.Reader = e.file
		if info, err := e.file.Stat(); err == nil {
			e.size = info.Size()
		}
	}
	o.tabs = extension(path) == ".tsv"
	if e.rows, err = openRows(&e.read, kind, &o); err != nil {
		e.Close()
		return nil, fmt.Errorf("%s: %w", e.path, err)
	}
	e.target = &journal.Target{
		Kind: e.kind, Location: journal.Bytes(abs), Columns: o.named(), Column: o.header, Key: o.Key, Encoding: o.Encoding, Plain: o.plain,
	}
	if e.target.Columns == nil {
		e.target.Columns = []string{allColumns}
	}
	return e, nil
}

// optionsOf returns the options that read a journal's export as its fix did.
func optionsOf(t journal.Target) *Options {
	return &Options{
		Columns: t.Columns, Key: t.Key, Encoding: t.Encoding,
		again: true, header: t.Column, plain: t.Plain, tabs: extension(string(t.Location)) == ".tsv",
	}
}

func (e *export) scan(ctx context.Context, emit func(Row) error) error {
	var failed error
	err := eachRow(ctx, e.rows, func(r *Row) error {
		r.Path, r.Target = e.path, e.target
		if e.size > 0 {
			r.Done = float32(e.read.n) / float32(e.size)
		}
		failed = emit(*r)
		return failed
	})
	if err != nil && failed == nil {
		return fmt.Errorf("%s: %w", e.path, err)
	}
	return err
}

func (e *export) finish() error {
	if err := e.layout.finish(); err != nil {
		return fmt.Errorf("%s: %w", e.path, err)
	}
	return nil
}

func (e *export) Load(r *Row) {
	r.Key = strings.Join(e.load(r), ",")
	if r.Key == "" {
		r.Key = e.place(r.number)
	} else if r.Err != nil {
		r.Err = fmt.Errorf("%s: %w", e.place(r.number), r.Err)
	}
	if r.blank || r.Err != nil {
		r.Records = r.Records[:0]
	}
}

func (e *export) Change(r *Row, fixed []Record) (journal.Change, error) {
	c := journal.Change{Row: r.number}
	var edits []splice.Edit
	for _, f := range fixed {
		c.Cells = append(c.Cells, journal.Cell{Column: f.Column.Name, Repeat: f.index, Before: journal.Bytes(r.raw[f.start:f.end]), After: journal.Bytes(f.cell)})
		edits = append(edits, splice.Edit{Start: f.start, End: f.end, Text: string(f.cell)})
	}
	before, after := Row{number: r.number, raw: r.raw}, Row{number: r.number, raw: []byte(splice.Apply(string(r.raw), edits))}
	if len(after.raw) > maxRowBytes {
		return c, errors.New("the fixed row would be too large to read again")
	}
	c.Key = []journal.Bytes{identity(r.raw, e.load(&before), fixed)}
	key := e.load(&after)
	found := findCells(&after, c.Cells)
	switch {
	case !slices.EqualFunc(found, fixed, func(a, b Record) bool { return a.Data == b.Data }):
		return c, errors.New("the fixed row would not read as it was written")
	case identity(after.raw, key, found) != c.Key[0]:
		return c, errors.New("its HTML is part of its key, so undo could not find it: name another with --key")
	}
	return c, nil
}

// findCells returns the record of each cell, or nil if the row lacks one.
func findCells(r *Row, cells []journal.Cell) (found []Record) {
	type name struct {
		column string
		repeat int
	}
	if r.Err != nil {
		return nil
	}
	places := make(map[name]int, len(r.Records))
	for i, record := range r.Records {
		if record.cell != nil {
			places[name{record.Column.Name, record.index}] = i
		}
	}
	for _, cell := range cells {
		i, ok := places[name{cell.Column, cell.Repeat}]
		if !ok { // the journal may spell it as the user did
			i = slices.IndexFunc(r.Records[:min(len(r.Records), 1)], func(record Record) bool {
				return record.cell != nil && input.SameName(record.Column.Name, strings.TrimSpace(cell.Column))
			})
		}
		if i < 0 {
			return nil
		}
		found = append(found, r.Records[i])
	}
	return found
}

// identity is how a row is recognized: by its key, or else by all but the cells that change.
func identity(raw []byte, key []string, cells []Record) journal.Bytes {
	if len(key) > 0 {
		return journal.Bytes(strings.Join(key, "\x00"))
	}
	var holes []splice.Edit
	for _, c := range cells {
		holes = append(holes, splice.Edit{Start: c.start, End: c.end, Text: "\x00"})
	}
	rest := strings.TrimRight(splice.Apply(string(raw), holes), "\r\n")
	return journal.Bytes(fmt.Sprintf("%s%.16x", checksumPrefix, sha256.Sum256([]byte(rest))))
}

const checksumPrefix = "sha256:"

func (*export) Hazards(context.Context, *journal.Target) (Hazards, error) { return Hazards{}, nil }

func (e *export) Close() {
	if e.file != nil {
		e.file.Close()
	}
}
