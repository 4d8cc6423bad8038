package decode

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var contexts = []Context{Attribute, BodyText, ForeignText, Script, Style, Comment}

func TestReferencesByContext(t *testing.T) {
	for _, tt := range []struct{ raw, text, attribute string }{
		{"", "", ""},
		{"&amp;lt;", "&lt;", "&lt;"},
		{"?a=1&copy=2", "?a=1©=2", "?a=1&copy=2"},
		{"&copy2 &copyx", "©2 ©x", "&copy2 &copyx"},
		{"&copy;=&copy-&copy", "©=©-©", "©=©-©"},
		{"&notit; &notin; &notin", "¬it; ∉ ¬in", "&notit; ∉ &notin"},
		{"&nGt;", "≫\u20D2", "≫\u20D2"},
		{"& &; &# &#; &#x; &#xg &Amp; &", "& &; &# &#; &#x; &#xg &Amp; &", "& &; &# &#; &#x; &#xg &Amp; &"},
		{"&#9x&#X41=&#65a", "\txA=Aa", "\txA=Aa"},
		{"&#128;&#x81;&#159;", "€\u0081Ÿ", "€\u0081Ÿ"},
		{"&#0;&#xD800;&#x110000;&#x100000041;", "\uFFFD\uFFFD\uFFFD\uFFFD", "\uFFFD\uFFFD\uFFFD\uFFFD"},
		{"&#13;\n\r&#10;", "\r\n\n\n", "\r\n\n\n"},
		{"&am\x00p;\r\x00\n", "&amp;\n\n", "&am\uFFFDp;\n\uFFFD\n"},
		{"\xff&lt;\xe2\x82", "\xff<\xe2\x82", "\xff<\xe2\x82"},
	} {
		if got := String(BodyText, tt.raw); got != tt.text {
			t.Errorf("%q in text: got %q, want %q", tt.raw, got, tt.text)
		}
		if got := String(Attribute, tt.raw); got != tt.attribute {
			t.Errorf("%q in an attribute: got %q, want %q", tt.raw, got, tt.attribute)
		}
	}
}

func TestEveryNumber(t *testing.T) {
	for code := 0xA0; code <= 0x10100; code++ {
		want := strings.Repeat(string(rune(code)), 3)
		if got := String(Attribute, fmt.Sprintf("&#%d;&#x%[1]x;&#X%08[1]X", code)); got != want {
			t.Fatalf("%#x: got %q, want %q", code, got, want)
		}
	}
}

func TestContexts(t *testing.T) {
	const raw, undecoded = "&lt;&gt=\x00\r\r\n", "&lt;&gt=\uFFFD\n\n"
	for ctx, want := range map[Context]string{
		Attribute: "<&gt=\uFFFD\n\n", BodyText: "<>=\n\n", ForeignText: "<>=\uFFFD\n\n",
		Script: undecoded, Style: undecoded, Comment: undecoded,
	} {
		if got := String(ctx, raw); got != want {
			t.Errorf("%v: got %q, want %q", ctx, got, want)
		}
	}
}

func TestContextNames(t *testing.T) {
	for _, ctx := range contexts {
		text, err := ctx.MarshalText()
		back := Context(99)
		if err != nil || back.UnmarshalText(text) != nil || back != ctx {
			t.Errorf("%v came back as %v, %v", ctx, back, err)
		}
	}
	for _, name := range []string{"BodyText", "BODY-TEXT", "body_text", " body text "} {
		if ctx, err := ParseContext(name); ctx != BodyText || err != nil {
			t.Errorf("%q: got %v, %v", name, ctx, err)
		}
	}
	var unknown *ContextError
	if _, err := ParseContext("url"); !errors.As(err, &unknown) || !strings.Contains(err.Error(), "foreign-text") {
		t.Errorf("got %v, want an error that lists the names", err)
	}
	if _, err := Context(99).MarshalText(); err == nil {
		t.Error("an unknown context was marshalled")
	}
}

