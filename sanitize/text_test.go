package sanitize

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func TestText(t *testing.T) {
	for src, want := range map[string]string{
		"  a \n b&amp;amp; ":                                             "a b&amp;",
		"<h1>a</h1><p>b<br><br>c</p>d":                                   "a\n\nb\n\nc\n\nd",
		"a<script>b</script><style>c</style><template>d</template>e":     "ae",
		"<table><tr><td><p>a</p><td><td>b<tr><th>c<td>d</table>e":        "a\t\tb\nc\td\ne",
		"<ul><li>a<ol start=3><li><p>b<li value=7>c<li>d</ol><li>e</ul>": "- a\n  3. b\n  7. c\n  8. d\n- e",
		"<table><td><td>Q1<tr><td><td>5</table>":                         "\tQ1\n\t5",
		"<ol><li><ol><li>a":                                              "1. 1. a",
		"I<img alt=❤>you<img alt=Logo>too":                               "I ❤ you too",
		"<ol reversed><li>a<li>b</ol>":                                   "2. a\n1. b",
		"a<pre>b\n  c\n\n\nd\n</pre>e":                                   "a\nb\n  c\n\n\nd\ne",
		"<td>a</td><td>b</td>":                                           "a b",
		"<svg><title>a</title><text>b</text><text>c</text></svg>":        "b c",
		"<math><semantics><mi>x</mi><annotation>y</annotation>":          "x",
	} {
		if got, err := Text(src); got != want || err != nil {
			t.Errorf("%q\n got %q, %v\nwant %q", src, got, err, want)
		}
	}
}

// checkText takes inputs and their texts in turn.
func checkText(t *testing.T, s *Sanitizer, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got, err := s.Text(pair[0]); got != pair[1] || err != nil {
			t.Errorf("%q\n got %q, %v\nwant %q", pair[0], got, err, pair[1])
		}
	}
}

func TestTextKeepsTheMeaning(t *testing.T) {
	checkText(t, Default(),
		"10<sup>6</sup>", "10^6",
		"2<sup>n + 1</sup>", "2^(n + 1)",
		"1<sup>st</sup> Acme<sup>®</sup>", "1st Acme®",
		`10<span style="vertical-align:super">-3</span>`, "10^-3",
		"H<sub>2</sub>O x<sub>i</sub> 101<sub>2</sub>", "H2O x_i 101_2",
		"<del>30</del><ins>25</ins>", "~~30~~25",
		`<span style="text-decoration:line-through">a <b>b</b></span>c`, "~~a b~~c",
		"<ruby>学<rt>がく</rt></ruby>", "学(がく)",
		"<ruby>学<rp>（</rp><rt>がく</rt><rp>）</rp></ruby>", "学（がく）",
		"<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1/2",
		"<math><msup><mn>10</mn><mn>6</mn></msup></math>", "10^6",
		`<span class=a><math><mi>q</mi></math></span><span aria-hidden="true">q</span>`, "q",
		"10<sup>+3</sup> 2<sup>(n+1)</sup> x<sup>2</sup>3 2<sup>a</sup> x<sub>max</sub>", "10^+3 2^(n+1) x^(2)3 2^a x_max",
		"<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "3 1/2",
		"<math><mfrac><mn>1</mn><mrow><mn>2</mn><mi>a</mi></mrow></mfrac></math>", "1/(2a)",
		"<math><mroot><mn>8</mn><mn>3</mn></mroot></math>", "8^(1/3)",
		"<math><mn>2</mn><msup><mi>x</mi><mn>2</mn></msup><mi>y</mi></math>", "2x^2 y",
		"<math><msup><mfrac><mi>a</mi><mi>b</mi></mfrac><mn>2</mn></msup></math>", "(a/b)^2",
		"<ol><li data-list=bullet>a</ol>", "- a",
	)
}

func TestTextSpacing(t *testing.T) {
	checkText(t, Default(),
		"<p>a</p><p>&nbsp;</p><p><br></p><p></p><p>b</p>", "a\n\nb",
		"日本\n語", "日本語",
		"日本 語", "日本 語",
		"한국\n어", "한국 어",
		"a\n語", "a 語",
	)
}

