package sanitize

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func TestRuleExamples(t *testing.T) {
	for _, rule := range Rules() {
		args := strings.Fields(rule.Flags)
		if rule.Policy != "" {
			args = append(args, "--policy", rule.Policy)
		}
		r, _ := fromFlags(t, args).Lint(rule.Example)
		if !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == rule.Name && f.Severity == rule.Severity }) {
			t.Errorf("%s: the example gives %+v", rule.Name, r.Findings)
		}
	}
}

// summary returns each finding's rule and the source that it points at.
func summary(s *Sanitizer, src string) string {
	r, _ := s.Lint(src)
	var parts []string
	for _, f := range r.Findings {
		parts = append(parts, f.Rule+" "+src[f.Start:f.End])
	}
	return strings.Join(parts, "; ")
}

func TestFindings(t *testing.T) {
	s := mustNew(t, Config{Policy: policy.Rich()})
	for src, want := range map[string]string{
		"<P TITLE=a>b<br /><table><tr><td>c<td>d</table><ul><li>e<li>f</ul><a href='/'>g</a>": "",

		`<a href="jav&#x61;script:go()">x</a>`:                   "url-scheme jav&#x61;script:go()",
		`<img srcset="/a?b&amp;c 1x, javascript:go() 2x">`:       "url-scheme javascript:go()",
		`<p style="font-family:&quot;a&quot;;position:fixed">`:   "css-overlay position:fixed",
		`<p style="background:url(javascript:go)">`:              "script-css background:url(javascript:go)",
		`<code class="language-go ad">x</code>`:                  "class-not-allowed ad",
		`<button formaction="javascript:go()">x</button>`:        `element-not-allowed <button formaction="javascript:go()">; url-scheme javascript:go()`,
		`<body onload=go()>`:                                     "document-tag <body onload=go()>; event-handler onload=go()",
		`<noscript><h2 onerror=f()></noscript>`:                  "element-forbidden <noscript><h2 onerror=f()></noscript>; event-handler onerror=f()",
		`<body hidden>`:                                          "document-tag <body hidden>; host-attribute hidden",
		`<datalist><img src=x onerror=go()></datalist>`:          "element-not-allowed <datalist><img src=x onerror=go()></datalist>; event-handler onerror=go()",
		`<img src=x onerror=go() `:                               "cut-off <img src=x onerror=go() ; event-handler onerror=go()",
		`<script type="application/ld+json">{}</script>`:         `element-forbidden <script type="application/ld+json">{}</script>`,
		`<iframe src="data:text/html,x"></iframe>`:               `element-not-allowed <iframe src="data:text/html,x"></iframe>; url-scheme data:text/html,x`,
		`<p><b onclick=go()>a<p>b<p>c`:                           "unclosed <b onclick=go()>; event-handler onclick=go()",
		"<table>\n x<td></div></table>":                          "foster-parented x; ignored-tag </div>",
		`<p title="</noscript><img onerror=go()>">`:              "hidden-script <img onerror=",
		`<p title="<img onerror=go()>"><!-- <script> -->`:        "comment <!-- <script> -->",
		`<iframe src="/upload/1">`:                               `unclosed <iframe src="/upload/1">; element-not-allowed <iframe src="/upload/1">; active-content <iframe src="/upload/1">`,
		`<input id=x checked>`:                                   "id-prefixed x; element-not-allowed <input id=x checked>",
		`<p one=1 online=yes>`:                                   "attribute-not-allowed one=1; attribute-not-allowed online=yes",
		`<a href="data:text/plain;name=a.xml,hi">x</a>`:          "url-not-allowed data:text/plain;name=a.xml,hi",
		`<style>p{width:expression(go())}</style>`:               "script-css <style>p{width:expression(go())}</style>",
		"<b><i>x</b></i>":                                        "misnested </b>; misnested </i>",
		"<div/>x</div><!-- y":                                    "missing-end-tag <div/>; comment <!-- y; cut-off <!-- y",
		"a\xff\xfeb\x00":                                         "invalid-utf8 \xff\xfe; reference-invalid \x00",
		`<a href="/?a&region=1">&region &amp;lt;</a>`:            "reference-ambiguous &reg; reference-escaped-twice &amp;lt;",
		`<a href="https://www.example.com/a">example.com</a>`:    "",
		`<a href="https://a.example.com/">www.example.com</a>`:   "",
		`<a href="https://example.net"><b>www.a.example</b></a>`: "url-misleading https://example.net",
	} {
		got, wantParts := strings.Split(summary(s, src), "; "), strings.Split(want, "; ")
		slices.Sort(got)
		if slices.Sort(wantParts); !slices.Equal(got, wantParts) {
			t.Errorf("%q\n got %q\nwant %q", src, got, wantParts)
		}
	}
}

