package sanitize_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// unchanged, as the wanted output, means the input.
const unchanged = "\x00unchanged"

func boxed(content string) string {
	return `<div style="contain:paint;overflow:auto">` + content + "</div>"
}

func sanitizerFor(t *testing.T, p *policy.Policy) *sanitize.Sanitizer {
	t.Helper()
	s, err := sanitize.New(sanitize.Config{Policy: p})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func cleaned(t *testing.T, s *sanitize.Sanitizer, src string) string {
	t.Helper()
	out, err := s.HTML(src)
	if err != nil {
		t.Errorf("%.80q: %v", src, err)
	}
	return out
}

// expect takes inputs and their outputs in turn.
func expect(t *testing.T, p *policy.Policy, pairs ...string) {
	t.Helper()
	s := sanitizerFor(t, p)
	for i := 0; i < len(pairs); i += 2 {
		src, want := pairs[i], pairs[i+1]
		if want == unchanged {
			want = src
		}
		if got := cleaned(t, s, src); got != want {
			t.Errorf("%.300s\n got %.300s\nwant %.300s", src, got, want)
		}
	}
}

func TestPresetsDiffer(t *testing.T) {
	const src = `<h2>a</h2><b style="color: red">b</b><font size="2">c</font><math><mi>d</mi></math><img src="cid:e">`
	for name, want := range map[string]string{
		"strict": "a bcd",
		"basic":  "<b>a</b><br><b>b</b>cd",
		"ugc":    "<h2>a</h2><b>b</b>cd",
		"rich":   `<h2>a</h2><b style="color: red">b</b>c<math><mi>d</mi></math>`,
		"email":  `<h2>a</h2><b style="color: red">b</b><font size="2">c</font>d<img src="cid:e">`,
	} {
		p, err := policy.Preset(name)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, p, src, want)
	}
}

// TestUGCKeepsWhatBluemondayAllows crosses every element and attribute that
// bluemonday.UGCPolicy names with values from each of its patterns.
func TestUGCKeepsWhatBluemondayAllows(t *testing.T) {
	elements := strings.Fields(`article aside details figure section summary h1 h2 h3 h4 h5 h6 hgroup blockquote br div hr p span
		wbr a map area img abbr acronym cite code dfn em figcaption mark s samp strong sub sup var q time b i pre small strike tt
		u bdi bdo rp rt ruby del ins ol ul li dl dt dd meter progress table caption col colgroup thead tbody tfoot tr td th`)
	attributes := strings.Fields(`dir lang id title open cite href name alt coords rel shape usemap datetime type value height
		width summary align span valign abbr colspan rowspan headers scope nowrap min max low high optimum src`)
	values := append(strings.Fields(`ltr RTL en-GB open nowrap 0 12 50% -.5e+3 1,2,3 default circle rect POLY disc square a A i I 1
		left right center justify char top texttop middle absmiddle baseline bottom absbottom row col rowgroup COLGROUP
		2024 2024-05-06T07:08:09.5+01:00 2024-05-06T07:08:09,5Z #map é_1 a:b.c /a?b#c //example.com/ http://example.com/
		https://example.com/ mailto:a@example.com`), "", "two words", "2024-05-06 07:08", `it's [a], (b)! c\d`)
	parents := map[string]string{
		"caption": "<table>", "colgroup": "<table>", "thead": "<table>", "tbody": "<table>", "tfoot": "<table>",
		"col": "<table><colgroup>", "tr": "<table><tbody>", "td": "<table><tbody><tr>", "th": "<table><tbody><tr>",
	}
	theirs, ours := bluemonday.UGCPolicy(), sanitizerFor(t, policy.UGC())
	compared := 0
	for _, element := range elements {
		for _, attribute := range attributes {
			for _, value := range values {
				tag := fmt.Sprintf(`<%s %s="%s">`, element, attribute, value)
				kept := theirs.Sanitize(tag)
				if value != "" && !strings.Contains(kept, "=") || attribute == "src" && strings.HasPrefix(value, "mailto:") {
					continue
				}
				compared++
				src := parents[element] + tag
				if lost := lostUnderUGC(kept, cleaned(t, ours, src)); len(lost) > 0 {
					t.Errorf("%s loses %q", src, lost)
				}
			}
		}
	}
	if compared < 10000 {
		t.Errorf("compared only %d tags", compared)
	}
	// These are the deliberate differences.
	expect(t, policy.UGC(),
		`<img src="mailto:a@example.com">`, ``,
		`<a href="https://me@example.com/">a</a>`, `a`,
		`<table><tbody><tr><td scope="narrow"></td></tr></tbody></table>`, `<table><tbody><tr><td></td></tr></tbody></table>`)
}

