package audit_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The first release wrote the journals in testdata/release1, and turned the
// files in before into those in after. It was given paths below /proc/self/cwd.

func TestRelease1JournalsOfFiles(t *testing.T) {
	for name, again := range map[string]bool{"as written": false, "added to": true} {
		t.Run(name, func(t *testing.T) {
			before, after := t.TempDir(), t.TempDir()
			check(t, os.CopyFS(before, os.DirFS("testdata/release1/before")))
			check(t, os.CopyFS(after, os.DirFS("testdata/release1/after")))
			journal := write(t, "journal", read(t, "testdata/release1/files.journal"))
			t.Chdir(after)
			want := 9
			if again {
				summarize(t, 0, "/proc/self/cwd/posts.csv", "--column=body", "--fix", "--journal", journal, "--fix-on=warning", "--policy=strict", "--rewrite")
				if want++; !strings.HasPrefix(read(t, journal), `{"format":"htmlsieve-journal","version":2}`) {
					t.Error("the first release would misread what was added")
				}
			}
			equal(t, "restored", undo(t, 0, journal).Restored, want)
			equal(t, "files", folderBytes(t, after), folderBytes(t, before))
		})
	}
}

func TestRelease1JournalsOfDatabases(t *testing.T) {
	eachKind(t, databaseKinds, func(t *testing.T, kind string) {
		db := newDatabase(t, kind, t.TempDir(), "")
		db.exec("CREATE TABLE posts (n integer " + db.pick("", "PRIMARY KEY", "PRIMARY KEY") + ", body text)")
		db.insert("posts", [][]any{{1, "<p>a</p>"}, {2, "<b>b</b>"}, {3, "c "}})
		journal := write(t, "journal", read(t, filepath.Join("testdata", "release1", kind+".journal")))
		equal(t, "restored", undo(t, 0, journal, db.address).Restored, 2)
		equal(t, "table", db.dump("SELECT body FROM posts ORDER BY n"), "<p onclick=go()>a</p>\n<b>b</b>\nc <script>go()</script>")
	})
}
