package escape

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAgainstPlainReplacement(t *testing.T) {
	pairs := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;", "\u00a0", "&nbsp;", "\x00", "\uFFFD"}
	text, attribute := strings.NewReplacer(pairs...), strings.NewReplacer(append(pairs, `"`, "&quot;")...)
	pieces := []string{"a", "plain words", "'", `"`, "&", "<", "=", ">", "\r", "\n", "\u00a0", "©", "à", "日", "\x00", "\x01"}
	r := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		var s string
		for range r.IntN(12) {
			s += pieces[r.IntN(2+r.IntN(len(pieces)-1))]
		}
		want := text.Replace(s)
		if got, fromBytes := string(Text(nil, s)), string(Text(nil, []byte(s))); got != want || fromBytes != want {
			t.Fatalf("Text(%q) = %q and %q, want %q", s, got, fromBytes, want)
		}
		if got := string(Attribute(nil, "a", s)); got != ` a="`+attribute.Replace(s)+`"` {
			t.Fatalf("Attribute(%q) = %q", s, got)
		}
		if (Plain(s) == len(s)) != (want == s) {
			t.Fatalf("Plain(%q) = %d", s, Plain(s))
		}
	}
}
