package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
)

// transactionRows bounds how long a transaction holds its row locks.
const transactionRows = 200

// ErrAmbiguous is the error for a row that cannot be told from another.
var ErrAmbiguous = errors.New("another row has the same key and the same HTML: name a unique key with --key")

// ErrAltered is wrapped by the error for a value that was written, but is not what the journal has.
var ErrAltered = errors.New("undo cannot restore it, but the journal holds its original")

// A tableEditor applies a section to a table.
type tableEditor struct {
	*Application
	*database
	*relation
	key, rest []*column
	// timeouts counts the latest values in a row that waited in vain for a lock.
	timeouts int
}

// An update is one cell of a change.
type update struct {
	change journal.Change
	journal.Cell
}

func (a *Application) applyTable(ctx context.Context) error {
	addr, err := journalAddress(a.Section.Target, a.Address)
	if err != nil {
		return err
	}
	e := tableEditor{Application: a}
	if e.database, err = connect(ctx, addr, true); err == nil {
		defer e.Close()
		err = e.findTable(ctx)
	}
	if err != nil && a.Undo && a.Address == "" {
		return fmt.Errorf("%w (if the database has moved or needs a password, name it after the journal)", addr.wrap(err))
	} else if err != nil {
		return addr.wrap(err)
	}
	return a.inBatches(transactionRows, func(batch []journal.Change) error {
		var updates []update
		for _, c := range batch {
			for _, cell := range c.Cells {
				if !cell.Skipped {
					updates = append(updates, update{c, cell})
				}
			}
		}
		if e.noRollback {
			return addr.wrap(e.commitEach(ctx, updates))
		}
		return addr.wrap(e.commit(ctx, updates))
	})
}

func (e *tableEditor) findTable(ctx context.Context) error {
	target, table := e.Section.Target, e.Section.Target.Table
	// In MySQL a database is a schema, and the one that was named may be a copy.
	if was, err := parseAddress(string(target.Location)); e.kind == MySQL && err == nil && was.databaseName() != "" {
		if name, ok := strings.CutPrefix(table, was.databaseName()+"."); ok {
			table = e.databaseName() + "." + name
		}
	}
	all, err := e.listRelations(ctx)
	if err != nil {
		return err
	}
	i, err := pick("table", names(all, (*relation).fullName), table)
	if err != nil {
		return err
	}
	e.relation = all[i]
	if err := e.describe(ctx, e.database, e.relation); err != nil {
		return err
	}
	var columns []*column
	for _, name := range slices.Concat(target.Key, target.Rest) {
		if columns = append(columns, e.column(name)); e.column(name) == nil {
			return fmt.Errorf("%s no longer has the column %q", table, name)
		}
	}
	e.key, e.rest = columns[:len(target.Key)], columns[len(target.Key):]
	return nil
}

// commit makes the updates in one transaction or, if one is refused, in one each.
func (e *tableEditor) commit(ctx context.Context, updates []update) error {
	if err := e.run(ctx, e.beginWrite); err != nil {
		return err
	}
	outcomes := make([]Outcome, len(updates))
	var refused error
	for i := 0; i < len(updates) && refused == nil; i++ {
		outcomes[i], refused = e.swap(ctx, updates[i])
	}
	if refused == nil {
		refused = e.run(ctx, "COMMIT") // a deferred constraint fails here
	}
	if refused == nil {
		e.timeouts = 0
		for i, u := range updates {
			e.report(u.change, u.Cell, outcomes[i], nil)
		}
		return nil
	}
	_ = e.run(ctx, "ROLLBACK") // a trigger or the failed commit may have ended the transaction
	switch {
	case isStorageFailure(refused) || e.conn.PingContext(ctx) != nil:
		return refused
	case len(updates) > 1:
		return e.commitEach(ctx, updates)
	case !isLockTimeout(refused):
		e.timeouts = 0
	case e.timeouts > 0:
		return fmt.Errorf("another session keeps %s locked: run the command again later: %w", e.Section.Target.Table, refused)
	default:
		e.timeouts++
	}
	e.report(updates[0].change, updates[0].Cell, Failed, refused)
	return nil
}

