package store

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/jsonobject"
)

// findField returns the member of raw with the name. Failing that, a dot leads into an inner object.
func findField(members []jsonobject.Member, raw []byte, name string) (found jsonobject.Member, err error) {
	exact, similar := 0, 0
	for _, m := range members {
		if field := fieldName(m); field == name {
			found, exact = m, exact+1
		} else if exact == 0 && sameName(field, name) {
			found, similar = m, similar+1
		}
	}
	switch {
	case exact == 1 || exact == 0 && similar == 1:
		return found, nil
	case exact+similar > 0:
		return jsonobject.Member{}, fmt.Errorf("more than one field is named %q", name)
	}
	outer, inner, nested := strings.Cut(name, ".")
	if !nested {
		return found, errNoSuchName
	}
	m, err := findField(members, raw, outer)
	if err != nil {
		return found, err
	}
	var child jsonobject.Scanner
	if child.Scan(raw[:m.End], m.Value) != nil {
		return found, errNoSuchName
	}
	return findField(child.Members, raw, inner)
}

func fieldName(m jsonobject.Member) string {
	if utf8.ValidString(m.Name) {
		return m.Name
	}
	return readable(m.Name, GuessEncoding)
}

// jsonText returns a string's content, and any other value as it is written.
func jsonText(value []byte) string {
	if value[0] != '"' {
		return string(value)
	}
	if !utf8.Valid(value) {
		value = []byte(readable(string(value), GuessEncoding))
	}
	return jsonobject.Unquote(value)
}
