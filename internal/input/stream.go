package input

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/transform"
)

// Unzip returns the content of r, which may be gzipped. The header is nil if it is not.
func Unzip(r io.Reader) (io.Reader, *gzip.Header, error) {
	buffered := bufio.NewReaderSize(r, readBytes)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return buffered, nil, nil
	}
	z, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, nil, fmt.Errorf("reading gzip: %w", err)
	}
	return z, &z.Header, nil
}

// NewReader returns r as UTF-8, for a stream of records that is too long to
// [Decode] whole. A BOM decides, and is kept; then the label, unless it is
// empty. With neither, the bytes pass unchanged and the encoding's name is "".
func NewReader(r io.Reader, label string) (text io.Reader, encoding string, err error) {
	contentType, err := labelType(label)
	if err != nil {
		return nil, "", err
	}
	buffered := bufio.NewReaderSize(r, readBytes)
	start, _ := buffered.Peek(3) // a failure recurs at the first read
	_, name, certain := charset.DetermineEncoding(start, contentType)
	switch {
	case !certain:
		return buffered, "", nil
	case name == UTF8:
		return buffered, name, nil
	}
	return transform.NewReader(buffered, Encoding(name).NewDecoder()), name, nil
}
