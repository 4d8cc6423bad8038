package sanitize

import (
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func TestCases(t *testing.T) {
	data, err := os.ReadFile("../testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			About, Input, Want string
			Args               []string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		clean := HTML
		if len(c.Args) > 0 {
			clean = Text
			if c.Args[0] != "--text" {
				clean = fromFlags(t, c.Args).HTML
			}
		}
		if got, err := clean(c.Input); got != c.Want || err != nil {
			t.Errorf("%s:\n got %q, %v\nwant %q", c.About, got, err, c.Want)
		}
	}
}

func TestSerialization(t *testing.T) {
	check(t, Config{},
		"", same,
		"a\r\nb\rc", "a\nb\nc",
		"a&#13;b", same,
		`<p title="a&#13;&lt;&quot;'">x</p>`, same,
		"<pre>\nx</pre>", "<pre>x</pre>",
		"<pre>\n\nx</pre>", same,
		"<pre>&#10;&#10;x</pre>", "<pre>\n\nx</pre>",
		"<pre><!--c-->\nx</pre>", "<pre>\n\nx</pre>",
		"<pre><font>\nx</font></pre>", "<pre>\n\nx</pre>",
		"\uFEFFa", "a",
		"\uFEFF\uFEFFa", "&#xFEFF;a",
		"a\x00b", "ab",
		"a\xf0\x9f\x8eb\xff\xffc", "a\uFFFDb\uFFFD\uFFFDc",
		"\xc2\x00\xa0", "\uFFFD\uFFFD",
		"<p title='\xe9'>\u00a0©</p>", "<p title=\"\uFFFD\">&nbsp;©</p>",
		"&am<!-- -->p;", "&amp;amp;",
		"<BR/><P TITLE=a TITLE=b>", `<br><p title="a"></p>`,
	)
}

func TestWordsStayApart(t *testing.T) {
	check(t, Config{Policy: policy.Strict()},
		"<div>car</div><div>pet</div>", "car pet",
		"car<br>pet", "car pet",
		"<table><tr><td>car<td>pet</table>", "car pet",
		"<tr><td>car</td><td>pet</td></tr>", "car pet",
		"<select><option>car<option>pet</select>", "car pet",
		"<p>car</p> <p>pet</p>", "car pet",
		"<b>car</b><i>pet</i>", "carpet",
		"car<script>x</script>pet", "carpet",
	)
	check(t, Config{},
		"<nav>car</nav><b>pet</b>", "car<br><b>pet</b>",
		"<nav>car</nav><p>pet</p>", "car<p>pet</p>",
		"<pre><nav>a</nav><nav>b</nav></pre>", "<pre>a\nb</pre>",
		"<pre><nav>a </nav><nav> b</nav></pre>", "<pre>a \n b</pre>",
	)
}

func TestMending(t *testing.T) {
	check(t, Config{},
		"<li>a</li> <li>b</li>c", "<ul><li>a</li> <li>b</li></ul>c",
		"<dt>a<dd>b", "<dl><dt>a</dt><dd>b</dd></dl>",
		"<ul><li><button><li>a", "<ul><li><ul><li>a</li></ul></li></ul>",
		"<p>a<button><table><td colspan=2>b</table></button>c", `<p>a</p><table><tbody><tr><td colspan="2">b</td></tr></tbody></table>c`,
		"<h2>a<font><h2>b", "<h2>a</h2><h2>b</h2>",
		"<a id=user-content-a>a<marquee><a id=user-content-b>b", `<a id="user-content-a">a</a> <a id="user-content-b">b</a>`,
		"<svg><a href=/x>a</a><title>b</title></svg>", "a",
	)
	check(t, Config{Policy: new(policy.Policy).AllowElements("table", "tr", "td", "li")},
		"<table><caption>a</caption><thead><tr><th>b<th>c<tbody><tr><td>d",
		"<table><tbody><tr><td>a</td></tr><tr><td>b</td><td>c</td></tr></tbody><tbody><tr><td>d</td></tr></tbody></table>",
		"<ul><li>a<li>b", "a b",
	)
	check(t, Config{Policy: policy.Rich()}, "<math><mi><table><td>a<td><b>b", boxed("<math><mi>a <b>b</b></mi></math>"))
	check(t, Config{Policy: new(policy.Policy).AllowElements("table")}, "<table><td>a<td>b", "<table><tbody><tr></tr></tbody></table>a b")
}

func TestContexts(t *testing.T) {
	check(t, Config{Context: "TBODY"}, "a<tr><td>b", "<tr><td>a</td></tr><tr><td>b</td></tr>", "</table><td>a", "<tr><td>a</td></tr>")
	check(t, Config{Context: "ul"}, "<li>a", "<li>a</li>")
	check(t, Config{Context: "li"}, "<li>a", "<ul><li>a</li></ul>")
	check(t, Config{Context: "p"}, "a<div>b</div>", "a<br>b")
	check(t, Config{Context: "a"}, "<a href=/a>a</a>", "a")
	for _, context := range strings.Fields("script textarea title svg math foreignObject svg:g br html template a<b") {
		_, err := New(Config{Context: context})
		if e, ok := errors.AsType[*ConfigError](err); !ok || e.Field != "Context" {
			t.Errorf("context %s: %v", context, err)
		}
	}
}

func TestDocument(t *testing.T) {
	const head = `<!DOCTYPE html><html><head><meta charset="utf-8">`
	check(t, Config{Document: true},
		"", head+"</head><body></body></html>",
		"<title>a &lt; b</title><meta charset=koi8-r><title>c</title><p>d", head+"<title>a &lt; b</title></head><body><p>d</p></body></html>",
		"<html lang=fr onload=x><body dir=rtl>a<body title=b>", `<!DOCTYPE html><html lang="fr"><head><meta charset="utf-8"></head><body dir="rtl" title="b">a</body></html>`,
		"<frameset><frame src=/a></frameset>", head+"</head><body></body></html>",
		"<b><frameset></frameset></html> ", head+"</head> <body></body></html>",
		"<p><table>", head+"</head><body><p></p><table></table></body></html>",
	)
}

func TestIDs(t *testing.T) {
	check(t, Config{},
		`<p id="user-content-a">x</p>`, same,
		`<a href="#top" rel="nofollow">x</a><a href="#" rel="nofollow">y</a>`, same,
		`<a href="#é">x</a><a name="é">y</a>`, `<a href="#user-content-%C3%A9" rel="nofollow">x</a><a name="user-content-é">y</a>`,
		`<img src="/a" usemap="#m"><map name="m"></map>`, `<img src="/a" usemap="#user-content-m"><map name="user-content-m"></map>`,
		`<table><td headers="a b">`, `<table><tbody><tr><td headers="user-content-a user-content-b"></td></tr></tbody></table>`,
	)
	check(t, Config{Policy: policy.Rich()},
		`<svg><linearGradient id="g"/><use href="#g" fill="url(#g)"/><use href="/a.svg#g"/></svg>`,
		`<svg><linearGradient id="user-content-g"></linearGradient><use href="#user-content-g" fill="url(#user-content-g)"></use><use></use></svg>`,
	)
}

func TestPrefixIsNoWayPastARule(t *testing.T) {
	const src = `<a href="https://user-content-example.com/">x</a><a href="#a" id="a">y</a>`
	const want = `x<a href="#user-content-a" id="user-content-a" rel="nofollow">y</a>`
	const pattern = `https://example\.com/.*|#a`
	check(t, Config{Policy: policy.UGC().Allow(policy.Element{Attributes: map[string]policy.Attribute{"href": {Pattern: pattern}}}, "a")}, src, want)

	b := bluemonday.NewPolicy().AllowAttrs("href").Matching(regexp.MustCompile("^(" + pattern + ")$")).OnElements("a").AllowAttrs("id").Globally()
	b.AllowStandardURLs()
	p := policy.FromBluemonday(b)
	p.IDPrefix = "user-content-"
	check(t, Config{Policy: p}, src, want)
}

func TestURLs(t *testing.T) {
	check(t, Config{},
		`<img srcset="javascript:x 1x, /a b 2x, /é 3x" alt="">`, `<img srcset="/%C3%A9 3x" alt="">`,
		`<img src="data:image/svg+xml,<svg/>">`, "",
		`<a href="data:image/png;base64,AAAA">x</a>`, "x",
		`<a href="https:\\EXAMPLE.com\a">x</a>`, `<a href="https://example.com/a" rel="nofollow">x</a>`,
	)
	p := policy.UGC()
	p.URLs.Base, p.URLs.Link.Relative, p.URLs.Media.DenyHosts = "https://example.com/a/", false, []string{"*.example.net"}
	p.Iframes.Hosts = []string{"video.example"}
	check(t, Config{Policy: p},
		`<a href="../b">x</a><a href="#c">y</a>`, `<a href="https://example.com/b" rel="nofollow">x</a><a href="#c" rel="nofollow">y</a>`,
		`<img src="//a.EXAMPLE.net./x" srcset="x">`, `<img srcset="https://example.com/a/x">`,
		`<iframe src="https://video.example/1" sandbox="allow-top-navigation" srcdoc="x">y</iframe>`,
		`<iframe src="https://video.example/1" sandbox="allow-scripts allow-same-origin allow-popups allow-presentation"></iframe>`,
		`<iframe src="http://video.example/1"></iframe>`,
		`<iframe src="https://video.example/1" sandbox="allow-scripts allow-same-origin allow-popups allow-presentation"></iframe>`,
		`<iframe src="http://video.example:8080/1">y</iframe><iframe src="//other.example/1"></iframe><iframe src="/1"></iframe><iframe></iframe>`, "",
	)
}

func TestURLHook(t *testing.T) {
	var seen []string
	hook := func(r URLRef) (string, bool) {
		seen = append(seen, r.Element+" "+r.Attribute+" "+r.Use.String())
		switch r.URL.Path() {
		case "/script":
			return "javascript:go()", true
		case "/no":
			return "/yes", false
		}
		return "/proxy?u=" + urlcheck.EncodeURIComponent(r.URL.String()) + "&a b", true
	}
	check(t, Config{Policy: policy.Rich(), URLHook: hook},
		`<a href="/script">a</a><a href="/no">b</a><a href="#c" ping="/d">c</a>`, `ab<a href="#c" rel="nofollow">c</a>`,
		`<img srcset="/a 1x, /no 2x" style="background:url(/b)">`, `<img srcset="/proxy?u=%2Fa&amp;a%20b 1x" style="background: url(/proxy?u=%2Fb&amp;a%20b)">`,
	)
	if got, want := strings.Join(seen, ", "), "a href link, a href link, img srcset media, img srcset media, img style media"; got != want {
		t.Errorf("the hook saw %s, want %s", got, want)
	}
}

func TestForcedAttributes(t *testing.T) {
	p := policy.UGC().Allow(policy.Element{
		Attributes: map[string]policy.Attribute{"rel": {Values: []string{"me"}}},
		Force:      map[string]string{"target": "_blank"},
	}, "a").Allow(policy.Element{Force: map[string]string{"loading": "lazy"}}, "img")
	check(t, Config{Policy: p},
		`<a rel="me" target="_top" href="/">x</a>`, `<a href="/" rel="me nofollow" target="_blank">x</a>`,
		`<a rel="xnofollowx" href="/">x</a>`, `<a href="/" rel="nofollow" target="_blank">x</a>`,
		`<a title="t">x</a>`, same,
		`<img loading="eager" src="/a">`, `<img src="/a" loading="lazy">`,
	)
}

func TestStyles(t *testing.T) {
	check(t, Config{Policy: policy.Rich()},
		`<p style="color:red; margin : 0;">x</p>`, same,
		`<p style="position:fixed;COLOR:r\65 d">x</p>`, `<p style="color: red">x</p>`,
		`<p style=" ; ">x</p>`, "<p>x</p>",
		`<p style="background:navy url(ftp://a/b) center;color:#fff">x</p>`, `<p style="background: navy none center; color: #fff">x</p>`,
		`<p style="background:url(#a)">x</p>`, "<p>x</p>",
	)
}

func TestEscape(t *testing.T) {
	check(t, Config{Escape: true},
		"<p>if i<n stop</p><p>b</p>", "<p>if i&lt;n stop</p><p>b</p>",
		"a<b and c>d <b>e</b>", "a&lt;b and c&gt;d <b>e</b>",
		"<script>a &amp; <b>b</b></script>", "&lt;script&gt;a &amp; <b>b</b>&lt;/script&gt;",
		`<x title="&amp;<b>">`, `&lt;x title="&amp;amp;&lt;b&gt;"&gt;`,
		"use <a> and </a>, or </div>", "use &lt;a&gt; and &lt;/a&gt;, or &lt;/div&gt;",
		"<!-- c --><?php x ?><!doctype html>", "&lt;!-- c --&gt;&lt;?php x ?&gt;&lt;!doctype html&gt;",
		"List<String> <textarea><plaintext><i>x</i>", "List&lt;String&gt; &lt;textarea&gt;&lt;plaintext&gt;<i>x</i>",
		"i<n "+strings.Repeat("word ", 300)+"> x", "i&lt;n "+strings.Repeat("word ", 300)+"&gt; x",
		"use <td> or <tr>, for x<p for i>0", "use &lt;td&gt; or &lt;tr&gt;, for x&lt;p for i&gt;0",
		"a </> b", "a &lt;/&gt; b",
	)
}

func TestBadConfig(t *testing.T) {
	for field, c := range map[string]Config{
		"Limits":      {Limits: limits.Limits{Depth: -1}},
		"Context":     {Context: "td", Document: true},
		"Mute":        {Mute: []string{"no-such-rule"}},
		"MaxFindings": {MaxFindings: -1},
	} {
		_, err := New(c)
		if e, ok := errors.AsType[*ConfigError](err); !ok || e.Field != field {
			t.Errorf("%s: %v", field, err)
		}
	}
	if _, err := New(Config{Policy: policy.UGC().AllowElements("script")}); !errors.As(err, new(*policy.Error)) {
		t.Errorf("a policy that allows script: %v", err)
	}
}

func TestSanitizerIsImmutable(t *testing.T) {
	p := policy.UGC()
	s := mustNew(t, Config{Policy: p})
	p.RemoveAttributes("*", "title").Unwrap("b")
	if got, _ := s.HTML(`<b title="a">x</b>`); got != `<b title="a">x</b>` {
		t.Errorf("got %q", got)
	}
}

func TestConcurrentUse(t *testing.T) {
	for _, p := range []*policy.Policy{policy.Rich(), policy.FromBluemonday(everything())} {
		alone, shared := mustNew(t, Config{Policy: p}), mustNew(t, Config{Policy: p})
		want := make([]string, 500)
		for seed := range want {
			want[seed], _ = alone.HTML(soup.New(seed))
		}
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				for seed := range want {
					if got, _ := shared.Lint(soup.New(seed)); got.HTML != want[seed] {
						t.Errorf("seed %d: got %q, want %q", seed, got.HTML, want[seed])
					}
				}
			})
		}
		wg.Wait()
	}
}

func TestPlainTextAllocatesNothing(t *testing.T) {
	src := strings.Repeat("Rock 'n' roll, \"café\" 日本 ©\n", 100)
	if n := testing.AllocsPerRun(10, func() { _, _ = HTML(src) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// The tokenizer allocates for each attribute, so there are none.
func TestElementsAllocateNothing(t *testing.T) {
	src := "<style>.a{color:red}</style>" + strings.Repeat("<p><x-y>a &amp; b</x-y> <b>c</b></p>", 2000)
	for _, preset := range []string{"ugc", "email"} {
		s := mustNew(t, Config{Policy: mustPreset(t, preset)})
		if n := testing.AllocsPerRun(10, func() { _, _ = s.HTML(src) }); n > 200 {
			t.Errorf("%s: %v allocations", preset, n)
		}
	}
}
