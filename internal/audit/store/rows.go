package store

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

const (
	chunkBytes = input.WindowBytes
	// maxRowBytes does not follow the limits, so that a fix and its undo number rows alike.
	maxRowBytes = 128 << 20
)

var errEmpty = errors.New("the file is empty")

// A layout is the syntax of an export.
type layout interface {
	// split returns the length of the first row with its line end, or -1 if
	// data may hold only part of it.
	split(data []byte, atEOF bool) int
	// parse fills in r from the bytes of its row.
	parse(r *Record) cell
	// quote returns data as it is to be stored in place of old.
	quote(old []byte, data string) string
	// unquote returns the value of a cell as it is stored, and whether it can
	// stand in this file as it is.
	unquote(stored string) (data string, fits bool)
}

// A cell is the place of the HTML in its row, and the row's key.
type cell struct {
	start, end int
	key        []string
}

// rows cuts an export into rows. Joined and passed through [rows.writer], the
// BOM and the rows give the export again.
type rows struct {
	layout
	kind string
	bom  string
	gzip *gzip.Header
	// recode is set if the rows were converted to UTF-8.
	recode encoding.Encoding
	reader input.RowReader
}

// openRows reads the start of an export. An empty kind is found from its first character.
func openRows(in io.Reader, kind string, o Options) (*rows, error) {
	in, header, err := input.Unzip(in)
	if err != nil {
		return nil, err
	}
	s, text := &rows{kind: kind, gzip: header}, bufio.NewReaderSize(in, chunkBytes/4)
	start, _ := text.Peek(chunkBytes / 4) // an error comes again on reading
	if kind == "" {
		s.kind = CSV
		if bytes.HasPrefix(bytes.TrimLeft(start, "\xef\xbb\xbf\xff\xfe\x00 \t\r\n"), []byte("{")) {
			s.kind = JSONL
		}
	}
	label := o.Encoding
	switch {
	case bytes.HasPrefix(start, []byte(textpos.BOM)):
		label = input.UTF8
	case bytes.HasPrefix(start, []byte("\xff\xfe")):
		label = "utf-16le"
	case bytes.HasPrefix(start, []byte("\xfe\xff")):
		label = "utf-16be"
	case showsUTF8(string(start[:bytes.LastIndexAny(start, "\r\n}")+1])) && !HidesSyntax(label):
		label = ""
	}
	s.reader = input.RowReader{In: text, MaxBytes: maxRowBytes, Quoted: s.kind == CSV}
	// CSV is cut as bytes where it can be, so that the rest of the file is never converted.
	if HidesSyntax(label) || s.kind == JSONL && cmp.Or(label, input.UTF8) != input.UTF8 {
		if s.recode, err = htmlindex.Get(label); err != nil {
			return nil, err
		}
		s.reader.In = transform.NewReader(text, s.recode.NewDecoder())
	}
	s.reader.Fill()
	if rest, ok := bytes.CutPrefix(s.reader.Window, []byte(textpos.BOM)); ok {
		s.bom, s.reader.Window = textpos.BOM, rest
	}
	if s.reader.Err != nil && !errors.Is(s.reader.Err, io.EOF) && len(s.reader.Window) == 0 {
		return nil, s.reader.Err
	}
	if errors.Is(s.reader.Err, io.EOF) && len(bytes.TrimSpace(s.reader.Window)) == 0 {
		return nil, errEmpty
	}
	if s.kind == JSONL {
		s.layout, err = newJSONLines(s.reader.Window, label, o)
	} else {
		s.layout, err = newCSV(s.reader.Window, label, o)
	}
	if err != nil && bytes.IndexByte(s.reader.Window, 0) >= 0 {
		err = errors.New("the file is not text: save a workbook as CSV, or give --encoding utf-16le for UTF-16 without a byte order mark")
	}
	if err == nil {
		s.reader.Split = s.split
	}
	return s, err
}

// HidesSyntax reports an encoding in which ASCII bytes are not always ASCII characters.
func HidesSyntax(label string) bool {
	return label == "utf-16le" || label == "utf-16be" || label == "iso-2022-jp"
}

// next returns the next row, or [io.EOF]. A row past maxRowBytes comes as an
// [ErrTooLarge] record followed by blank ones.
func (s *rows) next() (Record, error) {
	row, err := s.reader.Next()
	if err != nil {
		return Record{}, fmt.Errorf("after %s: %w", s.place(row.Number), err)
	}
	r := Record{row: row.Number, raw: row.Data, Blank: row.Continued}
	if row.TooLong {
		r.Err = ErrTooLarge
	}
	return r, nil
}

// load parses a record from next.
func (s *rows) load(r *Record) (c cell) {
	if r.Err == nil && !r.Blank {
		c = s.parse(r)
	}
	return c
}

// place names a row as an editor or a spreadsheet numbers it.
func (s *rows) place(row int64) string {
	if s.kind == CSV {
		return fmt.Sprint("row ", row)
	}
	return fmt.Sprint("line ", row)
}

// writer returns a writer that stores rows as the export does, and its end.
func (s *rows) writer(w io.Writer) (*bufio.Writer, func() error) {
	file := bufio.NewWriterSize(w, chunkBytes)
	w = file
	ends := []func() error{file.Flush}
	if s.gzip != nil {
		z := gzip.NewWriter(w)
		z.Name, z.Comment, z.ModTime, z.OS = s.gzip.Name, s.gzip.Comment, s.gzip.ModTime, s.gzip.OS
		w, ends = z, append(ends, z.Close)
	}
	if s.recode != nil {
		t := transform.NewWriter(w, s.recode.NewEncoder())
		w, ends = t, append(ends, t.Close)
	}
	out := bufio.NewWriterSize(w, chunkBytes)
	_, _ = out.WriteString(s.bom) // only fills the buffer
	return out, func() error {
		err := out.Flush()
		for i := len(ends) - 1; i >= 0 && err == nil; i-- {
			err = ends[i]()
		}
		return err
	}
}

// trimRow also drops the BOM that a later row has where files were joined.
func trimRow(raw []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(raw, []byte(textpos.BOM))) }
