// Package store reads records of HTML from files, exports and database tables,
// and applies the changes in a journal to them.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// The kinds of source.
const (
	HTML     = "html"
	JSONL    = "jsonl"
	CSV      = "csv"
	SQLite   = "sqlite"
	Postgres = "postgres"
	MySQL    = "mysql"
)

// The names that are tried when [Options] gives none.
const (
	defaultColumn = "html"
	defaultKey    = "id"
)

// Options say how to read sources. Names match in any letter case.
type Options struct {
	// Kind is the kind of every file, or "" to tell from its name and start.
	Kind   string
	Table  string
	Column string
	// Key names the fields that identify a record.
	Key []string
	// Encoding is the standard's name for the encoding of text that states none.
	Encoding string
	// MaxBytes is the size past which a value need not be loaded.
	MaxBytes int
	// Exclude lists globs of files to pass over.
	Exclude []string
	// Own lists the files that the run writes, which hold no records.
	Own   []string
	Stdin io.Reader
}

func (o *Options) isOwn(path string) bool {
	return slices.ContainsFunc(o.Own, func(own string) bool { return filepath.Base(own) == filepath.Base(path) && SamePath(own, path) })
}

// SamePath reports whether two paths are spellings of one, which need not exist.
func SamePath(a, b string) bool {
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absA == absB
}

// ErrTooLarge is the [Record.Err] of a value that was too large to load.
var ErrTooLarge = errors.New("too large to load")

// A Record is one stored value.
type Record struct {
	// Path is the file or table that holds the record.
	Path string
	// Key names the record within Path. It is empty if the record is a whole file.
	Key string
	// Data is the stored bytes, without the quoting of the format.
	Data string
	// Encoding is that of Data, or "" if only the bytes can tell.
	Encoding string
	// Guessed says that Encoding is a guess, so that Data must not be rewritten.
	Guessed bool
	// Narrow says that the store cannot hold all of Unicode, whatever Encoding is.
	Narrow bool
	// Spreadsheet says that a spreadsheet may open the value, and take it for a formula.
	Spreadsheet bool
	// Null says that there is no value.
	Null bool
	// Blank says that this is no record, but a header or an empty row.
	Blank bool
	// Err says why there is no Data.
	Err error
	// Done is the share of the source that comes before the record, or 0 if unknown.
	Done float32

	row  int64
	raw  []byte // an export's row
	keys []any  // a table's row
	blob bool
}

// Size estimates the bytes that the record holds once it is loaded.
func (r *Record) Size() int {
	if r.row == 0 {
		return 64 << 10 // a file, which is not read yet
	}
	return len(r.raw) + len(r.Data)
}

// A Source is a set of records.
type Source interface {
	// Scan passes each record to emit, in order, and stops at emit's first error.
	Scan(ctx context.Context, emit func(Record) error) error
	// Load completes a record from Scan. It may be called concurrently, and
	// does the work that can be spread over cores.
	Load(r *Record)
	// Target describes the source for a journal, or says why it cannot be fixed.
	Target() (journal.Target, error)
	// Change describes the replacement of a loaded record's Data. It may be called concurrently.
	Change(r *Record, data string) (journal.Change, error)
	Close()
}

var errNoSuchName = errors.New("there is no")

// pick returns the index of want among names. An exact match wins over one in
// another letter case. what is the kind of name, for errors.
func pick(what string, names []string, want string) (int, error) {
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, input.SameName} {
		found := -1
		for i, name := range names {
			if !equal(name, want) {
				continue
			}
			if found >= 0 {
				return 0, fmt.Errorf("more than one %s is named %q", what, want)
			}
			found = i
		}
		if found >= 0 {
			return found, nil
		}
	}
	return 0, fmt.Errorf("%w %s %q among %s", errNoSuchName, what, want, list(names))
}

// list quotes the first few names.
func list(names []string) string {
	const most = 20
	if len(names) == 0 {
		return "(none)"
	}
	quoted := make([]string, 0, most+1)
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// pickKey returns the indexes of the key's columns. No key means the default
// one, if it exists.
func pickKey(names, key []string) ([]int, error) {
	if len(key) == 0 {
		if i, err := pick("column", names, defaultKey); err == nil {
			return []int{i}, nil
		}
	}
	indexes := make([]int, len(key))
	for n, name := range key {
		var err error
		if indexes[n], err = pick("column", names, name); err != nil {
			return nil, fmt.Errorf("--key: %w", err)
		}
	}
	return indexes, nil
}

// showsUTF8 reports bytes that a legacy encoding would hardly give by chance.
func showsUTF8(s string) bool { return !IsASCII(s) && utf8.ValidString(s) }

// IsASCII reports whether s reads the same in every ASCII-compatible encoding.
func IsASCII[S ~string | ~[]byte](s S) bool {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return false
		}
	}
	return true
}
