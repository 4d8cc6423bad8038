package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const baselineVersion = 2

// A Record names a document: a file, or with a Key, one row of a file or table,
// and with a Field, one value in that.
type Record struct {
	Path  string `json:"path"`
	Key   string `json:"key,omitempty"`
	Field string `json:"field,omitempty"`
}

// A Baseline is the findings that are already known. It knows each by its
// record, its rule and its source text, never by its place, so lines may move.
//
// The zero Baseline is empty. Its methods are safe for concurrent use.
type Baseline struct {
	mu     sync.RWMutex
	counts map[known]int
	// version1 says that the entries have that version's fingerprints, and no field.
	version1 bool
	// rules holds those of each record's version 1 entries.
	rules map[Record][]string
}

type known struct {
	Record
	Rule        string `json:"rule"`
	Fingerprint string `json:"fingerprint"`
}

type baselineEntry struct {
	known
	Count int `json:"count"`
}

// ReadBaseline reads the file that [Baseline.WriteFile] wrote.
func ReadBaseline(path string) (*Baseline, error) {
	data, err := input.ReadFile(path, limits.Max)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; make a baseline with --write-baseline", err)
	}
	var b Baseline
	if err == nil {
		err = b.parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return &b, nil
}

func (b *Baseline) parse(data string) error {
	doc, err := input.Decode(data, "")
	if err != nil {
		return errors.New("the file is not UTF-8")
	}
	text := strings.TrimPrefix(doc.Text, textpos.BOM)
	var file struct {
		Version  int
		Findings []baselineEntry
	}
	err = json.Unmarshal([]byte(text), &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		cursor := textpos.New(text)
		line, _ := cursor.Advance(int(syntax.Offset) - 1)
		return fmt.Errorf("line %d: not JSON: %w", line, err)
	}
	switch {
	case file.Version > baselineVersion:
		return fmt.Errorf("version %d needs a newer htmlsieve; this one reads up to version %d", file.Version, baselineVersion)
	case err != nil:
		return fmt.Errorf("not a file from --write-baseline: %w", err)
	case file.Version < 1:
		return errors.New(`not a file from --write-baseline: it has no "version"`)
	}
	b.counts, b.version1 = make(map[known]int, len(file.Findings)), file.Version == 1
	b.rules = map[Record][]string{}
	for i, entry := range file.Findings {
		if entry.Rule == "" || entry.Fingerprint == "" || entry.Count < 1 {
			return fmt.Errorf("not a file from --write-baseline: entry %d lacks a rule, fingerprint or count", i+1)
		}
		entry.Record = entry.portable()
		b.counts[entry.known] += entry.Count
		if rules := b.rules[entry.Record]; b.version1 && !slices.Contains(rules, entry.Rule) {
			b.rules[entry.Record] = append(rules, entry.Rule)
		}
	}
	return nil
}

// Add records the findings of the record r, whose text is src.
func (b *Baseline) Add(r Record, src string, findings []sanitize.Finding) {
	m := b.Matcher(r)
	for i := range findings {
		m.Add(src, &findings[i])
	}
}

// A Matcher tells which findings of one record a baseline knows. A nil Matcher knows none.
type Matcher struct {
	baseline *Baseline
	record   Record
	seen     map[known]int
	spans    fingerprinter
	cover    cover
}

// Matcher returns a Matcher for the record, or nil for a nil Baseline.
func (b *Baseline) Matcher(r Record) *Matcher {
	if b == nil {
		return nil
	} else if b.version1 {
		r.Field = ""
	}
	return &Matcher{baseline: b, record: r.portable(), seen: map[known]int{}}
}

// Add records a finding in src.
func (m *Matcher) Add(src string, f *sanitize.Finding) {
	key, b := known{m.record, f.Rule, m.spans.next(src, f)}, m.baseline
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.counts == nil {
		b.counts = map[known]int{}
	}
	b.counts[key]++
}

