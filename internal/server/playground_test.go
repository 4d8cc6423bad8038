package server

import (
	"bytes"
	"cmp"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// A view is what the playground shows.
type view struct {
	Source, Options, Output, Problem, Marked, Before, After, Preview, Title, Copy, Focus, Chosen string
	Marks                                                                                        []string
	// Overflow is how far the textarea's text runs past the marked copy, in pixels.
	Overflow int
}

// look sets the controls as a user would, and waits for the answer.
const look = `async (changes) => {
	const $ = (id) => document.getElementById(id), all = (query) => [...document.querySelectorAll(query)];
	const idle = async () => { while (document.body.ariaBusy !== "false") await new Promise((r) => setTimeout(r, 10)); };
	await idle();
	for (const [name, value] of Object.entries(changes ?? {})) {
		if (!$(name)) all("[name=" + name + "]").find((radio) => radio.value === value).click();
		else {
			$(name).value = value;
			$(name).dispatchEvent(new Event(name === "source" ? "input" : "change", { bubbles: true }));
		}
	}
	await idle();
	const side = (other) => [...$("output").childNodes].filter((n) => n.localName !== other).map((n) => n.textContent).join("");
	return {
		Source: $("source").value, Options: all(":checked").map((e) => e.value).join(" "),
		Output: $("output").textContent, Problem: $("problem").textContent, Marked: $("marked").textContent,
		Before: side("ins"), After: side("del"), Preview: $("preview").srcdoc, Title: document.title,
		Copy: $("copy").textContent, Focus: document.activeElement.id, Chosen: all("mark.current").map((m) => m.textContent).join(""),
		Marks: all("mark.error").map((m) => m.textContent), Overflow: $("source").scrollHeight - $("source").clientHeight,
	};
}`

type tab struct {
	t *testing.T
	*testenv.Tab
}

type controls = map[string]string

func (b tab) look(changes controls) (v view) {
	b.t.Helper()
	b.Eval(look, changes, &v)
	return v
}

// is evaluates a condition in the page, where box(id) is the place of an element.
func (b tab) is(condition string) (holds bool) {
	b.t.Helper()
	b.Eval(`() => { const $ = (id) => document.getElementById(id), box = (id) => $(id).getBoundingClientRect(); return `+condition+` }`, nil, &holds)
	return holds
}

// clipboard pastes as a user would, and returns what came.
func (b tab) clipboard() (text string) {
	b.t.Helper()
	b.Eval(`() => { window.scratch = document.body.appendChild(document.createElement("textarea")); window.scratch.focus(); }`, nil, nil)
	b.Type(testenv.KeyControl + "v")
	b.Eval(`() => { window.scratch.remove(); return window.scratch.value; }`, nil, &text)
	return text
}

// shoot saves a screenshot where go test -artifacts keeps it.
func (b tab) shoot(name string) {
	b.t.Helper()
	b.Eval("() => new Promise((r) => setTimeout(r, 300))", nil, nil)
	if err := os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), b.Screenshot(), 0o644); err != nil {
		b.t.Fatal(err)
	}
}

// bystander listens as another site would, and counts the connections that it gets.
func bystander(t *testing.T) (url string, connections *atomic.Int32) {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	connections = new(atomic.Int32)
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			connections.Add(1)
			conn.Close()
		}
	}()
	return "http://" + l.Addr().String(), connections
}

// A front is a proxy for the service, through which a test can answer in its place.
type front struct {
	url     string
	instead atomic.Pointer[http.HandlerFunc]
}

func newFront(t *testing.T, s running) *front {
	f := new(front)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.addr})
	proxy.ErrorLog = log.New(io.Discard, "", 0) // The page cancels requests.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h := f.instead.Load(); h != nil && strings.HasPrefix(r.URL.Path, "/v1/") {
			(*h)(w, r)
		} else {
			// Otherwise the answer can close the body while the proxy still reads it, and be cut off.
			_ = http.NewResponseController(w).EnableFullDuplex()
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL + "/"
	return f
}

func (f *front) answer(h http.HandlerFunc) { f.instead.Store(&h) }

func TestPlayground(t *testing.T) {
	embeds := policy.UGC()
	embeds.Iframes.Hosts = []string{"127.0.0.1"}
	s := start(t, Config{Policies: []Policy{{"plain", policy.UGC()}, {`<"embeds">`, embeds}}})
	testenv.InBothBrowsers(t, func(t *testing.T, browser *testenv.Tab) {
		for _, step := range []func(*testing.T, tab, *front){
			showsTheLibrarysAnswer, keepsTheDraft, copiesWhatIsCurrent, walksTheFindings, foldsBlankLines,
			previewLoadsNothing, previewShowsStyles, recoversFromFailure, fitsAPhone,
		} {
			// Each has an origin of its own, and so no draft of another's.
			f, b := newFront(t, s), tab{t, browser}
			b.Resize(1280, 800)
			b.Open(f.url)
			step(t, b, f)
		}
	})
}

