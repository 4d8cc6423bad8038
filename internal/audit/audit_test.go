package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const (
	unsafeHTML     = `<p onclick="go()">café</p>`
	fixedHTML      = `<p>café</p>`
	lossyHTML      = `<p>a <marquee>b</marquee></p>`
	normalizedHTML = `<p>a &#147;b&#148;</p>`
	cleanHTML      = "<p>a, \"b\"\n語<br /></p>"
	pageHTML       = "<!-- x -->\n<!DOCTYPE html><html><head><title>T</title></head><body><p>é<script>go()</script></p></body></html>"
)

func mixed() []string {
	return []string{cleanHTML, unsafeHTML, lossyHTML, normalizedHTML, `<script>go()</script>`, pageHTML, strings.Repeat("<b>", 2500)}
}

// keys returns how many of the keys of n rows count as records.
func keys(kind string, n int) int {
	if kind == "feed" {
		return n
	}
	return 0
}

func TestAuditFixUndo(t *testing.T) {
	eachKind(t, allKinds(), func(t *testing.T, kind string) {
		f := newFixture(t, kind, t.TempDir(), mixed())
		original := f.snapshot()
		s := summarize(t, 1, f.source)
		equal(t, "classes", classes(s), [5]int{7 + keys(kind, 7), 4, 1, 1, 1 + keys(kind, 7)})
		equal(t, "problems", problems(s.Problems), "limit 7")
		equal(t, "after an audit", f.snapshot(), original)

		s, journal := fix(t, 1, f.source)
		equal(t, "fix", *s.Fix, audit.Fix{Journal: journal, Fixed: 3, Skipped: 1})
		got, want := f.values(), mixed()
		want[1], want[4], want[5] = fixedHTML, "", strings.Replace(pageHTML, script, "", 1)
		equal(t, "fixed", fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
		equal(t, "unsafe after a fix", summarize(t, 1, f.source).Unsafe, 1)

		// A second run adds to the journal, and changes one record again.
		summarize(t, 1, f.source, "--fix", "--journal", journal, "--fix-on=info", "--policy=strict", "--rewrite")
		if got := f.values(); got[1] != "café" || got[2] != "a b" {
			t.Errorf("fixed under another policy: %q", got[:3])
		}
		u := undo(t, 0, journal)
		equal(t, "restored", u.Restored, 6)
		equal(t, "after undo", fmt.Sprintf("%q", f.values()), fmt.Sprintf("%q", mixed()))
		equal(t, "a second undo", undo(t, 0, journal).Already, 6)
	})
}

// fixAround fixes a small source, and calls meanwhile between the reading and the writing.
func fixAround(t *testing.T, source string, meanwhile func()) (*audit.Summary, string) {
	journal, done := filepath.Join(t.TempDir(), "journal"), false
	s, err := audit.Run(t.Context(), audit.Config{
		Sources: []string{source}, Journal: journal, FixOn: sanitize.Error,
		Progress: func(int, float64) {
			if !done {
				done = true
				meanwhile()
			}
		},
	})
	check(t, err)
	return s, journal
}

func TestRecordsThatChangeAreSkipped(t *testing.T) {
	eachKind(t, allKinds(), func(t *testing.T, kind string) {
		f := newFixture(t, kind, t.TempDir(), slices.Repeat([]string{unsafeHTML}, 4))
		// A collation would take each of these for the value that it replaces.
		upper, spaced := strings.ToUpper(unsafeHTML), fixedHTML+" "
		s, journal := fixAround(t, f.source, func() { f.set(2, upper) })
		equal(t, "problems of the fix", problems(s.Problems), "changed 2")
		equal(t, "fix", *s.Fix, audit.Fix{Journal: journal, Fixed: 3, Skipped: 1})

		f.set(3, spaced)
		u := undo(t, 1, journal)
		equal(t, "problems of the undo", problems(u.Problems), "changed 3")
		equal(t, "values", [4]string(f.values()), [4]string{unsafeHTML, upper, spaced, unsafeHTML})
	})
}

func TestValuesPastTheSizeLimit(t *testing.T) {
	eachKind(t, allKinds(), func(t *testing.T, kind string) {
		large := unsafeHTML + strings.Repeat("x", 1000)
		f := newFixture(t, kind, t.TempDir(), []string{large, unsafeHTML})
		s, _ := fix(t, 1, f.source, "--max-input=1000")
		equal(t, "problems", problems(s.Problems), "limit 1")
		equal(t, "counts", [3]int{s.Records, s.Unsafe, s.OverLimit}, [3]int{2 + keys(kind, 2), 2, 1})
		equal(t, "values", [2]string(f.values()), [2]string{large, fixedHTML})
	})
}

func TestMutedAndKnownFindingsCauseNoFix(t *testing.T) {
	f := newFixture(t, "jsonl", t.TempDir(), []string{unsafeHTML, script, unsafeHTML + script})
	var handler string
	for _, rule := range summarize(t, 1, f.source).Rules {
		if rule.Examples[0] == "1" {
			handler = rule.Name
		}
	}
	_, journal := fix(t, 0, f.source, "--ignore", handler)
	equal(t, "with a muted rule", [3]string(f.values()), [3]string{unsafeHTML, "", unsafeHTML})
	undo(t, 0, journal)

	baseline := filepath.Join(t.TempDir(), "known.json")
	summarize(t, 0, f.source, "--write-baseline", baseline)
	f.set(2, unsafeHTML)
	s, _ := fix(t, 0, f.source, "--baseline", baseline)
	equal(t, "known", s.Known, 3)
	equal(t, "with a baseline", [3]string(f.values()), [3]string{unsafeHTML, fixedHTML, unsafeHTML + script})
	f.set(3, "<script>new()</script>"+unsafeHTML+script+script)
	fix(t, 0, f.source, "--baseline", baseline)
	equal(t, "beside known findings", f.values()[2], unsafeHTML+script)
}

func TestExamplesShowTheWorst(t *testing.T) {
	f := newFixture(t, "jsonl", t.TempDir(), []string{"<p align=x>", unsafeHTML + unsafeHTML, "<p align=x>"})
	p := summarize(t, 1, f.source).Elements[0]
	equal(t, "count", fmt.Sprint(p.Name, p.Examples, p.Severity, p.WorstRecords, p.Records, p.Findings), "p[2] error 1 3 4")
}

func TestCountsAreBounded(t *testing.T) {
	var text strings.Builder
	for i := range 20_010 {
		fmt.Fprintf(&text, `{"html":"<x-%d>a</x-%[1]d>"}`+"\n", i)
	}
	s := summarize(t, 1, write(t, "a.jsonl", text.String()))
	equal(t, "elements", [3]int{s.Lossy, len(s.Elements), s.Uncounted}, [3]int{20_010, 20_000, 10})
	equal(t, "examples", strings.Join(s.Rules[0].Examples, ","), "line 1,line 2,line 3")
}

func TestVersion1Journal(t *testing.T) {
	fixture := read(t, filepath.Join("testdata", "v1.journal"))
	t.Chdir(t.TempDir())
	db := newDatabase(t, "sqlite", ".", "")
	db.exec(`CREATE TABLE posts (slug text PRIMARY KEY, html) WITHOUT ROWID`)
	db.exec(`INSERT INTO posts VALUES ('a', CAST('<p>x</p>' AS blob))`)
	for name, data := range map[string]string{
		"journal": fixture, "a.html": "<p>caf\xe9</p>", "a.csv": "id;html\r\n7;\"<p>x</p>\"\r\n8;edited\r\n",
	} {
		check(t, os.WriteFile(name, []byte(data), 0o600))
	}
	equal(t, "restored", undo(t, 0, "journal", db.address).Restored, 3)
	equal(t, "file", read(t, "a.html"), "<p onclick=a>caf\xe9</p>")
	equal(t, "export", read(t, "a.csv"), "id;html\r\n7;\"<p onclick=\"\"a\"\">x</p>\"\r\n8;edited\r\n")
	equal(t, "table", db.dump("SELECT typeof(html), html FROM posts"), "blob|<p onclick=a>x</p>")
}

func TestARecordCannotPassAsAPage(t *testing.T) {
	f := newFixture(t, "jsonl", t.TempDir(), []string{"<html></div></div>", "<html><s>", "<!DOCTYPE html><title>T</title><p>a</p>"})
	s := summarize(t, 1, f.source)
	equal(t, "lossy", s.Lossy, 2)
	equal(t, "worst rule", fmt.Sprint(s.Rules[0].Name, s.Rules[0].Findings), "stray-tag2")
	equal(t, "capped", summarize(t, 1, f.source, "--max-findings=1").Findings, 3)
	equal(t, "muted", summarize(t, 1, f.source, "--ignore=stray-tag").Lossy, 1)
	equal(t, "known to be pages", summarize(t, 0, f.source, "--document").Lossy, 0)
	fix(t, 0, f.source, "--fix-on=warning")
	equal(t, "after a fix", summarize(t, 0, f.source).Lossy, 0)
}

func TestLinksToOneFile(t *testing.T) {
	dir := t.TempDir()
	f := newFixture(t, "folder", dir, []string{unsafeHTML})
	for i := range 40 {
		if err := os.Symlink("1.html", filepath.Join(dir, fmt.Sprint("link", i, ".html"))); err != nil {
			t.Skip(err)
		}
	}
	original := f.snapshot()
	s, journal := fix(t, 0, dir)
	equal(t, "fix", fmt.Sprint(s.Fix.Skipped, f.values()), "0 ["+fixedHTML+"]")
	undo(t, 0, journal)
	equal(t, "after undo", f.snapshot(), original)
}

func TestTheJournalIsNeitherAuditedNorOverwritten(t *testing.T) {
	dir := t.TempDir()
	f := newFixture(t, "jsonl", dir, []string{unsafeHTML})
	journal, link := filepath.Join(dir, "fix.jsonl"), filepath.Join(t.TempDir(), "report.html")
	if err := os.Symlink(journal, link); err != nil {
		t.Skip(err)
	}
	run(t, 2, "audit", f.source, "--fix", "--journal", journal, "--report", link)
	equal(t, "records", summarize(t, 0, dir, "--fix", "--journal", journal).Records, 1)
	equal(t, "restored", undo(t, 0, journal).Restored, 1)
}

// None of these gets as far as a connection.
func TestAMisplacedAddressKeepsItsPassword(t *testing.T) {
	const address = "postgres://user:s3cret@db.invalid/site"
	for _, args := range [][]string{
		{address}, {"lint", address, "--format=sarif"}, {"clean", address}, {"diff", address},
		{"audit", "a.csv", "--encoding", address}, {"audit", "a.csv", "--format", address},
	} {
		if out := run(t, 2, args...); strings.Contains(out.stdout+out.stderr, "s3cret") {
			t.Errorf("%q says %s%.300s", args, out.stderr, out.stdout)
		}
	}
}
