package audit_test

import (
	"os"
	"path/filepath"
	"testing"
)

// The first release wrote each baseline in testdata/release1, with these arguments.
func TestRelease1Baselines(t *testing.T) {
	for name, args := range map[string][]string{
		"files":  {"a.html", "latin.html", "nokey.jsonl"},
		"inner":  {"inner.jsonl.gz", "--column=content.rendered"},
		"csv":    {"posts.csv", "--column=body"},
		"sqlite": {"site #1.db", "--table=posts", "--column=body"},
	} {
		t.Run(name, func(t *testing.T) {
			baseline, dir := read(t, filepath.Join("testdata", "release1", name+".baseline.json")), t.TempDir()
			check(t, os.CopyFS(dir, os.DirFS("testdata/release1/before")))
			t.Chdir(dir)
			db := newDatabase(t, "sqlite", dir, "")
			db.exec("CREATE TABLE posts (n integer PRIMARY KEY, body text)")
			db.insert("posts", [][]any{{1, "<p onclick=go()>a</p>"}, {2, "<b>b</b>"}, {3, "c <script>go()</script>"}})
			recorded := 0
			for _, entry := range parse[struct{ Findings []struct{ Count int } }](t, baseline).Findings {
				recorded += entry.Count
			}
			summarize(t, 1, args...)
			equal(t, "known", summarize(t, 0, append(args, "--baseline", write(t, "baseline.json", baseline))...).Known, recorded)
		})
	}
}
