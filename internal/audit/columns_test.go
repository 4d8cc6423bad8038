package audit_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit"
)

const (
	script  = "<script>go()</script>"
	planted = "<p>a</p>" + script
)

func columnsOf(s audit.Summary) string {
	var list []string
	for _, c := range s.Columns {
		list = append(list, c.Name)
	}
	return strings.Join(list, " ")
}

func messages(p audit.Problems) string {
	var list []string
	for _, problem := range p.List {
		list = append(list, problem.String())
	}
	return strings.Join(list, "\n")
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %.1500q", want, text)
		}
	}
}

func TestChoosingTablesAndColumns(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		contains(t, run(t, 2, "audit", db.address).stderr, db.pick("site", "no table", "no table"))
		db.exec("CREATE TABLE a (id integer PRIMARY KEY, html text, title text, n integer)")
		contains(t, run(t, 2, "audit", db.address).stderr, "no record")
		db.insert("a", [][]any{{1, "x", "x", 1}})
		equal(t, "the only table", columnsOf(summarize(t, 0, db.address)), "a.html")
		equal(t, "all of it", columnsOf(summarize(t, 0, db.address, "--column=*")), "a.html a.title")

		db.exec("CREATE TABLE b (id integer PRIMARY KEY, body text, title text)")
		db.exec("CREATE TABLE c (id integer PRIMARY KEY, body text)")
		db.exec("CREATE TABLE unused (body text)")
		db.exec("CREATE VIEW v AS SELECT * FROM b")
		db.insert("b", [][]any{{1, "x", "x"}})
		db.insert("c", [][]any{{1, "x"}})
		for flags, want := range map[string]string{
			"":                                       "a.html a.title b.body b.title c.body",
			"--table=a":                              "a.html",
			"--table=b --table=A --table=b":          "a.html b.body b.title",
			"--column=title":                         "a.title b.title",
			"--column=HTML --column=body":            "a.html b.body c.body",
			"--table=v --table=c --column=body":      "c.body v.body",
			"--table=b --column=body --column=title": "b.body b.title",
		} {
			equal(t, flags, columnsOf(summarize(t, 0, append(strings.Fields(flags), db.address)...)), want)
		}
		for _, flags := range []string{"--column=bdy", "--column=body --column=titel", "--table=a --table=d", "--table=a --table=c --column=body", "--key=slug", "--table=unused"} {
			if out := run(t, 2, append(strings.Fields("audit "+flags), db.address)...); out.stdout != "" {
				t.Errorf("%s: %s", flags, out.stdout)
			}
		}
	})
}

func TestAFixPassesOverColumns(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		db.exec(`CREATE TABLE posts (id integer PRIMARY KEY, body text, title text, code text, home text, tag varchar(50) UNIQUE,
			copy text GENERATED ALWAYS AS (code) STORED, image ` + db.pick("blob", "bytea", "blob") + ")")
		db.exec("CREATE TABLE tags (name varchar(50) PRIMARY KEY)")
		db.exec("CREATE TABLE uses (id integer PRIMARY KEY, tag varchar(50), FOREIGN KEY (tag) REFERENCES posts (tag) ON UPDATE SET NULL)")
		db.exec("CREATE TABLE log (line text)")
		db.insert("posts (id, body, title, code, home, tag, image)", [][]any{
			{1, planted, "Why <script> tags block", `<button onclick="go()">Go</button>`, "javascript:go()", planted, []byte("\x89PNG\r\n\x1a\n\x00\xff<a onclick=a>")},
			{2, "text", "List<String> &copy", "if (a<b) x = 1", "https://example.com/", "b", nil},
		})
		db.insert("tags", [][]any{{planted}})
		db.insert("log", [][]any{{planted}})
		const query = "SELECT title, code, home, tag, image FROM posts ORDER BY id"
		before := db.dump(query)

		s, journal := fix(t, 1, db.address)
		equal(t, "binary", s.Binary, 1)
		contains(t, messages(s.Problems), "posts.title: 1 record not fixed: it holds no other markup", "posts.code: 1", "posts.home: 1",
			"posts.tag: 1 record not fixed: it is part of a foreign key", "posts.copy: 1 record not fixed: it is generated", "tags.name: 1 record not fixed: it is part of the key")
		equal(t, "a table with no key", strings.Contains(messages(s.Problems), "log.line: 1 record not fixed: its table has no primary key"), kind != "sqlite")
		equal(t, "fixed and skipped", s.Fix.Fixed+s.Fix.Skipped, s.Unsafe)
		equal(t, "passed over", db.dump(query), before)
		equal(t, "fixed", db.dump("SELECT body FROM posts ORDER BY id"), "<p>a</p>\ntext")

		summarize(t, 0, db.address, "--column=home", "--fix", "--journal", journal)
		equal(t, "named", db.dump("SELECT home FROM posts WHERE id = 1"), "")
		db.exec("UPDATE posts SET title = 'Why ' WHERE id = 1") // what a fix would have written
		undo(t, 0, journal)
		equal(t, "undone", db.dump("SELECT body, title, home FROM posts WHERE id = 1"), planted+"|Why |javascript:go()")
	})
}

