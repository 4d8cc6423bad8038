// Package content turns a stored value into the texts that a page may show of
// it, and carries edits of those texts back to the stored bytes.
package content

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/audit/nested"
	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// A Reading is one way in which a program may take a record's bytes.
type Reading struct {
	input.Document
	// Guessed says that the text is good enough to lint and to cut, but not to write to.
	Guessed bool
	// How describes a reading that is not the likely one.
	How string
	// Whole says that JSON or PHP-serialized data is taken as it stands.
	Whole bool

	record *store.Record
}

// Read returns the likely reading. fallback is the encoding only of a record
// that shows none of its own, as a store of many years holds several.
func Read(r *store.Record, fallback string) Reading {
	// Plain UTF-8 needs no search for a declaration. An escape may be ISO-2022-JP.
	plain := r.Encoding == input.UTF8 || r.Encoding == "" && !input.HidesSyntax(fallback) && !strings.Contains(r.Data, "\x1b")
	if plain && (r.Valid || utf8.ValidString(r.Data)) {
		return Reading{Document: input.Document{Text: r.Data, Encoding: input.UTF8}, Guessed: r.Guessed, record: r}
	}
	return readDeclared(r, fallback)
}

func readDeclared(r *store.Record, fallback string) Reading {
	label := r.Encoding
	if label == "" && input.HidesSyntax(fallback) {
		label = fallback // such text passes for ASCII
	}
	doc, err := input.Decode(r.Data, label)
	misdeclared := err == nil && doc.Encoding == input.UTF8 && !utf8.ValidString(doc.Text)
	if err != nil || misdeclared && fallback != "" {
		doc = input.DecodeAs(r.Data, cmp.Or(fallback, input.GuessEncoding))
	}
	return Reading{Document: doc, Guessed: r.Guessed || (err != nil || misdeclared) && fallback == "", record: r}
}

// blankEscapes keeps the length of a text, and so its offsets.
var blankEscapes = strings.NewReplacer(`\\`, `\\`, `\n`, "  ", `\r`, "  ", `\t`, "  ", `\f`, "  ")

// Others returns the other readings, in which the record may hold script that
// this one hides. isNested says that this one has inner strings.
func (v Reading) Others(isNested bool) (others []Reading) {
	r := v.record
	if doc, ok := v.OtherReading(); ok {
		others = append(others, Reading{Document: doc, Guessed: true, How: "when read as " + doc.Encoding, record: r})
	}
	if r.Escaped && strings.Contains(v.Text, `\`) {
		unescaped := v
		unescaped.Text, unescaped.How = blankEscapes.Replace(v.Text), "when backslashes are read as escapes"
		others = append(others, unescaped)
	}
	// Anyone can type a comment that is valid JSON.
	if isNested && !r.JSON {
		v.Whole, v.How = true, "when the whole value is shown as HTML"
		others = append(others, v)
	}
	return others
}

// IsOneText reports whether Walk would visit only the reading's Text.
func (v Reading) IsOneText() bool {
	return v.Whole || v.record.Column == nil || !nested.MayBeValue(v.Text)
}

// Walk visits the texts of the reading, and returns the visitor's edits as edits of the record's Data.
func (v Reading) Walk(visit nested.Visitor) (edits []splice.Edit, err error) {
	data := v.record.Data
	storable := func(s nested.String) ([]splice.Edit, error) {
		edits, err := visit(s)
		if err != nil {
			return nil, err
		}
		return v.storable(s.Text, edits)
	}
	switch {
	case v.Whole || v.record.Column == nil:
		edits, err = storable(nested.String{Text: v.Text})
	case v.Encoding != input.UTF8 && !input.HidesSyntax(v.Encoding) && nested.IsSerialized(data):
		// The lengths count stored bytes, so each string is decoded by itself.
		return nested.Walk(data, func(s nested.String) ([]splice.Edit, error) {
			doc := input.DecodeAs(s.Text, input.UTF8)
			if !utf8.ValidString(s.Text) {
				doc = input.DecodeAs(s.Text, v.Encoding)
			}
			s.Text = doc.Text
			edits, err := storable(s)
			if err != nil {
				return nil, err
			}
			return doc.Edit(edits)
		})
	default:
		edits, err = nested.Walk(v.Text, storable)
	}
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	doc := v.Document
	if v.record.Escaped {
		doc = input.DecodeAs(data, v.Encoding)
		// Half an escape must not stay.
		for i, e := range edits {
			if e.Start > 0 && doc.Text[e.Start-1] != v.Text[e.Start-1] && doc.Text[e.Start-1] == '\\' && (i == 0 || edits[i-1].End < e.Start) {
				edits[i].Start--
			}
		}
	}
	return doc.Edit(edits)
}

// storable writes as references the new characters that the store may be unable to hold.
func (v Reading) storable(old string, edits []splice.Edit) ([]splice.Edit, error) {
	if len(edits) == 0 || !v.Guessed && !v.isNarrow() {
		return edits, nil
	}
	held := runesOf(old)
	for i, e := range edits {
		if v.Guessed && !input.IsASCII(e.Text) {
			return nil, store.ErrUnknownEncoding
		}
		edits[i].Text = withReferences(e.Text, held)
	}
	return edits, nil
}

// isNarrow reports a store that may not hold all of Unicode. ASCII alone does
// not show what it can hold, and a database's character set may be smaller than
// the encoding that it is read as.
func (v Reading) isNarrow() bool {
	r := v.record
	return !strings.HasPrefix(v.Encoding, "utf-") || r.Narrow || r.Encoding == "" && input.IsASCII(r.Data)
}
