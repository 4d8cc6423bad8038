package jsonobject

import (
	"bytes"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Unquote decodes a string that a [Scanner] has accepted. It copies the runs
// between escapes whole, invalid UTF-8 too, where jsontext.AppendUnquote would
// check each byte again.
func Unquote(quoted []byte) string {
	quoted = quoted[1 : len(quoted)-1]
	var out strings.Builder
	out.Grow(len(quoted))
	for {
		i := bytes.IndexByte(quoted, '\\')
		if i < 0 {
			out.Write(quoted)
			return out.String()
		}
		out.Write(quoted[:i])
		if quoted = quoted[i:]; quoted[1] != 'u' {
			out.WriteByte("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, quoted[1])])
			quoted = quoted[2:]
			continue
		}
		const size = len(`\u0000`)
		r := codeUnit(quoted)
		if quoted = quoted[size:]; utf16.IsSurrogate(r) && bytes.HasPrefix(quoted, []byte(`\u`)) {
			if pair := utf16.DecodeRune(r, codeUnit(quoted)); pair != utf8.RuneError {
				r, quoted = pair, quoted[size:]
			}
		}
		out.WriteRune(r) // a lone surrogate becomes U+FFFD
	}
}

func codeUnit(escape []byte) rune {
	var unit [2]byte
	_, _ = hex.Decode(unit[:], escape[2:6]) // the string is valid
	return rune(unit[0])<<8 | rune(unit[1])
}
