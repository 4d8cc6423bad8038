// Package journal stores the changes of a fix before they are made, so that
// they can be undone.
//
// A journal is a JSON Lines file. The first line names the format and its
// version. Every other line is an entry with a checksum: a target, which opens
// a section, or something that belongs to the open section.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"unicode/utf8"
)

const (
	formatName = "htmlsieve-journal"
	version    = 1
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// A Target says where a section's records are stored. It holds no password.
type Target struct {
	// Kind is "html", "jsonl", "csv", "sqlite", "postgres" or "mysql".
	Kind string `json:"kind"`
	// Location is an absolute path or a URL. HTML files have theirs in [Change.Key].
	Location Bytes `json:"location,omitempty"`
	// Env is the environment variable that held the URL.
	Env    string `json:"env,omitempty"`
	Table  string `json:"table,omitempty"`
	Column string `json:"column,omitempty"`
	// Key names the fields that identify a record.
	Key      []string `json:"key,omitempty"`
	Encoding string   `json:"encoding,omitempty"`
}

// A Change replaces one stored value.
type Change struct {
	// Path and Name are what reports call the record's source and its key.
	Path string `json:"path"`
	Name string `json:"name,omitempty"`
	// Key identifies the record, in a form that depends on the target's kind.
	Key []Bytes `json:"key,omitempty"`
	// Row is the record's place in its file, from 1.
	Row int64 `json:"row,omitempty"`
	// Blob says that SQLite held the value as a blob.
	Blob   bool  `json:"blob,omitempty"`
	Before Bytes `json:"before"`
	After  Bytes `json:"after"`
	// Severity is that of the record's worst finding.
	Severity string `json:"severity,omitempty"`
	// ID is the change's place in the journal. It is set on reading.
	ID int64 `json:"-"`
}

// Bytes is any sequence of bytes. It is stored as a JSON string if it is
// UTF-8, and as {"base64": ...} if not.
type Bytes string

type binary struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements [json.Marshaler].
func (b Bytes) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(b)) {
		return marshal(string(b))
	}
	return marshal(binary{[]byte(b)})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (b *Bytes) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(b))
	}
	var v binary
	err := json.Unmarshal(data, &v)
	*b = Bytes(v.Base64)
	return err
}

// An entry has one field set.
type entry struct {
	Target *Target `json:"target,omitempty"`
	Change *Change `json:"change,omitempty"`
	// Original is the next piece of a copy of the whole target.
	Original []byte `json:"original,omitempty"`
	// Skipped is the ID of a change that was not made.
	Skipped int64 `json:"skipped,omitempty"`
}

// A line has a fixed frame, so that its entry is found without parsing.
const (
	framePrefix = `{"crc32":"%08x","entry":`
	prefixSize  = len(`{"crc32":"00000000","entry":`)
	frameSuffix = "}\n"
)

var errDamaged = errors.New("its checksum is wrong")

func frame(e entry) ([]byte, error) {
	body, err := marshal(e)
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

// marshal leaves markup readable, so that a journal can be searched.
func marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}
