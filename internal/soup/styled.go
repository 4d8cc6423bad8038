package soup

import (
	"math/rand/v2"
	"strings"
)

// Styled returns, for a seed, well-nested markup whose styles move, size and
// paint it, at times with a style sheet.
func Styled(seed int) string { return styledSoup(source(seed)) }

// styledElements have # for their attributes and • for their content.
var styledElements = []string{
	"<div#>•</div>", "<div#>•</div>", "<div#>•</div>", "<span#>•</span>", `<a href="/a"#>•</a>`, "<b#>•</b>", "<blockquote#>•</blockquote>",
	"<ul#><li#>•</li></ul>", "<table#><tbody><tr#><td#>•</td></tr></tbody></table>", `<img src="/ok.svg" width="90" height="90"#>•`,
	`<svg width="20" height="20"#><rect x="-90" y="-90" width="400" height="400"></rect></svg>•`,
	`<math#><mpadded voffset="9em"><mi>x</mi></mpadded></math>•`, `<math><mi#>x</mi></math>•`,
}

var lengths = append(strings.Fields("0 0 1px 4px 20px 150px 9000px -4px -150px -10em 3em 50% 100% 900% 90vh auto var(--a)"), "calc(0px - 90px)")

// declarations have # for a length.
var declarations = strings.Split("color:red;background:blue;font-weight:bold;text-align:center;font-size:200px;font-size:#;font:#/# serif;"+
	"line-height:0;line-height:#;letter-spacing:#;text-indent:#;vertical-align:#;direction:rtl;white-space:nowrap;"+
	"display:block;display:block;display:inline;display:inline-block;display:flex;display:grid;display:contents;display:table-row;display:none;"+
	"position:relative;position:relative;position:absolute;position:sticky;position:fixed;top:#;top:#;left:#;inset:#;z-index:9;float:right;"+
	"margin:#;margin:# 0 0 #;margin-bottom:#;padding:#;padding-bottom:56.25%;border:# solid;outline:# solid;"+
	"width:#;height:#;height:0;max-height:#;min-width:#;aspect-ratio:99;justify-content:center;align-items:center;grid-template-rows:#;"+
	"transform:translate(#,#);transform:scale(40);rotate:90deg;box-shadow:0 0 0 # red;text-shadow:# # red;filter:drop-shadow(# # red);"+
	"overflow:visible;overflow:hidden;overflow:auto;overflow-clip-margin:#;contain:paint;contain:paint;contain:size;contain:none;all:unset;"+
	"--a:-90px;background:url(/ok.svg);background:url(javascript:mark());width:expression(mark())", ";")

var (
	compounds = strings.Fields(`p div a * .a .a .b #a body html :root :host :scope & [title] [class^=a] a:hover p:first-child b::before ` +
		`:not(.a) :is(.a,p) :where(body) :is(body>*) :not(p+p) :has(b) .\61 .a\,b /**/ { } ( " \`)
	combinators = []string{" ", " ", " ", ">", "+", "~", ",", ""}
	// atRules have • for a rule.
	atRules = []string{
		"@media (max-width:600px){•}", "@media screen{•}", "@supports (color:red){•}", "@media{•", "}•", "@layer a{•}", "@scope (body){•}",
		"@container (width>0){•}", "@import '/ok.css';•", "@font-face{font-family:a;src:url(/a)}•", "@keyframes a{to{color:red}}•",
		"@namespace url(a);•", ".a{•}", "<!--•-->", "/*•", `.a{content:"\3c/style>"}•`,
	}
)

func styledSoup(r *rand.Rand) string {
	src := styledTree(r, 1+r.IntN(4))
	if r.IntN(4) == 0 {
		src = "<style>" + sheet(r) + "</style>" + src
	}
	return src
}

func styledTree(r *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(r, []string{"x", "one<br>two<br>three", "two words", ""})
	}
	var b strings.Builder
	for range 1 + r.IntN(4)/3 {
		element := fillEach(pick(r, styledElements), "#", func() string {
			return pick(r, []string{"", "", ` class="a"`, ` id="a"`}) + ` style="` + style(r) + `"`
		})
		b.WriteString(strings.Replace(element, "•", styledTree(r, depth-1), 1))
	}
	return b.String()
}

func style(r *rand.Rand) string {
	list := make([]string, 1+r.IntN(3))
	for i := range list {
		list[i] = fillEach(pick(r, declarations), "#", func() string { return pick(r, lengths) })
	}
	return strings.Join(list, ";")
}

func sheet(r *rand.Rand) string {
	var b strings.Builder
	for range 1 + r.IntN(3) {
		rule := pick(r, compounds)
		for r.IntN(2) == 0 {
			rule += pick(r, combinators) + pick(r, compounds)
		}
		rule += "{" + style(r) + "}"
		for r.IntN(3) == 0 {
			rule = strings.Replace(pick(r, atRules), "•", rule, 1)
		}
		b.WriteString(rule)
	}
	return b.String()
}

// fillEach puts a new result of value in place of each hole of template.
func fillEach(template, hole string, value func() string) string {
	parts := strings.Split(template, hole)
	for i := range len(parts) - 1 {
		parts[i] += value()
	}
	return strings.Join(parts, "")
}
