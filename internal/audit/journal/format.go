// Package journal stores the changes of a fix before they are made, so that
// they can be undone.
//
// A journal is a JSON Lines file. The first line names the format and its
// version. Every other line is an entry with a checksum: a target, which opens
// a section, or something that belongs to the open section.
package journal

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

const (
	formatName = "htmlsieve-journal"
	version    = 2
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// A Target says where a section's records are stored. It holds no password.
type Target struct {
	// Kind is "html", "jsonl", "csv", "feed", "sqlite", "postgres" or "mysql".
	Kind string `json:"kind"`
	// Location is an absolute path or a URL. HTML files have theirs in [Change.Key].
	Location Bytes `json:"location,omitzero"`
	// Env is the environment variable that held the URL.
	Env   string `json:"env,omitzero"`
	Table string `json:"table,omitzero"`
	// Columns names the fields of an export that were read, or holds only "*".
	Columns []string `json:"columns,omitzero"`
	// Column finds the header of a CSV file. In version 1 it is the one column that was read.
	Column string `json:"column,omitzero"`
	// Key names the fields that identify a record.
	Key []string `json:"key,omitzero"`
	// Rest names the columns that [Change.Rest] sums up, but for those that the change writes.
	Rest     []string `json:"rest,omitzero"`
	Encoding string   `json:"encoding,omitzero"`
	// Plain says that a tab-separated file has no quoting.
	Plain bool `json:"plain,omitzero"`
}

// A Change replaces values of one row, or one file.
type Change struct {
	// Path and Name are what reports call the row's source and its key.
	Path string `json:"path"`
	Name string `json:"name,omitzero"`
	// Key identifies the row, in a form that depends on the target's kind.
	Key []Bytes `json:"key,omitzero"`
	// Row is the row's place in its file, from 1.
	Row int64 `json:"row,omitzero"`
	// Rest is a checksum of the other values of a row whose key may be used again.
	Rest  string `json:"rest,omitzero"`
	Cells []Cell `json:"cells,omitzero"`
	// ID is the change's offset in the journal. It is set on reading.
	ID int64 `json:"-"`
}

// A Cell is the replacement of one value.
type Cell struct {
	Column string `json:"column,omitzero"`
	// Repeat is the number of earlier values in the row with the same Column.
	Repeat int `json:"repeat,omitzero"`
	// Blob says that SQLite held the value as a blob.
	Blob   bool  `json:"blob,omitzero"`
	Before Bytes `json:"before"`
	After  Bytes `json:"after"`
	// Severity is that of the worst finding in Before, and Left in After.
	Severity sanitize.Severity `json:"severity,omitzero"`
	Left     sanitize.Severity `json:"left,omitzero"`

	// Reading sets these. ID is that of the change plus the cell's index, and so unique.
	ID      int64 `json:"-"`
	Skipped bool  `json:"-"`
}

// version1Column is what version 1 read if no column was named.
const version1Column = "html"

// Bytes is any sequence of bytes. It is stored as a JSON string if it is
// UTF-8, and as {"base64": ...} if not.
type Bytes string

type binary struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements [json.Marshaler].
func (b Bytes) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(b)) {
		return jsontext.AppendQuote(nil, b)
	}
	return json.Marshal(binary{[]byte(b)})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (b *Bytes) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		text, err := jsontext.AppendUnquote(nil, data)
		*b = Bytes(text)
		return err
	}
	var v binary
	err := json.Unmarshal(data, &v)
	*b = Bytes(v.Base64)
	return err
}

// An entry has one field set.
type entry struct {
	Target *Target `json:"target,omitzero"`
	Change *Change `json:"change,omitzero"`
	// Original is the next piece of a copy of the whole target.
	Original []byte `json:"original,omitzero"`
	// Skipped is the ID of a cell, in any section, that was not written.
	Skipped int64 `json:"skipped,omitzero"`
}

// A line has a fixed frame, so that its entry is found without parsing.
const (
	framePrefix = `{"crc32":"%08x","entry":`
	prefixSize  = len(`{"crc32":"00000000","entry":`)
	frameSuffix = "}\n"
)

var errDamaged = errors.New("its checksum is wrong")

func frame(e entry) ([]byte, error) {
	// Only a name that is shown can hold invalid UTF-8.
	body, err := json.Marshal(e, jsontext.AllowInvalidUTF8(true))
	return fmt.Appendf(nil, framePrefix+"%s"+frameSuffix, crc32.ChecksumIEEE(body), body), err
}

// unframe returns the JSON of a line's entry.
func unframe(line []byte) ([]byte, error) {
	line = bytes.TrimRight(line, "\r\n")
	if len(line) <= prefixSize {
		return nil, errDamaged
	}
	body := line[prefixSize : len(line)-1]
	if string(line[:prefixSize]) != fmt.Sprintf(framePrefix, crc32.ChecksumIEEE(body)) {
		return nil, errDamaged
	}
	return body, nil
}
