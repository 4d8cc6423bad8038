package soup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Shrink returns a short part of src that still fails. It keeps words whole and
// tags closed, so that what is left of an attack still reads, and runs, as one.
func Shrink(src string, fails func(string) bool) string {
	rest := split(src)
	// An input that needs its length, as for depth, would take quadratic work.
	budget := 256<<10 + 64*len(src)
	cut := func(start, end int) bool {
		if start >= end || end > len(rest) || budget < 0 {
			return false
		}
		shorter := strings.Join(rest[:start], "") + strings.Join(rest[end:], "")
		budget -= len(shorter)
		if garbles(rest, start, end) || !fails(shorter) {
			return false
		}
		rest = slices.Delete(rest, start, end)
		return true
	}
	// Large cuts come first, so that a long input costs few tries.
	for size := len(rest) / 2; size > 4; size /= 2 {
		for i := 0; i < len(rest); {
			if !cut(i, min(i+size, len(rest))) {
				i += size
			}
		}
	}
	for before := 0; before != len(rest); {
		before = len(rest)
		// A tag with its text, a tag or a text, an attribute, a declaration.
		for _, stops := range []string{"<", "<>", " >", `;"}`} {
			for i := 0; i < len(rest); {
				end := i + 1
				for end < len(rest) && !strings.Contains(stops, rest[end]) {
					end++
				}
				start := i
				if rest[i] == ">" || rest[i] == `"` {
					start++
				}
				if !cut(start, end) {
					i = end
				}
			}
		}
		for size := 4; size > 0; size-- {
			for i := 0; i < len(rest); {
				if !cut(i, i+size) {
					i++
				}
			}
		}
	}
	return strings.Join(rest, "")
}

// garbles reports whether cutting pieces[start:end] would join two words, or take
// the end from a tag that stays.
func garbles(pieces []string, start, end int) bool {
	if start > 0 && end < len(pieces) {
		before, _ := utf8.DecodeLastRuneInString(pieces[start-1])
		after, _ := utf8.DecodeRuneInString(pieces[end])
		if inWord(before) && inWord(after) {
			return true
		}
	}
	return inTag(pieces[:start]) && !inTag(pieces[:end])
}

// inTag reports whether the last angle bracket of pieces opens.
func inTag(pieces []string) bool {
	for _, piece := range slices.Backward(pieces) {
		if piece == "<" || piece == ">" {
			return piece == "<"
		}
	}
	return false
}

// Call is all that a payload does.
const Call = "mark()"

// split cuts src into pieces: words, calls, and every other character alone.
func split(src string) []string {
	var pieces []string
	for src != "" {
		end := len(src) - len(strings.TrimLeftFunc(src, inWord))
		if strings.HasPrefix(src, Call) {
			end = len(Call)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(src)
		}
		pieces, src = append(pieces, src[:end]), src[end:]
	}
	return pieces
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