func showsTheLibrarysAnswer(t *testing.T, b tab, _ *front) {
	if v := b.look(nil); !strings.Contains(v.Preview, "<b>espresso</b>") || len(v.Marks) == 0 {
		t.Errorf("it opens with %+v", v)
	}
	b.shoot("start")

	// Each kind of character has another length in UTF-8 than in UTF-16.
	src := "\uFEFF" + strings.Repeat("é 語 😀 مرحبا\t", 150) + "\n" +
		`<a href="javascript:語😀()">😀</a><img src=x onerror="document.title='ran'"></textarea><script>document.title='ran'</script>` + "\n"
	want, err := sanitize.Default().Lint(src)
	if err != nil {
		t.Fatal(err)
	}
	v := b.look(controls{"source": src})
	if !strings.HasSuffix(v.Preview, want.HTML) || v.Title == "ran" || !strings.HasPrefix(v.Marked, src) || v.Overflow != 0 {
		t.Errorf("got %+v", v)
	}
	slices.SortStableFunc(want.Findings, func(a, b sanitize.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	for i, f := range want.Findings {
		b.ClickOn(fmt.Sprint("#finding-", i))
		if got := b.look(nil).Chosen; got != src[f.Start:f.End] {
			t.Errorf("finding %d marks %q, want %q", i, got, src[f.Start:f.End])
		}
	}
	if v := b.look(controls{"view": "diff"}); v.Before != src || v.After != want.HTML {
		t.Errorf("the diff is from %q to %q", v.Before, v.After)
	}
	if v := b.look(controls{"view": "html"}); v.Output != want.HTML {
		t.Errorf("the HTML is %q", v.Output)
	}
	if v := b.look(controls{"source": strings.Repeat("<div>", 2500)}); !strings.Contains(v.Problem, "depth limit") || v.Output != "" {
		t.Errorf("past a limit: %+v", v)
	}
	if v := b.look(controls{"source": "<b>a</b>", "policy": "strict"}); v.Output != "a" || v.Problem != "" {
		t.Errorf("with strict: %+v", v)
	}
	if v := b.look(controls{"source": "<ol><li>a &lt; b", "view": "text"}); v.Output != "1. a < b" {
		t.Errorf("the text is %q", v.Output)
	}
}

func keepsTheDraft(t *testing.T, b tab, f *front) {
	b.look(controls{"source": "<li>my <T>", "policy": "rich", "place": "context=ul", "width": "phone"})
	b.ClickOn("#escape")
	b.look(controls{"view": "html"})
	draft := "<li>my <T>"
	for name, leave := range map[string]func(){
		"reload": func() { b.Do("/refresh", struct{}{}, nil) },
		"Back":   func() { b.Open(f.url + "preview.js"); b.Do("/back", struct{}{}, nil) },
	} {
		b.ClickOn("#source")
		b.Type("x") // and leave before the pause in typing ends
		draft += "x"
		leave()
		v := b.look(nil)
		if v.Source != draft || v.Options != "rich context=ul on html phone" || !strings.HasPrefix(v.Output, "<li>my &lt;T&gt;x") {
			t.Errorf("after %s: %+v", name, v)
		}
	}

	b.Eval(`() => document.getElementById("policy").add(new Option("gone"))`, nil, nil)
	b.look(controls{"policy": "gone"})
	b.Do("/refresh", struct{}{}, nil)
	if v := b.look(nil); !strings.Contains(v.Problem, `unknown policy "gone"`) {
		t.Errorf("with a policy that is no longer served: %+v", v)
	}

	b.Eval(`() => { for (let n = 1 << 23; n > 0; n >>= 1) try { sessionStorage.setItem(n, "a".repeat(n)); } catch {} }`, nil, nil)
	b.look(controls{"source": strings.Repeat("a ", 1000)})
	if !b.is(`$("source-note").textContent.includes("cannot keep") && !!window.onbeforeunload`) {
		t.Error("with the storage full, nothing warns that the draft would be lost")
	}
	b.look(controls{"source": ""})
}

func copiesWhatIsCurrent(t *testing.T, b tab, f *front) {
	press := func(want string) {
		t.Helper()
		b.ClickOn("#copy")
		eventually(t, "Copy says "+want, func() bool { return b.look(nil).Copy == want })
	}
	b.look(controls{"source": "\n\n\n\n<b>a &amp; b"})
	press("Copied ✓")
	if got := b.clipboard(); got != "\n\n\n\n<b>a &amp; b</b>" {
		t.Errorf("copied %q", got)
	}
	b.look(controls{"view": "text"})
	press("Copied ✓")
	b.look(controls{"source": strings.Repeat("<div>", 2500), "view": "html"})
	press("Copy HTML")
	if got := b.clipboard(); got != "a & b" || !b.is(`$("copy").ariaDisabled === "true"`) {
		t.Errorf("after the text and a refusal, the clipboard holds %q", got)
	}

	b.look(controls{"source": "old"})
	pressed := make(chan struct{})
	f.answer(func(w http.ResponseWriter, _ *http.Request) {
		<-pressed
		_, _ = io.WriteString(w, `{"html":"new"}`)
	})
	b.ClickOn("#escape")
	b.ClickOn("#copy")
	close(pressed)
	eventually(t, "Copy confirms", func() bool { return b.look(nil).Copy == "Copied ✓" })
	if got := b.clipboard(); got != "new" {
		t.Errorf("while an answer was pending, copied %q", got)
	}

	f.instead.Store(nil)
	b.Eval(`() => { Object.defineProperty(navigator, "clipboard", { value: undefined }); }`, nil, nil)
	b.look(controls{"source": "a\n\n\n\n\nb", "view": "preview"})
	press("Press Ctrl+C or ⌘C")
	b.Type(testenv.KeyControl + "c")
	if got := b.clipboard(); got != "a\n\n\n\n\nb" {
		t.Errorf("with no clipboard API, copied %q", got)
	}
}

func walksTheFindings(t *testing.T, b tab, _ *front) {
	var src string
	for i := range 200 {
		src += fmt.Sprintf("<p foo%d>text</p>\n", i)
	}
	src += "<p onclick=go()>"
	b.look(controls{"source": src})
	b.Eval(`() => document.getElementById("source").focus()`, nil, nil)
	b.Type(testenv.KeyTab + testenv.KeyDown)
	visible := `(m => m.top >= box("source-box").top && m.bottom <= box("source-box").bottom)(document.querySelector("mark.current").getBoundingClientRect())`
	if v := b.look(nil); !strings.Contains(v.Chosen, "onclick") || !b.is(visible) {
		t.Errorf("the first finding is %q, or is out of view", v.Chosen)
	}
	b.Type(testenv.KeyDown + testenv.KeyEnter + testenv.KeyEnter + testenv.KeyDown)
	if v := b.look(nil); v.Chosen != "foo1" || v.Focus != "findings" || v.Source != src || !b.is(visible) {
		t.Errorf("after Enter, %q is chosen and %q has the focus", v.Chosen, v.Focus)
	}
	b.Type(testenv.KeyEnd + testenv.KeyTab)
	if !b.is(`document.activeElement.name === "view"`) {
		t.Error("one Tab does not pass the findings")
	}
	b.Type(testenv.KeyShift + testenv.KeyTab + testenv.KeyTab)
	b.Type("x")
	if got := b.look(nil).Source; got != strings.Replace(src, "foo199", "xfoo199", 1) {
		t.Errorf("typing at the last finding gives …%q", got[len(got)-60:])
	}
}

func foldsBlankLines(t *testing.T, b tab, _ *front) {
	blank := strings.Repeat(" \t\n", 200)
	src := blank + "<p>a</p>\n" + blank + "<p onclick>b</p>"
	for _, name := range []string{"html", "diff"} {
		v := b.look(controls{"source": src, "view": name})
		if v.After != cleaned(t, src) || !b.is(`$("output").scrollHeight === $("output").clientHeight`) {
			t.Errorf("%s is changed, or does not fit its pane: %q", name, v.After)
		}
	}
}

func previewLoadsNothing(t *testing.T, b tab, _ *front) {
	other, connections := bystander(t)
	remote := strings.ReplaceAll(`<a href="URL/link" target="_self" style="display:block;height:90px;color:white;background:teal">A link</a>`+
		`<img src="URL/img" srcset="URL/srcset 2x" alt="remote"><video src="URL/video" poster="URL/poster"></video>`+
		`<table background="URL/table"><tr><td style="background-image:url(URL/css)">cell</table>`, "URL", other)
	remote += `<iframe src="` + strings.Replace(other, "http", "https", 1) + `/frame"></iframe>`
	for _, c := range [][2]string{{`<"embeds">`, "/frame"}, {"rich", "/video"}, {"email", "/css"}} {
		if v := b.look(controls{"source": remote, "policy": c[0]}); !strings.Contains(v.Preview, c[1]) {
			t.Errorf("%s leaves the preview no %s to load: %s", c[0], c[1], v.Preview)
		}
		b.shoot("remote" + c[1][1:])
	}
	b.Click(b.inPreview())
	b.shoot("clicked")
	if n := connections.Load(); n != 0 {
		t.Errorf("the preview made %d connections", n)
	}
}

// inPreview returns a point near the preview's top left corner.
func (b tab) inPreview() (x, y int) {
	var point [2]float64
	b.Eval(`() => { const box = document.getElementById("preview").getBoundingClientRect(); return [box.x + 100, box.y + 60]; }`, nil, &point)
	return int(point[0]), int(point[1])
}

// The sheet here is not the sanitizer's, to show that the frame would hold even without it.
func previewShowsStyles(t *testing.T, b tab, f *front) {
	b.look(nil)
	other, connections := bystander(t)
	var ownRequests atomic.Int32
	f.answer(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			ownRequests.Add(1)
		}
		_, _ = io.WriteString(w, toJSON(sanitize.Result{Findings: []sanitize.Finding{}, HTML: `<div class="box" style="height:200px"><style>` +
			`@import "/v1/own.css"; @import "` + other + `/a.css"; .box { background: #0f0 url(/v1/own.png) }` +
			`@media (max-width: 400px) { .box { background: #00f } } @media (min-width: 1000px) { .box { background: #f00 } }</style></div>`}))
	})
	b.look(controls{"source": "a"})
	for width, want := range map[string]color.NRGBA{"pane": {0, 255, 0, 255}, "phone": {0, 0, 255, 255}, "window": {255, 0, 0, 255}} {
		b.look(controls{"width": width})
		eventually(t, "the sheet paints the preview at the width of a "+width, func() bool {
			shot, err := png.Decode(bytes.NewReader(b.Screenshot()))
			return err == nil && color.NRGBAModel.Convert(shot.At(b.inPreview())) == want
		})
	}
	if n := connections.Load() + ownRequests.Load(); n != 0 || !b.is(`box("preview").height > 600`) {
		t.Errorf("the preview made %d requests, or is low", n)
	}
}

