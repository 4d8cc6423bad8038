package corpus

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
)

// SnapshotSuffix ends the names of files that [Load] passes over in a folder.
const SnapshotSuffix = ".snapshot.json"

const snapshotVersion = 1

// A Snapshot holds the outputs of an earlier run, by case id. Exhaustion cases
// are not recorded. The zero Snapshot is empty.
type Snapshot struct {
	entries map[string]Entry
}

// An Entry is what a sanitizer did with one case.
type Entry struct {
	Output  string `json:"output"`
	Refused bool   `json:"refused,omitempty"`
}

type snapshotFile struct {
	Version int              `json:"version"`
	Cases   map[string]Entry `json:"cases"`
}

// ReadSnapshot reads a file that [Snapshot.WriteFile] wrote.
func ReadSnapshot(path string) (*Snapshot, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	var file snapshotFile
	err = json.Unmarshal([]byte(text), &file)
	switch {
	case file.Version > snapshotVersion:
		return nil, fmt.Errorf("%s: snapshot version %d is newer than this program reads (%d)", path, file.Version, snapshotVersion)
	case err != nil:
		return nil, fmt.Errorf("%s: not a corpus snapshot: %w", place(path, text, err), err)
	case file.Version < 1 || file.Cases == nil:
		return nil, fmt.Errorf(`%s: not a corpus snapshot: it needs "version" and "cases"`, path)
	}
	return &Snapshot{file.Cases}, nil
}

// Record stores the outputs of a run. Entries for other cases stay.
func (s *Snapshot) Record(report *Report) {
	if s.entries == nil {
		s.entries = map[string]Entry{}
	}
	for _, r := range report.Results {
		if entry, ok := r.entry(); ok {
			s.entries[r.Case.ID] = entry
		}
	}
}

// WriteFile replaces the file at path in one step.
func (s *Snapshot) WriteFile(path string) error {
	file := snapshotFile{snapshotVersion, s.entries}
	if file.Cases == nil {
		file.Cases = map[string]Entry{}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(file); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, text.Bytes(), 0o644)
}

func (s *Snapshot) compare(r *Result) {
	now, ok := r.entry()
	if s == nil || !ok {
		return
	}
	was, recorded := s.entries[r.Case.ID]
	if r.Unrecorded = !recorded; recorded && was != now {
		r.Drift = &was
	}
}

func (r *Result) entry() (Entry, bool) {
	// Going through runes replaces invalid bytes as JSON does.
	return Entry{string([]rune(r.Output)), r.Refused}, r.Case.Generate == nil && (r.Judged || r.Refused)
}
