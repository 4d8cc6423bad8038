package sanitize

import (
	"regexp"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

var ownRules = regexp.MustCompile(`\.hs-[0-9a-f]{16} (:where\(hs-html,hs-body\)\{display:block\}|:where\(hs-body\)\{margin:8px\})?`)

// keptRules returns what is kept of a sheet, without the scope and with a short prefix, and the rules of its warnings and errors.
func keptRules(t *testing.T, s *Sanitizer, sheet string) (kept string, rules []string) {
	t.Helper()
	result, err := s.Lint("<style>" + sheet + "</style>")
	if again, _ := s.HTML(result.HTML); err != nil || again != result.HTML {
		t.Errorf("%q gives %q, %v, and then %q", sheet, result.HTML, err, again)
	}
	_, kept, _ = strings.Cut(result.HTML, "<style>")
	kept, _, _ = strings.Cut(kept, "</style>")
	for _, f := range result.Findings {
		if f.Severity > Info {
			rules = append(rules, f.Rule)
		}
	}
	return strings.ReplaceAll(ownRules.ReplaceAllString(kept, ""), "user-content-", "u-"), rules
}

func TestSheetSelectors(t *testing.T) {
	s := mustNew(t, Config{Policy: policy.Email()})
	for selector, want := range map[string]string{
		"p.a#b":                        "p.u-a#u-b",
		"a>b+i~u s,*":                  "a > b + i ~ u s,*",
		`[title],[href^='x' i],[id=a]`: `[title],[href^="x" i],[id="u-a"]`,
		`[class~=a],[title="<"]`:       `[class~="u-a"],[title="\3c "]`,
		"a:hover,li:nth-child(2n + 1)": "a:hover,li:nth-child(2n + 1)",
		"p::before,p:not(.a,b)":        "p::before,p:not(.u-a,b)",
		`.\61 ,.a\,b`:                  `.u-a,.u-a\2c b`,
		"html,BODY p,body ~ *":         "hs-html,hs-body p,hs-body ~ *",
		":root":                        ":where(hs-html):first-of-type",
	} {
		if got, rules := keptRules(t, s, selector+"{color:red}"); got != want+"{color: red}" || len(rules) > 0 {
			t.Errorf("%s gives %s and %q, want %s", selector, got, rules, want)
		}
	}
}

func TestSheetLosesWhatCouldReachThePage(t *testing.T) {
	s := mustNew(t, Config{Policy: policy.Email()})
	const block = "{color:red}"
	for _, rule := range []string{
		":has(a)" + block, ":is(div p)" + block, ":not(a + b)" + block, ":host" + block, "a:visited" + block, ":lang(en)" + block, "& p" + block,
		"~ p" + block, "}p" + block, "a|b" + block, "p," + block, "p{position:fixed}", "p{background:url(javascript:f())}", "p{a{color:red}}",
		"@import 'a';", "@font-face{font-family:a}", "@keyframes a{to" + block + "}", "@property --a{}", "@layer a{p" + block + "}", "@page" + block,
		"@container (width>0){p" + block + "}", "@supports selector(a){p" + block + "}",
		strings.Repeat("@media all{", 9) + "p" + block + strings.Repeat("}", 9),
		strings.Repeat(":not(", 9) + "p" + strings.Repeat(")", 9) + block,
		strings.Repeat("p ", 600) + block,
		strings.Repeat("p,", 8192) + "p" + block,
	} {
		if got, rules := keptRules(t, s, "a"+block+rule+"b"+block); got != "a{color: red}b{color: red}" || len(rules) == 0 {
			t.Errorf("%.80s gives %.200s and %q", rule, got, rules)
		}
	}
	if got, _ := keptRules(t, s, "a:visited,b"+block); got != "b{color: red}" {
		t.Errorf("the rest of a selector list gives %s", got)
	}
}

func TestSheetConditions(t *testing.T) {
	s := mustNew(t, Config{Policy: policy.Email()})
	const want = "@media screen and (max-width:600px){@supports (color:red){p{color: red}}}"
	if got, _ := keptRules(t, s, "<!-- @media screen and (max-width:600px){@supports (color:red){p{color:red} -->"); !strings.HasPrefix(got, want[:60]) {
		t.Errorf("got %s", got)
	}
	for condition, want := range map[string]string{"(width<=600px)": "(600px >= width)", "(1px < width <= 2px) and (color)": "(2px >= width > 1px) and (color)", "a<b": ""} {
		if got, _ := keptRules(t, s, "@media "+condition+"{p{color:red}}"); strings.TrimSuffix(strings.TrimPrefix(got, "@media "), "{p{color: red}}") != want {
			t.Errorf("%s gives %s", condition, got)
		}
	}
	if out, _ := s.HTML("<style media=print>p{color:red}</style>"); !strings.Contains(ownRules.ReplaceAllString(out, ""), "@media print{p{color: red}}") {
		t.Errorf("got %s", out)
	}
}

func TestSheetDeclarationsAreJudgedAsInlineOnes(t *testing.T) {
	const sheet = "p{background:navy url(https://example.com/a);bogus:1}"
	proxied := policy.Email()
	proxied.Transform.MediaProxy = "/p?u={url}"
	theirs := policy.FromBluemonday(bluemonday.NewPolicy().AllowStyles("color").Globally().AllowElements("p", "div"))
	theirs.StyleSheets = true
	for want, p := range map[string]*policy.Policy{
		"p{background: navy url(https://example.com/a)}":              policy.Email(),
		"p{background: navy none}":                                    policy.Email().BlockRemoteImages(),
		"p{background: navy url(/p?u=https%3A%2F%2Fexample.com%2Fa)}": proxied,
		"": policy.Rich(),
	} {
		if got, _ := keptRules(t, mustNew(t, Config{Policy: p}), sheet); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got, _ := keptRules(t, mustNew(t, Config{Policy: theirs}), "p{color:red;top:0}"); got != "p{color: red}" {
		t.Errorf("bluemonday's policy keeps %s", got)
	}
}

func TestSheetKeepsTextReadable(t *testing.T) {
	s := mustNew(t, Config{Policy: policy.Email()})
	for sheet, want := range map[string]string{
		"body{background:#000}</style><body bgcolor=white>": ":where(hs-body){background-color: white}hs-body{background: #000}",
		"</style><body bgcolor=navy link=white>":            ":where(hs-body){background-color: navy}:where(a:any-link){color: white}",
		"p{--c:#000;background:var(--c)}":                   "p{--c: #000; background: var(--c)}",
	} {
		if got, _ := keptRules(t, s, sheet); got != want {
			t.Errorf("%s gives %s", sheet, got)
		}
	}
}

func TestSheetIgnoresAShortIDPrefix(t *testing.T) {
	s, _ := mustNew(t, Config{Policy: policy.Email()}).With(Options{IDPrefix: "h"})
	if got, _ := keptRules(t, s, ".head{color:red}"); got != ".u-head{color: red}" {
		t.Errorf("got %s", got)
	}
}

func TestSheetPlacement(t *testing.T) {
	const src = `<p class=a>a<svg><style>b{color:red}</style></svg><style>.a{color:red}</style>`
	check(t, Config{Policy: policy.Email(), Document: true}, src,
		`<!DOCTYPE html><html><head><meta charset="utf-8"><style>.user-content-a{color: red}</style></head><body><p class="user-content-a">a</p></body></html>`)
	check(t, Config{Policy: policy.Email(), Context: "p"}, `<style>b{color:red}</style><b>a</b>`, "<b>a</b>")
}

func TestAScopeCannotBeForged(t *testing.T) {
	s := mustNew(t, Config{Policy: policy.Email()})
	victim, _ := s.HTML("<style>p{color:green}</style><p>a")
	scope := regexp.MustCompile(`hs-[0-9a-f]{16}`).FindString(victim)
	for _, src := range []string{
		strings.Replace(victim, "green", "red", 1),
		"<style>." + scope + " p{color:red}</style>",
		`<style>b{color:red}</style><div class="` + scope + `">`,
		`<div class="` + scope + `" style="` + box.Style + `"><p style="top:1px">`,
	} {
		if out, _ := s.HTML(src); scope == "" || strings.Contains(strings.ReplaceAll(out, "user-content-hs-", ""), scope) {
			t.Errorf("%s gives %s", src, out)
		}
	}
}

// FuzzSheet holds any sheet to every guarantee, which the corpus's judge checks by its own reading of CSS.
func FuzzSheet(f *testing.F) {
	setups := []setup{{"email", Config{Policy: policy.Email()}}, {"document", Config{Policy: policy.Email(), Document: true}}}
	sanitizers := []*Sanitizer{mustNew(f, setups[0].Config), mustNew(f, setups[1].Config)}
	for seed := range 200 {
		if sheet, ok := strings.CutPrefix(soup.Styled(seed), "<style>"); ok {
			sheet, _, _ = strings.Cut(sheet, "</style>")
			f.Add(sheet, "p:not(.a) > [b='c']")
		}
	}
	f.Fuzz(func(t *testing.T, sheet, selector string) {
		for i, c := range setups {
			checkGuarantees(t, sanitizers[i], c, "<style>"+selector+"{color:red}"+sheet+`</style><p class="a">a`)
		}
	})
}
