package tree

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/limits"
)

// The tokenizer's faults, each of which the builder must allow for.
func TestTokenizerFaults(t *testing.T) {
	b := NewBuilder()
	for src, want := range map[string]string{
		"<svg><g b=1 b=/>x":                            `<svg svg> <svg g> b="1" "x"`,
		"<script><!--< <script></script>--></script>x": `<script> "<!--< <script></script>-->" "x"`,
		"<svg><title><b>x":                             `<svg svg> <svg title> <b> "x"`,
		"<svg><![CDATA[&amp;<b>]]>":                    `<svg svg> "&amp;<b>"`,
		"<![CDATA[x]]><!--&amp;-->":                    `<!-- [CDATA[x]] --> <!-- &amp; -->`,
		"a</>b<i c=\"":                                 `"ab"`,
		"<A\x00\xff B\xff=\xff>":                       "<a\uFFFD\uFFFD> b\uFFFD=\"\uFFFD\"",
	} {
		got, _ := parse(b, src, Options{Context: "div"})
		if got = strings.Join(strings.Fields(strings.ReplaceAll(got, "|", "")), " "); got != want {
			t.Errorf("%q\n got %s\nwant %s", src, got, want)
		}
	}
}

// A builder reuses its tokenizer, which must carry nothing over.
func TestBuilderCarriesNothingOver(t *testing.T) {
	const next = "<p a=1>x<!--y--><![CDATA[z]]>"
	want, _ := parse(NewBuilder(), next, Options{})
	b := NewBuilder()
	for _, before := range []string{
		"<script>", "<plaintext>", "<svg><![CDATA[", "<p a='", "<table>x", "<pre>", "<b><template>", "<html a><html b>",
		"<p a=" + strings.Repeat("x", 100_000) + ">", strings.Repeat("<b>", 1000),
	} {
		_, _ = parse(b, before, Options{})
		if got, _ := parse(b, next, Options{}); got != want {
			t.Errorf("after %.20q:\n%s", before, got)
		}
	}
}

func TestTokenizerIsKept(t *testing.T) {
	b := NewBuilder()
	_, _ = parse(b, "<p>", Options{})
	before := b.source.z
	if _, _ = parse(b, `<p a=">>>"><!>x<!--y--></p ><script>z</script>`, Options{}); b.source.z != before {
		t.Error("it was replaced")
	}
}

// FuzzShortCuts holds each token's kind and span to a tokenizer that reads the whole source.
func FuzzShortCuts(f *testing.F) {
	for seed := range 500 {
		f.Add(soup.New(seed), seed%4 == 0)
	}
	for _, src := range []string{
		"a<", "a</", "<<a>< b</ c></1></a/>", "<!><!-><!--><!---><!--!>--!><!--a--!-->x<!--", "<![CDATA[>]>]]>",
		"<title></titlex></TITLE\f>", "<style></style", "<script><!--<script></script>--></script>", "<script><!--></script>",
		`<a b="` + strings.Repeat(">", 3*shortToken) + `"><b>x<c>`,
	} {
		f.Add(src, true)
	}
	f.Fuzz(func(t *testing.T, src string, cdata bool) {
		s := source{src: src, tooCostly: func(int) bool { return false }}
		z := html.NewTokenizer(strings.NewReader(src))
		z.AllowCDATA(cdata)
		for raw := ""; ; {
			want := z.Next()
			if want == html.SelfClosingTagToken {
				want = html.StartTagToken // The builder reads the slash, which the tokenizer can get wrong.
			}
			kind, span := html.TextToken, Span{}
			if raw != "" {
				span = s.take(rawTextLength(src[s.pos:], raw))
			}
			if span.Start == span.End {
				kind, span = s.next(cdata)
			}
			if got := src[span.Start:span.End]; kind != want || got != string(z.Raw()) {
				if raw == "script" && strings.Contains(got, "<!--") {
					return // TestTokenizerFaults has this one.
				}
				t.Fatalf("%q: got %v %q, want %v %q", src, kind, got, want, z.Raw())
			}
			name, _ := z.TagName()
			if raw = ""; kind == html.ErrorToken || string(name) == "plaintext" {
				return
			} else if kind != html.EndTagToken && names.Lookup(string(name)).In(names.RawText) {
				raw = string(name)
			}
		}
	})
}

func TestOuter(t *testing.T) {
	const src = "<div><p>a<br><p>b</p><script>c</script></div><i>d"
	var account budget.Budget
	account.Reset(limits.Default(), src)
	b := NewBuilder()
	b.Build(src, Options{Context: "div"}, &account)
	var got []string
	for n := range b.Elements {
		got = append(got, src[n.Start:n.Outer])
	}
	want := []string{strings.TrimSuffix(src, "<i>d"), "<p>a<br>", "<br>", "<p>b</p>", "<script>c</script>", "<i>d"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
