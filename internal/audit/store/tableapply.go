package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
)

// transactionRows bounds how long a transaction holds its row locks.
const transactionRows = 200

// ErrAmbiguous is the error for a row that cannot be told from another.
var ErrAmbiguous = errors.New("another row has the same key and the same HTML: name a unique key with --key")

// A tableEditor applies a section to a table.
type tableEditor struct {
	*Application
	*table
	key []*column
}

func (a *Application) applyTable(ctx context.Context) error {
	target := a.Section.Target
	addr, err := journalAddress(target, a.Address)
	if err != nil {
		return err
	}
	t, err := openTable(ctx, addr, Options{Table: target.Table, Column: target.Column, Key: target.Key}, true)
	if err != nil && a.Undo && a.Address == "" {
		return fmt.Errorf("%w (if the database has moved or needs a password, name it after the journal)", err)
	} else if err != nil {
		return err
	}
	defer t.Close()
	e := tableEditor{Application: a, table: t}
	for _, i := range t.label {
		e.key = append(e.key, t.keys[i])
	}
	return a.inBatches(transactionRows, func(batch []journal.Change) error { return t.wrap(e.commit(ctx, batch)) })
}

// commit applies the changes in one transaction or, if a row is refused, in one each.
func (e *tableEditor) commit(ctx context.Context, batch []journal.Change) error {
	if err := e.run(ctx, e.beginWrite...); err != nil {
		return err
	}
	outcomes := make([]Outcome, len(batch))
	var refused error
	for i := 0; i < len(batch) && refused == nil; i++ {
		outcomes[i], refused = e.swap(ctx, batch[i])
	}
	if refused == nil {
		if err := e.run(ctx, "COMMIT"); err != nil {
			return err
		}
		for i, c := range batch {
			e.report(c, outcomes[i], nil)
		}
		return nil
	}
	if e.run(ctx, "ROLLBACK") != nil {
		return refused // the connection or the disk has failed, not the row
	}
	if len(batch) == 1 {
		e.report(batch[0], Failed, refused)
		return nil
	}
	for i := range batch {
		if err := e.commit(ctx, batch[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}

// A place is the rows whose columns hold the values.
type place struct {
	columns []*column
	values  []any
}

// A census counts the rows at a place, and those that hold the old and the new value.
type census struct{ rows, from, to int }

// swap writes one row if it holds exactly the expected bytes.
func (e *tableEditor) swap(ctx context.Context, c journal.Change) (_ Outcome, err error) {
	if len(c.Key) != len(e.key) || len(e.key) == 0 {
		return Failed, errBadKey
	}
	p := place{e.key, make([]any, len(c.Key))}
	for i, key := range c.Key {
		if p.values[i], err = decodeKey(key); err != nil {
			return Failed, err
		}
	}
	fromText, toText := e.values(c)
	var from, to any = []byte(fromText), []byte(toText)
	if e.kind == SQLite && !c.Blob {
		from, to = fromText, toText
	}
	n, err := e.count(ctx, p, from, to)
	if err == nil && n.rows == 0 && e.rel.rowid && len(e.key) > 1 {
		// VACUUM has renumbered the rows, so the other keys must do.
		p = place{p.columns[1:], p.values[1:]}
		n, err = e.count(ctx, p, from, to)
	}
	switch {
	case err != nil:
		return Failed, err
	case n.from == 0 && n.to > 0:
		return Already, nil
	case n.from == 0:
		return Changed, nil
	case n.from > 1 || n.to > 0:
		return Failed, ErrAmbiguous
	}
	if written, err := e.write(ctx, p, from, to); err != nil || written == 0 {
		return Changed, err
	}
	// A trigger or the column's type may have altered the value, and then it could not be undone.
	if n, err = e.count(ctx, p, from, to); err == nil && n.to != 1 {
		err = fmt.Errorf("the database does not keep the new value of %s as it is given", e.html.name)
	}
	return Applied, err
}

// holds adds the condition that the column has exactly the value's bytes.
func (e *tableEditor) holds(q *query, value any) *query {
	if data, ok := value.([]byte); ok && e.kind == MySQL {
		// A statement must fit in one packet, which may have room for only one value.
		return q.add("SHA2(", e.html.bytes, ", 256) = ").param("?", fmt.Sprintf("%x", sha256.Sum256(data)))
	}
	return q.add(e.html.bytes, " = ").param(e.html.bytesParam, value)
}

func (e *tableEditor) count(ctx context.Context, p place, from, to any) (n census, err error) {
	q := e.query("SELECT count(*)")
	for _, value := range []any{from, to} {
		e.holds(q.add(", count(CASE WHEN "), value).add(" THEN 1 END)")
	}
	stmt, err := e.prepare(ctx, q.add(" FROM ", e.quoteRelation(e.rel), " WHERE ").equal(p.columns, p.values))
	if err == nil {
		err = stmt.QueryRowContext(ctx, q.args...).Scan(&n.rows, &n.from, &n.to)
	}
	return n, err
}

func (e *tableEditor) write(ctx context.Context, p place, from, to any) (int64, error) {
	q := e.query(e.update, e.quoteRelation(e.rel), " SET ", e.html.quoted, " = ").param(e.html.assignParam, to)
	for _, c := range e.rel.columns {
		if c.touched {
			q.add(", ", c.quoted, " = ", c.quoted)
		}
	}
	e.holds(q.add(" WHERE ").equal(p.columns, p.values).add(" AND "), from)
	stmt, err := e.prepare(ctx, q)
	if err != nil {
		return 0, err
	}
	result, err := stmt.ExecContext(ctx, q.args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
