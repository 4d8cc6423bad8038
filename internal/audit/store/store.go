// Package store reads records of HTML from files, exports, feeds and databases,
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
	Feed     = "feed"
	Mail     = "mail"
	SQLite   = "sqlite"
	Postgres = "postgres"
	MySQL    = "mysql"
)

// The names that are tried when [Options] gives none.
const (
	defaultColumn = "html"
	defaultKey    = "id"
)

const allColumns = "*"

// Options say how to read sources. Names match in any letter case.
type Options struct {
	// Kind is the kind of every file, or "" to tell from its name and start.
	Kind string
	// Tables and Columns are those to read. With none, or a column "*", all are
	// read that can hold text, unless there is one table with a column "html".
	Tables, Columns []string
	// Fix says that the source is read in order to change it.
	Fix bool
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

	// again says that an export is read as a journal describes it: with a CSV
	// header that holds this name, and with or without quoting.
	again, plain bool
	header       string
	// tabs says that the file's name promises tabs.
	tabs bool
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

// named returns the columns to read, or nil for all.
func (o *Options) named() []string {
	if len(o.Columns) == 0 || slices.Contains(o.Columns, allColumns) {
		return nil
	}
	return o.Columns
}

func isDefaultColumn(name string) bool { return input.SameName(name, defaultColumn) }

// ErrUnknownEncoding is the error for a fix that has to know an encoding that was guessed.
var ErrUnknownEncoding = errors.New("its encoding is unknown: name it with --encoding, such as --encoding windows-1252")

// A Source is a set of rows, which [Each] reads.
type Source interface {
	// Load completes a row, and uses the room of its Records again. It may be called
	// concurrently, and does the work that can be spread over cores.
	Load(r *Row)
	// Change describes the edits of records of a loaded row, with a cell for
	// each. It may be called concurrently.
	Change(r *Row, fixed []Record) (journal.Change, error)
	// Hazards says what else a write to the target of some rows would do.
	Hazards(context.Context, *journal.Target) (Hazards, error)
	Close()

	// scan passes each row to emit, in order, and stops at emit's first error.
	scan(ctx context.Context, emit func(Row) error) error
	// finish reports what shows only when all rows are loaded.
	finish() error
}

// Hazards are the effects of an update that undo may be unable to reverse.
type Hazards struct {
	// Triggers names the triggers and rules that it runs.
	Triggers []string
	// Linked names the columns at either end of a foreign key.
	Linked []string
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
func showsUTF8(s string) bool { return !input.IsASCII(s) && utf8.ValidString(s) }

// isNarrow reports an encoding that cannot hold all of Unicode. label may be empty.
func isNarrow(label string) bool { return label != "" && !strings.HasPrefix(label, "utf-") }
