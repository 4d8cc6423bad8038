package store

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A member is a name in an object, and the span of its value.
type member struct {
	name       string
	start, end int
}

// An objectParser lists the members of an object. It is reused to save allocations.
type objectParser struct {
	decoder jsontext.Decoder
	in      bytes.Buffer
	members []member
}

func (p *objectParser) read(raw []byte, start, end int) error {
	previous := p.members[:cap(p.members)]
	p.members = p.members[:0]
	p.in = *bytes.NewBuffer(raw[start:end])
	d := &p.decoder
	d.Reset(&p.in, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return errors.New("not a JSON object")
	}
	for i := 0; d.PeekKind() != '}'; i++ {
		quoted, err := d.ReadValue()
		if err != nil {
			return syntaxError(err)
		}
		var m member
		// Rows mostly repeat the names of the row before.
		if name := quoted[1 : len(quoted)-1]; i < len(previous) && previous[i].name == string(name) && bytes.IndexByte(name, '\\') < 0 {
			m.name = previous[i].name
		} else {
			m.name = jsonText(quoted)
		}
		value, err := d.ReadValue()
		if err != nil {
			return syntaxError(err)
		}
		m.end = start + int(d.InputOffset())
		m.start = m.end - len(value)
		p.members = append(p.members, m)
	}
	if _, err := d.ReadToken(); err != nil {
		return syntaxError(err)
	}
	if len(bytes.TrimSpace(raw[start+int(d.InputOffset()):end])) > 0 {
		return errors.New("invalid JSON: text follows the object")
	}
	return nil
}

func syntaxError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("invalid JSON: the line ends inside the object")
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("invalid JSON at byte %d: %w", e.ByteOffset+1, e.Err)
	}
	return err
}

// find returns the member with the name. Failing that, a dot leads into an inner object.
func (p *objectParser) find(raw []byte, name string) (member, error) {
	var found member
	exact, similar := 0, 0
	for _, m := range p.members {
		if m.name == name {
			found, exact = m, exact+1
		} else if exact == 0 && sameName(m.name, name) {
			found, similar = m, similar+1
		}
	}
	switch {
	case exact == 1 || exact == 0 && similar == 1:
		return found, nil
	case exact+similar > 0:
		return member{}, fmt.Errorf("more than one field is named %q", name)
	}
	outer, inner, nested := strings.Cut(name, ".")
	if !nested {
		return member{}, errNoSuchName
	}
	m, err := p.find(raw, outer)
	if err != nil {
		return member{}, err
	}
	var child objectParser
	if child.read(raw, m.start, m.end) != nil {
		return member{}, errNoSuchName
	}
	return child.find(raw, inner)
}

// jsonText returns a string's content, and any other value as it is written.
func jsonText(value []byte) string {
	if value[0] != '"' {
		return string(value)
	}
	if !utf8.Valid(value) {
		value = []byte(readable(string(value), GuessEncoding))
	}
	return unescape(value[1 : len(value)-1])
}

// unescape decodes the inside of a valid JSON string. It copies the runs
// between escapes whole, where AppendUnquote would check each byte again.
func unescape(quoted []byte) string {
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
