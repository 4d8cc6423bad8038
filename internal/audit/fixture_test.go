package audit_test

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

// A fixture is a source with records numbered from 1. It is read and written
// without the code under test.
type fixture struct {
	source string
	// values returns the records in order, and snapshot every stored byte.
	values   func() []string
	snapshot func() string
	// set changes a record as another program would.
	set func(id int, html string)
}

var (
	fileKinds     = []string{"folder", "jsonl", "jsonl.gz", "csv", "tsv", "feed"}
	databaseKinds = []string{"sqlite", "postgres", "mysql"}
)

func eachKind(t *testing.T, kinds []string, test func(t *testing.T, kind string)) {
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func allKinds() []string { return append(fileKinds[:len(fileKinds):len(fileKinds)], databaseKinds...) }

func newFixture(t *testing.T, kind, dir string, records []string) fixture {
	switch kind {
	case "folder":
		return folderFixture(t, dir, records)
	case "feed":
		return feedFixture(t, filepath.Join(dir, "posts.xml"), records)
	case "jsonl", "jsonl.gz", "csv", "tsv":
		return exportFixture(t, filepath.Join(dir, "posts."+kind), records)
	}
	db := newDatabase(t, kind, dir, "")
	db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html text, note text)")
	rows := make([][]any, len(records))
	for i, html := range records {
		rows[i] = []any{i + 1, html, "note"}
	}
	db.insert("posts", rows)
	return fixture{
		source:   db.address,
		values:   func() []string { return db.strings("SELECT html FROM posts ORDER BY id") },
		snapshot: func() string { return fmt.Sprintf("%q", db.strings("SELECT * FROM posts ORDER BY id")) },
		set:      func(id int, html string) { db.exec("UPDATE posts SET html = ? WHERE id = ?", html, id) },
	}
}

// folderBytes returns the names, modes and bytes of the files in a folder.
func folderBytes(t *testing.T, dir string) string {
	entries, err := os.ReadDir(dir)
	check(t, err)
	var all strings.Builder
	for _, entry := range entries {
		info, err := entry.Info()
		check(t, err)
		fmt.Fprintln(&all, entry.Name(), info.Mode(), read(t, filepath.Join(dir, entry.Name())))
	}
	return all.String()
}

func folderFixture(t *testing.T, dir string, records []string) fixture {
	path := func(id int) string { return filepath.Join(dir, strconv.Itoa(id)+".html") }
	f := fixture{
		source:   dir,
		snapshot: func() string { return folderBytes(t, dir) },
		set:      func(id int, html string) { check(t, os.WriteFile(path(id), []byte(html), 0o640)) },
		values: func() (values []string) {
			for i := range records {
				values = append(values, read(t, path(i+1)))
			}
			return values
		},
	}
	for i, html := range records {
		f.set(i+1, html)
	}
	return f
}

func zip(text string) string {
	var b bytes.Buffer
	z, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	fmt.Fprint(z, text)
	z.Close()
	return b.String()
}

func unzip(t *testing.T, data string) string {
	z, err := gzip.NewReader(strings.NewReader(data))
	check(t, err)
	text, err := io.ReadAll(z)
	check(t, err)
	return string(text)
}

func exportFixture(t *testing.T, path string, records []string) fixture {
	isCSV, zipped, comma := strings.HasSuffix(path, "sv"), strings.HasSuffix(path, ".gz"), ','
	if strings.HasSuffix(path, ".tsv") {
		comma = '\t'
	}
	save := func(records []string) {
		var b strings.Builder
		rows := [][]string{{"id", "html", "note"}}
		for i, html := range records {
			if rows = append(rows, []string{strconv.Itoa(i + 1), html, "a, b"}); !isCSV {
				quoted, err := json.Marshal(html)
				check(t, err)
				fmt.Fprintf(&b, `{"id": %d,  "html": %s, "n": 1.50}`+"\n", i+1, quoted)
			}
		}
		if isCSV {
			w := csv.NewWriter(&b)
			w.Comma = comma
			check(t, w.WriteAll(rows))
		}
		text := b.String()
		if zipped {
			text = zip(text)
		}
		check(t, os.WriteFile(path, []byte(text), 0o640))
	}
	save(records)
	f := fixture{source: path, snapshot: func() string { return folderBytes(t, filepath.Dir(path)) }}
	f.values = func() (values []string) {
		text := read(t, path)
		if zipped {
			text = unzip(t, text)
		}
		if !isCSV {
			for line := range strings.Lines(text) {
				values = append(values, parse[struct{ HTML string }](t, line).HTML)
			}
			return values
		}
		r := csv.NewReader(strings.NewReader(text))
		r.Comma = comma
		rows, err := r.ReadAll()
		check(t, err)
		for _, row := range rows[1:] {
			values = append(values, row[1])
		}
		return values
	}
	f.set = func(id int, html string) {
		values := f.values()
		values[id-1] = html
		save(values)
	}
	return f
}

