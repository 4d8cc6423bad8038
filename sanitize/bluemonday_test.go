package sanitize_test

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A markupCount counts elements, and attributes with their values.
type markupCount map[string]int

// inventory counts the markup of src. A rel counts word by word.
func inventory(src string) markupCount {
	count := markupCount{}
	for z := html.NewTokenizer(strings.NewReader(src)); ; {
		switch z.Next() {
		case html.ErrorToken:
			return count
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := z.Token()
			count[tag.Data]++
			for _, a := range tag.Attr {
				values := []string{a.Val}
				switch a.Key {
				case "href", "src", "cite":
					values[0] = comparableURL(a.Val)
				case "rel":
					values = strings.Fields(a.Val)
				}
				for _, value := range values {
					count[tag.Data+" "+a.Key+"="+value]++
				}
			}
		}
	}
}

// comparableURL undoes the ways in which we and net/url spell one URL differently.
func comparableURL(raw string) string {
	if u, err := urlcheck.Parse(raw); err == nil {
		raw = u.String()
	}
	if decoded, err := url.PathUnescape(raw); err == nil {
		raw = decoded
	}
	return strings.TrimSuffix(raw, "#")
}

func (c markupCount) minus(other markupCount) (rest []string) {
	for item, n := range c {
		if n > other[item] {
			rest = append(rest, item)
		}
	}
	slices.Sort(rest)
	return rest
}

// wellFormed returns the real documents as a browser would write their bodies
// out, so that a tokenizer and a parser see the same elements.
func wellFormed(t *testing.T) (docs []testenv.Doc) {
	t.Helper()
	for _, kind := range []string{"articles", "comments", "email", "pages", "paste", "rich"} {
		for _, doc := range testenv.Real(t, kind) {
			nodes, err := html.ParseFragment(strings.NewReader(doc.HTML), &html.Node{Type: html.ElementNode, Data: "x-box"})
			if err != nil {
				t.Fatal(err)
			}
			var b strings.Builder
			for _, n := range nodes {
				if err := html.Render(&b, n); err != nil {
					t.Fatal(err)
				}
			}
			docs = append(docs, testenv.Doc{Name: kind + "/" + doc.Name, HTML: b.String()})
		}
	}
	return docs
}

func TestFromBluemondayAgreesOnRealFiles(t *testing.T) {
	theirs := bluemonday.UGCPolicy()
	ours := sanitizerFor(t, policy.FromBluemonday(theirs))
	keepsMeaning := regexp.MustCompile(`^(b|i|u|s|sub|sup|br|div|div style=contain:paint;overflow:auto|t[dh] align=\w+)$`)
	href := regexp.MustCompile(` href="([^"]*)"`)
	for _, doc := range wellFormed(t) {
		// Links that only a browser can read are kept too, so bluemonday is given them encoded.
		encoded := href.ReplaceAllStringFunc(doc.HTML, func(attribute string) string {
			raw := html.UnescapeString(href.FindStringSubmatch(attribute)[1])
			if _, err := url.Parse(raw); err == nil && !strings.Contains(raw, " ") {
				return attribute
			}
			u, _ := urlcheck.Parse(raw)
			return ` href="` + html.EscapeString(u.String()) + `"`
		})
		want, got := inventory(theirs.Sanitize(encoded)), inventory(cleaned(t, ours, doc.HTML))
		lost, added := want.minus(got), slices.DeleteFunc(got.minus(want), keepsMeaning.MatchString)
		if strings.Contains(doc.HTML, "docs-internal-guid") || strings.Contains(doc.HTML, "<math") {
			lost = nil // The b around a paste from Google Docs goes, and so does the second copy of a formula.
		}
		if len(lost)+len(added) > 0 {
			t.Errorf("%s loses %.100q and adds %.100q", doc.Name, lost, added)
		}
	}
}

// differs takes inputs, each with bluemonday's output and ours.
func differs(t *testing.T, p *bluemonday.Policy, triples ...string) {
	t.Helper()
	for row := range slices.Chunk(triples, 3) {
		if want, got := strings.Replace(row[1], unchanged, row[0], 1), p.Sanitize(row[0]); got != want {
			t.Errorf("%s\nbluemonday gives %s\n             not %s", row[0], got, want)
		}
		expect(t, policy.FromBluemonday(p), row[0], row[2])
	}
}

