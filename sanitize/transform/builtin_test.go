package transform_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func fromFile(tb testing.TB, file string) *sanitize.Sanitizer {
	tb.Helper()
	p, err := policy.Parse([]byte("version: 1\n" + file))
	if err != nil {
		tb.Fatal(err)
	}
	// What is printed must mean the same.
	printed, err := p.YAML()
	if err == nil {
		p, err = policy.Parse(printed)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return newSanitizer(tb, sanitize.Config{Policy: p})
}

func newSanitizer(tb testing.TB, c sanitize.Config) *sanitize.Sanitizer {
	tb.Helper()
	s, err := sanitize.New(c)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// check takes inputs and outputs in turn. Each output must come back unchanged, with no warning.
func check(t *testing.T, s *sanitize.Sanitizer, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		got, err := s.HTML(pair[0])
		if got != pair[1] || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", pair[0], got, err, pair[1])
		} else if again, _ := s.Lint(got); again.HTML != got || again.Worst() > sanitize.Info {
			t.Errorf("%s\n then %+v", got, again)
		}
	}
}

func TestRename(t *testing.T) {
	check(t, fromFile(t, "extends: ugc\ntransform: {rename: {B: strong, h1: h3, center: p, i: marquee, x-y: br}}"),
		`<h1 title=a><b>b<center>c</center></b></h1>`, `<h3 title="a"><strong>b<p>c</p></strong></h3>`,
		`<center><p>a</p></center><i>b</i><x-y>c</x-y>`, `<p></p><p>a</p>b<br>c`)
}

func TestDropHidden(t *testing.T) {
	check(t, fromFile(t, "extends: ugc\ntransform: {drop-hidden: true}"),
		`<p hidden>a</p><p style="DISPLAY : None">b</p><p style="max-height:0;overflow:hidden">c</p><p style="opacity:0.0">d</p>`, ``,
		`<p style="display:none!important;display:block">a</p><p style="displ\61y:/**/none">b</p>`, ``,
		`<p style="display:none;display:block">a</p><p style="font-family:'a;display:none;'">b</p><p hidden=until-found>c</p>`, `<p>a</p><p>b</p><p>c</p>`,
		`<p style="font-size:0">a</p><p style="height:0;overflow:hidden;padding-bottom:56%">b</p><p style="opacity:0.5">c</p>`, `<p>a</p><p>b</p><p>c</p>`)
}

func TestLazyImages(t *testing.T) {
	const dot, a = `data:image/gif;base64,R0lGODlhAQABAAAAACw=`, `<img src="/a.png">`
	check(t, fromFile(t, "extends: ugc\ntransform: {lazy-images: true}"),
		`<img src="`+dot+`" data-src="/a.png" data-original="/b.png">`, a,
		`<img data-lazy-src="/a.png" data-lazy="true" data-srcset="/b.png 2x">`, `<img src="/a.png" srcset="/b.png 2x">`,
		`<picture><source data-srcset="/b.webp"><img data-src="/a.png"></picture>`, `<picture><source srcset="/b.webp">`+a+`</picture>`,
		`<img data-src="javascript:go('/')" src="/blank.gif"><img src="/a.png" data-url="/page.html">`, a,
		`<noscript><img src="/a.png" onerror="go()"></noscript>`, a,
		`<img data-src="/a.png"><noscript><img src="/full/a.png?w=9"></noscript>`, a,
		`<noscript><img src="/a.png"></noscript> <span><img data-src="/a.png"></span>`, ` <span>`+a+`</span>`,
		`<img src="`+dot+`"><noscript><img src="/a.png"></noscript>`, a,
		`<img src="/b.png"><noscript><img src="/a.png"></noscript>`, `<img src="/b.png">`+a,
		`<noscript><img src="/count" width="1" height="1"><img src="/b" style="display:none">Turn on script</noscript>`, ``)
}

func TestExternalLinks(t *testing.T) {
	const file = `extends: ugc
elements: {a: {attributes: {rel: [me]}}}
transform: {external-links: {own-hosts: [example.com, "*.example.com"], rel: nofollow noopener, target: _blank}}
`
	check(t, fromFile(t, file),
		`<a href="/a" rel="nofollow">a</a><a href="//WWW.example.com./">b</a>`, `<a href="/a">a</a><a href="//www.example.com./">b</a>`,
		`<a target=_top rel=me href="https://example.com.example.net/">a</a>`, `<a href="https://example.com.example.net/" rel="me nofollow noopener" target="_blank">a</a>`,
		`<a href="/\example.net">a</a>`, `<a href="//example.net" rel="nofollow noopener" target="_blank">a</a>`,
		`<a href="mailto:a@example.net">a</a><a href="ftp://example.net/">b</a>`, `<a href="mailto:a@example.net" rel="nofollow">a</a>b`)
	check(t, fromFile(t, file+"urls: {base: https://example.net/}"),
		`<a href="a">a</a><a href="#b">b</a>`, `<a href="https://example.net/a" rel="nofollow noopener" target="_blank">a</a><a href="#b">b</a>`)
}

