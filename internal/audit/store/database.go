package store

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A dialect is what differs between databases.
type dialect struct {
	driver, dsn string
	// setUp runs once. beginRead and beginWrite start a transaction.
	setUp, beginRead, beginWrite []string
	// tables lists schema, name, whether the name alone finds it, and whether it is a view.
	tables string
	// describe fills in the columns and keys of a relation.
	describe func(context.Context, *database, *relation) error
	// update starts an UPDATE statement.
	update    string
	quoteMark string
	// numbered says that placeholders are $1, $2 and so on.
	numbered bool
	// hexBytes says that a parameter must be UTF-8, so that other bytes travel as hex.
	hexBytes bool
	// rowValues says that an index serves (a, b) > (?, ?).
	rowValues bool
}

// A relation is a table or view.
type relation struct {
	schema, name string
	view         bool
	columns      []*column
	// unique is a key without NULLs, if there is one.
	unique []*column
	// rowid is set if unique is SQLite's hidden key, which VACUUM may renumber.
	// primary is then the declared key, if any.
	rowid   bool
	primary []*column
	// rows is an estimate.
	rows int64
}

// A column holds the SQL that reads and writes it exactly. A ? in an
// expression that takes a parameter stands for it.
type column struct {
	name, quoted, typeName string
	// As a key: the expression to select, and the parameter that equals what it gave.
	keyRead, keyParam string
	// As HTML: the stored bytes, their number, a parameter to compare with
	// them, and one to assign. bytes is empty if the type holds no text.
	bytes, length, bytesParam, assignParam string
	// encoding is the standard's label, or "" if only the bytes can tell.
	encoding string
	// foreign says that the column has an encoding that we cannot read.
	foreign bool
	narrow  bool
	// touched says that every UPDATE changes the column unless it is assigned.
	touched bool
}

// A database is one connection.
type database struct {
	dialect
	address
	pool     *sql.DB
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
}

func connect(ctx context.Context, a address, write bool) (_ *database, err error) {
	d := &database{address: a, prepared: map[string]*sql.Stmt{}}
	switch a.kind {
	case SQLite:
		d.dialect = sqliteDialect(a.sqliteDSN(write))
	case Postgres:
		d.dialect = postgresDialect(a.postgresDSN())
	default:
		d.dialect = mysqlDialect(a.mysqlDSN())
	}
	if d.pool, err = sql.Open(d.driver, d.dsn); err != nil {
		return nil, err
	}
	if d.conn, err = d.pool.Conn(ctx); err == nil {
		err = d.run(ctx, d.setUp...)
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close ends the connection, which rolls back an open transaction.
func (d *database) Close() {
	for _, stmt := range d.prepared {
		stmt.Close()
	}
	if d.conn != nil {
		d.conn.Close()
	}
	d.pool.Close()
}

func (d *database) run(ctx context.Context, statements ...string) error {
	for _, s := range statements {
		if _, err := d.conn.ExecContext(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// each runs a query, and calls visit after scanning each row into dest.
func (d *database) each(ctx context.Context, text string, args, dest []any, visit func() error) error {
	rows, err := d.conn.QueryContext(ctx, text, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (d *database) prepare(ctx context.Context, q *query) (stmt *sql.Stmt, err error) {
	if stmt = d.prepared[q.text.String()]; stmt == nil {
		if stmt, err = d.conn.PrepareContext(ctx, q.text.String()); err == nil {
			d.prepared[q.text.String()] = stmt
		}
	}
	return stmt, err
}

func (d *database) quote(name string) string {
	return d.quoteMark + strings.ReplaceAll(name, d.quoteMark, d.quoteMark+d.quoteMark) + d.quoteMark
}

func (d *database) quoteRelation(r *relation) string {
	return d.quote(r.schema) + "." + d.quote(r.name)
}

// find returns the relation with the name, which may have its schema before
// it. With no name, the database must have only one table.
func (d *database) find(ctx context.Context, name string) (*relation, error) {
	var all, near, tables []*relation
	var r relation
	var visible bool
	err := d.each(ctx, d.tables, nil, []any{&r.schema, &r.name, &visible, &r.view}, func() error {
		found := new(r)
		if all = append(all, found); visible {
			near = append(near, found)
		}
		if visible && !r.view {
			tables = append(tables, found)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	bare := names(near, func(r *relation) string { return r.name })
	if name == "" {
		if len(tables) != 1 {
			return nil, fmt.Errorf("name a table with --table: the database has %s", list(bare))
		}
		return tables[0], d.describe(ctx, d, tables[0])
	}
	i, err := pick("table", bare, name)
	if errors.Is(err, errNoSuchName) && strings.Contains(name, ".") {
		near = all
		i, err = pick("table", names(all, (*relation).fullName), name)
	}
	if err != nil {
		return nil, fmt.Errorf("--table: %w", err)
	}
	return near[i], d.describe(ctx, d, near[i])
}

func (r *relation) fullName() string { return r.schema + "." + r.name }

func names[T any](items []T, name func(T) string) []string {
	out := make([]string, len(items))
	for i, item := range items {
		out[i] = name(item)
	}
	return out
}

func columnNames(columns []*column) []string {
	return names(columns, func(c *column) string { return c.name })
}

// chooseUnique takes the first usable index from a query that lists the name
// of an index, one of its columns, and whether that column can serve in a key.
func (d *database) chooseUnique(ctx context.Context, r *relation, text string, args ...any) error {
	var order []string
	keys, unusable := map[string][]*column{}, map[string]bool{}
	var index, name string
	var usable bool
	err := d.each(ctx, text, args, []any{&index, &name, &usable}, func() error {
		order = append(order, index)
		if i, err := pick("column", columnNames(r.columns), name); err == nil && usable {
			keys[index] = append(keys[index], r.columns[i])
		} else {
			unusable[index] = true
		}
		return nil
	})
	for _, index := range order {
		if !unusable[index] {
			r.unique = keys[index]
			break
		}
	}
	return err
}

// A query is a statement being built.
type query struct {
	*dialect
	text strings.Builder
	args []any
}

func (d *database) query(parts ...string) *query { return (&query{dialect: &d.dialect}).add(parts...) }

func (q *query) add(parts ...string) *query {
	for _, part := range parts {
		q.text.WriteString(part)
	}
	return q
}

// param adds an expression whose ? stands for the value.
func (q *query) param(expression string, value any) *query {
	if data, ok := value.([]byte); ok && q.hexBytes && !utf8.Valid(data) {
		expression, value = strings.Replace(expression, "?", "UNHEX(?)", 1), hex.EncodeToString(data)
	}
	if q.args = append(q.args, value); q.numbered {
		expression = strings.Replace(expression, "?", "$"+strconv.Itoa(len(q.args)), 1)
	}
	return q.add(expression)
}

// equal adds the condition that the columns hold the values, which may be NULL.
func (q *query) equal(columns []*column, values []any) *query {
	q.add("1 = 1")
	for i, c := range columns {
		if values[i] == nil {
			q.add(" AND ", c.quoted, " IS NULL")
		} else {
			q.add(" AND ", c.quoted, " = ").param(c.keyParam, values[i])
		}
	}
	return q
}
