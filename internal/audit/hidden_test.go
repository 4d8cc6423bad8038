package audit_test

import (
	"crypto/rand"
	"net/url"
	"strings"
	"testing"
)

func TestAnEncodingHidesNothing(t *testing.T) {
	const handler = " onerror=go()"
	for name, data := range map[string]string{
		"declared": "<meta charset=iso-2022-jp>\x1b$B<img src=x" + handler + ">",
		"BOM":      "\xff\xfe<img src=x" + handler + ">",
		"both":     "<meta charset=iso-2022-jp><img src=x" + handler + ">\x1b$B<img src=x" + handler + ">",
	} {
		want := strings.ReplaceAll(data, handler, "")
		t.Run(name, func(t *testing.T) {
			contains(t, run(t, 1, "lint", write(t, "a.html", data), "--fail-on=error").stdout, "event-handler", "when read as windows-1252")
			roundTrip(t, "a.html", data, want)
			roundTrip(t, "a.csv", "id,html\n1,"+data+"\n", "id,html\n1,"+want+"\n")
			eachKind(t, databaseKinds, func(t *testing.T, kind string) {
				db := newDatabase(t, kind, t.TempDir(), "")
				db.exec("CREATE TABLE posts (id integer PRIMARY KEY, a " + db.pick("blob", "bytea", "blob") + ", b " + db.pick("blob", "bytea", "text CHARACTER SET latin1") + ")")
				db.exec("INSERT INTO posts VALUES (1, ?, "+db.pick("?", "?", "CAST(? AS BINARY)")+")", []byte(data), []byte(data))
				equal(t, "unsafe", summarize(t, 1, db.address).Unsafe, 2)
				fix(t, 0, db.address, "--column=a", "--column=b")
				equal(t, "fixed", db.dump("SELECT a, "+db.pick("b", "b", "CAST(b AS BINARY)")+" FROM posts"), want+"|"+want)
			})
		})
	}

	// Here it is the declared encoding that joins a tag, and the bytes look like UTF-8.
	const joined = "<meta charset=iso-2022-jp><scr\x1b(Bipt>go()</script>é"
	run(t, 1, "lint", write(t, "a.html", joined), "--fail-on=error")
	equal(t, "joined", errorsIn(t, 1, write(t, "a.html", joined)), "script-element")

	japanese := func(s string) string {
		return encode(t, "iso-2022-jp", "<meta charset=iso-2022-jp><p>実際"+s+"次の</p>")
	}
	run(t, 0, "lint", write(t, "a.html", japanese("")), "--fail-on=error")
	roundTrip(t, "a.html", japanese(script), japanese(""))
}

func TestBackslashEscapesHideNothing(t *testing.T) {
	roundTrip(t, "a.tsv", "id\thtml\n1\t<img src=x\\nonerror=go()>a\\nb\\\\n\n", "id\thtml\n1\t<img src=x>a\\nb\\\\n\n")
}

// as returns the address for a new account with the grants, in which % stands for the account.
func (db *database) as(t *testing.T, grants ...string) string {
	name, password := "u"+strings.ToLower(rand.Text()), rand.Text()
	account := db.pick("", name, name+"@'127.0.0.1'")
	db.exec("CREATE USER " + account + db.pick("", " PASSWORD '", " IDENTIFIED BY '") + password + "'")
	t.Cleanup(func() { db.exec(db.pick("", "DROP OWNED BY "+name+"; ", "") + "DROP USER " + account) })
	for _, grant := range grants {
		if _, err := db.Exec(strings.ReplaceAll(grant, "%", account)); err != nil && db.kind == "mysql" {
			t.Skipf("the test account needs GRANT OPTION: %v", err)
		} else {
			check(t, err)
		}
	}
	u, err := url.Parse(db.address)
	check(t, err)
	u.User = url.UserPassword(name, password)
	return u.String()
}

func TestRowLevelSecurityIsReported(t *testing.T) {
	db := newDatabase(t, "postgres", "", "")
	db.exec(`CREATE TABLE posts (id integer PRIMARY KEY, html text); CREATE TABLE secret (html text); CREATE TABLE open (html text);
		ALTER TABLE posts ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON posts USING (id = 1);
		CREATE VIEW recent WITH (security_invoker) AS SELECT * FROM posts;
		INSERT INTO posts VALUES (1, 'a'), (2, '<script>'); INSERT INTO open VALUES ('a')`)
	address := db.as(t, "GRANT SELECT ON posts, recent, open TO %")
	s := summarize(t, 2, address)
	equal(t, "read", columnsOf(s), "open.html posts.html")
	contains(t, messages(s.Problems), "posts: row-level security may hide rows", "permission denied for table secret")
	contains(t, run(t, 2, "audit", address, "--table=recent").stderr, "row-level security")
	equal(t, "for a role that sees all", summarize(t, 1, db.address).Unsafe, 1)
}

func TestWhatMySQLHidesIsReported(t *testing.T) {
	db := newDatabase(t, "mysql", "", "")
	db.exec("CREATE TABLE posts (id integer PRIMARY KEY, title text, body text)")
	db.exec("CREATE TABLE secret (html text)")
	db.insert("posts", [][]any{{1, "a", script}})
	address := db.as(t, "GRANT SELECT (id, title) ON posts TO %")
	contains(t, run(t, 2, "audit", address).stderr, "may not see every table")
	contains(t, run(t, 2, "audit", address, "--table=posts").stderr, "may not see every column")
	run(t, 0, "audit", address, "--table=posts", "--column=title")
}
