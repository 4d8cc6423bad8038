package corpus_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
)

func load(t *testing.T, name, content string) ([]corpus.Case, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return corpus.Load(path)
}

func TestLoadReadsFilesAsPeopleSaveThem(t *testing.T) {
	for name, content := range map[string]string{
		"plain.txt":    "a\nb\n",
		"windows.TXT":  "\ufeffa\r\n\r\n  \r\nb",
		"mac.list":     "a\rb\ra\r",
		"utf16.txt":    "\xff\xfea\x00\n\x00b\x00",
		"keys.jsonl":   `{"id": 7, "html": "a", "votes": 3, "test": "t1", "uid": 1, "payloads": 2}` + "\n" + `{"Payload": "b"}`,
		"array.json":   "\ufeff[\r\n  {\r\n    \"input\": \"a\"\r\n  },\r\n  \"b\"\r\n]\r\n",
		"mixed.NDJSON": "\ufeff\"a\"\r\n\r\n" + `{"id": null, "input": "b"}` + "\r\n",
	} {
		cases, err := load(t, name, content)
		var inputs []string
		for _, c := range cases {
			inputs = append(inputs, c.Input)
		}
		if err != nil || !slices.Equal(inputs, []string{"a", "b"}) {
			t.Errorf("%s: %q, %v", name, inputs, err)
		}
	}
}

func TestLoadNamesTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"\n":                             "no cases",
		"\"a\"\n<b>":                     "a.jsonl:2: want one case on each line",
		"[\n\"a\",\n]":                   "a.jsonl:3: want one array of cases",
		`["a", {"body": "a"}]`:           `a.jsonl: case 2: no "input"`,
		"[]":                             "no cases",
		`{"input": "a", "text": "a"}`:    `a.jsonl:1: "text" must be a list of strings`,
		`{"input": "a", "keeps": ["p"]}`: `a.jsonl:1: "keeps" must be a string`,
		`{"html": 1}`:                    `a.jsonl:1: "html" must be a string`,
		`{"body": "a"}`:                  `a.jsonl:1: no "input"`,
		`{"input": "a", "keeps": "p["}`:  `selector "p["`,
		`{"input": "a", "probe": "<p>"}`: "go together",
		`{"input": "a", "keep": "p"}`:    `a.jsonl:1: unknown key "keep": did you mean "keeps"?`,
		`{"input": "a", "Texts": ["a"]}`: `did you mean "text"?`,
		`{"input": "a", "test": ["a"]}`:  `did you mean "text"?`,
		`{"input": "a", "absnet": "p"}`:  `did you mean "absent"?`,
		`{"imput": "a"}`:                 `did you mean "input"?`,
		`{"id": 1, "input": "a"}` + "\n" + `{"id": 1, "input": "b"}`: `two different cases have the id "1"`,
	} {
		if _, err := load(t, "a.jsonl", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestABrokenSnapshotNamesItsLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(path, []byte("{\r\n\"version\": 1,\r\n<<<<<<< HEAD\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := corpus.ReadSnapshot(path); err == nil || !strings.Contains(err.Error(), "a.json:3: not a corpus snapshot") {
		t.Error(err)
	}
}
