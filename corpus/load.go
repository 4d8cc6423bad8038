package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFile is the size of the largest corpus file, in bytes.
const maxFile = 256 << 20

// Load reads cases from files and folders.
//
//   - A .jsonl, .ndjson or .json file has a [Case] on each line, or one array of
//     them. Its input may also be under "html" or "payload", and a case may be
//     just a JSON string.
//   - A .txt file has a payload on each line, and so has any other named file
//     that is not .html, .htm, .xhtml, .svg or .xml.
//   - Any other file is one payload.
//   - A folder gives all the files below it, apart from hidden ones and snapshots.
//
// Blank lines are skipped. A line with no id gets one from its content, which
// stays the same when lines are added or moved. An unknown key is ignored, unless
// it looks like a known one misspelt.
func Load(paths ...string) ([]Case, error) {
	var cases []Case
	inputs := map[string]string{}
	for _, root := range paths {
		found := false
		// The separator makes the walk follow a root that links to a folder.
		start := root
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			start += string(filepath.Separator)
		}
		err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			named := path == start
			hidden := err == nil && !named && (entry.Name()[0] == '.' || strings.HasSuffix(path, SnapshotSuffix))
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case err != nil || hidden || entry.IsDir():
				return err
			}
			if info, err := os.Stat(path); err != nil || !named && !info.Mode().IsRegular() {
				return err
			}
			more, err := readFile(path, caseName(root, path), named)
			for _, c := range more {
				found = true
				if input, seen := inputs[c.ID]; !seen {
					inputs[c.ID], cases = c.Input, append(cases, c)
				} else if input != c.Input {
					return fmt.Errorf("%s: two different cases have the id %q", path, c.ID)
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, fmt.Errorf("%s: no cases", root)
		}
	}
	return cases, nil
}

// caseName is path from the last element of root on, so that ids do not depend
// on the working directory.
func caseName(root, path string) string {
	below, _ := filepath.Rel(root, path) // path was made from root.
	if abs, err := filepath.Abs(root); err == nil {
		root = abs
	}
	return filepath.ToSlash(filepath.Join(filepath.Base(root), below))
}

func readFile(path, name string, named bool) ([]Case, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	switch ext := strings.ToLower(filepath.Ext(path)); ext {
	case ".jsonl", ".ndjson", ".json":
		return readRecords(name, text)
	case ".html", ".htm", ".xhtml", ".svg", ".xml":
	default:
		if named || ext == ".txt" {
			var cases []Case
			for _, line := range lines(text) {
				if strings.TrimSpace(line) != "" {
					cases = append(cases, Case{Input: line}.named(name))
				}
			}
			return cases, nil
		}
	}
	return []Case{Case{ID: name, Input: text}.named(name)}, nil
}

func readText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(encoding.Nop.NewDecoder())), maxFile+1))
	if len(data) > maxFile {
		return "", fmt.Errorf("%s: larger than %d MiB", path, maxFile>>20)
	}
	return string(data), err
}

func lines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

func readRecords(name, text string) ([]Case, error) {
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		return readArray(name, text)
	}
	var cases []Case
	for i, line := range lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		c, err := readRecord([]byte(line))
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		cases = append(cases, c.named(name))
	}
	return cases, nil
}

func readArray(name, text string) ([]Case, error) {
	var records []json.RawMessage
	if err := json.Unmarshal([]byte(text), &records); err != nil {
		return nil, fmt.Errorf("%s: want one array of cases, or one case on each line: %w", place(name, text, err), err)
	}
	cases := make([]Case, len(records))
	for i, record := range records {
		c, err := readRecord(record)
		if err != nil {
			return nil, fmt.Errorf("%s: case %d: %w", name, i+1, err)
		}
		cases[i] = c.named(name)
	}
	return cases, nil
}

// place adds to a file's name the line of a JSON syntax error in its text.
func place(name, text string, err error) string {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("%s:%d", name, len(lines(text[:max(syntax.Offset-1, 0)])))
	}
	return name
}

func readRecord(line []byte) (Case, error) {
	var record struct {
		Case
		ID            json.RawMessage `json:"id"` // a string or a number
		Input         *string         `json:"input"`
		HTML, Payload *string
	}
	var into any = &record
	if line[0] == '"' {
		into = &record.Payload
	}
	err := json.Unmarshal(line, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		key, want := strings.ToLower(strings.TrimPrefix(wrong.Field, "Case.")), "a string"
		switch key {
		case "text":
			want = "a list of strings"
		case "runs":
			want = "true or false"
		}
		return Case{}, fmt.Errorf("%q must be %s", key, want)
	} else if err != nil {
		return Case{}, fmt.Errorf("want one case on each line, as a JSON object or string: %w", err)
	}
	if err := checkKeys(line); err != nil {
		return Case{}, err
	}
	c := record.Case
	if json.Unmarshal(record.ID, &c.ID) != nil {
		c.ID = string(record.ID)
	}
	input := cmp.Or(record.Input, record.HTML, record.Payload)
	if input == nil {
		return c, errors.New(`no "input", "html" or "payload"`)
	}
	c.Input = *input
	return c, c.validate()
}

// checkKeys refuses a misspelt key, which would leave its check undone. Other
// unknown keys pass, since payload collections have keys of their own.
func checkKeys(line []byte) error {
	var record map[string]json.RawMessage
	_ = json.Unmarshal(line, &record) // A line that is a string has no keys.
	keys := slices.Sorted(maps.Keys(record))
	has := func(names ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(names, strings.ToLower(key)) })
	}
	known := []string{"class", "text", "keeps", "probe", "needs", "absent"}
	if inputs := []string{"input", "html", "payload"}; !has(inputs...) {
		known = append(known, inputs...)
	}
	for _, key := range keys {
		name := strings.ToLower(key)
		// These are words in their own right, unless they hold a list as "text" does.
		if (name == "test" || name == "next") && record[key][0] != '[' {
			continue
		}
		for _, meant := range known {
			if len(name) <= len(meant)+1 && edlib.OSADamerauLevenshteinDistance(name, meant) == 1 && !has(meant) {
				return fmt.Errorf("unknown key %q: did you mean %q?", key, meant)
			}
		}
	}
	return nil
}

// named fills in the class and the id of a case from the file called name.
func (c Case) named(name string) Case {
	c.Class = cmp.Or(c.Class, "user")
	if c.ID == "" {
		sum := sha256.Sum256([]byte(c.Input))
		c.ID = fmt.Sprintf("%s#%x", name, sum[:6])
	}
	return c
}
