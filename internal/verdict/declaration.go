package verdict

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// bluemonday's CSS code is slow on long values, and on a shorthand takes time
// that is exponential in its words. So what it is asked is capped.
const (
	maxDeclarationBytes = 2048
	maxShorthandWords   = 8

	// StyleAllowance is the most that the [DeclarationWeight] of one document's
	// distinct declarations adds up to. It does not grow with the input, so
	// whatever fits fits again when the output comes back.
	StyleAllowance = 200_000
)

var shorthands = strings.Fields(`animation background border border-top border-right border-bottom border-left
	border-image column-rule columns flex flex-flow font grid grid-area list-style margin outline text-decoration transition`)

// DeclarationWeight returns what asking about a canonical declaration takes of
// [StyleAllowance], or false if it is past the caps.
func DeclarationWeight(property, value string) (int, bool) {
	size := len(property) + len(value)
	if size > maxDeclarationBytes || misleads(value) {
		return 0, false
	}
	weight := 16 + size
	// Any vendor prefix may stand before the name.
	if !slices.ContainsFunc(shorthands, func(s string) bool { return strings.HasSuffix(property, s) }) {
		return weight, true
	}
	words, global := 0, false
	for word := range strings.SplitSeq(ascii.Lower(value), " ") {
		slashes := strings.Count(word, "/")
		if strings.HasPrefix(word, "url(") && strings.HasSuffix(property, "background") {
			slashes = min(slashes, 1)
		}
		words += 1 + slashes
		// These two are valid only alone, and would fit every part of a shorthand.
		global = global || !strings.HasPrefix(word, "url(") && (strings.Contains(word, "initial") || strings.Contains(word, "inherit"))
	}
	if words > maxShorthandWords || global && words > 1 {
		return 0, false
	}
	return weight + 1<<(2*(words-1)), true
}

// misleads reports whether bluemonday could read a canonical value as something
// else. It resolves escapes over again in their own result, in quadratic time,
// and ends a single-quoted string at the value's last apostrophe, even one
// inside double quotes: the rest would then be read as more declarations.
func misleads(value string) bool {
	var quote byte
	single := false
	for i := range len(value) {
		switch c := value[i]; {
		case c == '\\', c == '\'' && quote == '"' && single:
			return true
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, single = c, single || c == '\''
		}
	}
	return false
}
