package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

const pageRows = 2000

// A table is the source whose records are the values of one column.
type table struct {
	*database
	rel     *relation
	options Options
	html    *column
	// keys holds the columns of the unique key, then the others that name a row.
	keys []*column
	// label holds the indexes in keys of the columns that name a row in reports.
	label []int
	// identity is the number of keys by which a fix finds a row.
	identity int
}

func openTable(ctx context.Context, a address, o Options, write bool) (*table, error) {
	d, err := connect(ctx, a, write)
	if err != nil {
		return nil, a.wrap(err)
	}
	t := &table{database: d, options: o}
	if t.rel, err = d.find(ctx, o.Table); err == nil {
		err = t.chooseColumns()
	}
	if err != nil {
		d.Close()
		return nil, a.wrap(err)
	}
	return t, nil
}

func (t *table) chooseColumns() error {
	all := columnNames(t.rel.columns)
	i, err := pick("column", all, cmp.Or(t.options.Column, defaultColumn))
	if err != nil {
		return fmt.Errorf("--column: in %s, %w", t.rel.name, err)
	}
	if t.html = t.rel.columns[i]; t.html.bytes == "" {
		return fmt.Errorf("--column: %s has the type %s, which cannot be audited", t.html.name, t.html.typeName)
	}
	named, err := pickKey(all, t.options.Key)
	if err != nil {
		return err
	}
	label := t.rel.unique
	if t.rel.rowid {
		label = t.rel.primary
	}
	if len(t.options.Key) > 0 || len(label) == 0 {
		label = nil
		for _, i := range named {
			label = append(label, t.rel.columns[i])
		}
	}
	if len(label) == 0 {
		label = t.rel.unique
	}
	t.keys = slices.Clone(t.rel.unique)
	for _, c := range label {
		if !slices.Contains(t.keys, c) {
			t.keys = append(t.keys, c)
		}
		t.label = append(t.label, slices.Index(t.keys, c))
	}
	if t.identity = len(t.rel.unique); t.rel.rowid || t.identity == 0 {
		t.identity = len(t.keys)
	}
	return nil
}

func (c *column) setEncoding(label string) {
	var err error
	if c.encoding, err = input.EncodingName(label); err != nil {
		c.foreign = true
	}
}

// Scan reads in pages along the unique key, so that no transaction lasts. A
// table without one is streamed by a single query: pages along any other key
// would miss rows or cost a full scan each.
func (t *table) Scan(ctx context.Context, emit func(Record) error) error {
	var size sql.NullInt64
	var value any
	keys := make([]any, len(t.keys))
	dest := []any{&size, &value}
	for i := range keys {
		dest = append(dest, &keys[i])
	}
	var last []any
	var row int64
	visit := func() error {
		row++
		last = slices.Clone(keys)
		for i, key := range last {
			if text, ok := key.([]byte); ok && t.kind != SQLite {
				last[i] = string(text)
			}
		}
		return emit(t.record(row, last, size, value))
	}
	for {
		q, before := t.page(last), row
		err := t.run(ctx, t.beginRead...)
		if err == nil {
			err = t.each(ctx, q.text.String(), q.args, dest, visit)
		}
		if err == nil {
			err = t.run(ctx, "COMMIT")
		}
		if err != nil || row-before < pageRows || t.rel.unique == nil {
			return t.wrap(err)
		}
	}
}

// page returns the query for the rows after the given keys.
func (t *table) page(after []any) *query {
	c, unique := t.html, t.rel.unique
	// The aliases keep ORDER BY from taking a selected expression for a column.
	q := t.query("SELECT ", c.length, " AS htmlsieve_size, CASE WHEN ", c.length, " <= ", strconv.Itoa(t.options.MaxBytes),
		" THEN ", c.bytes, " END AS htmlsieve_value")
	for i, key := range t.keys {
		q.add(", ", key.keyRead, " AS htmlsieve_key", strconv.Itoa(i))
	}
	q.add(" FROM ", t.quoteRelation(t.rel))
	if unique == nil {
		return q
	}
	order := strings.Join(names(unique, func(c *column) string { return c.quoted }), ", ")
	switch {
	case after == nil:
	case t.rowValues:
		before := " WHERE (" + order + ") > ("
		for i, key := range unique {
			q.add(before).param(key.keyParam, after[i])
			before = ", "
		}
		q.add(")")
	default:
		before := " WHERE "
		for i, key := range unique {
			q.add(before).equal(unique[:i], after).add(" AND ", key.quoted, " > ").param(key.keyParam, after[i])
			before = " OR "
		}
	}
	return q.add(" ORDER BY ", order, " LIMIT ", strconv.Itoa(pageRows))
}

