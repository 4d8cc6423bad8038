// Package diff compares two strings by lines or by words.
//
// The cost is close to linear in the input, and the result depends on nothing
// but the input. The price is that the edits, though always exact, are not
// always the fewest possible.
package diff

import "strings"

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

// Lines returns the edits that turn a into b, in whole lines. Only LF ends a line.
func Lines(a, b string) []Edit { return edits(a, b, compare(a, b, lineLen)) }

// Words returns the edits that turn a into b, in words, tag names, character
// references and punctuation. It never splits a character.
func Words(a, b string) []Edit {
	changes := joinClose(a, compare(a, b, wordLen))
	// Tags all end alike, so a removed "<b>" may have been matched as "><b".
	for i := range changes {
		c := &changes[i]
		next := len(a)
		if i+1 < len(changes) {
			next = changes[i+1].a.start
		}
		if c.a.end+1 < next && a[c.a.start] == '>' && b[c.b.start] == '>' && a[c.a.end] == '>' {
			*c = change{span{c.a.start + 1, c.a.end + 1}, span{c.b.start + 1, c.b.end + 1}}
		}
	}
	return edits(a, b, changes)
}

// joinClose makes one change of those that only a space or the punctuation of
// an attribute parts. Such matches are chance, and hard to read.
func joinClose(a string, changes []change) []change {
	joined := changes[:min(1, len(changes))]
	for _, c := range changes[len(joined):] {
		last := &joined[len(joined)-1]
		if gap := a[last.a.end:c.a.start]; len(gap) <= 2 && strings.Trim(gap, ` ="`) == "" {
			last.a.end, last.b.end = c.a.end, c.b.end
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

// A span is a range of bytes or of tokens.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// A change replaces a span of the first string by a span of the second.
type change struct{ a, b span }

func edits(a, b string, changes []change) []Edit {
	out := make([]Edit, 0, 2*len(changes)+2)
	add := func(op Op, text string) {
		if text != "" {
			out = append(out, Edit{op, text})
		}
	}
	at := 0
	for _, c := range changes {
		add(Equal, a[at:c.a.start])
		add(Delete, a[c.a.start:c.a.end])
		add(Insert, b[c.b.start:c.b.end])
		at = c.a.end
	}
	add(Equal, a[at:])
	return out
}

func lineLen(s string) int {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return i + 1
	}
	return len(s)
}
