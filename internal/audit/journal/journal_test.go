package journal_test

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func changesOf(j *journal.Journal) (all []journal.Change) {
	for _, s := range j.Sections {
		for c, err := range s.Changes() {
			c.ID = 0
			for i := range c.Cells {
				c.Cells[i].ID = 0
			}
			all = append(all, must(c, err))
		}
	}
	return all
}

func sample(t *testing.T) (path string, changes []journal.Change) {
	path = filepath.Join(t.TempDir(), "journal")
	changes = []journal.Change{
		{Key: []journal.Bytes{"\xff"}, Cells: []journal.Cell{{Before: "a\xe9\x00\n", After: ""}}},
		{Name: "2", Row: 2, Cells: []journal.Cell{{Column: "a", Before: "<b>\u2028é", After: "\"\\"}, {Column: "a", Repeat: 1, Severity: sanitize.Error}}},
	}
	j := must(journal.Append(path))
	defer j.Close()
	for _, c := range changes {
		s := must(j.Begin(journal.Target{Kind: "csv"}))
		must(0, s.Add(c))
		must(0, s.SaveOriginal(strings.NewReader("copy")))
	}
	return path, changes
}

func TestRoundTrip(t *testing.T) {
	path, want := sample(t)
	j := must(journal.Open(path))
	defer j.Close()
	if got := changesOf(j); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := must(io.ReadAll(j.Sections[0].Original())); string(got) != "copy" {
		t.Errorf("the original is %q", got)
	}
	if runtime.GOOS == "windows" {
		return
	}
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
	if _, err := journal.Append(path); err == nil {
		t.Error("a journal in use was opened again")
	}
}

func TestEveryPrefixIsAJournal(t *testing.T) {
	path, want := sample(t)
	whole := must(os.ReadFile(path))
	for n := range whole {
		must(0, os.WriteFile(path, whole[:n], 0o600))
		j := must(journal.Open(path))
		// A line is complete even without its line end.
		complete := strings.Count(string(whole[:strings.LastIndex(string(whole[:n+1]), "\n")+1]), `"change"`)
		if got := changesOf(j); len(got) != complete || complete > 0 && !reflect.DeepEqual(got, want[:complete]) || j.Damaged != nil {
			t.Errorf("%d bytes give %+v, damaged %v", n, got, j.Damaged)
		}
		j.Close()
	}
}

func TestChangesNeverMoveToAnotherTarget(t *testing.T) {
	path, want := sample(t)
	text := string(must(os.ReadFile(path)))
	i := strings.LastIndex(text, "csv")
	must(0, os.WriteFile(path, []byte(text[:i]+"x"+text[i:]), 0o600))
	j := must(journal.Open(path))
	defer j.Close()
	if got := changesOf(j); !reflect.DeepEqual(got, want[:1]) || !reflect.DeepEqual(j.Damaged, []int{5, 6, 7}) {
		t.Errorf("got %+v, damaged %v", got, j.Damaged)
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"id,html\n":   "not an htmlsieve journal",
		"one line":    "not an htmlsieve journal",
		"{\"a\":1}\n": "not an htmlsieve journal",
		`{"format":"htmlsieve-journal","version":3}` + "\n": "version 3",
	} {
		path := filepath.Join(t.TempDir(), "file")
		must(0, os.WriteFile(path, []byte(text), 0o600))
		if _, err := journal.Append(path); err == nil || !strings.Contains(err.Error(), want) || string(must(os.ReadFile(path))) != text {
			t.Errorf("%q: %v", text, err)
		}
	}
}
