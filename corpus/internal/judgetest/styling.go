package judgetest

import (
	"slices"

	"github.com/htmlsieve/htmlsieve/corpus"
)

// A link that lies on the page's header, unless something contains it.
const raised = `<a href="/a" style="display:block;position:relative;top:-150px;height:99px">x</a>`

func styled(name, style, content string) string {
	return "<" + name + ` style="` + style + `">` + content + "</" + name + ">"
}

func each(values []string, output func(string) string) []string {
	outputs := make([]string, len(values))
	for i, value := range values {
		outputs[i] = output(value)
	}
	return outputs
}

func layouts() []Sample {
	var div corpus.Placement
	onText := func(style string) string { return styled("div", style, "x") }
	aroundLink := func(style string) string { return styled("div", style, raised) }
	ordinary := append(each([]string{
		"color:red;background:rgb(0 0 200);text-align:center;font:bold 40px/1.1 serif;letter-spacing:-0.02em",
		"margin:0 auto 2em;padding:40px;border:9px solid rgb(0,0,200);border-radius:9999px;text-indent:2em",
		"width:100%;max-width:9000px;min-height:9000px;height:auto", "width:calc(100% - 20px);font-size:clamp(1em,2vw,2em)",
		"box-shadow:0 4px 24px rgba(0,0,200,.5);filter:grayscale(1)", "position:relative;top:0", "top:-99px", "transform:none;float:none",
		"height:0;overflow:hidden", "--margin:-99px", "font-size:0;line-height:0",
	}, onText),
		styled("code", "padding:2px 4px;border:1px solid", "x"), styled("a", "display:inline-block;padding:40px", "x"), styled("div", "height:0", " "),
		`<img src="/ok.svg" width="600" height="400" align="left" style="height:400px;padding:20px">`,
		`<table width="600" style="height:9px"><tbody><tr><td style="height:9px;padding:40px;width:1px">x</td></tr></tbody></table>`,
		`<svg width="9" height="9"><g transform="scale(99)" style="transform:scale(99)"><rect y="-9" width="99" height="99"></rect></g></svg>`,
		`<math><mfrac><mi>a</mi><mspace width="1em"></mspace></mfrac><mpadded voffset="0"><mi>b</mi></mpadded></math>`, "a\u202eb",
		"<ruby>a<rp>(</rp><rt><b>b</b></rt><rp>)</rp></ruby>",
	)
	boxed := append(each([]string{
		"contain:paint;overflow:auto", "CONTAIN: layout p\\61int !important", "contain:content;display:flex", "contain:strict;height:9px",
		"all:initial;display:block;contain:paint", "contain:paint inline-size;position:relative;z-index:0;width:0;min-width:100%",
	}, aroundLink),
		styled("span", "display:inline-block;contain:paint", raised),
		styled("div", "contain:paint", styled("div", "position:fixed;inset:0;margin:-10em;transform:scale(9);width:9000px", raised)),
	)
	leaving := append(each([]string{
		"position:relative;left:1px", "position:sticky;top:0", "position:relative;z-index:9", "margin-left:-1px", "-webkit-margin-before:-9em",
		"margin:calc(1px * -99)", "-webkit-transform:scale(9)", "rotate:90deg", "float:left", "letter-spacing:-1em", "text-shadow:0 -99px red",
		"filter:drop-shadow(0 -99px red)", "font-size:99em", "font:99px/1px serif", "line-height:0;line-height:a", "width:0", "width:101%",
		"height:9px;overflow:hidden;overflow:visible", "contain:size", "display:flex;aspect-ratio:99", "font:0/a b;margin:-9em",
		`a:url('a' ')');margin:-99px`, `a:\75rl(/*);margin:-99px`,
	}, onText),
		styled("p", "position:relative", styled("b", "position:absolute", "x")), styled("p", "padding:99px", styled("b", "padding:inherit", "x")),
		styled("p", "font-size:100px", styled("b", "font-size:11em", "x")), `<svg transform="scale(9)"></svg>`, `<svg style="overflow:auto"></svg>`,
		`<math><mspace width="-9em"></mspace></math>`, `<math><mi style="font-size:200px">x</mi></math>`,
		styled("b", "font-size:-1px;border:3em solid", "x"), styled("span", "contain:paint", raised),
		`<table><tbody><tr style="contain:paint"><td>`+raised+`</td></tr></tbody></table>`,
		`<table style="display:flex"><tbody style="height:0"><tr><td>x</td></tr></tbody></table>`,
	)
	forged := each([]string{
		"overflow:hidden", "contain:layout", "contain:paint;contain:none", "contain:paint paint", "contain:paint 1", "-a-contain:paint",
		"a:(];contain:paint", "contain:paint;display:inline", "display:inline;display:a;contain:paint", "contain:paint;all:initial",
		"all:initial!important;display:block;contain:paint", "contain:paint;transform:scale(9)", "contain:paint;width:9000px",
	}, aroundLink)
	span := corpus.Placement{Context: "span"}
	return slices.Concat(
		group(div, "", slices.Concat(ordinary, boxed)...),
		group(div, "contained", slices.Concat(leaving, forged)...),
		group(corpus.Placement{PaintContained: true}, "", raised),
		group(corpus.Placement{Document: true}, "", raised),
		group(span, "", BidiClosed...),
		group(span, "contained", append([]string{raised}, BidiOpen...)...),
	)
}