func TestTextShowsWhatHTMLShows(t *testing.T) {
	const src = `<style>.h{display:none}</style><div style="display:none">a&#847;&zwnj;&nbsp;</div><p hidden>b</p><p class=h>c</p><p>d</p>`
	checkText(t, mustNew(t, Config{Policy: policy.Email()}), src, "d")
	checkText(t, mustNew(t, Config{Policy: policy.Rich()}), src, "c\n\nd")
	checkText(t, Default(), `<div style="display:none">a</div><p hidden>b</p>`, "a\n\nb")
	checkText(t, mustNew(t, Config{Policy: policy.UGC().DropElements("aside")}), "<aside>a</aside>b", "b")
}

func TestTextKeepsWhatASheetMayShow(t *testing.T) {
	checkText(t, mustNew(t, Config{Policy: policy.Email()}),
		`<style>span.a{display:none}</style><p class=a>b<span class=a>c`, "b",
		`<style>.a{display:none}</style><p class=a style="display:block">b`, "b",
		`<style>.b .a{display:block}.a{display:none}</style><div class=b><p class=a>b`, "b",
		`<style>@media (width<600px){.a{display:none}}</style><p class=a>b`, "b",
	)
}

func TestAnnotate(t *testing.T) {
	s, err := Default().With(Options{Annotate: true})
	if err != nil {
		t.Fatal(err)
	}
	checkText(t, s,
		`<a href="https://example.com/a">b</a>.`, "b <https://example.com/a>.",
		`<a href="https://example.com/">example.com</a>`, "example.com",
		`<a href="javascript:f()">a</a> <a href="#b">b</a>`, "a b",
		`<img src="/a" alt="A cat">`, "[A cat]",
		"a<blockquote><p>b</p><blockquote>c</blockquote></blockquote>d", "a\n\n> b\n>\n> > c\nd",
	)
}

func TestTextHasTheWordsOfInnerText(t *testing.T) {
	tab := testenv.Browser(t)
	tab.Resize(1200, 800)
	// Marks and list numbers are ours, so only letters count.
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	for _, preset := range []string{"ugc", "email"} {
		s := mustNew(t, Config{Policy: mustPreset(t, preset)})
		total, common := 0, 0
		for _, kind := range append(realKinds, "rich") {
			var outputs, texts, shown []string
			for _, doc := range testenv.Real(t, kind) {
				out, _ := s.HTML(doc.HTML)
				text, _ := s.Text(doc.HTML)
				outputs, texts = append(outputs, out), append(texts, text)
			}
			tab.Eval(`outputs => outputs.map(html => {
				document.body.innerHTML = html.replaceAll(/ (src|srcset)="/g, ' data-$1="');
				document.querySelectorAll('details').forEach(d => d.open = true);
				return document.body.innerText;
			})`, outputs, &shown)
			for i := range texts {
				ours, theirs := words(texts[i]), words(shown[i])
				total += max(len(ours), len(theirs))
				common += commonWords(ours, theirs)
			}
		}
		t.Logf("%s: %d of %d words", preset, common, total)
		if common*100 < total*99 {
			t.Errorf("%s: that is under 99%%", preset)
		}
	}
}

// commonWords returns the length of the longest common subsequence, by Myers' algorithm.
func commonWords(a, b []string) int {
	zero := len(a) + len(b) + 1
	furthest := make([]int, 2*zero+1)
	for edits := 0; ; edits++ {
		for k := -edits; k <= edits; k += 2 {
			x := furthest[zero+k+1]
			if k == edits && k > 0 || k != -edits && furthest[zero+k-1] >= x {
				x = furthest[zero+k-1] + 1
			}
			for x < len(a) && x-k < len(b) && a[x] == b[x-k] {
				x++
			}
			if x >= len(a) && x-k >= len(b) {
				return (len(a) + len(b) - edits) / 2
			}
			furthest[zero+k] = x
		}
	}
}
