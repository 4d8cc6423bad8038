package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// tables is the source whose rows are those of some or all tables of a database.
type tables struct {
	*database
	options Options
	list    []*table
	// unread holds the reasons why a part of the database is missing from list.
	unread []error
	// tooLarge is what a query gives in place of a value past the limit.
	tooLarge string
	// total is an estimate of the rows, and done counts them.
	total, done int64
}

func openDatabase(ctx context.Context, a address, o Options) (Source, error) {
	d, err := connect(ctx, a, false)
	if err != nil {
		return nil, a.wrap(err)
	}
	s := &tables{database: d, options: o, tooLarge: rand.Text()}
	if err := s.choose(ctx); err != nil {
		d.Close()
		return nil, a.wrap(err)
	}
	return s, nil
}

// relations returns those that were named, or else all that store rows of their own.
func (s *tables) relations(ctx context.Context) (chosen []*relation, err error) {
	all, err := s.listRelations(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range s.options.Tables {
		r, err := findRelation(all, name)
		if err != nil {
			return nil, fmt.Errorf("--table: %w", err)
		} else if !slices.Contains(chosen, r) {
			chosen = append(chosen, r)
		}
	}
	if chosen == nil {
		chosen = slices.DeleteFunc(all, func(r *relation) bool { return !r.stored })
	}
	if len(chosen) == 0 {
		return nil, errors.New("the database has no table: check its name, or name a view with --table")
	}
	return chosen, nil
}

func (s *tables) choose(ctx context.Context) error {
	relations, err := s.relations(ctx)
	if err != nil {
		return err
	}
	o, whole := s.options, len(s.options.Tables) == 0
	// The only table that a name alone finds stands for the database, if it has the default column.
	near := slices.DeleteFunc(slices.Clone(relations), func(r *relation) bool { return !r.visible || r.view })
	if whole && len(near) == 1 && len(o.Columns) == 0 {
		if err := s.describe(ctx, s.database, near[0]); err != nil {
			return err
		} else if near[0].column(defaultColumn) != nil {
			relations, whole = near, false
		}
	}
	if len(o.Tables) == 0 && s.kind == MySQL {
		if err := s.checkMySQLSeesAll(ctx); err != nil {
			s.unread = append(s.unread, err)
		}
	}
	var refusal error // of a table that lacks the columns
	used := map[string]bool{}
	for _, r := range relations {
		if r.columns == nil {
			if err := s.describe(ctx, s.database, r); err != nil {
				s.unread = append(s.unread, fmt.Errorf("%s: %w", r.name, err))
				continue
			}
		}
		t := &table{relation: r, path: r.name, only: whole && r.inherited}
		if !r.visible && len(relations) > 1 {
			t.path = r.fullName()
		}
		err := t.chooseColumns(o, whole, used)
		if errors.Is(err, errNoSuchName) && whole {
			refusal = err
			continue
		} else if err == nil && len(t.read) > 0 {
			err = s.add(t, len(relations) == 1, used)
		}
		if err != nil {
			return err
		}
	}
	if len(relations) == 1 && refusal != nil {
		return refusal
	}
	for _, name := range slices.Concat(o.named(), o.Key) {
		if !used[name] && s.unread == nil {
			return fmt.Errorf("no table that is read has a column %q: the tables are %s", name, list(names(relations, func(r *relation) string { return r.name })))
		}
	}
	if len(s.list) == 1 && len(s.list[0].read) == 1 {
		s.list[0].public[0].Alone = true
	}
	return nil
}

// add completes a table that has columns to read. alone says that there is no other.
func (s *tables) add(t *table, alone bool, used map[string]bool) error {
	key := s.options.Key
	if !alone && slices.ContainsFunc(key, func(name string) bool { return t.column(name) == nil }) {
		key = nil
	}
	for _, name := range key {
		used[name] = true
	}
	if err := t.chooseKeys(key, s.options.Fix); err != nil {
		return err
	}
	for i, c := range t.read {
		t.public[i].ReadOnly = t.whyReadOnly(c)
	}
	if first := t.public[0]; s.options.Fix && alone && len(t.read) == 1 && first.Named && first.ReadOnly != nil {
		return fmt.Errorf("%s cannot be fixed: %w", first, first.ReadOnly)
	}
	t.target = &journal.Target{
		Kind: s.kind, Location: journal.Bytes(s.location), Env: s.env, Table: t.fullName(),
		Key: columnNames(t.keys[:t.identity]), Rest: columnNames(t.rest),
	}
	s.list, s.total = append(s.list, t), s.total+max(t.rows, 0)
	return nil
}

func (s *tables) scan(ctx context.Context, emit func(Row) error) error {
	for _, err := range s.unread {
		if err := emit(Row{Failure: s.wrap(err)}); err != nil {
			return err
		}
	}
	for _, t := range s.list {
		var number int64
		var stopped error
		err := s.eachRow(ctx, t, func(values []any) error {
			number, s.done = number+1, s.done+1
			r := Row{Path: t.path, Target: t.target, number: number, table: t, values: values, size: sizeOf(values)}
			if s.total > 0 {
				r.Done = min(float32(s.done)/float32(s.total), 1)
			}
			stopped = emit(r)
			return stopped
		})
		if stopped != nil {
			return stopped
		} else if err != nil && s.conn.PingContext(ctx) != nil {
			return s.wrap(err)
		}
		if err = cmp.Or(err, t.unread()); err != nil {
			if err := emit(Row{Failure: s.wrap(fmt.Errorf("%s: %w", t.path, err))}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (*tables) finish() error { return nil }

func (s *tables) Load(r *Row) {
	t := r.table
	r.Key, r.Records = t.name(r), r.Records[:0]
	for i, c := range t.read {
		record := Record{Column: t.public[i], Encoding: c.encoding, Narrow: c.narrow, JSON: c.json, Blob: c.blob, index: i}
		switch v := r.values[i].(type) {
		case string:
			record.Data = v
			record.Blob = c.blob && (s.kind != SQLite || v == s.tooLarge)
		case []byte:
			record.Data, record.Blob = string(v), c.blob || s.kind == SQLite
		default: // SQLite keeps a number in any column, and text in one for numbers
			if !record.Column.Named && (v != nil || c.numeric) {
				continue
			}
			record.Null = v == nil
			if v != nil {
				record.Data = fmt.Sprint(v)
			}
		}
		if record.Data == s.tooLarge {
			record.Data, record.Err = "", ErrTooLarge
		}
		s.settleEncoding(&record, c)
		r.Records = append(r.Records, record)
	}
}

func (s *tables) settleEncoding(r *Record, c *column) {
	switch {
	case c.foreign && !input.IsASCII(r.Data):
		r.Encoding, r.Guessed = cmp.Or(s.options.Encoding, input.GuessEncoding), s.options.Encoding == ""
	case s.kind == SQLite && !r.Blob && s.options.Encoding == "" && utf8.ValidString(r.Data):
		r.Encoding, r.Valid = input.UTF8, true
	case r.Encoding == input.GuessEncoding && utf8.ValidString(r.Data):
		// Old applications keep UTF-8 in latin1 columns. Read as latin1, cleaning would break its sequences.
		r.Encoding = ""
	}
}

func (s *tables) Change(r *Row, fixed []Record) (c journal.Change, err error) {
	t := r.table
	for _, f := range fixed {
		c.Cells = append(c.Cells, journal.Cell{
			Column: f.Column.Name, Blob: f.Blob && s.kind == SQLite, Before: journal.Bytes(*f.original), After: journal.Bytes(f.Data),
		})
	}
	keys := r.values[len(t.read):]
	for _, key := range keys[:t.identity] {
		c.Key = append(c.Key, journal.Bytes(encodeKey(key)))
	}
	// The rowid of a deleted row is given to the next.
	if declared := keys[min(1, t.identity):t.identity]; t.rest != nil && (len(declared) == 0 || slices.Contains(declared, nil)) {
		c.Rest = restChecksum(t.rest, keys[len(t.keys):], c.Cells)
	}
	return c, nil
}

func (s *tables) Hazards(ctx context.Context, target *journal.Target) (Hazards, error) {
	t := s.list[slices.IndexFunc(s.list, func(t *table) bool { return t.target == target })]
	h, err := s.hazards(ctx, s.database, t.relation)
	return h, s.wrap(err)
}
