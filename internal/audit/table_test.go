package audit_test

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each table has more rows than a page, and an unsafe one among every hundred.
func TestKeys(t *testing.T) {
	const rows = 2500
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		for name, c := range map[string]struct {
			columns string
			keys    func(i int) []any
			flag    string
		}{
			"text":  {"a varchar(20) PRIMARY KEY", func(i int) []any { return []any{fmt.Sprint([]string{"a", "B", "é'", "_"}[i%4], i)} }, ""},
			"large": {"a bigint PRIMARY KEY", func(i int) []any { return []any{int64(1<<62 + i)} }, ""},
			"decimal": {"a decimal(30, 2) PRIMARY KEY", func(i int) []any {
				return []any{fmt.Sprintf(db.pick("%d.5", "100000000000000000000%04d.5", "100000000000000000000%04d.5"), i)}
			}, ""},
			"real":      {"a float4 PRIMARY KEY", func(i int) []any { return []any{1000 + float64(i)/700} }, ""},
			"binary":    {"a " + db.pick("blob", "bytea", "varbinary(9)") + " PRIMARY KEY", func(i int) []any { return []any{[]byte{byte(i), 0xff, byte(i >> 8)}} }, ""},
			"time":      {"a " + db.pick("timestamp", "timestamptz", "datetime(6)") + " PRIMARY KEY", func(i int) []any { return []any{fmt.Sprintf("2020-01-02 03:04:05.%06d", i)} }, ""},
			"composite": {"a " + db.pick("text", "text", "enum('z', 'y')") + ", b integer, PRIMARY KEY (a, b)", func(i int) []any { return []any{[]string{"z", "y"}[i%2], i / 2} }, ""},
			"unique":    {"a integer NOT NULL UNIQUE", func(i int) []any { return []any{-i} }, ""},
			"label":     {"a integer PRIMARY KEY, b integer", func(i int) []any { return []any{i, 1} }, "--key=B"},
			"repeated":  {"a integer", func(i int) []any { return []any{[]any{1, 2, nil}[i%3]} }, "--key=a"},
		} {
			t.Run(name, func(t *testing.T) {
				table, suffix := `"`+name+` ""t`+"`"+`"`, ""
				if kind == "sqlite" && name == "composite" {
					suffix = " WITHOUT ROWID"
				}
				db.exec("CREATE TABLE " + table + ` ("the ""Body" text, ` + c.columns + ")" + suffix)
				data := make([][]any, rows)
				for i := range data {
					html := fmt.Sprintf("<p>%d</p>", i)
					if i%100 == 99 {
						html = fmt.Sprintf("<p onclick=a>%d</p>", i)
					}
					data[i] = append([]any{html}, c.keys(i)...)
				}
				db.insert(table, data)
				dump := func() string {
					return strings.Join(slices.Sorted(slices.Values(db.strings(`SELECT "the ""Body" FROM `+table))), "\n")
				}
				before := dump()
				s, journal := fix(t, 0, append(strings.Fields(c.flag), db.address, "--table", strings.ToUpper(name)+` "t`+"`", `--column=THE "body`)...)
				equal(t, "classes", classes(s), [5]int{rows, 25, 0, 0, rows - 25})
				equal(t, "handlers left", strings.Count(dump(), "onclick"), 0)
				undo(t, 0, journal)
				equal(t, "table", dump(), before)
			})
		}
	})
}

func TestRowsThatCannotBeToldApart(t *testing.T) {
	eachKind(t, []string{"postgres", "mysql"}, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, "", "")
		db.exec("CREATE TABLE posts (n integer, html text)")
		db.insert("posts", [][]any{{1, unsafeHTML}, {1, unsafeHTML}, {2, unsafeHTML}, {2, fixedHTML}, {3, unsafeHTML}})
		equal(t, "without a key", summarize(t, 1, db.address).Unsafe, 4)
		if out := run(t, 2, "audit", db.address, "--fix", "--journal", filepath.Join(t.TempDir(), "j")); !strings.Contains(out.stderr, "--key") {
			t.Error(out.stderr)
		}
		before := db.dump("SELECT * FROM posts ORDER BY 1, 2")
		s, journal := fix(t, 1, db.address, "--key=n")
		equal(t, "problems", problems(s.Problems), "unfixable 1; unfixable 1; unfixable 2")
		equal(t, "restored", undo(t, 0, journal).Restored, 1)
		equal(t, "table", db.dump("SELECT * FROM posts ORDER BY 1, 2"), before)
	})
}