func TestFromBluemondayDifferences(t *testing.T) {
	differs(t, bluemonday.UGCPolicy(),
		`<b>a</div>`, unchanged, `<b>a</b>`,
		`<table><tr><td>a</td></tr></table>`, unchanged, `<table><tbody><tr><td>a</td></tr></tbody></table>`,
		`<td>a</td>`, unchanged, `a`,
		`<li>a</li>`, unchanged, `<ul><li>a</li></ul>`,
		`<html><body>a</body></html>`, `a`, `a`,
		`<nav>a</nav><nav>b</nav>`, `ab`, `a<br>b`,
		`<br/>"it's"&nbsp;`, "<br/>&#34;it&#39;s&#34;\u00a0", `<br>"it's"&nbsp;`,
		`<a href="/a#">b</a>`, `<a href="/a" rel="nofollow">b</a>`, `<a href="/a#" rel="nofollow">b</a>`,
		`<template><b>a</b></template>`, `<b>a</b>`, ``,
		`<svg><a href="/a">b</a></svg>`, `<a href="/a" rel="nofollow">b</a>`, `b`,
		`<a href="/a b">c</a>`, `c`, `<a href="/a%20b" rel="nofollow">c</a>`,
		`<a href="/100%">a</a>`, `a`, `<a href="/100%25" rel="nofollow">a</a>`,
		`<a href="http://a.example:99999/">a</a>`, `<a href="http://a.example:99999/" rel="nofollow">a</a>`, `a`,
		`<a href="/%2Fa.example/é">a</a>`, `<a href="//a.example/%C3%A9" rel="nofollow">a</a>`, `<a href="/%2Fa.example/%C3%A9" rel="nofollow">a</a>`,
	)
	differs(t, bluemonday.StrictPolicy().AddSpaceWhenStrippingTag(true), `a<b>b</b>`, `a b `, `ab`)

	p := bluemonday.NewPolicy().AllowUnsafe(true).AllowElements("script", "textarea", "b")
	p.AllowAttrs("onclick").Globally()
	p.AllowComments()
	p.AllowDataAttributes()
	differs(t, p,
		`<script>f()</script><b onclick="f()"></b>`, unchanged, `<b></b>`,
		`<textarea>a</textarea><!--b-->`, unchanged, `a`,
		`<b data-a"<b="" data-c="d"></b>`, unchanged, `<b data-c="d"></b>`)

	p = bluemonday.UGCPolicy().AddTargetBlankToFullyQualifiedLinks(true)
	p.AllowAttrs("rel").OnElements("a")
	differs(t, p,
		`<a href="/\a.example/">a</a>`, `<a href="/%5Ca.example/" rel="nofollow">a</a>`, `<a href="//a.example/" rel="nofollow noopener" target="_blank">a</a>`,
		`<a rel="me xnofollowx" href="/">a</a>`, unchanged, `<a href="/" rel="me nofollow">a</a>`)
}

// The policy alone judges, so these choices of bluemonday's stay.
func TestFromBluemondayKeepsItsChoices(t *testing.T) {
	p := bluemonday.UGCPolicy().SkipElementsContent("nav").AllowElements("font", "main")
	p.AllowNoAttrs().OnElements("label")
	p.AllowAttrs("viewBox").OnElements("svg")
	p.AllowAttrs("id").OnElementsMatching(regexp.MustCompile(`^(x-.*|lineargradient)$`))
	expect(t, policy.FromBluemonday(p),
		`<p id="a"><a href="#a">a</a></p>`, `<p id="a"><a href="#a" rel="nofollow">a</a></p>`,
		`<a href="#">a</a><a href="tel:1">b</a><kbd>c</kbd>`, `abc`,
		`<ol start="2" dir="auto"></ol><img src="a" alt="5%">`, `<ol></ol><img src="a">`,
		`<font>a</font><img><label>b</label><font id="c">c</font>`, `a<label>b</label><font id="c">c</font>`,
		`<x-y id="a"></x-y><svg viewBox="0 0 1 1"><linearGradient id="g"></linearGradient></svg>`, unchanged,
		// No state passes from one question to the next.
		`<nav id="a">a</nav><a id=" ">b</a><object id="c">c</object><b id="d">d</b><plaintext id="e">e`, `b<b id="d">d</b><br>e`)
}

func TestFromBluemondayWithOurFields(t *testing.T) {
	p := policy.FromBluemonday(bluemonday.UGCPolicy())
	p.IDPrefix, p.URLs.Base = "u-", "https://example.com/"
	p.URLs.Link = urlcheck.Rules{Schemes: []string{"https", "tel"}, DenyHosts: []string{"a.example"}}
	expect(t, p,
		`<a id="a" href="#a">a</a><img src="b">`, `<a id="u-a" href="#u-a" rel="nofollow">a</a><img src="https://example.com/b">`,
		`<a href="https://a.example/">a</a><a href="tel:1">b</a><a href="mailto:a@example.com">c</a>`, `abc`)
}

