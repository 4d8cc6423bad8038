package css

import (
	"iter"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// Glance yields the properties and values of a style attribute by splitting
// it at each semicolon. That is many times faster than a [Scanner], and wrong
// inside strings and comments, so it serves only where a mistake does no harm.
func Glance(style string) iter.Seq2[string, string] {
	return func(yield func(property, value string) bool) {
		for declaration := range strings.SplitSeq(style, ";") {
			property, value, _ := strings.Cut(declaration, ":")
			value, _, _ = strings.Cut(value, "!")
			if !yield(ascii.Lower(ascii.Trim(property)), ascii.Trim(value)) {
				return
			}
		}
	}
}
