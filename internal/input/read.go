package input

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
)

const readBytes = 64 << 10

// Read returns all of r. If r holds more than limit bytes, it stops one byte
// past the limit, and returns what it read together with a *limits.Error.
func Read(r io.Reader, limit int) (string, error) {
	var data strings.Builder
	chunk := readBytes
	if size := fileSize(r); size > 0 {
		data.Grow(int(min(size, int64(limit)+1)))
		chunk = int(min(size, readBytes))
	}
	buf := make([]byte, chunk)
	for data.Len() <= limit {
		n, err := r.Read(buf[:min(len(buf), limit+1-data.Len())])
		data.Grow(n) // doubles, where Write alone would grow by a quarter
		data.Write(buf[:n])
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return "", err
		}
	}
	if data.Len() > limit {
		cursor := textpos.New(data.String())
		line, column := cursor.Advance(limit)
		return data.String(), &limits.Error{Limit: limits.InputBytes, Value: limit, Offset: limit, Line: line, Column: column}
	}
	return data.String(), nil
}

// ReadFile is [Read] for the file at path.
func ReadFile(path string, limit int) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return Read(f, limit)
}

// fileSize returns the size of r if it is a regular file, and otherwise 0.
func fileSize(r io.Reader) int64 {
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}
