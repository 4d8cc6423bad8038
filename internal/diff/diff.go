// Package diff compares two strings by lines or by words.
//
// The cost is close to linear in the input, and the result depends on nothing
// but the input. The price is that the edits, though always exact, are not
// always the fewest possible.
package diff

import (
	"iter"
	"slices"
	"strings"
)

// Op says what an [Edit] does.
type Op uint8

// The operations.
const (
	Equal Op = iota
	Delete
	Insert
)

// String returns "equal", "delete" or "insert".
func (o Op) String() string { return [...]string{"equal", "delete", "insert"}[o] }

// MarshalText returns the operation's name.
func (o Op) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// An Edit is a piece of text that both strings have, or only one. Joined, the
// edits that are not Insert give the first string, and those that are not
// Delete give the second. No Text is empty, neighbours differ in Op, and a
// Delete never follows an Insert.
type Edit struct {
	Op   Op     `json:"op"`
	Text string `json:"text"`
}

// Words returns the edits that turn a into b, in words, tag names, character
// references and punctuation. It never splits a character.
func Words(a, b string) []Edit { return slices.Collect(WordsSeq(a, b)) }

// WordsSeq yields the edits of [Words] one by one, so that their number costs no memory.
func WordsSeq(a, b string) iter.Seq[Edit] {
	return edits(a, b, tidy(a, b, compare(a, b, wordLen)))
}

// tidy makes changes easier to read.
func tidy(a, b string, changes iter.Seq[change]) iter.Seq[change] {
	return func(yield func(change) bool) {
		var last change
		for c := range changes {
			switch gap := a[last.a.end:c.a.start]; {
			case last == change{}:
				last = c
			case len(gap) <= 2 && strings.Trim(gap, ` ="`) == "":
				// A match of only a space or the punctuation of an attribute is chance.
				last.a.end, last.b.end = c.a.end, c.b.end
			case !yield(alignTags(a[:c.a.start], b, last)):
				return
			default:
				last = c
			}
		}
		if last != (change{}) {
			yield(alignTags(a, b, last))
		}
	}
}

// alignTags moves a change to the edges of tags. They all end alike, so a
// removed "<b>" may have been matched as "><b". a ends where the next change starts.
func alignTags(a, b string, c change) change {
	if c.a.end+1 < len(a) && a[c.a.start] == '>' && b[c.b.start] == '>' && a[c.a.end] == '>' {
		return change{span{c.a.start + 1, c.a.end + 1}, span{c.b.start + 1, c.b.end + 1}}
	}
	return c
}

// A span is a range of bytes or of tokens.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// A change replaces a span of the first string by a span of the second.
type change struct{ a, b span }

func edits(a, b string, changes iter.Seq[change]) iter.Seq[Edit] {
	return func(yield func(Edit) bool) {
		add := func(op Op, text string) bool { return text == "" || yield(Edit{op, text}) }
		at := 0
		for c := range changes {
			if !add(Equal, a[at:c.a.start]) || !add(Delete, a[c.a.start:c.a.end]) || !add(Insert, b[c.b.start:c.b.end]) {
				return
			}
			at = c.a.end
		}
		add(Equal, a[at:])
	}
}

func lineLen(s string) int {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return i + 1
	}
	return len(s)
}
