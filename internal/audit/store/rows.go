package store

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

const (
	chunkBytes = input.WindowBytes
	// maxRowBytes does not follow the limits, so that a fix and its undo number rows alike.
	maxRowBytes  = 128 << 20
	maxRowValues = 1_000_000
)

var (
	errEmpty         = errors.New("the file is empty")
	errTooManyValues = errors.New("the row has more than a million values")
)

// A layout is the syntax of an export.
type layout interface {
	// split returns the length of the first row with its line end, or -1 if
	// data may hold only part of it.
	split(data []byte, atEOF bool) int
	// parse adds the records of a row, and returns its key.
	parse(r *Row) (key []string)
	// restate returns the value of a cell from a journal, and the cell as this file can hold it.
	restate(cell string) (data, fitted string)
	// finish reports what shows only when all rows are parsed.
	finish() error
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

// openRows reads the start of an export, and settles what o leaves open. An
// empty kind is found from that start.
func openRows(in io.Reader, kind string, o *Options) (*rows, error) {
	in, header, err := input.Unzip(in)
	if err != nil {
		return nil, err
	}
	s, text := &rows{kind: kind, gzip: header}, bufio.NewReaderSize(in, chunkBytes/4)
	start, _ := text.Peek(chunkBytes / 4) // an error comes again on reading
	if kind == "" {
		if s.kind, err = kindByStart(start); err != nil {
			return nil, err
		}
	}
	label := o.Encoding
	switch {
	case s.kind == Mail && o.Fix:
		return nil, errMailFix
	case s.kind == Mail:
		label = "" // each part has its own
	case bytes.HasPrefix(start, []byte(textpos.BOM)):
		label = input.UTF8
	case bytes.HasPrefix(start, []byte("\xff\xfe")):
		label = "utf-16le"
	case bytes.HasPrefix(start, []byte("\xfe\xff")):
		label = "utf-16be"
	case showsUTF8(string(start[:bytes.LastIndexAny(start, "\r\n}")+1])) && !input.HidesSyntax(label):
		label = ""
	case s.kind == Feed && xmlEncoding.Match(start):
		// A declaration that can be read is not in UTF-16, and editors leave a stale one.
		name, err := input.EncodingName(string(xmlEncoding.FindSubmatch(start)[1]))
		if err != nil && label == "" {
			return nil, err
		} else if isNarrow(name) {
			label = name
		}
	}
	s.reader = input.RowReader{In: text, MaxBytes: maxRowBytes, Quoted: s.kind == CSV}
	// CSV is cut as bytes where it can be, so that the rest of the file is never converted.
	if input.HidesSyntax(label) || s.kind != CSV && cmp.Or(label, input.UTF8) != input.UTF8 {
		s.recode = input.Encoding(label)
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
	switch s.kind {
	case JSONL:
		s.completeLine()
		s.layout, err = newJSONLines(s.reader.Window, label, o)
	case Mail:
		s.layout = mailbox{}
	case Feed:
		s.layout, err = newFeed(s.reader.Window, label, o)
	default:
		s.layout, err = newCSV(s.reader.Window, s.reader.Err != nil, label, o)
		// A text of any kind has a first line that could be a header.
		if kind == "" && o.named() == nil && (err != nil || !s.layout.(*csvLayout).regular) {
			err = errUnknown
		}
	}
	start = s.reader.Window
	if err == nil {
		start = start[:input.LineEnd(start, true)]
	}
	if (err != nil || o.named() == nil && s.kind == CSV) && bytes.IndexByte(start, 0) >= 0 {
		err = errNotText
	}
	if err != nil {
		return nil, err
	}
	s.reader.Split = s.split
	return s, nil
}

// completeLine reads to the end of the line that the window cuts off, as a field counts only when it is whole.
func (s *rows) completeLine() {
	r := &s.reader
	for from := len(r.Window) - 1; r.Err == nil && len(r.Window) <= maxRowBytes && input.LineEnd(r.Window[from:], false) < 0; {
		r.Fill()
	}
}

// eachRow calls visit for every row that is left, until it returns an error.
func eachRow(ctx context.Context, s *rows, visit func(*Row) error) error {
	var r Row
	for err := ctx.Err(); ; err = ctx.Err() {
		if err == nil {
			r, err = s.next()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = visit(&r)
		}
		if err != nil {
			return err
		}
	}
}

// next returns the next row, or [io.EOF]. A row past maxRowBytes comes as one
// with [ErrTooLarge], followed by blank ones.
func (s *rows) next() (Row, error) {
	row, err := s.reader.Next()
	if row.TooLong && s.kind == Feed {
		row.Number, err = row.Number-1, fmt.Errorf("an element is over %d MiB long, or is never closed", maxRowBytes>>20)
	}
	if err != nil {
		return Row{}, fmt.Errorf("after %s: %w", s.place(row.Number), err)
	}
	r := Row{number: row.Number, raw: row.Data, size: len(row.Data), blank: row.Continued}
	if row.TooLong {
		r.Err = ErrTooLarge
	}
	return r, nil
}

// load parses a row from next, and returns its key.
func (s *rows) load(r *Row) []string {
	r.Records = r.Records[:0]
	if r.Err != nil || r.blank {
		return nil
	}
	key := s.parse(r)
	if len(r.Records) > maxRowValues {
		r.Err = errTooManyValues
	}
	return key
}

// place names a row as an editor or a spreadsheet numbers it.
func (s *rows) place(row int64) string {
	switch s.kind {
	case CSV:
		return fmt.Sprint("row ", row)
	case Mail:
		return fmt.Sprint("message ", row)
	case Feed:
		return fmt.Sprint("element ", row)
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