// Knows reports whether a finding in src is known. If it occurs more often than
// it was recorded, the last ones are new.
func (m *Matcher) Knows(src string, f *sanitize.Finding) bool {
	if m == nil {
		return false
	}
	switch {
	case !m.baseline.version1:
		return m.take(m.seen, known{m.record, f.Rule, m.spans.next(src, f)})
	case f.Severity == sanitize.Error:
		return m.take(m.seen, known{m.record, f.Rule, fingerprint(src, f)})
	case f.Rule == "hidden-shown", f.Rule == "host-attribute":
		return true // Version 1 could not record these, and they would fail a build that it passed.
	}
	return m.covers(src, f)
}

// take counts an occurrence of an entry, and reports whether as many were recorded.
func (m *Matcher) take(seen map[known]int, key known) bool {
	m.baseline.mu.RLock()
	defer m.baseline.mu.RUnlock()
	if seen[key] == m.baseline.counts[key] {
		return false
	}
	seen[key]++
	return true
}

// Filter returns the findings of r that b does not know. A nil Baseline knows none.
func (b *Baseline) Filter(r Record, src string, findings []sanitize.Finding) []sanitize.Finding {
	if b == nil || len(findings) == 0 {
		return findings
	}
	m := b.Matcher(r)
	return slices.DeleteFunc(slices.Clone(findings), func(f sanitize.Finding) bool { return m.Knows(src, &f) })
}

// WriteFile replaces the file at path in one step. Entries are sorted, one on
// a line, so that the file diffs and merges well.
func (b *Baseline) WriteFile(path string) (err error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	out := fmt.Appendf(nil, `{"version":%d,"findings":[`, baselineVersion)
	for i, key := range slices.SortedFunc(maps.Keys(b.counts), func(x, y known) int {
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Key, y.Key), cmp.Compare(x.Field, y.Field),
			cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Fingerprint, y.Fingerprint))
	}) {
		if i > 0 {
			out = append(out, ',')
		}
		if out, err = AppendJSON(append(out, '\n'), baselineEntry{key, b.counts[key]}); err != nil {
			return err
		}
	}
	// A slip such as "--write-baseline *.html" must not cost the user a file.
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || !isBaseline(path)) {
		return fmt.Errorf("%s exists and is not a baseline: remove it, or name another file", path)
	}
	return atomicfile.WriteFile(path, append(out, "\n]}\n"...), 0o644)
}

// isBaseline reports whether the file at path is empty or is a baseline, if
// only one that a merge has broken.
func isBaseline(path string) bool {
	old, err := input.ReadFile(path, limits.Max)
	return err == nil && (old == "" || new(Baseline).parse(old) == nil || strings.Contains(old, `"fingerprint":`))
}

// portable returns r as it is stored. JSON cannot hold invalid bytes, macOS may
// decompose the letters of a path, and a field may be named in any letter case.
func (r Record) portable() Record {
	return Record{Escape(norm.NFC.String(portablePath(r.Path))), ShortKey(Escape(r.Key)), Escape(strings.ToLower(r.Field))}
}

// maxKeyBytes is more than the longest URLs that are in use.
const maxKeyBytes = 2100

// ShortKey returns key or, if that is too long to repeat for each finding, its start and a hash.
func ShortKey(key string) string {
	if len(key) <= maxKeyBytes {
		return key
	}
	key = Escape(key)
	return fmt.Sprintf("%s%.16x", textpos.Clip(key, 200), sha256.Sum256([]byte(key)))
}

// portablePath spells a path the same however it was given: with slashes, and
// relative to the working directory if it is inside it.
func portablePath(path string) string {
	if filepath.IsAbs(path) {
		if cwd, err := os.Getwd(); err == nil {
			if rel, err := filepath.Rel(cwd, path); err == nil && filepath.IsLocal(rel) {
				path = rel
			}
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}
