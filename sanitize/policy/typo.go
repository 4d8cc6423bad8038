package policy

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const ifMeant = " (if it belongs to a value, put the value in plain quotes)"

// typoIn names what a word processor, an input method or the habits of another
// language have left in a scalar that has no quotes, or returns "".
func typoIn(text string) string {
	for _, mark := range []string{"//", "/*", "<!--", ";"} {
		if strings.HasPrefix(text, mark) || mark != ";" && (strings.Contains(text, " "+mark) || strings.Contains(text, "\t"+mark)) {
			return fmt.Sprintf("%s does not start a comment here: write #", mark) + ifMeant
		}
	}
	if strings.HasPrefix(text, "```") {
		return "``` is Markdown: remove this line"
	}
	var previous rune
	for _, r := range text {
		// After a letter of another script, such a character is ordinary text.
		if r >= utf8.RuneSelf && previous < utf8.RuneSelf {
			if name, fix := lookalike(r, previous); name != "" {
				return fmt.Sprintf("this line has %s (%U): %s", name, r, fix) + ifMeant
			}
		}
		previous = r
	}
	return ""
}

// lookalike describes a character that is taken for YAML's syntax, or is not
// seen. previous is 0 at the start of a scalar.
func lookalike(r, previous rune) (name, fix string) {
	const fullWidthOffset = '：' - ':'
	switch {
	case r == '\u00a0' || r == '\u202f':
		return "a no-break space", "type a plain space"
	case isOddSpace(r):
		return "an unusual space", "type a plain space"
	case unicode.Is(unicode.Cf, r):
		return "a zero-width character", "delete it"
	case r == '：':
		return "a full-width colon", `type ": "`
	case r == '，' || r == '、':
		return "a full-width comma", `type ", "`
	case strings.ContainsRune("［］｛｝＃＂＇＊－", r):
		return "a full-width character", fmt.Sprintf("type %c", r-fullWidthOffset)
	case previous == 0 && unicode.Is(unicode.Quotation_Mark, r):
		return "a curly quote", `type " or '`
	case previous != ' ' && (unicode.Is(unicode.Dash, r) || r == '•'):
		return "a typographic dash or bullet", "type -"
	}
	return "", ""
}

// typoInKey takes a scalar that starts a line and is no key, and says why it is none, or returns "".
func typoInKey(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '-' || r < utf8.RuneSelf && unicode.IsLetter(r) })
	switch {
	case rest == text:
	case strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "://"):
		return "the colon after a key needs a space after it"
	case strings.HasPrefix(strings.TrimLeft(rest, " "), "="):
		return `a key is followed by ": ", not by "="`
	}
	return ""
}
