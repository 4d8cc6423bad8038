package store

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A page is sized to hold about pageBytes, and is cut short at maxPageBytes.
const (
	firstPageRows, maxPageRows = 128, 2000
	pageBytes, maxPageBytes    = 1 << 20, 8 << 20
)

var errPageFull = errors.New("the page is full")

// eachRow reads in pages along the unique key. No transaction is open while
// visit runs, so a slow reader of the findings holds up no other session.
func (s *tables) eachRow(ctx context.Context, t *table, visit func([]any) error) error {
	if t.unique == nil {
		return s.eachUnkeyedRow(ctx, t, visit)
	}
	var page [][]any
	var last []any
	for limit := firstPageRows; ; page = page[:0] {
		size := 0
		err := s.read(ctx, t, s.pageQuery(t, last, limit), func(values []any) error {
			if page, size = append(page, values), size+sizeOf(values); size > maxPageBytes {
				return errPageFull
			}
			return nil
		})
		if err != nil && !errors.Is(err, errPageFull) {
			return err
		}
		for _, values := range page {
			if err := visit(values); err != nil {
				return err
			}
		}
		if err == nil && len(page) < limit {
			return nil
		}
		// A power of two keeps the number of distinct statements small.
		last, limit = page[len(page)-1][len(t.read):], min(1<<bits.Len(uint(len(page)*pageBytes/size)), maxPageRows)
	}
}

// eachUnkeyedRow reads a table by a single query: pages along any other key
// would miss rows or cost a full scan each. What is more than a page waits in a
// temporary file until the query has ended.
func (s *tables) eachUnkeyedRow(ctx context.Context, t *table, visit func([]any) error) error {
	var page [][]any
	var rest spool
	defer rest.close()
	size := 0
	err := s.read(ctx, t, s.pageQuery(t, nil, 0), func(values []any) error {
		if size += sizeOf(values); size > maxPageBytes {
			return rest.add(values)
		}
		page = append(page, values)
		return nil
	})
	for i := 0; i < len(page) && err == nil; i++ {
		err, page[i] = visit(page[i]), nil
	}
	if err != nil {
		return err
	}
	return rest.each(visit)
}

// read runs a query for rows of the table in a read-only transaction.
func (s *tables) read(ctx context.Context, t *table, q *query, visit func([]any) error) error {
	values := make([]any, len(t.read)+len(t.keys)+len(t.rest))
	begin := s.beginRead
	if s.kind == Postgres && !t.hiddenRows {
		begin += "; SET LOCAL row_security = off" // a view then fails where it would hide rows
	}
	err := s.run(ctx, begin)
	if err == nil {
		err = s.each(ctx, q.text.String(), q.args, pointers(values), func() error {
			row := slices.Clone(values)
			for i := len(t.read); i < len(row) && s.kind != SQLite; i++ {
				if text, ok := row[i].([]byte); ok {
					row[i] = string(text)
				}
			}
			return visit(row)
		})
	}
	if end := s.run(ctx, "ROLLBACK"); err == nil {
		return end
	}
	return err
}

func pointers(values []any) []any {
	dest := make([]any, len(values))
	for i := range values {
		dest[i] = &values[i]
	}
	return dest
}

// pageQuery returns the query for the rows after the given keys.
func (s *tables) pageQuery(t *table, after []any, limit int) *query {
	var selected []string
	for _, c := range t.read {
		selected = append(selected, fmt.Sprintf("CASE WHEN %s > %d THEN '%s' ELSE %s END", c.length, s.options.MaxBytes, s.tooLarge, c.bytes))
	}
	for _, c := range slices.Concat(t.keys, t.rest) {
		selected = append(selected, c.keyRead)
	}
	// The aliases keep ORDER BY from taking a selected expression for a column.
	for i := range selected {
		selected[i] += " AS htmlsieve_" + strconv.Itoa(i)
	}
	q := s.query("SELECT ", strings.Join(selected, ", "), " FROM ")
	if t.only {
		q.add("ONLY ")
	}
	if q.add(s.quoteRelation(t.relation)); t.unique == nil {
		return q
	}
	order := strings.Join(names(t.unique, func(c *column) string { return c.quoted }), ", ")
	switch {
	case after == nil:
	case s.rowValues:
		before := " WHERE (" + order + ") > ("
		for i, key := range t.unique {
			q.add(before).param(key.keyParam, after[i])
			before = ", "
		}
		q.add(")")
	default:
		before := " WHERE "
		for i, key := range t.unique {
			q.add(before).equal(t.unique[:i], after).add(" AND ", key.quoted, " > ").param(key.keyParam, after[i])
			before = " OR "
		}
	}
	return q.add(" ORDER BY ", order, " LIMIT ", strconv.Itoa(limit))
}

// sizeOf estimates the memory that a row takes.
func sizeOf(values []any) int {
	size := 32 * len(values)
	for _, value := range values {
		switch v := value.(type) {
		case string:
			size += len(v)
		case []byte:
			size += len(v)
		}
	}
	return size
}

// A spool holds rows in a temporary file that only its owner may read.
type spool struct {
	file    *os.File
	out     *bufio.Writer
	encoder *gob.Encoder
}

func (s *spool) add(values []any) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "htmlsieve-rows-"); err != nil {
			return err
		}
		os.Remove(s.file.Name()) // where the system allows it, not even a crash leaves the file
		s.out = bufio.NewWriterSize(s.file, chunkBytes)
		s.encoder = gob.NewEncoder(s.out)
	}
	return s.encoder.Encode(names(values, encodeKey))
}

func (s *spool) each(visit func([]any) error) error {
	if s.file == nil {
		return nil
	}
	err := s.out.Flush()
	for decoder := gob.NewDecoder(io.NewSectionReader(s.file, 0, 1<<62)); err == nil; {
		var keys []string
		var values []any
		if err = decoder.Decode(&keys); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			values, err = decodeKeys(keys)
		}
		if err == nil {
			err = visit(values)
		}
	}
	return err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}
