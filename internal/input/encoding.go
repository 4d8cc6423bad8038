package input

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// UTF8 is the name of the encoding that needs no conversion.
const UTF8 = "utf-8"

// replacement is what the Encoding Standard calls the encodings that browsers
// refuse to read. It decodes any input to a single U+FFFD.
const replacement = "replacement"

// A LabelError reports an encoding name that browsers do not know.
type LabelError struct{ Label string }

func (e *LabelError) Error() string {
	return fmt.Sprintf("unknown encoding %.40q: --encoding takes a name that browsers know, such as utf-8, windows-1252 or shift_jis", e.Label)
}

// mailLabels are what Windows, Java, PHP and MySQL call the standard's
// encodings, and so what mail has. The keys have no - or _.
var mailLabels = map[string]string{
	"cp932": "shift_jis", "windows932": "shift_jis", "sjiswin": "shift_jis", "shiftjis": "shift_jis",
	"iso2022jp": iso2022JP, "iso2022jpms": iso2022JP, "iso2022jp1": iso2022JP, "cp50220": iso2022JP, "cp50221": iso2022JP,
	"eucjp": "euc-jp", "eucjpwin": "euc-jp", "cp51932": "euc-jp",
	"cp936": "gbk", "ms936": "gbk", "windows936": "gbk", "euccn": "gbk",
	"cp949": "euc-kr", "ms949": "euc-kr", "xwindows949": "euc-kr", "euckr": "euc-kr", "uhc": "euc-kr", "ksc56011987": "euc-kr",
	"cp950": "big5", "ms950": "big5", "windows950": "big5", "cp874": "windows-874", "ms874": "windows-874", "tis620": "windows-874",
	"koi8r": "koi8-r", "koi8u": "koi8-u", "macroman": "macintosh", "utf8mb4": UTF8,
}

// EncodingName returns the standard's name for an encoding label, or a *LabelError.
func EncodingName(label string) (string, error) {
	e, name := charset.Lookup(label)
	if e == nil {
		bare := strings.ReplaceAll(strings.ReplaceAll(ascii.Lower(ascii.Trim(label)), "-", ""), "_", "")
		e, name = charset.Lookup(cmp.Or(mailLabels[bare], bare))
	}
	if e == nil || name == replacement {
		return "", &LabelError{Label: label}
	}
	return name, nil
}

// Encoding returns the encoding with the standard's name. Where x/text's
// decoder of that name loses what browsers read, it uses another of x/text's.
func Encoding(name string) encoding.Encoding {
	e, _ := htmlindex.Get(strings.TrimSuffix(name, "-i")) // iso-8859-8-i has the table of iso-8859-8
	if table, ok := e.(*charmap.Charmap); ok {
		return singleByte{table}
	} else if e == simplifiedchinese.GBK {
		return gbk{simplifiedchinese.GB18030}
	}
	return e
}

// gbk is read as gb18030, which has four-byte sequences too.
type gbk struct{ encoding.Encoding }

// NewEncoder writes those sequences back, and keeps GBK's one byte for the euro.
func (e gbk) NewEncoder() *encoding.Encoder {
	euro := runes.Predicate(func(r rune) bool { return r == '€' })
	return &encoding.Encoder{Transformer: runes.If(euro, simplifiedchinese.GBK.NewEncoder(), e.Encoding.NewEncoder())}
}

// singleByte is ISO 8859-1 for the bytes from 80 to 9F that its table leaves unassigned.
type singleByte struct{ table *charmap.Charmap }

func (e singleByte) unassigned(r rune) bool {
	return r < 0xa0 && e.table.DecodeByte(byte(r)) == utf8.RuneError
}

func (e singleByte) NewDecoder() *encoding.Decoder {
	return &encoding.Decoder{Transformer: transform.Chain(charmap.ISO8859_1.NewDecoder(), runes.Map(func(r rune) rune {
		if e.unassigned(r) {
			return r
		}
		return e.table.DecodeByte(byte(r))
	}))}
}

func (e singleByte) NewEncoder() *encoding.Encoder {
	return &encoding.Encoder{Transformer: runes.If(runes.Predicate(e.unassigned), charmap.ISO8859_1.NewEncoder(), e.table.NewEncoder())}
}