func feedFixture(t *testing.T, path string, records []string) fixture {
	save := func(records []string) {
		var b strings.Builder
		for i, html := range records {
			fmt.Fprintf(&b, "<item><guid>%d</guid><content:encoded>%s</content:encoded></item>\n", i+1, []func(string) string{cdata, xmlEscape}[i%2](html))
		}
		overwrite(t, path, "<rss><channel>\n"+b.String()+"</channel></rss>\n")
	}
	save(records)
	f := fixture{source: path, snapshot: func() string { return folderBytes(t, filepath.Dir(path)) }}
	f.values = func() []string {
		var feed struct {
			Values []string `xml:"channel>item>encoded"`
		}
		check(t, xml.Unmarshal([]byte(read(t, path)), &feed))
		return feed.Values
	}
	f.set = func(id int, html string) {
		values := f.values()
		values[id-1] = html
		save(values)
	}
	return f
}

// A database is empty at first, and lasts for one test. Its SQL takes ? and
// double-quoted names, whatever the kind.
type database struct {
	*sql.DB
	t             testing.TB
	kind, address string
}

func newDatabase(t testing.TB, kind, dir, options string) *database {
	open := func(driver, dsn string) *database {
		db, err := sql.Open(driver, dsn)
		check(t, err)
		t.Cleanup(func() { db.Close() })
		return &database{DB: db, t: t, kind: kind}
	}
	if kind == "sqlite" {
		path := filepath.Join(dir, "site #1.db")
		db := open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?_pragma=busy_timeout(20000)&_pragma=synchronous(OFF)")
		db.address = path
		return db
	}
	u, err := url.Parse(testenv.Require(t, "HTMLSIEVE_"+strings.ToUpper(kind)))
	check(t, err)
	password, _ := u.User.Password()
	connect, force := func() *database { return open("pgx", u.String()) }, " WITH (FORCE)"
	if kind == "mysql" {
		force = ""
		connect = func() *database {
			return open("mysql", fmt.Sprintf("%s:%s@tcp(%s)%s?sql_mode='ANSI_QUOTES,STRICT_ALL_TABLES'", u.User.Username(), password, u.Host, u.Path))
		}
	}
	server, name := connect(), "audit_"+strings.ToLower(rand.Text())
	server.exec("CREATE DATABASE " + name + " " + options)
	t.Cleanup(func() { server.exec("DROP DATABASE " + name + force) })
	u.Path = "/" + name
	db := connect()
	db.address = u.String()
	// Undo finds the password as the databases' own clients do.
	t.Setenv(map[string]string{"postgres": "PGPASSWORD", "mysql": "MYSQL_PWD"}[kind], password)
	return db
}

// pick returns the SQL for this kind of database.
func (db *database) pick(sqlite, postgres, mysql string) string {
	return map[string]string{"sqlite": sqlite, "postgres": postgres, "mysql": mysql}[db.kind]
}

func (db *database) placeholders(query string, args []any) string {
	if db.kind != "postgres" || len(args) == 0 {
		return query
	}
	var numbered strings.Builder
	for i, part := range strings.Split(query, "?") {
		if i > 0 {
			fmt.Fprint(&numbered, "$", i)
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}

func (db *database) exec(query string, args ...any) {
	db.t.Helper()
	if _, err := db.Exec(db.placeholders(query, args), args...); err != nil {
		db.t.Fatalf("%.200s: %v", query, err)
	}
}

func (db *database) insert(table string, rows [][]any) {
	db.t.Helper()
	const step = 100
	for ; len(rows) > 0; rows = rows[min(step, len(rows)):] {
		var tuples []string
		var args []any
		for _, row := range rows[:min(step, len(rows))] {
			tuples, args = append(tuples, "(?"+strings.Repeat(", ?", len(row)-1)+")"), append(args, row...)
		}
		db.exec("INSERT INTO "+table+" VALUES "+strings.Join(tuples, ", "), args...)
	}
}

// strings returns each row of a query with its values joined by "|".
func (db *database) strings(query string) (lines []string) {
	db.t.Helper()
	rows, err := db.Query(query)
	check(db.t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	check(db.t, err)
	for rows.Next() {
		values, dest := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range dest {
			dest[i] = &values[i]
		}
		check(db.t, rows.Scan(dest...))
		texts := make([]string, len(values))
		for i, v := range values {
			if texts[i] = v.String; !v.Valid {
				texts[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	check(db.t, rows.Err())
	return lines
}

func (db *database) dump(query string) string {
	db.t.Helper()
	return strings.Join(db.strings(query), "\n")
}
