package input

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// WindowBytes is how much a [RowReader] reads ahead.
const WindowBytes = 256 << 10

// A Row is a line or other record of a stream, with its line end.
type Row struct {
	// Number counts from 1.
	Number int64
	Data   []byte
	// A row past the limit comes in pieces. TooLong marks the first, and Continued the others.
	TooLong, Continued bool
}

// A RowReader cuts a stream into rows, which stay valid and, joined, give the stream again.
type RowReader struct {
	In       io.Reader
	MaxBytes int
	// Split returns the length of the first row, or -1 if data may hold only part of it.
	Split func(data []byte, atEOF bool) int
	// Quoted says that a line end between double quotes does not end a row that is too long.
	Quoted bool
	// Eager says to read no further than a line end, for a writer that waits for an answer.
	Eager bool
	// Window is what was read and is not yet returned, and Err is what ended the reading.
	Window []byte
	Err    error

	number              int64
	oversized, inQuotes bool
}

// Fill reads more into the window.
func (r *RowReader) Fill() {
	if len(r.Window) == cap(r.Window) {
		r.Window = append(make([]byte, 0, min(2*len(r.Window), r.MaxBytes)+WindowBytes), r.Window...)
	}
	for len(r.Window) < cap(r.Window) && r.Err == nil {
		old := len(r.Window)
		n, err := r.In.Read(r.Window[old:cap(r.Window)])
		r.Window, r.Err = r.Window[:old+n], err
		if r.Eager && bytes.ContainsAny(r.Window[max(0, old-1):], "\r\n") {
			return
		}
	}
}

// Next returns the next row or, after the last, Err.
func (r *RowReader) Next() (Row, error) {
	for ; ; r.Fill() {
		if row, ok := r.Buffered(); ok {
			return row, nil
		} else if r.Err != nil {
			return Row{Number: r.number}, r.Err
		}
	}
}

// Buffered returns the next row if that takes no reading.
func (r *RowReader) Buffered() (row Row, ok bool) {
	if len(r.Window) == 0 {
		return row, false
	}
	n := 0
	row.Continued = r.oversized
	if !row.Continued {
		n = r.Split(r.Window, errors.Is(r.Err, io.EOF))
		row.TooLong = n > r.MaxBytes || n < 0 && len(r.Window) > r.MaxBytes
		if n < 0 && !row.TooLong {
			return row, false
		}
		r.number++
	}
	if row.TooLong || row.Continued {
		n = r.piece()
	}
	row.Number, row.Data, r.Window = r.number, r.Window[:n:n], r.Window[n:]
	return row, true
}

func (r *RowReader) piece() int {
	for i, b := range r.Window {
		if b == '"' && r.Quoted {
			r.inQuotes = !r.inQuotes
		} else if b == '\n' && !r.inQuotes {
			r.oversized = false
			return i + 1
		}
	}
	r.oversized = true
	return len(r.Window)
}

// LineEnd returns the offset after the first LF, CRLF or CR, or -1 if more data must decide.
func LineEnd(data []byte, atEOF bool) int {
	// Stepping keeps a file with one kind of line end from being searched whole for the other.
	const step = 1024
	for from := 0; from < len(data); from += step {
		part := data[from:min(from+step, len(data))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		cr := bytes.IndexByte(part, '\r')
		switch end := from + cr + 1; {
		case cr < 0 && lf >= 0:
			return from + lf + 1
		case cr < 0 || end == len(data):
		case data[end] == '\n':
			return end + 1
		default:
			return end
		}
	}
	if atEOF {
		return len(data)
	}
	return -1
}

// SameName reports whether two names of fields or columns differ only in letter case or Unicode form.
func SameName(a, b string) bool {
	return strings.EqualFold(a, b) || strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b))
}
