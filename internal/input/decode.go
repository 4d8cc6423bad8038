// Package input finds the files that a command is given, and reads them as
// UTF-8 text.
package input

import (
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// ErrUnknownEncoding is the error for bytes that could only be read by guessing.
var ErrUnknownEncoding = errors.New("not UTF-8, and declares no usable encoding in its first 1,024 bytes: name one with --encoding, such as --encoding windows-1252")

// A Document is decoded input, and how it was stored.
type Document struct {
	// Text is the input in UTF-8, with its BOM if it had one. Input that is
	// said to be UTF-8 is unchanged, so that the linter sees its invalid bytes.
	Text string
	// Encoding is the standard's name, in lower case. ASCII that declares
	// nothing is [UTF8].
	Encoding string
	// BOM reports whether the input starts with a byte order mark.
	BOM bool

	// data is the stored bytes, if they are not the Text.
	data string
}

// labelType returns the content type that stands for a label, which may be empty.
func labelType(label string) (string, error) {
	if label == "" {
		return "", nil
	}
	name, err := EncodingName(label)
	return "text/html;charset=" + name, err
}

// Decode turns stored bytes into text. The first of these decides: a BOM; the
// label, unless it is empty; the bytes being UTF-8 and not all ASCII; a
// declaration in the first 1,024 bytes. Anything else but ASCII is
// [ErrUnknownEncoding].
func Decode(data, label string) (Document, error) {
	nonASCII := skipASCII(data)
	valid := utf8.ValidString(nonASCII)
	if label == "" && valid && nonASCII != "" {
		label = UTF8
	}
	contentType, err := labelType(label)
	if err != nil {
		return Document{}, err
	}

	e, name, certain := charset.DetermineEncoding([]byte(data[:min(len(data), 1024)]), contentType)
	// These two values are how DetermineEncoding says that it guessed.
	guessed := e == charmap.Windows1252 || e == encoding.Nop
	if guessed && !valid || name == replacement {
		return Document{}, ErrUnknownEncoding
	}
	if guessed {
		name = UTF8
	} else if name == "x-user-defined" && !certain {
		name = "windows-1252" // as HTML says of a declaration
	}
	return DecodeAs(data, name), nil
}

// Encode returns html as d was stored: in its encoding, with a BOM if it had
// one. A character that the encoding lacks becomes a numeric reference.
func (d Document) Encode(html string) (string, error) {
	if d.BOM && !strings.HasPrefix(html, textpos.BOM) {
		html = textpos.BOM + html
	}
	if d.Encoding == UTF8 {
		return html, nil
	}
	return d.encoder().String(html)
}

func (d Document) encoder() *encoding.Encoder {
	return encoding.HTMLEscapeUnsupported(Encoding(d.Encoding).NewEncoder())
}

// IsASCII reports whether s reads the same in every ASCII-compatible encoding.
func IsASCII(s string) bool { return skipASCII(s) == "" }

// skipASCII returns s from its first byte that is not ASCII.
func skipASCII(s string) string {
	for len(s) >= 8 && s[0]|s[1]|s[2]|s[3]|s[4]|s[5]|s[6]|s[7] < utf8.RuneSelf {
		s = s[8:]
	}
	for s != "" && s[0] < utf8.RuneSelf {
		s = s[1:]
	}
	return s
}

// GuessEncoding is how bytes of an unknown encoding are read: as Excel and most
// other Western programs write them.
const GuessEncoding = "windows-1252"

// Readable returns a name or key as text. label may be empty.
func Readable(data, label string) string {
	if IsASCII(data) {
		return data
	}
	doc, err := Decode(data, label)
	if err != nil {
		doc, _ = Decode(data, GuessEncoding)
	}
	return doc.Text
}
