package decode

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/html"
)

// plainTable maps each name, with and without its semicolon, to its text.
// TestStandardTable holds the entries to the standard's.
var plainTable = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for _, e := range entities[1:] {
		text := strings.TrimSuffix(string(e.runes[:]), "\x00")
		table["&"+e.name+";"] = text
		if e.legacy {
			table["&"+e.name] = text
		}
	}
	return table
})

var numeric = regexp.MustCompile(`^&#(?:[xX]([0-9a-fA-F]+)|([0-9]+));?`)

// plainDecode follows the standard step by step, with no care for speed.
func plainDecode(ctx Context, s string) string {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	var out strings.Builder
	for s != "" {
		text, n := s[:1], 1
		switch {
		case text == "\x00" && ctx == BodyText:
			text = ""
		case text == "\x00":
			text = "\uFFFD"
		case text == "&" && ctx != Script && ctx != Style && ctx != Comment:
			text, n = plainReference(ctx, s)
		}
		out.WriteString(text)
		s = s[n:]
	}
	return out.String()
}

func plainReference(ctx Context, s string) (string, int) {
	if m := numeric.FindStringSubmatch(s); m != nil {
		code, ok := new(big.Int).SetString(m[1], 16)
		if !ok {
			code, _ = new(big.Int).SetString(m[2], 10)
		}
		switch {
		case code.Sign() == 0 || code.Cmp(big.NewInt(0x10FFFF)) > 0:
			return "\uFFFD", len(m[0])
		case code.Int64() >= 128 && code.Int64() <= 159:
			return html.UnescapeString("&#" + code.String() + ";"), len(m[0])
		}
		return string(rune(code.Int64())), len(m[0])
	}
	for n := min(len(s), 40); n > 1; n-- {
		text, ok := plainTable()[s[:n]]
		if !ok {
			continue
		}
		const keepers = "=0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
		if ctx == Attribute && s[n-1] != ';' && n < len(s) && strings.Contains(keepers, s[n:n+1]) {
			break
		}
		return text, n
	}
	return "&", 1
}

// rebuild decodes raw from what References yields.
func rebuild(ctx Context, raw string) string {
	literal := func(dst []byte, s string) []byte { return Append(dst, ctx, strings.ReplaceAll(s, "&", "&amp;")) }
	if !ctx.hasReferences() {
		literal = func(dst []byte, s string) []byte { return Append(dst, ctx, s) }
	}
	var out []byte
	done := 0
	for ref := range References(ctx, raw) {
		out = append(literal(out, raw[done:ref.Offset]), ref.Text()...)
		done = ref.End()
	}
	return string(literal(out, raw[done:]))
}

func foldASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'a' <= c && c <= 'z' {
			b[i] -= 'a' - 'A'
		}
	}
	return string(b)
}

func checkAgainstPlain(t *testing.T, raw string, cut uint8) {
	for _, ctx := range contexts {
		want := plainDecode(ctx, raw)
		for name, got := range map[string]string{
			"String":     "x" + String(ctx, raw),
			"Append":     string(Append([]byte("x"), ctx, raw)),
			"References": "x" + rebuild(ctx, raw),
		} {
			if got != "x"+want {
				t.Fatalf("%s(%v, %q): got %q, want %q", name, ctx, raw, got[1:], want)
			}
		}
		head := want[:int(cut)%(len(want)+1)]
		for _, prefix := range []string{head, foldASCII(head), head + "a", want + "\x00", raw} {
			if got := HasPrefix(ctx, raw, prefix); got != strings.HasPrefix(want, prefix) {
				t.Fatalf("HasPrefix(%v, %q, %q) = %v", ctx, raw, prefix, got)
			}
			if got := HasPrefixFold(ctx, raw, prefix); got != strings.HasPrefix(foldASCII(want), foldASCII(prefix)) {
				t.Fatalf("HasPrefixFold(%v, %q, %q) = %v", ctx, raw, prefix, got)
			}
		}
	}
}

var mixPieces = []string{
	"&", "&", "&#", "&#x", "&#X", ";", ";", "=", " ", "\r", "\n", "\r\n", "\x00", "a", "Z", "é", "😀", "0", "9", "13", "65",
	"&#128", "&#x9d", "&#159", "&#xD800", "&#xFFFF", "&#x10FFFF", "110000", "4294967361", "&amp", "&not", "in", "&copy", "&lt",
}

// mix returns whole and broken references, with no markup.
func mix(r *rand.Rand) string {
	var b strings.Builder
	for range 1 + r.IntN(10) {
		if r.IntN(4) > 0 {
			b.WriteString(mixPieces[r.IntN(len(mixPieces))])
			continue
		}
		name := "&" + entities[r.IntN(len(entities))].name + ";"
		b.WriteString(name[:len(name)-r.IntN(3)])
	}
	return b.String()
}

func TestMixes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		checkAgainstPlain(t, mix(r), uint8(r.Uint32()))
	}
	// Long ones have runs of plain text.
	for range 200 {
		var b strings.Builder
		for range 40 {
			b.WriteString(mix(r) + strings.Repeat("x", r.IntN(2)*r.IntN(128)))
		}
		checkAgainstPlain(t, b.String(), 0)
		checkAgainstPlain(t, strings.NewReplacer("\r", "", "\x00", "").Replace(b.String()), 0)
	}
}

func FuzzDecode(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range uint8(20) {
		f.Add(mix(r), i)
	}
	f.Fuzz(checkAgainstPlain)
}