func TestNullsBlobsAndViews(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html " + db.pick("blob", "bytea", "longblob") + ")")
		db.exec("CREATE VIEW recent AS SELECT * FROM posts WHERE id < 3")
		db.insert("posts", [][]any{{1, nil}, {2, []byte(unsafeHTML)}, {3, []byte("<p onclick=a>\xe9")}, {4, []byte{}}, {5, []byte("<script>")}})
		query := "SELECT html, " + db.pick("typeof(html)", "1", "1") + " FROM posts ORDER BY id"
		before := db.dump(query)
		equal(t, "view", classes(summarize(t, 1, db.address, "--table=recent")), [5]int{2, 1, 0, 0, 1})

		s, journal := fix(t, 1, db.address, "--rewrite")
		equal(t, "counts", [3]int{s.Records, s.Null, s.Fix.Fixed}, [3]int{5, 1, 2})
		equal(t, "problems", problems(s.Problems), "encoding 3")
		summarize(t, 0, db.address, "--fix", "--journal", journal, "--encoding=latin1", "--rewrite")
		equal(t, "fixed", db.dump("SELECT html FROM posts ORDER BY id"), "NULL\n"+fixedHTML+"\n<p>\xe9</p>\n\n")
		undo(t, 0, journal)
		equal(t, "undone", db.dump(query), before)
	})
}

func TestRowsThatTheDatabaseRefuses(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html varchar(30) UNIQUE" + db.pick(" ON CONFLICT REPLACE CHECK (length(html) <= 30)", "", "") + ")")
		values := []string{unsafeHTML, fixedHTML, "<i onclick=a>&&&&&&&&&&", "<b onclick=a>x"}
		for i, html := range values {
			db.insert("posts", [][]any{{i + 1, html}})
		}
		s, _ := fix(t, 2, db.address, "--rewrite")
		equal(t, "problems", problems(s.Problems), "write 1; write 3")
		values[3] = "<b>x</b>"
		equal(t, "table", db.dump("SELECT html FROM posts ORDER BY id"), strings.Join(values, "\n"))
	})
}

func TestLegacyColumns(t *testing.T) {
	for name, c := range map[string]struct{ kind, database, column, before, after string }{
		"postgres latin1": {"postgres", "TEMPLATE template0 LOCALE 'C' ENCODING LATIN1", "", "\xe9&euro;", "\xe9&#8364;"},
		"postgres euc-jp": {"postgres", "TEMPLATE template0 LOCALE 'C' ENCODING EUC_JP", "", "\xb8\xec", "\xb8\xec"},
		"postgres ascii":  {"postgres", "TEMPLATE template0 LOCALE 'C' ENCODING SQL_ASCII", "", "é&euro;", "é€"},
		"mysql latin1":    {"mysql", "", "CHARACTER SET latin1", "\xe9&#x8a9e;", "\xe9&#35486;"},
		"mysql mojibake":  {"mysql", "", "CHARACTER SET latin1", "à", "à"},
		"mysql sjis":      {"mysql", "", "CHARACTER SET sjis", "\x95\x5c", "\x95\x5c"},
		"mysql utf8mb3":   {"mysql", "", "CHARACTER SET utf8mb3", "é&#x1F600;", "é&#128512;"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, c.kind, "", c.database)
			db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html text " + c.column + ")")
			before := "<p onclick=a>" + c.before + "</p>"
			db.exec("INSERT INTO posts VALUES (1, "+db.pick("", "convert_from(?, getdatabaseencoding())", "CAST(? AS BINARY)")+")", []byte(before))
			query := "SELECT " + db.pick("", "convert_to(html, getdatabaseencoding())", "CAST(html AS BINARY)") + " FROM posts"
			_, journal := fix(t, 0, db.address)
			equal(t, "cut", db.dump(query), "<p>"+c.before+"</p>")
			undo(t, 0, journal)
			_, journal = fix(t, 0, db.address, "--rewrite")
			equal(t, "rewritten", db.dump(query), "<p>"+c.after+"</p>")
			undo(t, 0, journal)
			equal(t, "undone", db.dump(query), before)
		})
	}
}

func TestMySQLKeepsTimestamps(t *testing.T) {
	db := newDatabase(t, "mysql", "", "")
	db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html text, edited datetime ON UPDATE CURRENT_TIMESTAMP) ENGINE MyISAM")
	db.insert("posts", [][]any{{1, unsafeHTML, "2001-02-03 04:05:06"}})
	fix(t, 0, db.address)
	equal(t, "row", db.dump("SELECT * FROM posts"), "1|"+fixedHTML+"|2001-02-03 04:05:06")
}

