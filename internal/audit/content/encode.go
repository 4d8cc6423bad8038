package content

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// ownCharset is the declaration in a cleaned page.
const ownCharset = `<meta charset="utf-8">`

// Encode returns the bytes to store for a record that was cleaned as a whole.
// They are in the record's encoding, and are checked to clean to the same HTML again.
func Encode(r *store.Record, fallback, cleaned string, clean func(string) (string, error)) (string, error) {
	v := readDeclared(r, fallback)
	unicode := strings.HasPrefix(v.Encoding, "utf-")
	if v.Guessed {
		return "", store.ErrUnknownEncoding
	} else if v.Encoding != input.UTF8 && strings.ContainsRune(v.Text, utf8.RuneError) {
		return "", fmt.Errorf("it holds bytes that are not valid %s", v.Encoding)
	}

	html := cleaned
	if r.Column == nil && strings.Contains(v.Text, "\r\n") && strings.Count(v.Text, "\n") == strings.Count(v.Text, "\r\n") {
		html = strings.ReplaceAll(html, "\n", "\r\n")
	}
	native, page := html, input.IsPage(html)
	if v.isNarrow() {
		native = withReferences(html, runesOf(v.Text))
	}
	if page && !unicode {
		native = strings.Replace(native, ownCharset, `<meta charset="`+v.Encoding+`">`, 1)
	}
	// ASCII reads the same under any declaration. It serves where cleaning took
	// the declaration away, and where the store converts a page for its readers.
	candidates := []string{native, withReferences(html, nil)}
	if page && !unicode && r.Encoding != "" {
		candidates = candidates[1:]
	}
	for _, candidate := range candidates {
		stored := *r
		stored.Valid = false
		var err error
		if stored.Data, err = v.Encode(candidate); err != nil {
			continue
		}
		if text := Read(&stored, fallback); !text.Guessed {
			if again, err := clean(text.Text); err == nil && again == cleaned {
				return stored.Data, nil
			}
		}
	}
	return "", errors.New("its cleaned form cannot be stored in its encoding within the limits")
}

// Guard returns the further edits that a record needs after a fix turned old into its Data.
func Guard(r *store.Record, old string) []splice.Edit {
	// If the declaration of a legacy encoding was cut, only ASCII still reads the same.
	if r.Encoding == "" && !utf8.ValidString(r.Data) {
		before, errBefore := input.Decode(old, "")
		if _, err := input.Decode(r.Data, ""); err != nil && errBefore == nil && before.Encoding != input.UTF8 {
			return splice.Whole(r.Data, withReferences(input.DecodeAs(r.Data, before.Encoding).Text, nil))
		}
	}
	// A spreadsheet would start a formula with these. As a reference, the HTML means the same.
	rest := strings.TrimLeft(r.Data, " \n")
	first, size := utf8.DecodeRuneInString(rest)
	if start := len(r.Data) - len(rest); r.Spreadsheet && size > 0 && strings.ContainsRune("=+-@\t\r＝＋－＠", first) && !strings.HasPrefix(old, r.Data[:start+size]) {
		return []splice.Edit{{Start: start, End: start + size, Text: fmt.Sprintf("&#%d;", first)}}
	}
	return nil
}

func runesOf(text string) map[rune]bool {
	held := map[rune]bool{}
	for _, r := range text {
		if r >= utf8.RuneSelf {
			held[r] = true
		}
	}
	return held
}

// withReferences writes as a numeric reference each character that is neither ASCII nor held.
func withReferences(html string, held map[rune]bool) string {
	var out strings.Builder
	for _, r := range html {
		if r < utf8.RuneSelf || held[r] {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return out.String()
}