func (t *table) record(row int64, keys []any, size sql.NullInt64, value any) Record {
	r := Record{Path: t.rel.name, row: row, keys: keys, Null: !size.Valid}
	if t.rel.rows > 0 {
		r.Done = min(float32(row)/float32(t.rel.rows), 1)
	}
	switch v := value.(type) {
	case string:
		r.Data = v
	case []byte:
		r.Data, r.blob = string(v), t.kind == SQLite
	case nil:
		if size.Int64 > 0 {
			r.Err = ErrTooLarge
		}
	default: // SQLite keeps numbers in any column
		r.Data = fmt.Sprint(v)
	}
	return r
}

func (t *table) Load(r *Record) {
	for n, i := range t.label {
		if n > 0 {
			r.Key += ","
		}
		r.Key += keyText(r.keys[i])
	}
	if t.label == nil {
		r.Key = fmt.Sprint("row ", r.row)
	} else if r.Key == "" {
		r.Key = `""`
	}
	r.Encoding, r.Narrow = t.html.encoding, t.html.narrow
	switch {
	case t.html.foreign && !IsASCII(r.Data):
		r.Encoding, r.Guessed = cmp.Or(t.options.Encoding, input.GuessEncoding), t.options.Encoding == ""
	case t.kind == SQLite && !r.blob && t.options.Encoding == "" && utf8.ValidString(r.Data):
		r.Encoding = input.UTF8
	case r.Encoding == input.GuessEncoding && utf8.ValidString(r.Data):
		// Old applications keep UTF-8 in latin1 columns. Read as latin1, cleaning would break its sequences.
		r.Encoding = ""
	}
}

func keyText(key any) string {
	switch v := key.(type) {
	case nil:
		return "NULL"
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case []byte:
		return fmt.Sprintf("%X", v)
	}
	return fmt.Sprint(key)
}

func (t *table) Target() (journal.Target, error) {
	identity := t.keys[:t.identity]
	var err error
	switch {
	case t.rel.view:
		err = fmt.Errorf("%s is a view: fix the table behind it", t.rel.name)
	case len(identity) == 0:
		err = fmt.Errorf("%s has no primary key: name the columns that identify a row with --key", t.rel.name)
	case slices.Contains(identity, t.html):
		err = errors.New("a column that is part of the key cannot be fixed")
	}
	return journal.Target{
		Kind: t.kind, Location: journal.Bytes(t.location), Env: t.env,
		Table: t.rel.fullName(), Column: t.html.name, Key: columnNames(identity),
	}, t.wrap(err)
}

func (t *table) Change(r *Record, data string) (journal.Change, error) {
	c := journal.Change{Blob: r.blob, Before: journal.Bytes(r.Data), After: journal.Bytes(data)}
	for _, key := range r.keys[:t.identity] {
		c.Key = append(c.Key, encodeKey(key))
	}
	return c, nil
}

// encodeKey keeps a key's type, as SQLite tells 1 from '1'.
func encodeKey(key any) journal.Bytes {
	switch v := key.(type) {
	case nil:
		return "null"
	case []byte:
		return "blob:" + journal.Bytes(v)
	case int64:
		return journal.Bytes(fmt.Sprint("integer:", v))
	case float64:
		return journal.Bytes(fmt.Sprint("real:", v))
	}
	return journal.Bytes(fmt.Sprint("text:", key))
}

func decodeKey(key journal.Bytes) (value any, err error) {
	switch kind, text, _ := strings.Cut(string(key), ":"); kind {
	case "null":
	case "blob":
		value = []byte(text)
	case "integer":
		value, err = strconv.ParseInt(text, 10, 64)
	case "real":
		value, err = strconv.ParseFloat(text, 64)
	case "text":
		value = text
	default:
		err = errBadKey
	}
	return value, err
}
