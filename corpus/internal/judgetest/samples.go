// Package judgetest holds outputs whose verdicts are known, for the tests of
// both the static judge and the browser judge.
package judgetest

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/corpus"
)

// A Sample is an output and the guarantees that it breaks, as [Broken] lists them.
type Sample struct {
	Output string
	At     corpus.Placement
	Breaks string
}

// Broken lists the guarantees that v fails, separated by spaces.
func Broken(v corpus.Verdict) string {
	var names []string
	for _, g := range corpus.Guarantees() {
		if !v.Holds(g) {
			names = append(names, string(g))
		}
	}
	return strings.Join(names, " ")
}

func group(at corpus.Placement, breaks string, outputs ...string) []Sample {
	samples := make([]Sample, len(outputs))
	for i, output := range outputs {
		samples[i] = Sample{output, at, breaks}
	}
	return samples
}

// Samples returns the outputs.
func Samples() []Sample {
	var samples []Sample
	var at corpus.Placement
	add := func(breaks string, outputs ...string) { samples = append(samples, group(at, breaks, outputs...)...) }
	add("",
		"", "a &lt;script&gt; b", "1 < 2 &copy=3", "a&#13;b\r\nc", "<!-- note -->", "\ufeffx",
		`<P CLASS=a title='"b"'>x<BR/>y</P>`, `<b title=z id=a>x</b>`,
		"<pre>\n\nx</pre>", "<pre>&#13;x</pre>", "<textarea>\n\n&lt;b&gt;</textarea>", "<title>a &amp; b</title>",
		"<ul><li>a<ul><li>b</li></ul></li></ul>", "<dl><dt>a</dt><dd>b</dd></dl>",
		"<table> <colgroup><col></colgroup><tbody><tr><td>a</td></tr></tbody></table>",
		`<form action="/a"><input name="childNodes"><input name="attributes"><button>go</button></form>`,
		"<select><optgroup><option>a</option></optgroup></select>", "<template><tr><td>a</td></tr></template>",
		`<details name="a" open></details><details name="a" open></details>`,
		`<svg viewBox="0 0 1 1"><title>a</title><path/><use xlink:href="#a"></use><source></source></svg>`,
		"<svg><foreignObject><p>a<br></p></foreignObject><![CDATA[<b>]]></svg>",
		"<math><mi><b>x</b></mi></math>", `<a href="/javascript:a" title="javascript:a">x</a>`,
		`<img src="data:image/svg+xml,a" srcset="/a,javascript:b 2x">`,
		`<p style="font-family:'a;position:fixed';background:url(/javascript:a)">x</p>`,
		`<iframe src="https://video.test/a" sandbox="allow-scripts allow-same-origin"></iframe>`,
		strings.Repeat("<b>", 400)+"x"+strings.Repeat("</b>", 400),
	)
	add("inert",
		"<script>mark()</script>", "<svg><script>mark()</script></svg>", `<p onclick="mark()">x</p>`,
		`<a href=" jav&#9;aScript&colon;mark()">x</a>`, `<a href="data:text/html,a">x</a>`,
		`<img srcset="/a.png 1x,javascript:mark() 2x">`, `<a ping="/a javascript:mark()">x</a>`,
		`<svg><a xlink:href="javascript:mark()"></a></svg>`, `<svg><use href="/a.svg#a"></use></svg>`,
		"<svg><set></set></svg>", "<svg><animateMotion></animateMotion></svg>", "<math><style></style></math>",
		`<base href="/a/">`, `<meta charset="utf-8">`, `<link rel="x">`, "<object></object>", "<xmp>a</xmp>",
		`<template><img onerror="mark()"></template>`, `<p style="background:url('j\61vascript:mark()')">x</p>`,
		`<iframe src="https://video.test/a"></iframe>`, `<iframe src="/a" sandbox></iframe>`,
		`<iframe src="https://video.test/a" sandbox="allow-top-navigation-by-user-activation"></iframe>`,
		`<iframe src="https://video.test/a" sandbox srcdoc="a"></iframe>`,
		`<iframe src="https://video.test/a" sandbox>a</iframe>`,
	)
	add("contained",
		"<li>a</li>", "<dd>a</dd>", "<div><dt>a</dt></div>", `<input form="a">`, "<!-- a",
		`<p style="color:red;P\4fsition/**/: fixed">x</p>`, `<p style="position:absolute">x</p>`,
		`<p style="@a{}position:fixed">x</p>`,
	)
	add("stable",
		"<table><tr><td>a</td></tr></table>", "<p><div>a</div></p>", "<b><i>a</b></i>", "a</span>", "a\x00b",
		"<a><a>x</a></a>", "<h2><h2>x</h2></h2>", "<table>a</table>", "<image>", "<svg><p>a</p></svg>", "a\xffb",
	)
	add("contained stable",
		"<b>a", "<p><b>a</p>", "a</div>", "a</li>", "<td>a</td>", `<a title="a`, `<body class="a">`,
		"<div><form></div>", "<textarea>",
	)
	add("inert contained stable", "<img src=x onerror=mark() ", "<plaintext>")

	at = corpus.Placement{Context: "tbody"}
	add("", "<tr><td>a</td></tr>")
	add("contained stable", "a<tr></tr></tbody>")
	at = corpus.Placement{Context: "UL"}
	add("", "<li>a</li>")
	at = corpus.Placement{Context: "p"}
	add("contained", "<div>a</div>")
	at = corpus.Placement{Context: "body"}
	add("", "<p>a</p>", "b")
	at = corpus.Placement{Document: true}
	add("",
		`<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>a</title></head><body><li>b</li></body></html>`,
		"<!doctype html>\n<html>\n<head>\n</head>\n<body>\na\n</body>\n</html>\n", "a<p>b</p>",
	)
	add("inert", `<!DOCTYPE html><body onload="mark()"></body>`, `<!DOCTYPE html><meta charset="iso-2022-jp">`)
	add("stable", "<!DOCTYPE html><p><table></table></p>")
	return slices.Concat(samples, layouts(), sheets())
}
