package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

func TestBaselineVersion1(t *testing.T) {
	const fixture, src = "testdata/baseline-v1.json", "<p><x a>"
	file, row := Record{Path: "posts/a.html"}, Record{Path: "posts", Key: "7\xff"}
	var made Baseline
	made.Add(file, src, []sanitize.Finding{at(src, "<x a>"), at(src, "<x a>")})
	made.Add(row, src, []sanitize.Finding{at(src, "<p>")})
	path := filepath.Join(t.TempDir(), "b.json")
	if err := made.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(path)
	if want, _ := os.ReadFile(fixture); string(got) != string(want) {
		t.Errorf("wrote\n%s", got)
	}

	b, err := ReadBaseline(fixture)
	if err != nil {
		t.Fatal(err)
	}
	absolute, _ := filepath.Abs(file.Path)
	const moved = "new\r\n\r\n<x b><p><x\r\n  a>"
	old, changed, p := at(moved, "<x\r\n  a>"), at(moved, "<x b>"), at(moved, "<p>")
	otherRule := old
	otherRule.Rule = "other"
	for name, c := range map[string]struct {
		record   Record
		findings []sanitize.Finding
		fresh    int
	}{
		"moved and wrapped": {file, []sanitize.Finding{old, old}, 0},
		"absolute path":     {Record{Path: absolute}, []sanitize.Finding{old}, 0},
		"one more":          {file, []sanitize.Finding{old, old, old}, 1},
		"changed":           {file, []sanitize.Finding{changed, otherRule}, 2},
		"other file":        {Record{Path: "b.html"}, []sanitize.Finding{old}, 1},
		"same row":          {row, []sanitize.Finding{p}, 0},
		"other row":         {Record{Path: "posts", Key: "7\xfe"}, []sanitize.Finding{p}, 1},
	} {
		if got := b.Filter(c.record, moved, c.findings); len(got) != c.fresh {
			t.Errorf("%s: %d new findings, want %d", name, len(got), c.fresh)
		}
	}
}

func TestBadBaselines(t *testing.T) {
	for data, want := range map[string]string{
		"":                              "line 1: not JSON",
		"{\n\n<<<<<<< HEAD\n":           "line 3: not JSON",
		`{"version":2,"findings":{}}`:   "version 2 needs a newer",
		`{}`:                            `no "version"`,
		`[]`:                            "not a file from --write-baseline",
		`{"version":1,"findings":[{}]}`: "entry 1",
	} {
		if err := new(Baseline).parse(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}
