package sanitize

import (
	"slices"
	"testing"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func TestRemovedStylesKeepTheirMeaning(t *testing.T) {
	check(t, Config{},
		`<b style="font-weight:normal"><p>a <span style="font-weight:700;font-style:italic">b</span></p></b>`, "<p>a <span><b><i>b</i></b></span></p>",
		`<span style="font:bold 1em serif">a<span style="font-weight:400">b</span></span>`, "<span><b>a</b><span>b</span></span>",
		`<b><span style="font-weight:bold">a</span></b>`, "<b><span>a</span></b>",
		`<span style="text-decoration:line-through">a</span>`, "<span><s>a</s></span>",
		`10<span style="vertical-align:super">6</span>`, "10<span><sup>6</sup></span>",
		`<p style="text-align:center">a</p><p style="text-align:left">b</p>`, `<p align="center">a</p><p>b</p>`,
		`<div style="text-align:center"><p style="text-align:left">a`, `<div align="center"><p align="left">a</p></div>`,
		"<center>a</center>", `<div align="center">a</div>`,
		`<ol><li data-list="bullet">a</li></ol>`, `<ol><li type="disc">a</li></ol>`,
	)
	check(t, Config{Policy: policy.Rich()}, `<span style="font-weight:bold">a</span>`, same)
}

func TestRemovedTagsKeepTheirMeaning(t *testing.T) {
	check(t, Config{Policy: policy.Basic()}, "<h1>a</h1><div>b</div><div><div>c</div></div><p>d</p>", "<b>a</b><br>b<br>c<p>d</p>")
	check(t, Config{Policy: policy.Strict()},
		"10<sup>6</sup> m<sup>2</sup>", "10^6 m2",
		"<del>30</del><ins>25</ins>", "~~30~~25",
		"<ruby>学<rt>がく</rt></ruby>", "学(がく)",
	)
}

func TestFormulasShowOnce(t *testing.T) {
	const katex = `<span class="katex-mathml"><math><semantics><mi>x</mi><annotation>\x</annotation></semantics></math></span>` +
		`<span class="katex-html" aria-hidden="true">x</span>`
	check(t, Config{},
		katex, "<span>x</span>",
		`<span style="display:none"><math><mi>x</mi></math></span><img src="/x" aria-hidden="true" alt="x">`, `<img src="/x" alt="x">`,
		`<div id=a>b <math><mi>x</mi></math></div><img src="/c" aria-hidden=true>`, `<div id="user-content-a">b x</div><img src="/c">`,
		"<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1/2",
	)
	check(t, Config{Policy: policy.Rich()}, katex, same)
}

func TestHiddenContent(t *testing.T) {
	for _, p := range []*policy.Policy{policy.Rich(), policy.Email()} {
		check(t, Config{Policy: p},
			`<p hidden="">a</p>`, same,
			`<x-y hidden>a</x-y>`, `<span hidden="">a</span>`,
			`<x-y style="display:none">a</x-y>`, `<span style="display:none" hidden="">a</span>`,
		)
	}
	result, _ := Default().Lint("<p hidden>a</p>")
	if result.HTML != "<p>a</p>" || !slices.ContainsFunc(result.Findings, func(f Finding) bool { return f.Rule == "hidden-shown" }) {
		t.Errorf("ugc gives %+v", result)
	}
}

func TestRootOfAFragment(t *testing.T) {
	check(t, Config{},
		`<html dir=rtl><body lang=he>a`, `<div dir="rtl"><div lang="he">a</div></div>`,
		`<body bgcolor=navy>a`, "a",
		`<base href="https://example.com/a/"><base href="https://b.example/"><a href=b>c</a>`, `<a href="https://example.com/a/b" rel="nofollow">c</a>`,
		`<base href="javascript:f()//"><a href=b>c</a>`, `<a href="b" rel="nofollow">c</a>`,
	)
	check(t, Config{Context: "p"}, `<html dir=rtl>a`, `<span dir="rtl">a</span>`)
	check(t, Config{Policy: policy.Email()},
		`<body bgcolor=102030 text=white onload=go()><li>x`, `<div style="background-color: #102030; color: white"><ul><li>x</li></ul></div>`,
		`<body style="background:navy;position:fixed">x`, `<div style="background: navy">x</div>`,
	)
}

func TestSelfClosedRawTextSwallowsNothing(t *testing.T) {
	check(t, Config{},
		"<title/><p>a</p>", "<p>a</p>",
		"<iframe src=/a /><p>a</p>", "<p>a</p>",
		"<title/>a</title>b", "b",
	)
}

func TestEveryReferenceIsSeen(t *testing.T) {
	p := policy.FromBluemonday(everything().AllowAttrs("altimg", "environmentmap", "itemref").Globally())
	p.IDPrefix = "u-"
	check(t, Config{Policy: p.BlockRemoteImages()},
		`<math altimg="https://example.com/a"></math><model environmentmap="https://example.com/b"></model>`, "<math></math><model></model>",
		`<p itemref="a b"></p>`, `<p itemref="u-a u-b"></p>`,
	)
}
