package store

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

// A dialect is what differs between databases.
type dialect struct {
	// setUp runs once, if it is set. beginRead and beginWrite start a transaction.
	setUp, beginRead, beginWrite string
	// tables lists schema, name, and whether a relation is visible, a view and stored.
	tables string
	// describe fills in the columns and keys of a relation.
	describe func(context.Context, *database, *relation) error
	hazards  func(context.Context, *database, *relation) (Hazards, error)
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
	// visible says that the name alone finds it, and stored that an audit of the whole database reads it.
	visible, view, stored bool
	// inherited says that a query also gives the rows of other tables.
	inherited bool
	// noRollback says that the table's engine has no transactions.
	noRollback bool
	// These say that this account may not see all of the table.
	hiddenRows, hiddenColumns bool
	columns                   []*column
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
	// them, and one to assign. bytes is empty if the type holds no text, and
	// assignParam if it cannot be written.
	bytes, length, bytesParam, assignParam string
	// encoding is the standard's label, or "" if only the bytes can tell.
	encoding string
	// foreign says that the column has an encoding that we cannot read.
	foreign bool
	narrow  bool
	// These say what the type is meant for.
	json, blob, numeric bool
	generated           bool
	// pad is the space that a type of fixed width drops from the end, and capacity the most characters in MySQL.
	pad      string
	capacity int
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
		d.dialect = sqliteDialect
		d.pool, err = sql.Open("sqlite", a.sqliteDSN(write))
	case Postgres:
		d.dialect = postgresDialect
		d.pool, err = openPostgres(a)
	default:
		d.dialect = mysqlDialect
		d.pool, err = openMySQL(a)
	}
	if err != nil {
		return nil, err
	}
	if d.conn, err = d.pool.Conn(ctx); err == nil && d.setUp != "" {
		err = d.run(ctx, d.setUp)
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

func (d *database) run(ctx context.Context, statement string) error {
	_, err := d.conn.ExecContext(ctx, statement)
	return err
}

// isLockTimeout reports that a statement gave up waiting for another session.
func isLockTimeout(err error) bool {
	const lockNotAvailable = "55P03"
	pg, isPostgres := errors.AsType[*pgconn.PgError](err)
	return isPostgres && pg.Code == lockNotAvailable || mysqlCode(err) == mysqlLockWaitTimeout || sqliteCode(err) == sqlite3.SQLITE_BUSY
}

// isStorageFailure reports an error that the next row would meet too.
func isStorageFailure(err error) bool {
	return slices.Contains([]int{sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY}, sqliteCode(err))
}

// strings returns the one column of a query.
func (d *database) strings(ctx context.Context, text string, args ...any) (all []string, err error) {
	var s string
	err = d.each(ctx, text, args, []any{&s}, func() error {
		all = append(all, s)
		return nil
	})
	return all, err
}

func (d *database) queryRow(ctx context.Context, q *query, dest ...any) error {
	stmt, err := d.prepare(ctx, q)
	if err != nil {
		return err
	}
	return stmt.QueryRowContext(ctx, q.args...).Scan(dest...)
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

func (d *database) listRelations(ctx context.Context) (all []*relation, err error) {
	var r relation
	err = d.each(ctx, d.tables, nil, []any{&r.schema, &r.name, &r.visible, &r.view, &r.stored}, func() error {
		all = append(all, new(r))
		return nil
	})
	return all, err
}

// findRelation returns the relation with the name, which may have its schema before it.
func findRelation(all []*relation, name string) (*relation, error) {
	near := slices.DeleteFunc(slices.Clone(all), func(r *relation) bool { return !r.visible })
	i, err := pick("table", names(near, func(r *relation) string { return r.name }), name)
	if errors.Is(err, errNoSuchName) && strings.Contains(name, ".") {
		near = all
		i, err = pick("table", names(all, (*relation).fullName), name)
	}
	if err != nil {
		return nil, err
	}
	return near[i], nil
}

// column returns the column with the name, or nil.
func (r *relation) column(name string) *column {
	if i, err := pick("column", columnNames(r.columns), name); err == nil {
		return r.columns[i]
	}
	return nil
}

func (c *column) setEncoding(label string) {
	var err error
	c.encoding, err = input.EncodingName(label)
	c.foreign = err != nil
}

// unpadded returns a value as a column of fixed width gives it back.
func (c *column) unpadded(value string) string {
	for c.pad != "" && strings.HasSuffix(value, c.pad) {
		value = value[:len(value)-len(c.pad)]
	}
	return value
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
		if c := r.column(name); c != nil && usable {
			keys[index] = append(keys[index], c)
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
