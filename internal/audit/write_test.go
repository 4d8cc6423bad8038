package audit_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit"
)

func TestUndoLeavesANewRowWithAnOldRowid(t *testing.T) {
	for _, key := range []string{"", ", slug text PRIMARY KEY"} {
		db := newDatabase(t, "sqlite", t.TempDir(), "")
		db.exec("CREATE TABLE posts (author text, a text, b text, size AS (length(a))" + key + ")")
		db.insert("posts (author, a, b)", [][]any{{"Ann", planted, planted}, {"Eve", planted, "<p>b</p>"}})
		_, journal := fix(t, 0, db.address, "--column=a", "--column=b")
		db.exec("DELETE FROM posts WHERE author = 'Eve'; INSERT INTO posts (author, a, b) VALUES ('Bob', '<p>a</p>', '<p>b</p>')")
		u := undo(t, 1, journal)
		equal(t, "undo", [2]int{u.Restored, u.Skipped}, [2]int{2, 1})
		equal(t, "table", db.dump("SELECT author, a, b FROM posts"), "Ann|"+planted+"|"+planted+"\nBob|<p>a</p>|<p>b</p>")
	}
}

func TestATableThatCannotRollBack(t *testing.T) {
	db := newDatabase(t, "mysql", "", "")
	db.exec("CREATE TABLE posts (id integer PRIMARY KEY, a char(40) UNIQUE, b char(40) CHARACTER SET utf16, c char(40) CHARACTER SET utf32, d binary(30)) ENGINE MyISAM")
	value := "a " + script
	db.insert("posts", [][]any{{1, value, value, value, value}, {2, "b" + script, "", "", ""}, {3, "b", "", "", ""}, {4, "c" + script, "", "", ""}})
	const query = "SELECT * FROM posts ORDER BY id"
	before := db.dump(query)
	s, journal := fix(t, 2, db.address, "--column=a", "--column=b", "--column=c", "--column=d")
	equal(t, "problems", fmt.Sprint(s.Fix.Fixed, problems(s.Problems)), "4column ; write 2")
	equal(t, "fixed", db.dump("SELECT a, b, c FROM posts ORDER BY id"), "a|a|a\nb"+script+"||\nb||\nc||")
	equal(t, "restored", undo(t, 0, journal).Restored, 4)
	equal(t, "undone", db.dump(query), before)
}

func TestOneRefusalSparesTheOtherRows(t *testing.T) {
	eachKind(t, []string{"sqlite", "postgres"}, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		db.exec(db.pick(`CREATE TABLE posts (id integer PRIMARY KEY, html text);
				CREATE TRIGGER guard BEFORE UPDATE ON posts WHEN new.html = 'b' BEGIN SELECT RAISE(ROLLBACK, 'taken'); END`,
			"CREATE TABLE posts (id integer PRIMARY KEY, html text UNIQUE DEFERRABLE INITIALLY DEFERRED)", ""))
		db.insert("posts", [][]any{{1, "a" + script}, {2, "b" + script}, {3, "b"}, {4, "c" + script}})
		s, journal := fix(t, 2, db.address, "--run-triggers")
		equal(t, "problems", problems(s.Problems), "write 2")
		equal(t, "table", db.dump("SELECT html FROM posts ORDER BY id"), "a\nb"+script+"\nb\nc")
		equal(t, "restored", undo(t, 0, journal).Restored, 2)
	})
}

func TestTriggersStopAFixBeforeItsFirstWrite(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		for _, table := range []string{"a", "b", "c"} {
			db.exec("CREATE TABLE " + table + " (id integer PRIMARY KEY, html text)")
			db.insert(table, [][]any{{1, map[bool]string{true: "safe", false: planted}[table == "c"]}})
		}
		db.exec("CREATE TABLE drafts (n integer)")
		db.insert("drafts", [][]any{{1}})
		body := db.pick("BEGIN DELETE FROM drafts; END", "EXECUTE FUNCTION purge()", "DELETE FROM drafts")
		if kind == "postgres" {
			db.exec("CREATE FUNCTION purge() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM drafts; RETURN NULL; END'")
		}
		db.exec(`CREATE TRIGGER "on update" /* not UPDATE */ AFTER INSERT ON a FOR EACH ROW ` + body)
		db.exec(`CREATE TRIGGER "purge drafts" AFTER UPDATE ON b FOR EACH ROW ` + body)
		db.exec(`CREATE TRIGGER idle AFTER UPDATE ON c FOR EACH ROW ` + body)
		const query = "SELECT a.html, b.html, (SELECT count(*) FROM drafts) FROM a, b"
		s, journal := fix(t, 2, db.address)
		contains(t, messages(s.Problems), "(b: purge drafts)", "--run-triggers")
		equal(t, "stopped", fmt.Sprint(s.Fix.Skipped, db.dump(query)), "2"+planted+"|"+planted+"|1")
		u := undo(t, 0, journal)
		equal(t, "to undo", u.Restored+u.Already, 0)
		summarize(t, 0, db.address, "--fix", "--journal", journal, "--run-triggers")
		equal(t, "with the flag", db.dump(query), "<p>a</p>|<p>a</p>|0")
	})
}

