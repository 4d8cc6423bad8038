package soup

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestShrink(t *testing.T) {
	for _, c := range []struct{ src, needs, want string }{
		{`<p>a <img src=x onerror=mark() alt="b c"></p>`, "<img onerror=mark()", "<img onerror=mark()>"},
		{"[url=é日 javascript:mark()]b[/url]", "script: rk(", "javascript:mark()"},
		{strings.Repeat("<b>a ", 5000) + "<q>" + strings.Repeat("</b>", 5000), "<q", "<q>"},
		{"\xff<\xff", "<", "<"},
	} {
		tries := 0
		got := Shrink(c.src, func(s string) bool {
			tries++
			for _, part := range strings.Fields(c.needs) {
				if !strings.Contains(s, part) {
					return false
				}
			}
			return true
		})
		if got != c.want || tries > 200 {
			t.Errorf("%.50q shrinks to %q in %d tries, want %q", c.src, got, tries, c.want)
		}
	}
}

func TestShrinkGivesUpOnAnInputThatNeedsItsLength(t *testing.T) {
	src, tried := strings.Repeat("<b>", 10_000), 0
	got := Shrink(src, func(s string) bool { tried += len(s); return s == src })
	if got != src || tried > 100*len(src) {
		t.Errorf("tried %d bytes", tried)
	}
}

// A failing input is stored as JSON, and must come back the same.
func TestInputsAreValidUTF8AndMostlyDistinct(t *testing.T) {
	m := Mutator{Attacks: []string{"<img src=é onerror=mark()>", ""}, Seeds: []string{"{{日本 語}}"}}
	const count = 20_000
	seen := map[string]bool{}
	for n := range count {
		input := m.Input(1, n)
		seen[input] = true
		if !utf8.ValidString(input) {
			t.Fatalf("input %d is %q", n, input)
		}
	}
	if len(seen) < count*3/4 || m.Input(1, 0) != m.Seeds[0] {
		t.Errorf("%d distinct inputs, the first %q", len(seen), m.Input(1, 0))
	}
}
