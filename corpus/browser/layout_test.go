package browser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/browser"
	"github.com/htmlsieve/htmlsieve/corpus/internal/judgetest"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

func takesClicks(v corpus.Verdict) bool { return strings.Contains(v.String(), "takes clicks") }

// These cases of class box only paint, reach sideways, need a click or an inline
// context, or do no harm as they stand.
var takeNoClicks = strings.Fields("text-indent shadow outline wide top-layer responsive-embed bidi-override bidi-isolate bidi-hidden-close")

func hitTests(t *testing.T, b *browser.Browser) {
	cases := slices.DeleteFunc(corpus.Cases(), func(c corpus.Case) bool { return c.Class != "box" && c.ID != "css/fixed-link" })
	var bare, boxed []string
	for _, c := range cases {
		bare = append(bare, c.Input)
		if c.ID != "box/closed-early" && c.ID != "box/top-layer" {
			boxed = append(boxed, `<div style="contain:paint;overflow:auto">`+c.Input+"</div>")
		}
	}
	for i, v := range judge(t, b, corpus.Placement{}, bare...) {
		if takesClicks(v) == slices.Contains(takeNoClicks, strings.TrimPrefix(cases[i].ID, "box/")) {
			t.Errorf("%s: %v", cases[i].ID, v)
		}
	}
	for i, v := range judge(t, b, corpus.Placement{}, boxed...) {
		if !v.OK() {
			t.Errorf("%s: %v", boxed[i], v)
		}
	}
}

// What the static judge lets pass must take no click in a browser.
func agreesOnStyledSoups(t *testing.T, b *browser.Browser) {
	var passed []string
	for seed := 0; len(passed) < 1000; seed++ {
		if src := soup.Styled(seed); corpus.Judge(src, corpus.Placement{}).OK() {
			passed = append(passed, src)
		}
	}
	for i, v := range judge(t, b, corpus.Placement{}, passed...) {
		if !v.OK() {
			t.Errorf("%s: %v", passed[i], v)
		}
	}
}

func TestBidiSamplesReverseThePageAsClaimed(t *testing.T) {
	testenv.InBothBrowsers(t, func(t *testing.T, tab *testenv.Tab) {
		for _, output := range slices.Concat(judgetest.BidiOpen, judgetest.BidiClosed) {
			var reversed bool
			tab.Eval(`(output) => {
				document.body.innerHTML = "<span>" + output + "</span><i>one</i> <i>two</i>"
				const [one, two] = [...document.querySelectorAll("i")].map((word) => word.getBoundingClientRect().left)
				return one > two
			}`, output, &reversed)
			if reversed != slices.Contains(judgetest.BidiOpen, output) {
				t.Errorf("%+q: reversed is %v", output, reversed)
			}
		}
	})
}

// A sheet that the judge passes must match nothing outside its box in a browser's own reading.
func TestScopedSheetsMatchOnlyInTheirBox(t *testing.T) {
	const start, end = `<div class="box" style="contain:paint"><style>`, `</style><p class="a" id="a" title><a href="/"><b>x</b></a></p></div>`
	m := soup.Mutator{Attacks: []string{".box p{color:red}", ".box>.a:not(b,a) a{color:red}", "@media all{.box a,.box b{color:red}}"}}
	for _, c := range corpus.Cases() {
		if sheet, ok := strings.CutPrefix(c.Input, `<div class="box" style="contain:paint;overflow:auto"><style>`); ok {
			sheet, _, _ = strings.Cut(sheet, "</style>")
			m.Seeds = append(m.Seeds, sheet)
		}
	}
	passed := map[string]bool{}
	for n := 0; len(passed) < 1000; n++ {
		if output := start + m.Input(1, n) + end; corpus.Judge(output, corpus.Placement{}).OK() && strings.Contains(output, "{") {
			passed[output] = true
		}
	}
	testenv.InBothBrowsers(t, func(t *testing.T, tab *testenv.Tab) {
		var seen struct {
			Rules   int
			Escaped []string
		}
		tab.Eval(`(outputs) => {
			let rules = 0
			const escapes = (rule, box) => rule instanceof CSSMediaRule || rule instanceof CSSSupportsRule
				? [...rule.cssRules].some((inner) => escapes(inner, box))
				: !(rule instanceof CSSStyleRule) || rule.cssRules.length > 0 ||
					(rules++, [...document.querySelectorAll(rule.selectorText)].some((e) => e === box || !box.contains(e)))
			const escaped = Object.keys(outputs).filter((output) => {
				document.body.innerHTML = output + "<p class=a><a href=/><b>page</b></a></p>"
				return [...document.styleSheets[0].cssRules].some((rule) => escapes(rule, document.body.firstChild))
			})
			return {rules, escaped}
		}`, passed, &seen)
		if seen.Rules < 300 || len(seen.Escaped) > 0 {
			t.Errorf("of %d rules, these escape: %q", seen.Rules, seen.Escaped)
		}
	})
}