func TestProblems(t *testing.T) {
	const raw = "a &lt; &gt &nope; &#x; &#0; &#x110000 &#xD800; &#xFFFF; &#13; &#150; &#9; R&D &"
	want := []Reference{
		{2, "&lt;", [2]rune{'<'}, 0},
		{7, "&gt", [2]rune{'>'}, MissingSemicolon},
		{11, "&nope;", [2]rune{}, UnknownName},
		{18, "&#x", [2]rune{}, NoDigits},
		{23, "&#0;", [2]rune{0xFFFD}, Null},
		{28, "&#x110000", [2]rune{0xFFFD}, OutOfRange | MissingSemicolon},
		{38, "&#xD800;", [2]rune{0xFFFD}, Surrogate},
		{47, "&#xFFFF;", [2]rune{0xFFFF}, Noncharacter},
		{56, "&#13;", [2]rune{'\r'}, Control},
		{62, "&#150;", [2]rune{'–'}, C1},
		{69, "&#9;", [2]rune{'\t'}, 0},
	}
	if got := slices.Collect(References(BodyText, raw)); !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	for _, offset := range []int{-1, 0, 3, len(raw) - 1, len(raw)} {
		if ref, ok := At(BodyText, raw, offset); ok {
			t.Errorf("At(%d) found %v", offset, ref)
		}
	}
	if got := (OutOfRange | MissingSemicolon).String(); got != "missing semicolon, out of range" {
		t.Errorf("got %q", got)
	}
}

func TestNoAllocation(t *testing.T) {
	long := strings.Repeat("R & D, &nope; &#x; ", 100)
	rich := strings.Repeat("&lt;&nGt;&#150\r\n", 100)
	decoded := String(BodyText, rich)
	buf := make([]byte, 0, len(decoded))
	for name, unchanged := range map[string]func() bool{
		"short":     func() bool { return String(BodyText, "plain") == "plain" },
		"long":      func() bool { return String(BodyText, long) == long },
		"query":     func() bool { return String(Attribute, "?a=1&copy=2") == "?a=1&copy=2" },
		"script":    func() bool { return String(Script, "a &lt; b") == "a &lt; b" },
		"Append":    func() bool { return string(Append(buf, BodyText, rich)) == decoded },
		"HasPrefix": func() bool { return HasPrefixFold(BodyText, rich, decoded) },
		"References": func() bool {
			n := 0
			for range References(BodyText, rich) {
				n++
			}
			return n == 300
		},
	} {
		ok := false
		if allocs := testing.AllocsPerRun(5, func() { ok = unchanged() }); allocs != 0 || !ok {
			t.Errorf("%s: %v allocations, right answer: %v", name, allocs, ok)
		}
	}
}

// hugeShapes would take hours at 2 MB if anything were quadratic.
var hugeShapes = []struct{ name, head, unit, headText, unitText string }{
	{"ampersands", "", "&", "", "&"},
	{"hashes", "", "&#", "", "&#"},
	{"digits", "&#x110000", "9", "\uFFFD", ""},
	{"zeros", "&#0", "0", "\uFFFD", ""},
	{"letters", "&", "a", "&", "a"},
	{"near-misses", "", "&CounterClockwiseContourIntegra;", "", "&CounterClockwiseContourIntegra;"},
	{"references", "", "&lt", "", "<"},
	{"controls", "", "\r\x00&lt;", "", "\n<"},
}

func TestHuge(t *testing.T) {
	for _, shape := range hugeShapes {
		n := 2 << 20 / len(shape.unit)
		raw, want := shape.head+strings.Repeat(shape.unit, n), shape.headText+strings.Repeat(shape.unitText, n)
		if String(BodyText, raw) != want || !HasPrefix(BodyText, raw, want) || rebuild(BodyText, raw) != want {
			t.Errorf("%s: wrong text", shape.name)
		}
	}
}