func TestSQLite(t *testing.T) {
	dir := t.TempDir()
	db := newDatabase(t, "sqlite", dir, "")
	db.exec("PRAGMA journal_mode = WAL; CREATE TABLE posts (id text, html)")
	db.insert("posts", [][]any{{"gone", "a"}, {"b", unsafeHTML}, {"c", fixedHTML}, {nil, 1.5}, {"e", "<i onclick=a>\x00x"}, {"f", "<b onclick=a>trigger"}})
	db.exec(`DELETE FROM posts WHERE id = 'gone';
		CREATE TRIGGER mangle AFTER UPDATE ON posts WHEN new.id = 'f' BEGIN UPDATE posts SET html = upper(html) WHERE id = 'f'; END`)
	const query = "SELECT id, typeof(html), hex(html) FROM posts"
	rows := db.dump(query)
	db.SetMaxIdleConns(0)
	files := folderBytes(t, dir)
	equal(t, "classes", classes(summarize(t, 1, db.address)), [5]int{5, 3, 0, 0, 2})
	equal(t, "files after an audit", folderBytes(t, dir), files)

	s, journal := fix(t, 2, db.address, "--run-triggers")
	equal(t, "problems", problems(s.Problems), "write f")
	// The rows are renumbered, and c takes the place of b.
	db.exec("UPDATE posts SET rowid = rowid - 1 WHERE id IS NOT 'f'; VACUUM")
	equal(t, "restored", undo(t, 0, journal).Restored, 2)
	equal(t, "rows", db.dump(query), rows)
}

func TestPasswordsStaySecret(t *testing.T) {
	eachKind(t, []string{"postgres", "mysql"}, func(t *testing.T, kind string) {
		f := newFixture(t, kind, "", []string{unsafeHTML})
		u, err := url.Parse(f.source)
		check(t, err)
		password, _ := u.User.Password()
		user, place := kind+"://"+u.User.Username(), "@"+u.Host+u.Path
		t.Setenv("PGPASSWORD", "")
		t.Setenv("MYSQL_PWD", "")
		t.Setenv("SITE", user+place+"?password="+password)
		dir := t.TempDir()
		var said []output
		for i, source := range []string{f.source, "env:SITE"} {
			journal := filepath.Join(dir, fmt.Sprint(i))
			said = append(said, run(t, 0, "audit", source, "--fix", "--journal", journal, "--report", journal+".html"))
			if source == f.source {
				said = append(said, run(t, 2, "undo", journal), run(t, 0, "undo", journal, source))
			} else {
				said = append(said, run(t, 0, "undo", journal))
			}
			equal(t, "undone", f.values()[0], unsafeHTML)
		}
		// Each mistake fails before any connection, or at the test server.
		for _, args := range [][]string{
			{"audit", f.source, "--table=missing"},
			{"audit", user + ":x" + password + place},
			{"audit", user + ":" + password + "%zz" + place},
			{"audit", user + ":" + password + "/x" + place},
			{"audit", user + place + "?sslmode=wrong&tls=wrong&password=" + password + "&sslpassword=" + password},
			{"audit", "oracle://a:" + password + place},
			{"audit", "a:" + password + "@tcp(" + u.Host + ")/a"},
			{"audit", "user=a password=" + password},
			{"audit", "env:" + f.source},
			{"audit", "a.csv", "--fix", "--journal", f.source},
			{"undo", f.source},
			{"undo", "a", "b", f.source},
		} {
			said = append(said, run(t, 2, args...))
		}
		if all := fmt.Sprint(said, folderBytes(t, dir)); strings.Contains(all, password) {
			t.Errorf("the password shows in %.3000s", strings.ReplaceAll(all, password, "PASSWORD"))
		}
	})
}

func TestLargeValuesOverTheWire(t *testing.T) {
	eachKind(t, []string{"postgres", "mysql"}, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html " + db.pick("", "text", "longtext") + ")")
		text := strings.Repeat("é text ", 9<<20/8) // over half of MariaDB's largest packet
		db.insert("posts", [][]any{{1, text + "<script>"}})
		_, journal := fix(t, 0, db.address)
		equal(t, "fixed", db.dump("SELECT html FROM posts"), text)
		undo(t, 0, journal)
		equal(t, "undone", db.dump("SELECT html FROM posts"), text+"<script>")
	})
}