func TestMediaProxy(t *testing.T) {
	const file = `extends: rich
transform: {media-proxy: "/proxy?url={url}&v=1"}
urls: {base: "https://example.net/a/", media: {deny-hosts: [denied.example]}}`
	via := func(name string) string { return "/proxy?url=https%3A%2F%2Fexample.net%2Fa%2F" + name + "&amp;v=1" }
	check(t, fromFile(t, file),
		`<img src="b" srcset="c 2x, //example.net/a/d 3x">`, `<img src="`+via("b")+`" srcset="`+via("c")+` 2x, `+via("d")+` 3x">`,
		`<video poster=b controls style="background-image:url(c)"></video>`, `<video poster="`+via("b")+`" controls="" style="background-image: url(`+via("c")+`)"></video>`,
		`<a href="b">b</a>`, `<a href="https://example.net/a/b" rel="nofollow">b</a>`,
		`<img src="/proxy?url=https%3A%2F%2Fdenied.example%2F&v=1">`, ``)
}

func TestLinkify(t *testing.T) {
	s := fromFile(t, "extends: ugc\ntransform: {linkify: true}")
	tags := regexp.MustCompile(`<a href=[^>]*>`)
	for _, marked := range []string{
		"See «https://example.com/a». Or «HTTP://example.com:8080/a?b=1&amp;c=2#d», «www.example.com»!",
		"(«https://example.com/a_(b)») [«https://example.com/?a[]=1»] '«https://example.com/a»' &lt;«https://example.com/»&gt;",
		"«https://example.com/a»... «https://example.com/a-» «https://example.com»'s “«https://example.com/a»”",
		"请看«https://example.com/a»。«https://example.com»です、«https://example.com/a1»を見て（«https://ja.example.org/wiki/日本»）",
		"«https://例え.jp/» «https://bücher.example/é» «http://пример.рф», «https://example.com»에서",
		"«http://localhost:8080/» «http://192.0.2.1/a»",
		"«a.b+c@example.com», «mailto:o'neil@mail.example.org». メールは«a@example.jp»まで",
		"@ann@social.example git@example.com:a/b.git a@b 2@3.50 émile@example.com ssh://a@example.com/",
		"https:// http://a xhttp://example.com ftp://www.example.com/ https://bank.example@example.net/ https://example.com:99999/ awww.so.cute www.example",
		"example.com main.go <code>https://example.com/</code><pre>a@example.com</pre>",
	} {
		src := strings.NewReplacer("«", "", "»", "").Replace(marked)
		out, err := s.HTML(src)
		if got := strings.ReplaceAll(tags.ReplaceAllString(out, "«"), "</a>", "»"); got != marked || err != nil {
			t.Errorf(" got %s, %v\nwant %s", got, err, marked)
		}
		check(t, s, out, out)
	}
	check(t, s,
		`www.bücher.example/é a@example.com`,
		`<a href="https://www.xn--bcher-kva.example/%C3%A9" rel="nofollow">www.bücher.example/é</a> <a href="mailto:a@example.com" rel="nofollow">a@example.com</a>`,
		`https://<!-- -->example.com/&#97;`, `<a href="https://example.com/a" rel="nofollow">https://example.com/a</a>`,
		`<a href="javascript:go()">https://example.com/</a>`, `<a href="https://example.com/" rel="nofollow">https://example.com/</a>`,
		`<a href="/a">https://example.com/</a>`, `<a href="/a" rel="nofollow">https://example.com/</a>`)
}

func FuzzLinkify(f *testing.F) {
	for _, seed := range []string{"(www.example.com/a_(b)), a@example.com.", "https://例え.jp/日本。http://a.b@c.de", "mailto:a@b.co_x@y.co", "a@b.co:c@d.co"} {
		f.Add(seed)
	}
	plain, s := fromFile(f, "extends: strict"), fromFile(f, "extends: ugc\ntransform: {linkify: true}")
	f.Fuzz(func(t *testing.T, text string) {
		src := strings.ReplaceAll(text, "<", "&lt;")
		out, _ := s.HTML(src)
		before, _ := plain.HTML(src)
		after, _ := plain.HTML(out)
		if again, _ := s.HTML(out); again != out || before != after {
			t.Fatalf("%q gives %q, then %q; its text was %q, and is %q", src, out, again, before, after)
		}
	})
}