// lostUnderUGC returns what is in bluemonday's output and not in ours, but for the id prefix.
func lostUnderUGC(theirs, ours string) []string {
	return inventory(theirs).minus(inventory(strings.ReplaceAll(ours, "user-content-", "")))
}

func TestUGCKeepsWhatBluemondayKeepsOfRealFiles(t *testing.T) {
	theirs, ours := bluemonday.UGCPolicy(), sanitizerFor(t, policy.UGC())
	for _, doc := range wellFormed(t) {
		// The b around a paste from Google Docs goes, and so does the second copy of a formula.
		if strings.Contains(doc.HTML, "docs-internal-guid") || strings.Contains(doc.HTML, "<math") {
			continue
		}
		src := strings.ReplaceAll(doc.HTML, "user-content-", "")
		if lost := lostUnderUGC(theirs.Sanitize(src), cleaned(t, ours, src)); len(lost) > 0 {
			t.Errorf("%s loses %.300q", doc.Name, lost)
		}
	}
}

func TestRichKeepsGeneratedMarkup(t *testing.T) {
	s := sanitizerFor(t, policy.Rich())
	for name, src := range map[string]string{
		"task list": `<ul class="contains-task-list"><li class="task-list-item">` +
			`<input type="checkbox" id="" disabled="" class="task-list-item-checkbox" checked=""> Tea</li></ul>`,
		"GitHub":       `<div class="highlight highlight-source-go" dir="auto"><pre><span class="pl-k">func</span></pre></div>`,
		"highlight.js": `<pre><code class="hljs language-js"><span class="hljs-title function_">f</span></code></pre>`,
		"Prism":        `<pre class="language-css"><code><span class="token url"><span class="token function">url</span></span></code></pre>`,
		"Pygments": `<div class="highlight"><table class="highlighttable"><tbody><tr><td class="linenos"><div class="linenodiv"><pre>` +
			`<span class="normal">1</span></pre></div></td><td class="code"><span class="hll"><span class="kn">import</span></span></td></tr></tbody></table></div>`,
		"Chroma": `<pre tabindex="0" class="chroma"><code class="language-go" data-lang="go"><span class="line"><span class="kd">var</span></span></code></pre>`,
		"Shiki":  `<pre class="shiki shiki-themes" style="background-color: #fff; --shiki-dark-bg: #222"><span style="color: #00F; --shiki-dark: #9BF">a</span></pre>`,
		"KaTeX": `<span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x</annotation></semantics></math></span>` +
			`<span class="katex-html" aria-hidden="true"><span class="vlist-t"><span style="top: -3.063em; margin-right: 0.05em">` +
			`<span class="pstrut" style="height: 2.7em"></span><span class="mord mathnormal mtight">x</span></span></span></span></span>`,
		"MathJax": `<mjx-container style="display: block; text-align: center"><svg viewBox="0 -442 572 453" style="vertical-align: -0.025ex">` +
			`<g transform="scale(1,-1)"><path d="M0 0h8"></path></g></svg></mjx-container>`,
		"mirrored icon": `<svg style="transform: scaleX(-1)"><path d="M0 0h8"></path></svg>`,
		"card":          `<div style="height: 0; padding-bottom: 56.25%; border: 1px solid var(--line)"></div>`,
	} {
		if lost := inventory(src).minus(inventory(cleaned(t, s, src))); len(lost) > 0 {
			t.Errorf("%s loses %q", name, lost)
		}
	}
	expect(t, policy.Rich(),
		`<input type="checkbox" name="a"><input type="password">`, `<input type="checkbox" disabled="">`,
		`<svg><linearGradient id="g"></linearGradient><rect fill="url(#g)"></rect></svg>`,
		`<svg><linearGradient id="user-content-g"></linearGradient><rect fill="url(#user-content-g)"></rect></svg>`)
}

