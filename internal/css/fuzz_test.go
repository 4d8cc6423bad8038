package css

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// checkInvariants checks the offsets, and that the output is a fixed point that
// leaves a declaration after it alone.
func checkInvariants(t *testing.T, style string) {
	t.Helper()
	declarations := scan(style)
	var kept []Declaration
	end := 0
	for _, d := range declarations {
		if d.Start < end || d.End <= d.Start || d.End > len(style) {
			t.Fatalf("%q: bad offsets in %+v", style, d)
		}
		end = d.End
		if d.Problem == None {
			kept = append(kept, d)
		}
	}
	kept = append(kept, Declaration{Property: "last", Value: "one"})
	out := join(kept)
	again := scan(out)
	if len(again) != len(kept) {
		t.Fatalf("%q became %q, which reads as %+v", style, out, again)
	}
	for i, d := range again {
		want := kept[i]
		if want.Start, want.End, want.LostImage = d.Start, d.End, false; d != want {
			t.Fatalf("%q: %+v reads again as %+v", style, want, d)
		}
	}
}

var (
	mixDeclarations = []string{
		"color:red", "color:#0f0", "color:rgb(1, 2, 3)", "margin:1px -2em 3e1px +.5%", "width:calc((1px + 2%)*3)",
		`font:bold 12px/1.4 "A B", 'C', serif`, "font-family:a b, c", "background:url(a.png) red",
		`background-image:url("a b"), url('c')`, "position:relative", "position:fixed", `content:"a;b"`,
		"grid-template-columns:[a] 1fr [b]", "opacity:.5 !important", "list-style-type:e3",
	}
	mixPieces = []string{
		" ", "\n", "\t", "/**/", "/*", "*/", ";", ":", ",", "!", "!important", "(", ")", "[", "]", "{", "}", `"`, "'", `\`,
		"\\\n", `\\`, `\;`, `\)`, `\"`, `\0 `, `\a `, `\2d `, `\31 `, `\65`, `\75`, "url(", `u\72l(`, "calc(", "-", "--", "+", ".", "/", "*",
		"#", "@", "%", "<!--", "-->", "1", "e", "u", "px", "é", "\x00", "\x01",
	}
)

// mix returns real declarations with random escapes and punctuation put in.
func mix(r *rand.Rand) string {
	const hex = "0123456789abcdef"
	var b strings.Builder
	for n := 1 + r.IntN(3); n > 0; n-- {
		text := mixDeclarations[r.IntN(len(mixDeclarations))]
		if n > 1 {
			text += ";"
		}
		for _, c := range []byte(text) {
			for r.IntN(25) == 0 {
				b.WriteString(mixPieces[r.IntN(len(mixPieces))])
			}
			if r.IntN(25) == 0 {
				b.Write([]byte{'\\', hex[c>>4], hex[c&15], ' '})
			} else {
				b.WriteByte(c)
			}
		}
	}
	return b.String()
}

func TestMixes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 30000 {
		checkInvariants(t, mix(r))
		soup := "a:"
		for range 1 + r.IntN(6) {
			soup += mixPieces[r.IntN(len(mixPieces))]
		}
		checkInvariants(t, soup)
	}
}

func FuzzDeclarations(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		f.Add(mix(r))
	}
	f.Add("transform:translate(calc(1px*2),min(1%,2em)) rotate(1deg);filter:blur(1px);a:\\\xf0'")
	f.Fuzz(checkInvariants)
}
