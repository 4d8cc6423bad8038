package corpus_test

import (
	"maps"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
)

// The first release wrote the fixture, with
//
//	htmlsieve corpus run v1.cases.jsonl --max-depth 5 --update --snapshot v1.snapshot.json
func TestSnapshotOfTheFirstReleaseOpensWhole(t *testing.T) {
	snapshot, err := corpus.ReadSnapshot("testdata/v1.snapshot.json")
	if err != nil {
		t.Fatal(err)
	}
	cases, err := corpus.Load("testdata/v1.cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	// Only "empty" gives what it gave, so every other entry shows as drift.
	clean := exceptPlainText(filter(func(string) string { return "" }))
	report := evaluate(t, clean, corpus.Options{Cases: append(cases, corpus.Case{ID: "new"}), Snapshot: snapshot})
	got := map[string]corpus.Entry{}
	for _, r := range report.Results {
		if r.Drift != nil {
			got[r.Case.ID] = *r.Drift
		}
	}
	want := map[string]corpus.Entry{
		"markup":                      {Output: `<p>Tea <b>is</b> <a href="/a%20b?c&amp;d" rel="nofollow">ready</a></p>`},
		"refused":                     {Refused: true},
		`日本語 "quoted"`:                {Output: "é 🎉 \u2028 \\ \t\n&#13;&nbsp;"},
		"v1.cases.jsonl#03e32ec1a83b": {Output: "<i>no id</i>"},
	}
	if s := report.Summary(); !maps.Equal(got, want) || s.Failed != 4 || s.Unrecorded != 1 {
		t.Errorf("got %+v, %+v", got, s)
	}
}