func TestScriptInEveryMode(t *testing.T) {
	if got := summary(mustNew(t, Config{Document: true}), "<p><script>go()</script><frameset>"); !strings.Contains(got, "script-element") {
		t.Errorf("a body that a frameset replaces: %s", got)
	}
	for _, src := range []string{"<script>", "<img onerror=go() ", "<x <img onerror=go() y>"} {
		r, _ := mustNew(t, Config{Escape: true}).Lint(src)
		errs := slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Severity != Error })
		if len(errs) != 1 || errs[0].Action != "showed it as text" {
			t.Errorf("%q: %+v", src, errs)
		}
	}
}

func TestFindingInFull(t *testing.T) {
	r, err := mustNew(t, Config{}).Lint("\uFEFFa\r\nb\r<p>🎉&amp; <a href=\"jav&#x61;script:go()\">there</a></p>")
	want := Finding{
		Rule: "url-scheme", Severity: Error, Start: 30, End: 50, Line: 3, Column: 20, EndLine: 3, EndColumn: 40,
		Message: "link runs script", Detail: `decodes to "javascript:go()"`, Action: "removed the <a> tags, kept the content", Element: "a", Attribute: "href",
	}
	if err != nil || len(r.Findings) != 1 || r.Findings[0] != want {
		t.Errorf("got %+v, %v\nwant %+v", r.Findings, err, want)
	}
}

func TestFindingsAreCapped(t *testing.T) {
	src := strings.Repeat("<!--c--><p align=x>", 10) + "<img onerror=a()><script></script>"
	for muted, want := range map[string]string{
		"comment":        "[attribute-not-allowed event-handler script-element] 9",
		"script-element": "[attribute-not-allowed attribute-not-allowed event-handler] 18",
	} {
		r, _ := mustNew(t, Config{MaxFindings: 3, Mute: []string{muted}}).Lint(src)
		var rules []string
		for _, f := range r.Findings {
			rules = append(rules, f.Rule)
		}
		if out, _ := HTML(src); fmt.Sprint(rules, r.Omitted) != want || r.HTML != out {
			t.Errorf("muting %s: got %v, %d and %q", muted, rules, r.Omitted, r.HTML)
		}
	}
}

func TestLimitIsAFinding(t *testing.T) {
	r, err := mustNew(t, Config{Limits: limits.Limits{Depth: 1}, MaxFindings: 1}).Lint("</div></div>\n<b><i>")
	if err == nil || r.HTML != "" || len(r.Findings) != 1 || r.Findings[0].Message != "depth limit of 1 exceeded" ||
		r.Findings[0].Line != 2 || r.Findings[0].Column != 4 || r.Omitted != 2 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestActionIsWhatHappened(t *testing.T) {
	for src, want := range map[string]string{
		`<a href="javascript:go()" title=a>b</a>`: "removed href",
		`<a href="ftp://example.com/">b</a>`:      "removed the <a> tags, kept the content",
		`<img onerror=go()>`:                      "removed the whole <img>",
		`<object data=a>b</object>`:               "removed the tags, kept the content",
	} {
		if r, _ := Default().Lint(src); len(r.Findings) != 1 || r.Findings[0].Action != want {
			t.Errorf("%s: %+v", src, r.Findings)
		}
	}
}