func recoversFromFailure(t *testing.T, b tab, f *front) {
	f.answer(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	b.Do("/refresh", struct{}{}, nil)
	if v := b.look(controls{"source": "<b>a</b>", "policy": "strict", "view": "html"}); !strings.Contains(v.Problem, "did not answer") {
		t.Errorf("with no service: %+v", v)
	}
	f.instead.Store(nil)
	b.ClickOn("#retry")
	if v := b.look(nil); v.Output != "a" || v.Problem != "" {
		t.Errorf("with the service back: %+v", v)
	}
}

func fitsAPhone(t *testing.T, b tab, _ *front) {
	b.Resize(390, 800)
	b.look(nil)
	var small []string
	b.Eval(`() => [...document.querySelectorAll("a, button, select, label:has(input), [role=option]")].filter((e) => {
		const { width, height } = e.getBoundingClientRect();
		return e.checkVisibility() && Math.min(width, height) < 44;
	}).map((e) => e.textContent)`, nil, &small)
	if len(small) > 0 || !b.is(`document.documentElement.scrollWidth <= innerWidth`) {
		t.Errorf("the page is too wide, or these targets are small: %q", small)
	}
	b.look(controls{"source": strings.Repeat("<blink a>", 2500)})
	if !b.is(`(scrollTo(0, 1e6), scrollY > 100 && box("problem").top >= 0 && box("problem").height > 0)`) {
		t.Error("the refusal scrolls out of view")
	}
	b.shoot("phone")
}

// A form on any site can make a browser show the answer to a POST as a page.
func TestAnswerIsNoPageOfTheOrigin(t *testing.T) {
	b := tab{t, testenv.Browser(t)}
	s := start(t, Config{})
	other, connections := bystander(t)
	b.Eval(`([action, name]) => {
		const form = Object.assign(document.createElement("form"), { action, method: "post", enctype: "text/plain" });
		form.append(Object.assign(document.createElement("input"), { name }));
		document.body.append(form);
		form.submit();
	}`, []string{"http://" + s.addr + "/v1/clean", "<img src=" + other + "/img>"}, nil)
	for url := "about:blank"; url == "about:blank"; {
		b.Do("/url", nil, &url)
	}
	var got []any
	b.Eval(`async () => { await document.images[0].decode().catch(() => {}); return [origin, location.pathname]; }`, nil, &got)
	if !slices.Equal(got, []any{"null", "/v1/clean"}) || connections.Load() != 0 {
		t.Errorf("the page is %v, and made %d connections", got, connections.Load())
	}
}
