package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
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

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

const baselineVersion = 1

// A Record names a document: a file, or with a Key, one row of a file or table.
type Record struct {
	Path string `json:"path"`
	Key  string `json:"key,omitempty"`
}

// A Baseline is the findings that are already known. It knows each by its
// record, its rule and its source text, never by its place, so lines may move.
//
// The zero Baseline is empty. Its methods are safe for concurrent use.
type Baseline struct {
	mu     sync.RWMutex
	counts map[known]int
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
		return fmt.Errorf("version %d needs a newer htmlsieve; this one reads version %d", file.Version, baselineVersion)
	case err != nil:
		return fmt.Errorf("not a file from --write-baseline: %w", err)
	case file.Version != baselineVersion:
		return errors.New(`not a file from --write-baseline: it has no "version": 1`)
	}
	b.counts = make(map[known]int, len(file.Findings))
	for i, entry := range file.Findings {
		if entry.Rule == "" || entry.Fingerprint == "" || entry.Count < 1 {
			return fmt.Errorf("not a file from --write-baseline: entry %d lacks a rule, fingerprint or count", i+1)
		}
		entry.Record = entry.portable()
		b.counts[entry.known] += entry.Count
	}
	return nil
}

// Add records the findings of the record r, whose text is src.
func (b *Baseline) Add(r Record, src string, findings []sanitize.Finding) {
	if len(findings) == 0 {
		return
	}
	keys := identify(r, src, findings)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.counts == nil {
		b.counts = map[known]int{}
	}
	for _, key := range keys {
		b.counts[key]++
	}
}

// Filter returns the findings of r that b does not know. If a finding occurs
// more often than it was recorded, the last ones are new. A nil Baseline knows none.
func (b *Baseline) Filter(r Record, src string, findings []sanitize.Finding) []sanitize.Finding {
	if b == nil || len(findings) == 0 {
		return findings
	}
	keys := identify(r, src, findings)
	b.mu.RLock()
	defer b.mu.RUnlock()
	var fresh []sanitize.Finding
	seen := map[known]int{}
	for i, key := range keys {
		if seen[key]++; seen[key] > b.counts[key] {
			fresh = append(fresh, findings[i])
		}
	}
	return fresh
}

// WriteFile replaces the file at path in one step. Entries are sorted, one on
// a line, so that the file diffs and merges well.
func (b *Baseline) WriteFile(path string) (err error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	out := fmt.Appendf(nil, `{"version":%d,"findings":[`, baselineVersion)
	for i, key := range slices.SortedFunc(maps.Keys(b.counts), func(x, y known) int {
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Key, y.Key),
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

func identify(r Record, src string, findings []sanitize.Finding) []known {
	r = r.portable()
	keys := make([]known, len(findings))
	for i := range findings {
		keys[i] = known{r, findings[i].Rule, fingerprint(src, &findings[i])}
	}
	return keys
}

// portable returns r as it is stored. JSON cannot hold invalid bytes.
func (r Record) portable() Record { return Record{Escape(portablePath(r.Path)), Escape(r.Key)} }

// fingerprintBytes bounds the cost of spans that are huge and overlap.
const fingerprintBytes = 4096

// fingerprint identifies a finding by what it marks. White space does not
// count, so that a change of indentation or line ends makes nothing new.
func fingerprint(src string, f *sanitize.Finding) string {
	data := appendAll(make([]byte, 0, 256), f.Rule, "\x00", f.Element, "\x00", f.Attribute, "\x00")
	// A script's span is its start tag, but with other code it is another script.
	script := f.Rule == "script-element"
	for i := f.Start; i < min(len(src), f.Start+16*fingerprintBytes) && len(data) < fingerprintBytes; i++ {
		if !script && i >= f.End || script && strings.EqualFold(src[i:min(len(src), i+len("</script"))], "</script") {
			break
		}
		if c := src[i]; c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			data = append(data, c)
		}
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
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