func (e *tableEditor) commitEach(ctx context.Context, updates []update) error {
	for i := range updates {
		if err := e.commit(ctx, updates[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}

// A place is a column in the rows whose keys hold the values.
type place struct {
	*column
	keys   []*column
	values []any
}

// A census counts the rows at a place, and those that hold the old and the new value.
type census struct{ rows, from, to int }

// swap writes one value if its row holds exactly the expected bytes.
func (e *tableEditor) swap(ctx context.Context, u update) (_ Outcome, err error) {
	p := place{column: e.column(u.Column), keys: e.key}
	if p.values, err = decodeKeys(u.change.Key); err != nil || len(p.values) != len(e.key) || len(e.key) == 0 {
		return Failed, errBadKey
	} else if p.column == nil || p.assignParam == "" {
		return Failed, fmt.Errorf("%s no longer has a column %q for text", e.Section.Target.Table, u.Column)
	}
	fromText, toText := e.values(u.Cell)
	fromText, toText = p.unpadded(fromText), p.unpadded(toText)
	// MySQL cuts spaces that do not fit, even in strict mode, and this table could not take the write back.
	if e.noRollback && !e.Undo && len(toText) > max(len(fromText), p.capacity) && strings.TrimRight(toText, " \t\r\n\x00") != toText {
		return Failed, fmt.Errorf("the new value of %s may be too long for it", p.name)
	}
	var from, to any = []byte(fromText), []byte(toText)
	if e.kind == SQLite && !u.Blob {
		from, to = fromText, toText
	}
	n, err := e.count(ctx, p, from, to)
	if err == nil && n.rows == 0 && e.rowid && len(e.key) > 1 && u.change.Rest == "" {
		// VACUUM has renumbered the rows, so the other keys must do.
		p.keys, p.values = p.keys[1:], p.values[1:]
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
	if same, err := e.sameRest(ctx, p, u.change); err != nil || !same {
		return Changed, err
	}
	if written, err := e.write(ctx, p, from, to); err != nil || written == 0 {
		return Changed, err
	}
	return Applied, e.verify(ctx, p, u, from, to)
}

// verify fails if a trigger or the column's type has altered what undo depends on.
func (e *tableEditor) verify(ctx context.Context, p place, u update, from, to any) error {
	n, err := e.count(ctx, p, from, to)
	switch {
	case err != nil:
		return err
	case n.to != 1 && n.from == 0 && e.noRollback:
		return fmt.Errorf("%s was written and now holds another value, which its table cannot roll back: %w", p.name, ErrAltered)
	case n.to != 1:
		return fmt.Errorf("the database does not keep the new value of %s as it is given", p.name)
	}
	same, err := e.sameRest(ctx, p, u.change)
	if err == nil && !same && !e.Undo {
		return errors.New("a trigger changes the rest of the row, by which undo would find it: name a key with --key")
	}
	return err
}

// sameRest reports whether the row's other values are those that the change was made for.
func (e *tableEditor) sameRest(ctx context.Context, p place, c journal.Change) (bool, error) {
	if c.Rest == "" {
		return true, nil
	}
	values := make([]any, len(e.rest))
	q := e.query("SELECT ", strings.Join(names(e.rest, func(c *column) string { return c.keyRead }), ", "))
	err := e.queryRow(ctx, q.add(" FROM ", e.quoteRelation(e.relation), " WHERE ").equal(p.keys, p.values), pointers(values)...)
	return restChecksum(e.rest, values, c.Cells) == c.Rest, err
}

// holds adds the condition that the column has exactly the value's bytes.
func (e *tableEditor) holds(q *query, c *column, value any) *query {
	if data, ok := value.([]byte); ok && e.kind == MySQL {
		// A statement must fit in one packet, which may have room for only one value.
		return q.add("SHA2(", c.bytes, ", 256) = ").param("?", fmt.Sprintf("%x", sha256.Sum256(data)))
	}
	return q.add(c.bytes, " = ").param(c.bytesParam, value)
}

func (e *tableEditor) count(ctx context.Context, p place, from, to any) (n census, err error) {
	q := e.query("SELECT count(*)")
	for _, value := range []any{from, to} {
		e.holds(q.add(", count(CASE WHEN "), p.column, value).add(" THEN 1 END)")
	}
	err = e.queryRow(ctx, q.add(" FROM ", e.quoteRelation(e.relation), " WHERE ").equal(p.keys, p.values), &n.rows, &n.from, &n.to)
	return n, err
}

func (e *tableEditor) write(ctx context.Context, p place, from, to any) (int64, error) {
	q := e.query(e.update, e.quoteRelation(e.relation), " SET ", p.quoted, " = ").param(p.assignParam, to)
	for _, c := range e.columns {
		if c.touched {
			q.add(", ", c.quoted, " = ", c.quoted)
		}
	}
	e.holds(q.add(" WHERE ").equal(p.keys, p.values).add(" AND "), p.column, from)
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
