package css

import (
	"iter"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// Glance yields the declarations of a style attribute whose property starts with
// one of the initials, each in lower case and without "!important".
//
// It splits at each semicolon. That is many times faster than a [Scanner], and
// wrong inside strings and comments, so it serves only where a mistake does no harm.
func Glance(style string, initials Initials) iter.Seq2[string, string] {
	return func(yield func(property, value string) bool) {
		for i := 0; i < len(style); i++ {
			if style[i] <= ' ' || style[i] == ';' {
				continue
			}
			start, length := i, strings.IndexByte(style[i:], ';')
			if length < 0 {
				length = len(style) - i
			}
			i += length
			if initials>>(style[start]&31)&1 == 0 {
				continue
			}
			property, value, _ := strings.Cut(style[start:i], ":")
			value, _, _ = strings.Cut(value, "!")
			if !yield(ascii.Lower(ascii.Trim(property)), ascii.Lower(ascii.Trim(value))) {
				return
			}
		}
	}
}

// Initials are a set of letters.
type Initials uint32

// AnyInitial holds every character.
const AnyInitial = ^Initials(0)

// InitialsOf returns the set of the letters of s.
func InitialsOf(s string) (set Initials) {
	for _, c := range []byte(s) {
		set |= 1 << (c & 31)
	}
	return set
}