func TestEmailKeepsLayoutAndHidesPreheaders(t *testing.T) {
	expect(t, policy.Email(),
		boxed(`<div style="display: none; max-height: 0; overflow: hidden; mso-hide: all; opacity: 0" aria-hidden="true">a</div>`), unchanged,
		boxed(`<span style="color: transparent; visibility: hidden; font-size: 1px; line-height: 0; width: 0" hidden="">a</span>`), unchanged,
		`<center><table border="0" cellpadding="8" bgcolor="#fff" align="center" role="presentation"><tbody><tr>`+
			`<td background="cid:a" style="background: url(cid:b)"><font face="Arial">a</font></td></tr></tbody></table></center>`, unchanged)
}

// TestBlockRemoteImagesLoadsNothing counts the requests that Chromium makes to
// a local server, with and without the switch.
func TestBlockRemoteImagesLoadsNothing(t *testing.T) {
	var mu sync.Mutex
	var page string
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Cache-Control", "no-store")
		if r.URL.Path == "/page" {
			fmt.Fprint(w, `<!DOCTYPE html><link rel="icon" href="data:,">`, page)
		} else {
			requests = append(requests, r.URL.Path)
		}
	}))
	defer server.Close()
	tab := testenv.Browser(t)
	load := func(p *policy.Policy) []string {
		out := cleaned(t, sanitizerFor(t, p), strings.ReplaceAll(remoteMarkup, "//host", strings.TrimPrefix(server.URL, "http:")))
		mu.Lock()
		page, requests = out, nil
		mu.Unlock()
		tab.Open(server.URL + "/page")
		tab.Eval(`() => new Promise(done => setTimeout(done, 200))`, nil, nil)
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(requests)
	}
	for name, p := range remotePolicies() {
		if got := load(p.Clone().BlockRemoteImages()); len(got) > 0 {
			t.Errorf("%s loads %q", name, got)
		}
		if got := load(p); len(got) < 4 {
			t.Errorf("without the switch, %s loads only %q", name, got)
		}
	}
}

const remoteMarkup = `<img src="http://host/1"><img src="//host/2"><img src="3"><img srcset="cid:a 9x, http://host/4">
	<picture><source srcset="http://host/5"><img alt=""></picture><table background="http://host/6"><tr><td background="/7">a</table>
	<p style="background: u\72l(http://host/8)">a<ul style="list-style-image: url('//host/9')"><li>a</ul>
	<p style="background-image: image-set('http://host/10' 1x)">a</p><style>@import "http://host/11"</style>
	<video poster="http://host/12" src="http://host/13"><track default src="/14"></video><audio><source src="http://host/15"></audio>
	<svg><image href="http://host/16"/><use href="/17#a"/><rect width="9" height="9" mask="url(/18#a)" style="fill: url(/19#a)"/></svg>`

func remotePolicies() map[string]*policy.Policy {
	theirs := bluemonday.UGCPolicy()
	theirs.AllowAttrs("srcset", "background", "poster", "src", "style").Globally().AllowElements("picture", "source", "video", "iframe")
	narrowed := policy.FromBluemonday(theirs)
	narrowed.URLs.Media.Schemes = []string{"http"}
	narrowed.URLs.Media.Relative = true
	framed := policy.Email()
	framed.Iframes.Hosts = []string{"example.com"}
	return map[string]*policy.Policy{"email": framed, "rich": policy.Rich(), "bluemonday": policy.FromBluemonday(theirs), "narrowed": narrowed}
}

func TestBlockRemoteImagesLeavesNoURL(t *testing.T) {
	for name, p := range remotePolicies() {
		out := cleaned(t, sanitizerFor(t, p.BlockRemoteImages()), remoteMarkup+`<iframe src="https://example.com/"></iframe>`)
		if strings.Contains(out, "host") || strings.Contains(out, "url(") || strings.Contains(out, `="/`) || strings.Contains(out, "iframe") {
			t.Errorf("%s leaves %s", name, out)
		}
	}
	based := policy.Email()
	based.URLs.Base = "https://example.com/"
	expect(t, based.BlockRemoteImages(),
		`<img src="a.png"><img src="cid:a"><a href="b">b</a>`, `<img src="cid:a"><a href="https://example.com/b" rel="nofollow">b</a>`)
}
