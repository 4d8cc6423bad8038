package tree

import (
	"fmt"
	"strings"
	"testing"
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

// A builder reuses a copy of its tokenizer, which must carry nothing over.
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

func TestCrowdedTokenizerIsReplaced(t *testing.T) {
	var attrs strings.Builder
	for i := range 2 * busyTag {
		fmt.Fprintf(&attrs, " a%d", i)
	}
	b := NewBuilder()
	for _, tag := range []string{"p", "script"} {
		b.source.prime(8 * minPrimed)
		got, _ := parse(b, "<"+tag+attrs.String()+">x<y></script><i>z", Options{Context: "div"})
		if b.source.primed != minPrimed || !strings.Contains(got, `"z"`) || strings.Contains(got, `"x<y>"`) != (tag == "script") {
			t.Errorf("<%s>: primed for %d, and built\n%s", tag, b.source.primed, got)
		}
	}
}