const allBuiltIn = `
transform:
  rename: {b: strong, i: em}
  linkify: true
  lazy-images: true
  drop-hidden: true
  external-links: {own-hosts: [example.com], rel: nofollow noopener, target: _blank}
  media-proxy: "/proxy?url={url}"`

func TestTwiceChangesNothingOnRealFiles(t *testing.T) {
	for _, preset := range []string{"ugc", "rich", "email"} {
		s := fromFile(t, "extends: "+preset+allBuiltIn)
		for _, kind := range []string{"comments", "articles", "pages", "email", "paste", "rich"} {
			for _, doc := range testenv.Real(t, kind) {
				out, err := s.HTML(doc.HTML)
				if again, _ := s.HTML(out); again != out || err != nil {
					i := 0
					for i < min(len(out), len(again)) && out[i] == again[i] {
						i++
					}
					t.Errorf("%s under %s: %v: %.200q becomes %.200q", doc.Name, preset, err, out[max(0, i-60):], again[max(0, i-60):])
				}
			}
		}
	}
}

func TestLinkifySeesPastRemovedTags(t *testing.T) {
	check(t, fromFile(t, "extends: ugc\ntransform: {linkify: true}"),
		"https<script></script>://a.example", `<a href="https://a.example" rel="nofollow">https://a.example</a>`,
		"<math><mi>www</mi><mo>.</mo><mi>a.example", `<a href="https://www.a.example" rel="nofollow">www.a.example</a>`,
		`<a href=/a><marquee><a href=/b><a>www.a.example`, `<a href="/a" rel="nofollow"></a><a href="/b" rel="nofollow"></a><a href="https://www.a.example" rel="nofollow">www.a.example</a>`,
		"a@<font>b</font>.example", `<a href="mailto:a@b.example" rel="nofollow">a@b.example</a>`)
}

func TestAnySchemeAndAnyFrame(t *testing.T) {
	check(t, fromFile(t, `extends: ugc
urls: {link: {schemes: ["*"], deny-schemes: [ftp]}}
iframes: {hosts: ["*", video.example], sandbox: [allow-scripts, allow-same-origin]}`),
		`<a href="gemini://example.net/">a</a><a href="ftp://a/">b</a><a href="file:///a">c</a><a href="ms-msdt:a">d</a><a href="data:image/png,">e</a>`,
		`<a href="gemini://example.net/" rel="nofollow">a</a>bcde`,
		`<iframe src="https://example.net/"></iframe><iframe src="https://video.example/"></iframe>`,
		`<iframe src="https://example.net/" sandbox="allow-scripts"></iframe><iframe src="https://video.example/" sandbox="allow-scripts allow-same-origin"></iframe>`)
	check(t, fromFile(t, `iframes: {hosts: ["*"], sandbox: [allow-same-origin]}
transform: {external-links: {own-hosts: [example.com]}}`),
		`<iframe src="https://example.com/"></iframe><iframe src="https://example.net/"></iframe>`,
		`<iframe src="https://example.net/" sandbox="allow-same-origin"></iframe>`)
}

func TestBadTransforms(t *testing.T) {
	const own = "\ntransform: {external-links: {own-hosts: [a.example, '*.b.example']}}"
	for file, want := range map[string]string{
		"iframes: {hosts: [A.example]}" + own:                                                   "iframes.hosts.A.example: is one of own-hosts",
		"iframes: {hosts: ['*.c.b.example']}" + own:                                             "is one of own-hosts",
		"iframes: {hosts: ['*.example']}" + own:                                                 "covers a.example",
		"transform: {rename: {b: script}}":                                                      "transform.rename.b: the safety floor forbids",
		"transform: {linkify: true}":                                                            "allow href on a",
		"transform: {media-proxy: /proxy}":                                                      "one {url}",
		"transform: {media-proxy: 'https://{url}'}":                                             "one {url}",
		"transform: {media-proxy: 'http://a.example/{url}'}\nurls: {media: {schemes: [https]}}": "allow it under urls.media",
	} {
		_, err := policy.Parse([]byte("version: 1\n" + file))
		if !errors.As(err, new(*policy.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", file, err)
		}
	}
}
