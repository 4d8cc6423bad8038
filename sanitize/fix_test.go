package sanitize

import (
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/browser"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/limits"
)

// checkCuts takes sources in which «» marks what must be cut, and ‹› what must be added.
func checkCuts(t *testing.T, s *Sanitizer, o FixOptions, marked ...string) {
	t.Helper()
	without := func(s, open, shut string) (out string) {
		for part := range strings.SplitSeq(s, shut) {
			part, _, _ = strings.Cut(part, open)
			out += part
		}
		return strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(out)
	}
	for _, m := range marked {
		src, want := without(m, "‹", "›"), without(m, "«", "»")
		got, err := s.FixWith(src, o)
		if got.HTML != want || err != nil || got.Rewritten != strings.Contains(m, "‹") {
			t.Errorf("%q\n got %q, rewritten %t, %v\nwant %q", src, got.HTML, got.Rewritten, err, want)
		}
	}
}

func TestFixCutsOnlyScript(t *testing.T) {
	checkCuts(t, Default(), FixOptions{},
		"\uFEFF<!-- wp:image --><IMG class=a  SRC='/a b'« onerror=\"go()\"» style=top:0 />\r\n<!--more--><b>&copy\xff",
		`<iframe src="https://video.example/1"></iframe>«<iframe src=/upload/1>a</iframe>»`,
		`a«<script>go("</b>")</SCRIPT >»b<script type="application/ld+json">{}</script>`,
		`a«<script src=//example.net/a.js />»<p>The rest of the post.`,
		`a«<script>go()»`,
		`«<object data=a><param name=b>c</object>»d«<object data=a>»<p>The rest of the post.`,
		`<a« href="jav&#x61;script:go()"» title=a>b</a>`,
		`<a« href=javascript:a»« href=javascript:b» href=/c>`,
		"<img«\n\tonerror=go()»\n\tsrc=a>",
		`<img src=a «onerror="go()"»/><img src="a"« onerror="go()"»/><img a=b «onerror="go()"»c><svg«/onload=go()»>`,
		`<img src=x« onerror=go()» `,
		`<body« onload=go()» class=a><td« onclick=go()»>`,
		`<p style="color:red«;width:expression(go())»">`,
		`<p style="color: red;« top: expression(go());» left: 0;">`,
		`<p style="«background:url(&quot;javascript:go()&quot;); »color: red">`,
		`<p« style="background:url(javascript:go);"»>`,
		`<img srcset="/a 1x,« javascript:go() 2x,» /b 3x">`,
		`<noscript><h2« onerror=f()»>a</h2></noscript>`,
		`<noscript><p title="</noscript><!--"« onclick=go()»>`,
		`<frameset><textarea><frame« src=javascript:go()»></textarea>`,
		`<p« title="</noscript><img src=x onerror=go()>"»>`,
		`<math><mtext><table><mglyph>«<style><img src=x onerror=go()></style>»`,
		`«<<script></script>script>go()</script>»a`,
		`<b`+strings.Repeat("« onclick=go()»", 200)+` title=a>`,
	)
}

func TestFixRewritesWhatCutsCannotMend(t *testing.T) {
	src := "<p class=a>" + strings.Repeat("<", 50) + strings.Repeat("script></script>", 50) + "<p class=b>"
	got, err := Default().FixWith(src, FixOptions{})
	left := 50 - cutRounds - 1
	want := "<p class=a>" + strings.Repeat("&lt;", left) + strings.Repeat("script></script>", left) + "<p class=b>"
	if got.HTML != want || !got.Rewritten || len(got.Edits) != 1 || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := Default().Fix(strings.Repeat("<b>", 5000)); !errors.As(err, new(*limits.Error)) {
		t.Errorf("past a limit: %v", err)
	}
	checkCuts(t, Default(), FixOptions{}, "a«<noscript>"+strings.Repeat("<div>", 5000)+"<img onerror=go()></noscript>»b")
}