func TestPostgresTypesAndSchemas(t *testing.T) {
	db := newDatabase(t, "postgres", "", "")
	db.exec(`CREATE DOMAIN settings AS jsonb; CREATE DOMAIN own AS settings; CREATE SCHEMA blog; CREATE TYPE pair AS (a integer, b text);
		CREATE TABLE blog.posts (id integer PRIMARY KEY, a json, b own, c char(40), d text[], e integer[]);
		CREATE TABLE parts (id integer PRIMARY KEY, body text) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF parts DEFAULT;
		CREATE TABLE parent (body text); CREATE TABLE heir (id integer PRIMARY KEY) INHERITS (parent);
		CREATE TABLE paired (k pair PRIMARY KEY, body text);
		INSERT INTO paired SELECT (i, 'a, "b"')::pair, CASE WHEN i % 1000 = 0 THEN '<p onclick=a>' ELSE '<p>b</p>' END FROM generate_series(1, 5000) i`)
	value := `{"z" : ` + phpJSON("é"+planted) + `, "a": 1.50}`
	db.exec("INSERT INTO blog.posts VALUES (1, ?, ?, ?, ARRAY[?], '{1}')", value, value, "<b>a</b> "+script, planted)
	db.insert("parts", [][]any{{1, planted}})
	db.insert("heir", [][]any{{planted, 1}})
	const query = "SELECT a::text, b::text, c::text FROM blog.posts"
	before := db.dump(query)
	s, journal := fix(t, 1, db.address)
	equal(t, "columns", columnsOf(s), "paired.body blog.posts.a blog.posts.b blog.posts.c blog.posts.d heir.body parts.body paired.k")
	equal(t, "fix", fmt.Sprint(s.Fix.Fixed, " ", messages(s.Problems)), "10 blog.posts.d: 1 record not fixed: a column of its kind (text[]) cannot be written exactly")
	equal(t, "fixed", db.dump(query), `{"z" : "\u00e9<p>a<\/p>", "a": 1.50}|{"a": 1.50, "z": "é<p>a</p>"}|<b>a</b>`)
	equal(t, "restored", undo(t, 0, journal).Restored, 10)
	equal(t, "undone", db.dump(query), before)
}

func TestEveryFieldOfAnExport(t *testing.T) {
	for name, text := range map[string]string{
		"a.jsonl": `{"id":"1","title":"a < b","body":"<p>a</p>@","n":1,"meta":{"bio":["<b>b<\/b>@"]},"body":"@"}` + "\n" + `{"body":"<i>@</i>","x":null}`,
		"a.csv":   "Export of posts;;\r\n\r\nid;title;body;;body\r\n1;a < b;<p>a</p>@;<b>b</b>@;\"<i>;</i>@\"\r\n2;html;@;;\r\n",
		"a.txt":   "title\tbody\tbio\tnote\nx\t<p>a</p>@\t<b>@</b>\t<i>a</i>@\ny\t@\t\t\n",
	} {
		t.Run(name, func(t *testing.T) {
			data := strings.ReplaceAll(text, "@", script)
			equal(t, "unsafe", summarize(t, 1, write(t, name, data)).Unsafe, 4)
			roundTrip(t, name, data, strings.ReplaceAll(text, "@", ""))
		})
	}
	for name, text := range map[string]string{"a.jsonl": `{"html":"@","a":"@","b":"<b>b</b>@"}`, "a.csv": "html,a,b\n@,@,<b>b</b>@\n"} {
		path := write(t, name, strings.ReplaceAll(text, "@", script))
		equal(t, "by default", columnsOf(summarize(t, 1, path)), "html")
		equal(t, "named", columnsOf(summarize(t, 1, path, "--column=a", "--column=b")), "a b")
		run(t, 2, "audit", path, "--column=a", "--column=c")
		s, _ := fix(t, 1, path, "--column=*")
		equal(t, "problems", fmt.Sprint(s.Fix.Fixed, problems(s.Problems)), "2column ")
	}
}

