package splice

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRounds(t *testing.T) {
	text := New("0123456789")
	text.Apply([]Edit{{6, 8, ""}, {1, 4, "ab"}, {2, 3, "lost"}, {3, 5, ""}})
	text.Apply([]Edit{{2, 4, ""}, {6, 6, "z"}})
	if want := []Edit{{1, 8, "a"}, {10, 10, "z"}}; text.String() != "0a89z" || !slices.Equal(text.Edits(), want) {
		t.Errorf("got %q by %v", text, text.Edits())
	}
}

func TestEditsOfTheOriginalGiveTheResult(t *testing.T) {
	const original = "abcdefghijklmnopqrstuvwxyz"
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		text := New(original)
		for range r.IntN(4) {
			var edits []Edit
			for size := len(text.String()); r.IntN(4) > 0; {
				start := r.IntN(size + 1)
				edits = append(edits, Edit{start, min(size, start+r.IntN(5)), "123"[:r.IntN(3)]})
			}
			text.Apply(edits)
		}
		got := original
		for _, e := range slices.Backward(text.Edits()) {
			got = got[:e.Start] + e.Text + got[e.End:]
		}
		for i, c := range []byte(text.String()) {
			if origin := text.Origin(i); got != text.String() || (c < 'a') != (origin < 0) || origin >= 0 && original[origin] != c {
				t.Fatalf("%q by %v: byte %d is from %d", text, text.Edits(), i, origin)
			}
		}
	}
}
