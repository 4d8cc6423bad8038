package audit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// decoded is a record's text.
type decoded struct {
	input.Document
	// guessed says that the text is good enough to lint, but not to write back.
	guessed bool
}

// decode reads a record. fallback is only for one that shows no encoding of
// its own, as a store of many years holds several.
func decode(r *store.Record, fallback string) decoded {
	// Plain UTF-8 needs no search for a declaration. An escape may be ISO-2022-JP.
	plain := r.Encoding == input.UTF8 || r.Encoding == "" && !store.HidesSyntax(fallback) && !strings.Contains(r.Data, "\x1b")
	if plain && utf8.ValidString(r.Data) {
		return decoded{input.Document{Text: r.Data, Encoding: input.UTF8}, r.Guessed}
	}
	return decodeFully(r, fallback)
}

func decodeFully(r *store.Record, fallback string) decoded {
	label := r.Encoding
	if label == "" && store.HidesSyntax(fallback) {
		label = fallback // such text passes for ASCII
	}
	doc, err := input.Decode(r.Data, label)
	misdeclared := err == nil && doc.Encoding == input.UTF8 && !utf8.ValidString(doc.Text)
	if err != nil || misdeclared && fallback != "" {
		doc, _ = input.Decode(r.Data, cmp.Or(fallback, input.GuessEncoding))
	}
	return decoded{doc, r.Guessed || (err != nil || misdeclared) && fallback == ""}
}

// ownCharset is the declaration in a cleaned page.
const ownCharset = `<meta charset="utf-8">`

// encode returns the bytes to store for a record's cleaned HTML. They are in
// the record's encoding, and are checked to clean to the same HTML again.
func (in *inspector) encode(r *store.Record, cleaned string) (string, error) {
	fallback := in.Options.Encoding
	doc := decodeFully(r, fallback).Document
	unicode := strings.HasPrefix(doc.Encoding, "utf-")
	if doc.Encoding != input.UTF8 && strings.ContainsRune(doc.Text, utf8.RuneError) {
		return "", fmt.Errorf("it holds bytes that are not valid %s", doc.Encoding)
	}

	html := cleaned
	if r.Spreadsheet {
		html = defuse(html)
	}
	if r.Key == "" && strings.Contains(doc.Text, "\r\n") && strings.Count(doc.Text, "\n") == strings.Count(doc.Text, "\r\n") {
		html = strings.ReplaceAll(html, "\n", "\r\n")
	}
	native, page := html, input.IsPage(html)
	// ASCII alone does not show what a store can hold, and a database's
	// character set may be smaller than the encoding that it is read as.
	if !unicode || r.Narrow || r.Encoding == "" && store.IsASCII(r.Data) {
		native = withReferences(html, doc.Text)
	}
	if page && !unicode {
		native = strings.Replace(native, ownCharset, `<meta charset="`+doc.Encoding+`">`, 1)
	}
	// ASCII reads the same under any declaration. It serves where cleaning took
	// the declaration away, and where the store converts a page for its readers.
	candidates := []string{native, withReferences(html, "")}
	if page && !unicode && r.Encoding != "" {
		candidates = candidates[1:]
	}
	for _, candidate := range candidates {
		stored := *r
		var err error
		if stored.Data, err = doc.Encode(candidate); err != nil {
			continue
		}
		if text := decode(&stored, fallback); !text.guessed {
			if again, err := in.cleaner.pick(text.Text).HTML(text.Text); err == nil && again == cleaned {
				return stored.Data, nil
			}
		}
	}
	return "", errors.New("its cleaned form cannot be stored in its encoding within the limits")
}

// withReferences writes as a numeric reference each character that is neither ASCII nor in held.
func withReferences(html, held string) string {
	if store.IsASCII(html) {
		return html
	}
	allowed := map[rune]bool{}
	for _, r := range held {
		if r >= utf8.RuneSelf {
			allowed[r] = true
		}
	}
	var out strings.Builder
	for _, r := range html {
		if r < utf8.RuneSelf || allowed[r] {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return out.String()
}

// defuse writes as a reference a first character with which a spreadsheet
// would start a formula. The HTML means the same.
func defuse(html string) string {
	rest := strings.TrimLeft(html, " \n")
	first, size := utf8.DecodeRuneInString(rest)
	if !strings.ContainsRune("=+-@\t＝＋－＠", first) || size == 0 {
		return html
	}
	return fmt.Sprintf("%s&#%d;%s", html[:len(html)-len(rest)], first, rest[size:])
}