func TestTabSeparatedFiles(t *testing.T) {
	for name, text := range map[string]string{
		"plain":           "id\thtml\tnote\n1\t<a href=\"/x\">a; b</a>@\t\"open\n2\t\"Hi\" she said@\t5\"\n3\t@\"Bye\"\t\n4\t@\tx\n",
		"quoted":          "id\thtml\n1\t\"<a href=\"\"/x\"\">a\tb\nc</a>@\"\n2\t<b>a, b</b>@\n",
		"one column":      "html\n\"Hi\" she said@\n<a href=\"/x\">a</a>@\n",
		"no quote at all": "id\thtml\n1\t@a|b\n",
	} {
		t.Run(name, func(t *testing.T) {
			roundTrip(t, "a.tsv", strings.ReplaceAll(text, "@", script), strings.ReplaceAll(text, "@", ""))
		})
	}
	roundTrip(t, "a.tsv", "id\thtml\n1\t<img src=x onerror=go()>\n", "id\thtml\n1\t<img src=\"x\">\n", "--rewrite")
}

func TestSplitHardLinksAreReported(t *testing.T) {
	path, other := write(t, "a.html", planted), filepath.Join(t.TempDir(), "b.html")
	if err := os.Link(path, other); err != nil || os.PathSeparator != '/' {
		t.Skip("no hard links are counted here: ", err)
	}
	s, _ := fix(t, 0, path)
	contains(t, messages(s.Problems), "a.html: the file was replaced, and the old content stays under 1 other hard link")
	equal(t, "files", read(t, path)+" "+read(t, other), "<p>a</p> "+planted)
}

// A writer of findings may be a pager that waits for its user.
type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestNoTransactionWaitsForTheOutput(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		for _, key := range []string{"PRIMARY KEY", ""} {
			db := newDatabase(t, kind, t.TempDir(), "")
			db.exec("CREATE TABLE posts (id integer " + key + ", html text)")
			rows := make([][]any, 1200) // more than the workers' queues and a page hold
			for i := range rows {
				rows[i] = []any{i, script + strings.Repeat("x", 10_000)}
			}
			db.insert("posts", rows)
			locked := false
			s, err := audit.Run(t.Context(), audit.Config{Sources: []string{db.address}, Findings: writerFunc(func() {
				if !locked {
					locked = true
					db.exec(db.pick("BEGIN EXCLUSIVE; COMMIT", "BEGIN; SET LOCAL lock_timeout = '20s'; LOCK posts; COMMIT", "ALTER TABLE posts /*M! WAIT 20 */ COMMENT 'a'"))
				}
			})})
			check(t, err)
			equal(t, "classes", classes(*s), [5]int{len(rows), len(rows), 0, 0, 0})
		}
	})
}

func TestAFixGivesUpOnALockedTable(t *testing.T) {
	if effort(0, 1) == 0 {
		t.Skip("it waits for three lock timeouts")
	}
	db := newDatabase(t, "mysql", "", "")
	db.exec("CREATE TABLE posts (id integer PRIMARY KEY, html text)")
	db.insert("posts", [][]any{{1, planted}, {2, planted}, {3, planted}, {4, planted}})
	holder, err := db.Conn(t.Context())
	check(t, err)
	defer holder.Close()
	_, err = holder.ExecContext(t.Context(), "LOCK TABLES posts READ")
	check(t, err)
	s, _ := fix(t, 2, db.address)
	equal(t, "problems", fmt.Sprint(s.Fix.Skipped, problems(s.Problems)), "4write 1; source ")
	contains(t, messages(s.Problems), "another session keeps", ".posts locked")
}

func TestURLParameters(t *testing.T) {
	eachKind(t, []string{"postgres", "mysql"}, func(t *testing.T, kind string) {
		u, err := url.Parse(newFixture(t, kind, "", []string{"a"}).source)
		check(t, err)
		password, _ := u.User.Password()
		t.Setenv("PGPASSWORD", "")
		t.Setenv("MYSQL_PWD", "")
		base := kind + "://" + u.User.Username() + "@" + u.Host + u.Path + "?Password=" + password + "&"
		good := []string{"", "sslmode=disable", "SSL-Mode=DISABLED&charset=latin1&parseTime=true&connect_timeout=5"}
		bad := []string{"strict=true", "sql_mode=ANSI", "ssl-mode=maybe", "ssl-mode=verify_identity", password}
		if kind == "postgres" {
			good = []string{
				"", "host=db.invalid&hostaddr=" + u.Hostname(), "keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3&tcp_user_timeout=9000",
				"keepalives=0&gssencmode=disable&sslcompression=0&fallback_application_name=a&ssl_min_protocol_version=TLSv1.2&search_path=public",
			}
			bad = []string{"gssencmode=require", "hostaddr=db.invalid", "keepalives=often", "sslcrl=a.crl", "sslmode=require"}
		}
		for _, query := range good {
			run(t, 0, "audit", base+query)
		}
		for _, query := range bad {
			if out := run(t, 2, "audit", base+query); strings.Contains(out.stderr, password) || strings.Contains(out.stderr, "SQL syntax") {
				t.Errorf("%s: %s", query, out.stderr)
			}
		}
	})
}
