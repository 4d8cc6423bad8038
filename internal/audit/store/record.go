package store

import (
	"errors"
	"sync/atomic"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// ErrTooLarge is the error of a value or row that was too large to load.
var ErrTooLarge = errors.New("too large to load")

// A Row is a file, a row of a table or export, or an item of a feed.
type Row struct {
	// Path is the file or table that holds the row.
	Path string
	// Key names the row within Path. It is empty for a whole file.
	Key string
	// Records are the row's values, once it is loaded. A header or an empty row has none.
	Records []Record
	// Err says why the row could not be read, and Failure why the rest of its table could not.
	Err, Failure error
	// Target is where the row is stored, for a journal. Rows with the same one follow each other.
	Target *journal.Target
	// Done is the share of the source that comes before the row, or 0 if unknown.
	Done float32

	number int64
	size   int
	raw    []byte // of an export
	blank  bool
	table  *table
	values []any // the table's columns, then its keys
}

// A Column is a column of a table, or a field of an export.
type Column struct {
	// Table is empty in an export.
	Table, Name string
	// Named says that the user, a default or the format has it hold HTML.
	Named bool
	// Alone says that the source is read for this column only.
	Alone bool
	// ReadOnly says why a fix must pass over the column.
	ReadOnly error

	seen atomic.Bool
}

// String returns the name, after that of the table if there is one.
func (c *Column) String() string {
	if c.Table == "" {
		return c.Name
	}
	return c.Table + "." + c.Name
}

// A Record is one stored value.
type Record struct {
	// Column is nil for a whole file.
	Column *Column
	// Part names what holds the value within its row, such as a comment on a post.
	Part string
	// Data is the stored bytes, without the quoting of the format.
	Data string
	// Encoding is that of Data, or "" if only the bytes can tell.
	Encoding string
	// Valid says that Data is known to be valid UTF-8.
	Valid bool
	// Guessed says that Encoding is a guess.
	Guessed bool
	// Narrow says that the store cannot hold all of Unicode, whatever Encoding is.
	Narrow bool
	// Spreadsheet says that a spreadsheet may open the value, and take it for a formula.
	Spreadsheet bool
	// Escaped says that Data may have \n for a line end, as in what databases write as TSV.
	Escaped bool
	// JSON says that the store knows the value to be JSON.
	JSON bool
	// Blob says that the store takes any bytes, not only text.
	Blob bool
	// Null says that there is no value.
	Null bool
	// Err says why there is no Data.
	Err error

	// index is that of a table's column. In an export, it counts the row's earlier values of this Column.
	index int
	// start and end are the place of an export's cell in its row, and cell its bytes after any edits.
	start, end int
	cell       []byte
	syntax     cellSyntax
	original   *string
}

// A cellSyntax is the quoting of a value in an export.
type cellSyntax interface {
	// edit returns the cell after edits of the data that it stands for.
	edit(cell, data string, edits []splice.Edit) (string, error)
}

// Edit changes Data in memory, for [Source.Change].
func (r *Record) Edit(edits []splice.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	if r.original == nil {
		r.original = new(r.Data)
	}
	if r.syntax != nil {
		cell, err := r.syntax.edit(string(r.cell), r.Data, edits)
		if err != nil {
			return err
		}
		r.cell = []byte(cell)
	}
	r.Data, r.Valid = splice.Apply(r.Data, edits), false
	return nil
}

// verbatim is the syntax of a cell that is its own data.
type verbatim struct{}

func (verbatim) edit(cell, _ string, edits []splice.Edit) (string, error) {
	return splice.Apply(cell, edits), nil
}

// locked is the syntax of a cell that cannot be edited.
type locked struct{ error }

func (l locked) edit(string, string, []splice.Edit) (string, error) { return "", l.error }