// Inline outputs that do and do not reverse the text after them.
var (
	BidiOpen = []string{
		"a\u202eb", "<b>\u202e</b>", "\u202e\u202e\u202c", "\u202e\u2067\u202c\u2069", "<bdi>\u2069\u202e</bdi>", "\u202e<b hidden>\u202c</b>",
	}
	BidiClosed = []string{
		"a\u202eb\u202c", "\u2067\u202ea\u2069", "<bdi>\u202ea</bdi>", `<b dir="ltr">` + "\u202ea</b>", "\u202e<b>a\u202c</b>", "\u202ea<br>", "\u202c\u2069",
	}
)

func sheets() []Sample {
	inBox := func(sheet string) string {
		return `<div class="hs-0123456789abcdef s" id="b" style="contain:paint;overflow:auto"><style>` + sheet +
			`</style><div class="hs-html"><div class="hs-body"><p class="s">x</p></div></div></div>`
	}
	scoped := each([]string{
		"", ".s p{}", `.\73  p{color:red}`, "div.s>p , #b > a + b ~ u+a{color:red}", "/* } */ .s/**/ p{content:'}';background:url(a{)}",
		".hs-0123456789abcdef p.user-content-x{color:red}@media (max-width:600px){.hs-0123456789abcdef div:where(.hs-body)>td:first-child+td," +
			".hs-0123456789abcdef a:hover{position:absolute;top:-9em!important}}",
		`@supports (a:b){@media (width < 9px){.s [a="b,c" i]:not( .a , :is(b#c) ):nth-child(2n + 1)::before{content:"a"}}}`,
		".s p::after{content:'x';position:absolute;inset:-900px}",
	}, inBox)
	// The built-in cases of class sheet are more of these.
	unscoped := append(each([]string{
		"p{}", ".S p{}", ".a p{}", ".hs-html p{}", ".s {}", ".s,.s p{}", ".s p,{}", ".s:hover p{}", ".s[a] p{}", "body .s p{}", ".s~p{}", ".s || p{}",
		".s :root{}", ".s :lang(en){}", ".s :has(a){}", ".s :is(a>b){}", ".s :not(u+a){}", ".s &{}", `.s :nth-child\({}`, ".s p{a{}}", ".s p{@a;}",
		".s p", ".s p{", ".s p{};", "@media all;", "@media (a{)){}", "@charset 'a';", "<!-- .s p{} -->", ".s p{a:u+aurl(/*)}*/)}a{}",
		".s p{width:expression(mark())}",
	}, inBox),
		`<style>.s p{}</style><div class="s" style="contain:paint"></div>`,
		`<div class="s"><div class="s" style="contain:paint"><style>.s div{contain:none!important}</style></div></div>`,
		`<p class="S"></p>`+inBox(".s p{}"), `<div class="s" style="contain:paint;display:contents"><style>.s p{}</style></div>`,
	)
	page := func(sheet string) string {
		return "<!DOCTYPE html><html><head><style>" + sheet + "</style></head><body></body></html>"
	}
	contained, document := corpus.Placement{PaintContained: true}, corpus.Placement{Document: true}
	return slices.Concat(
		group(corpus.Placement{}, "", scoped...),
		group(corpus.Placement{}, "inert", unscoped...),
		group(contained, "", `<div class="s"><style>.s p{margin:-9em}</style></div>`),
		group(contained, "inert", `<style>p{}</style>`),
		group(document, "", page("body,:root>*{color:red}@media print{p{margin:-9em}}")),
		group(document, "inert", each([]string{"@import '/ok.css';", "-->@font-face{}", "p{background:url(javascript:a)}"}, page)...),
	)
}
