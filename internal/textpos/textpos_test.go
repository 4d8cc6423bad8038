package textpos

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func plainPosition(src string, offset int) (line, column int) {
	before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(src[:offset], BOM))
	lines := strings.Split(before, "\n")
	return len(lines), len([]rune(lines[len(lines)-1])) + 1
}

func TestAgainstPlainCount(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "\n", "\r", "é", "🎉", "\xff", BOM}
	for range 5000 {
		src, offsets := "", []int{0}
		for range r.IntN(12) {
			if src += pieces[r.IntN(len(pieces))]; r.IntN(3) == 0 {
				offsets = append(offsets, len(src))
			}
		}
		cursor := New(src)
		for _, offset := range offsets {
			line, column := cursor.Advance(offset)
			if wantLine, wantColumn := plainPosition(src, offset); line != wantLine || column != wantColumn {
				t.Fatalf("%q at %d: got %d:%d, want %d:%d", src, offset, line, column, wantLine, wantColumn)
			}
		}
	}
}

func TestClip(t *testing.T) {
	for s, want := range map[string]string{"abcd": "abcd", "abcde": "abcd…", "a😀": "a…", "😀a": "😀…", "\x80\x80\x80\x80\x80": "\x80\x80\x80\x80…"} {
		if got := Clip(s, 4); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}