func TestFixOptions(t *testing.T) {
	checkCuts(t, Default(), FixOptions{Severity: Warning},
		`<!--a--><p« class=a» title=b>«<font>»c«</font>»«</div>»«<style>d</style>»</p>`,
		`<code class="«a »language-go«  b»">c</code>`,
		`a«<nav>»‹ ›b«</nav>»`,
		`‹<ul>›<li>a</li> <li>b</li>‹</ul>›<div><b>c‹</b></div>›`,
		`<body« hidden»>a«<a href="/»`,
	)
	checkCuts(t, Default(), FixOptions{Severity: Info}, `«<!--a-->»<p id=a« id=b»>&reg</p>«</span>»`)
	checkCuts(t, mustNew(t, Config{Mute: []string{"event-handler"}, MaxFindings: 1}), FixOptions{},
		`<b onclick=go()>`+strings.Repeat("«<script></script>» ", 5))
	checkCuts(t, Default(), FixOptions{Keep: func(f Finding) bool { return f.Host == "cdn.example" }},
		`«<script>a</script>»<script src=//CDN.example/a« onload=go()»></script>«<script src=//example.net/cdn.example></script>»`,
		`<svg>«<script src=//cdn.example/a>go()</script>»</svg>«<embed src="javascript://cdn.example/%0Ago()">»`,
	)
}

// fixAll fixes the corpus and count soups, and returns the distinct results.
func fixAll(t *testing.T, count int) (results []string) {
	var sources []string
	for _, c := range corpus.Cases() {
		if c.Generate == nil {
			sources = append(sources, c.Input)
		}
	}
	for seed := range count {
		sources = append(sources, soup.New(seed))
	}
	changed, rewritten := 0, 0
	for _, src := range sources {
		fixed := checkFix(t, src)
		results = append(results, fixed.HTML)
		if fixed.HTML != src {
			changed++
		}
		if fixed.Rewritten {
			rewritten++
		}
	}
	t.Logf("of %d sources, %d were changed, and %d needed more than cuts", len(sources), changed, rewritten)
	slices.Sort(results)
	return slices.Compact(results)
}

func checkFix(t *testing.T, src string) Fixed {
	fixed, err := Default().FixWith(src, FixOptions{})
	if _, over := errors.AsType[*limits.Error](err); over {
		return fixed
	}
	spliced := src
	for _, e := range slices.Backward(fixed.Edits) {
		spliced = spliced[:e.Start] + e.Text + spliced[e.End:]
	}
	before, _ := Default().Lint(src)
	after, _ := Default().Lint(fixed.HTML)
	if err != nil || spliced != fixed.HTML || after.Worst() == Error || (before.Worst() == Error) != (fixed.HTML != src) {
		t.Fatalf("%q becomes %+v, %v, with %+v", src, fixed, err, after.Findings)
	}
	if wide, err := Default().FixWith(src, FixOptions{Severity: Info}); err == nil {
		if r, _ := Default().Lint(wide.HTML); r.Worst() == Error {
			t.Fatalf("fixed of everything, %q becomes %q", src, wide.HTML)
		}
	}
	return fixed
}

func TestFixLeavesNoError(t *testing.T) { fixAll(t, 10_000) }

func FuzzFix(f *testing.F) {
	for seed := range 200 {
		f.Add(soup.New(seed))
	}
	f.Fuzz(func(t *testing.T, src string) { checkFix(t, src) })
}

// Each result needs a page of its own, since it may break out of its box.
var fixSoups = flag.Int("fix-soups", 200, "soups that browsers are shown once they are fixed")

func TestFixedRunsNoScript(t *testing.T) {
	for kind, path := range map[browser.Kind]func(testing.TB) string{browser.Chromium: testenv.Chromium, browser.Firefox: testenv.Firefox} {
		t.Run(string(kind), func(t *testing.T) {
			b := startBrowser(t, kind, path(t))
			results := fixAll(t, *fixSoups)
			verdicts, err := b.Judge(t.Context(), results, corpus.Placement{})
			if err != nil {
				t.Fatal(err)
			}
			for i, v := range verdicts {
				if v.Ran {
					t.Errorf("%q: %v", results[i], v)
				}
			}
		})
	}
}