func TestFromBluemondayAsksCallbacksEveryTime(t *testing.T) {
	allowed := true
	p := bluemonday.NewPolicy().AllowURLSchemeWithCustomPolicy("https", func(*url.URL) bool { return allowed })
	p.AllowAttrs("href", "poster", "style").OnElements("a")
	s := sanitizerFor(t, policy.FromBluemonday(p))
	const src = `<a href="https://example.com/" poster="https://example.com/" style="background: url(https://example.com/)">a</a>`
	for _, want := range []string{src, "a", src} {
		allowed = want == src
		if got := cleaned(t, s, src); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// withMedia allows attributes whose URLs bluemonday does not check.
func withMedia(p *bluemonday.Policy) *bluemonday.Policy {
	p.AllowAttrs("srcset", "poster", "action", "formaction", "data", "ping", "background", "longdesc", "xlink:href", "style").Globally()
	p.AllowAttrs("src").OnElements("source")
	return p.AllowElements("video")
}

func TestFromBluemondayRewritesEverySource(t *testing.T) {
	p := withMedia(bluemonday.UGCPolicy()).RewriteSrc(func(u *url.URL) {
		if *u = (url.URL{Path: "/proxy", RawQuery: "u=" + u.String()}); strings.HasSuffix(u.RawQuery, "bad") {
			*u = url.URL{Scheme: "javascript", Opaque: "f()"}
		}
	})
	narrowed := policy.FromBluemonday(p)
	narrowed.URLs.Media = urlcheck.Rules{Schemes: []string{"https"}, Relative: true, DenyHosts: []string{"a.example"}}
	for _, p := range []*policy.Policy{policy.FromBluemonday(p), narrowed} {
		expect(t, p,
			`<img src="a" srcset="b 1x, c 2x">`, `<img src="/proxy?u=a" srcset="/proxy?u=b 1x, /proxy?u=c 2x">`,
			`<video poster="a"><source src="b"></video>`, `<video poster="/proxy?u=a"><source src="/proxy?u=b"></video>`,
			`<b style="background: url(a)"></b>`, `<b style="background: url(/proxy?u=a)"></b>`,
			`<a href="a" ping="b"></a>`, `<a href="a" ping="b" rel="nofollow"></a>`,
			`<img src="bad" srcset="bad"><b style="background: url(bad)"></b>`, `<b></b>`,
			// On its own, bluemonday hands the callback a nil URL for this one.
			`<img src="/%2F|">`, `<img src="/proxy?u=/%2F%7C">`)
	}
}

func TestFromBluemondayChecksEveryURL(t *testing.T) {
	p := withMedia(bluemonday.UGCPolicy())
	for _, attribute := range strings.Fields("srcset poster action formaction data ping background longdesc xlink:href src") {
		tag := func(u string) string { return fmt.Sprintf(`<source %s="%s">`, attribute, u) }
		differs(t, p, tag("javascript:f()"), unchanged, "", tag("ftp://example.com/"), unchanged, "")
		expect(t, policy.FromBluemonday(p), tag("https://example.com/"), unchanged)
	}

	// This policy checks no URL at all.
	p = bluemonday.NewPolicy().AllowAttrs("href").OnElements("a")
	differs(t, p, `<a href="javascript:f()">a</a><a href="data:text/html,a">b</a><a href="x:y">c</a>`, unchanged, `ab<a href="x:y">c</a>`)

	// This one has no attribute to ask through, until it allows a video's src.
	p = bluemonday.NewPolicy().AllowURLSchemes("https").AllowAttrs("poster").OnElements("video")
	const video = `<video poster="https://example.com/"></video>`
	differs(t, p, video, unchanged, `<video></video>`)
	expect(t, policy.FromBluemonday(p.AllowAttrs("src").OnElements("video")), video, unchanged)
}

func TestFromBluemondayAsksOneDeclarationAtATime(t *testing.T) {
	var asked []string
	p := bluemonday.NewPolicy().AllowElements("b", "i")
	p.AllowStyles("color").MatchingHandler(func(value string) bool {
		asked = append(asked, value)
		return value == "red"
	}).OnElements("b")
	expect(t, policy.FromBluemonday(p),
		`<b style="COLOR:\72 ed!important;color:blue;color:url(url(;top:0"></b><i style="color: red"></i>`, `<b style="color: red !important"></b><i></i>`)
	if want := []string{"red", "blue"}; !slices.Equal(asked, want) {
		t.Errorf("the handler saw %q, want %q", asked, want)
	}

	p.AllowStyles("opacity", "position", "animation", "font", "font-family").Globally()
	differs(t, p,
		`<b style="color: red !important"></b>`, `<b style="color: red"></b>`, unchanged,
		`<b style="position: fixed"></b>`, unchanged, `<b></b>`,
		`<b style="opacity:0 url(a b');position:fixed;')"></b>`, `<b style="opacity: 0 url(a b&#39;);position:fixed;&#39;)"></b>`, `<b></b>`)
	// bluemonday alone would take hours over the first two.
	expect(t, policy.FromBluemonday(p),
		`<b style="animation: `+strings.Repeat("initial ", 12)+`1x; opacity: 0.5"></b>`, `<b style="opacity: 0.5"></b>`,
		`<b style="font: `+strings.Repeat("a ", 40)+`1x"></b>`, `<b></b>`,
		`<b style="color: `+strings.Repeat(`\61 `, 50000)+`; color: `+strings.Repeat(",", 50000)+`"></b>`, `<b></b>`)

	// A pattern for the whole attribute sees single declarations.
	p = bluemonday.NewPolicy().AllowAttrs("style").Matching(regexp.MustCompile(`^color: ?\w+$`)).OnElements("b")
	differs(t, p, `<b style="color: red; top: 0"></b>`, `<b></b>`, `<b style="color: red"></b>`)
}

func TestFromBluemondayHasAnAllowanceForStyles(t *testing.T) {
	s := sanitizerFor(t, policy.FromBluemonday(bluemonday.NewPolicy().AllowElements("b").AllowStyles("color").Globally()))
	var distinct strings.Builder
	for i := range 8000 {
		fmt.Fprintf(&distinct, `<b style="color: #%06x"></b>`, i)
	}
	out := cleaned(t, s, distinct.String())
	if kept := strings.Count(out, "color"); kept < 6000 || kept == 8000 || cleaned(t, s, out) != out {
		t.Errorf("kept %d of 8000 distinct declarations, or they do not survive again", kept)
	}
	if repeated := strings.Repeat(`<b style="color: red"></b>`, 20000); cleaned(t, s, repeated) != repeated {
		t.Error("a repeated declaration is charged again")
	}
}

func TestFromBluemondayFrames(t *testing.T) {
	p := bluemonday.UGCPolicy().AllowAttrs("src", "srcdoc").OnElements("iframe")
	differs(t, p,
		`<iframe src="https://example.com/" srcdoc="a">b</iframe>`, unchanged, `<iframe src="https://example.com/" sandbox=""></iframe>`,
		`<iframe src="http://example.com/"></iframe><iframe src="/a"></iframe>`, unchanged, ``)

	p = bluemonday.UGCPolicy().AllowAttrs("src").OnElements("iframe")
	p.AllowIFrames(bluemonday.SandboxAllowScripts, bluemonday.SandboxAllowSameOrigin, bluemonday.SandboxAllowTopNavigation)
	const frame = `<iframe src="https://example.com/" sandbox="allow-scripts allow-same-origin allow-top-navigation"></iframe>`
	differs(t, p, frame, unchanged, `<iframe src="https://example.com/" sandbox="allow-scripts"></iframe>`)

	named := policy.FromBluemonday(p)
	named.Iframes = policy.Iframes{Hosts: []string{"example.com"}, Sandbox: []string{"allow-scripts", "allow-same-origin"}}
	expect(t, named,
		frame, `<iframe src="https://example.com/" sandbox="allow-scripts allow-same-origin"></iframe>`,
		`<iframe src="https://a.example/"></iframe>`, ``)
}

func TestFromBluemondayIsSafeToShare(t *testing.T) {
	const tags = `<b title="%d"><img src="/%[1]d"></b>%[1]d`
	for p, want := range map[*bluemonday.Policy]string{nil: "%d", new(bluemonday.Policy): "%d", bluemonday.UGCPolicy(): tags} {
		s := sanitizerFor(t, policy.FromBluemonday(p))
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() {
				for i := range 300 {
					src := fmt.Sprintf(tags, i)
					if got := cleaned(t, s, src); got != fmt.Sprintf(want, i) {
						t.Errorf("%s gives %s", src, got)
					}
				}
			})
		}
		wg.Wait()
	}
}
