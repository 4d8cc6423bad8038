package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

const iso2022JP = "iso-2022-jp"

// HidesSyntax reports an encoding in which ASCII bytes are not always ASCII characters.
func HidesSyntax(name string) bool {
	return name == "utf-16le" || name == "utf-16be" || name == iso2022JP
}

// DecodeAs reads data in the encoding with the standard's name, whatever data itself declares.
func DecodeAs(data, name string) Document {
	d := Document{Text: data, Encoding: name}
	if name != UTF8 {
		d.Text, _ = Encoding(name).NewDecoder().String(data) // a decoder replaces what is invalid
		d.data = data
	}
	d.BOM = textpos.HasBOM(d.Text)
	return d
}

// OtherReading returns a reading of the stored bytes that may hold other
// markup. Whoever wrote them chose their BOM and their declaration, but a browser
// heeds those only at the start of a page that is served with no encoding.
func (d Document) OtherReading() (Document, bool) {
	data := cmp.Or(d.data, d.Text)
	if HidesSyntax(d.Encoding) || d.lostSyntax() {
		return DecodeAs(data, GuessEncoding), true
	}
	if strings.Contains(data, "\x1b") {
		if _, name, _ := charset.DetermineEncoding([]byte(data[:min(len(data), 1024)]), ""); name == iso2022JP {
			return DecodeAs(data, name), true
		}
	}
	return Document{}, false
}

// lostSyntax reports a fault of x/text's gb18030 decoder, which takes the bytes
// from : to ? for digits inside a four-byte sequence. Browsers read them as ASCII.
func (d Document) lostSyntax() bool {
	return strings.HasPrefix(d.Encoding, "gb") && slices.ContainsFunc(strings.Split(":;<=>?", ""), func(c string) bool {
		return strings.Count(d.data, c) != strings.Count(d.Text, c)
	})
}

// Edit turns edits of d.Text into edits of the stored bytes.
func (d Document) Edit(edits []splice.Edit) ([]splice.Edit, error) {
	if d.Encoding == UTF8 || len(edits) == 0 {
		return edits, nil
	}
	data := d.data
	e := Encoding(d.Encoding)
	_, oneByteEach := e.(singleByte)
	decoder, src, dst := e.NewDecoder(), []byte(data), make([]byte, len(d.Text))
	read, written := 0, 0
	advance := func(to int) int {
		if oneByteEach { // its decoder reads ahead
			read, written = read+utf8.RuneCountInString(d.Text[written:to]), to
			return read
		}
		nDst, nSrc, _ := decoder.Transform(dst[written:to], src[read:], true) // it stops where dst is full
		read, written = read+nSrc, written+nDst
		return read
	}
	out := make([]splice.Edit, len(edits))
	for i, edit := range edits {
		text, err := d.encoder().String(edit.Text)
		if err != nil {
			return nil, err
		}
		out[i] = splice.Edit{Start: advance(edit.Start), End: advance(edit.End), Text: text}
	}
	want := splice.Apply(d.Text, edits)
	if DecodeAs(splice.Apply(data, out), d.Encoding).Text == want {
		return out, nil
	}
	// A cut took an escape sequence along, or joined two bytes into one character.
	if whole, err := d.Encode(want); err == nil && DecodeAs(whole, d.Encoding).Text == want {
		return splice.Whole(data, whole), nil
	}
	return nil, fmt.Errorf("it holds bytes that are not valid %s", d.Encoding)
}