func TestTheDefaultFieldOfLargeRows(t *testing.T) {
	page := "<p>" + strings.Repeat("a ", 1<<19)
	row := `{"id":"a","html":"` + page + `","after":"b"}`
	for _, c := range []struct{ name, text string }{
		{"a.jsonl", row + "\n" + row},
		{"a.jsonl", `{"id":"a","before":"` + page + `","html":"b"}`},
		{"a.jsonl", "\ufeff" + `{"exported":"today"}` + "\r\n" + row + "\r\n"},
		{"export", row + "\n" + row},
		{"a.csv", "id,html\na," + page},
	} {
		equal(t, c.text[:20], columnsOf(summarize(t, 0, write(t, c.name, c.text))), "html")
	}
}

func TestAScriptURLIsTheSameUnderEveryPolicy(t *testing.T) {
	s := summarize(t, 1, write(t, "a.jsonl", `{"url":"javascript:go()","body":"<p style='color:red'>a</p>"}`), "--against=rich")
	equal(t, "unsafe and different", fmt.Sprint(s.Unsafe, s.Against.Different), "1 1")
}

// Programs disagree on which of these counts.
func TestEachSpellingOfAFieldIsAudited(t *testing.T) {
	roundTrip(t, "a.jsonl", `{"html":"a","HTML":"b<script>","html":"c<script>"}`, `{"html":"a","HTML":"b","html":"c"}`)
}

func TestMovedRowsWithSeveralFixedCells(t *testing.T) {
	const first, second = "1,<p>a</p>@,<p>b</p>@\n", "2,<p>a</p>,<p>b</p>@\n"
	path := write(t, "a.csv", strings.ReplaceAll("n,a,b\n"+first+second, "@", script))
	_, journal := fix(t, 0, path)
	overwrite(t, path, strings.ReplaceAll("n,a,b\n0,x,y\n"+second+first, "@", ""))
	equal(t, "restored", undo(t, 0, journal).Restored, 3)
	equal(t, "file", read(t, path), strings.ReplaceAll("n,a,b\n0,x,y\n"+second+first, "@", script))
}

func TestABaselineKnowsTheField(t *testing.T) {
	path, baseline := write(t, "a.csv", "id,a,b\n1,"+planted+",<p>b</p>\n"), filepath.Join(t.TempDir(), "known.json")
	summarize(t, 0, path, "--write-baseline", baseline)
	overwrite(t, path, "id,a,b\n1,"+planted+","+planted+"\n")
	equal(t, "new", errorsIn(t, 1, path, "--baseline", baseline), "1 b script-element")
	equal(t, "named", errorsIn(t, 0, path, "--baseline", baseline, "--column=A"), "")
}

func TestWhatIsNotRead(t *testing.T) {
	const dump = "-- MySQL dump 10.13\nINSERT INTO posts VALUES (1,'<script>go()</script>'),(2,'b');\n"
	for _, c := range []struct{ name, text, want string }{
		{"site.sql", dump, "load this one into a scratch database"},
		{"site.sql.gz", zip(dump), "SQL dumps"},
		{"backup", zip(dump), "SQL dumps"},
		{"post.md", "# Title\n\n" + script, "render it"},
		{"post", "---\ntitle: a, b\n---\n" + script, "Markdown"},
		{"sitemap.xml", `<?xml version="1.0"?><urlset/>`, "only WordPress exports, RSS and Atom"},
		{"notes.txt", "Dear all, hello\n\nThis is " + script + ".\nBye, bye, bye\n", "not a format that audit reads"},
		{"a.php", "<p onclick=a>x</p>", "htmlsieve lint"},
		{"a.csv", "1," + script + "\n2,b\n", "no header"},
		{"a.csv", "id,html\n", "no record"},
		{"a.jsonl", `{"n":1}`, "no record"},
		{"a.rss", `<rss><channel></channel></rss>`, "no record"},
	} {
		out := run(t, 2, "audit", write(t, c.name, c.text))
		if contains(t, out.stderr, c.want); out.stdout != "" || strings.Contains(out.stderr, "--input-format") {
			t.Errorf("%s: %s%s", c.name, out.stdout, out.stderr)
		}
	}
	contains(t, run(t, 2, "audit", filepath.Dir(write(t, "post.md", script))).stderr, "Markdown")
}
