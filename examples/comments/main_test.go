package main

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

func mustApp(t *testing.T) http.Handler {
	t.Helper()
	app, err := newApp()
	if err != nil {
		t.Fatal(err)
	}
	return app
}

func send(app http.Handler, method, comment string) (status int, page string) {
	return sendForm(app, method, url.Values{"comment": {comment}}.Encode())
}

func sendForm(app http.Handler, method, form string) (status int, page string) {
	r := httptest.NewRequest(method, "/", strings.NewReader(form))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	w := httptest.NewRecorder()
	app.ServeHTTP(w, r)
	return w.Code, w.Body.String()
}

// referenceBomb returns Markdown that uses one link n times.
func referenceBomb(use, address string, n int) string {
	return "[a]: /" + address + "\n\n" + strings.Repeat(use, n)
}

func TestCommentsAreCleaned(t *testing.T) {
	for comment, want := range map[string]string{
		"**Hi** <i>you</i><br>there":    "<p><strong>Hi</strong> <i>you</i><br>there</p>\n",
		"<i onclick=go()>you</i> `<b>`": "<p><i>you</i> <code>&lt;b&gt;</code></p>\n",
		"[link](javascript:go())":       "<p>&lt;a href=\"javascript:go()\"&gt;link&lt;/a&gt;</p>\n",
		"語\r\n[a]\r\n\r\n[A]: /b":       "<p>語\n<a href=\"/b\" rel=\"nofollow\">a</a></p>\n",
		"<ul>\n<li>a<li>b</ul>":         "<ul>\n<li>a</li><li>b</li></ul>",
		"![](/a.png)":                   "<p><img src=\"/a.png\" alt=\"\"></p>\n",
		"```go\na\n```":                 "<pre><code class=\"language-go\">a\n</code></pre>\n",
		"<https://a.example>":           "<p><a href=\"https://a.example\" rel=\"nofollow\">https://a.example</a></p>\n",

		// No typed word vanishes.
		"The <script> tag is risky.\n\nSecond *part*": "<p>The &lt;script&gt; tag is risky.</p>\n<p>Second <em>part</em></p>\n",
		"<script> is risky.\n\nSo is `<b>`":           "<p>&lt;script&gt; is risky.</p>\n<p>So is <code>&lt;b&gt;</code></p>\n",
		"<script>go()</script>":                       "&lt;script&gt;go()&lt;/script&gt;",
		"List<String>, if a<b and c>d":                "<p>List&lt;String&gt;, if a&lt;b and c&gt;d</p>\n",
		"The <b> tag makes <B>bold</b>":               "<p>The &lt;b&gt; tag makes <b>bold</b></p>\n",
		"> <table>, <p> or <br> here":                 "<blockquote>\n<p>&lt;table&gt;, &lt;p&gt; or &lt;br&gt; here</p>\n</blockquote>\n",
		"</div> and </p> end it":                      "<p>&lt;/div&gt; and &lt;/p&gt; end it</p>\n",
		"a <!-- aside --> b":                          "<p>a &lt;!-- aside --&gt; b</p>\n",
		"[update]: fixed\n\nThanks":                   "<p>[update]: fixed</p>\n<p>Thanks</p>\n",
		"```print(a, b)\nc\n```":                      "<pre><code>print(a, b)\nc\n</code></pre>\n",
	} {
		app := mustApp(t)
		status, _ := send(app, http.MethodPost, comment)
		if _, page := send(app, http.MethodGet, ""); status != http.StatusSeeOther || !strings.Contains(page, `class="comment">`+want+"</div>") {
			t.Errorf("%q gives %d, and the page lacks %q:\n%s", comment, status, want, page)
		}
	}
}

func TestRefusalsSayWhatToMend(t *testing.T) {
	app := mustApp(t)
	for _, c := range []struct {
		comment string
		status  int
		advice  string
	}{
		{strings.Repeat("a", maxMarkdown+1), 413, "Shorten it"},
		{strings.Repeat("語", 1<<20), 413, "Shorten it"},
		{referenceBomb("[a] ", strings.Repeat("a", 20_000), 5000), 413, "Shorten it"},
		{referenceBomb("[a] ", strings.Repeat("a", 8000), 2000), 422, "repeats a long link"},
		{referenceBomb("[a] ", strings.Repeat("é", 50), 2000), 422, "grows past 256 KiB"},
		{strings.Repeat("> ", 60) + "deep", 422, "more than 50 deep"},
		{"<div><p><b title=" + strings.Repeat("a", 5000) + ">" + strings.Repeat("<p>x", 100) + "</div>", 422, "Close them"},
		{"</textarea>" + strings.Repeat("a", maxMarkdown), 413, "Shorten it"},
		{"<b></b>", 422, "would show nothing"},
		{"\n<p>&nbsp;<br></p>\u200b", 422, "would show nothing"},
		{"[](/a) <img alt=''>", 422, "would show nothing"},
	} {
		status, page := send(app, http.MethodPost, c.comment)
		if status != c.status || !strings.Contains(page, c.advice) || strings.Contains(page, `class="comment">`) {
			t.Errorf("%.40q gives %d, want %d and %q:\n%.1000s", c.comment, status, c.status, c.advice, page)
		}
		if !strings.Contains(page, html.EscapeString(c.comment)+"</textarea>") {
			t.Errorf("the draft %.40q is lost", c.comment)
		}
	}
}

func TestStartOfAnEndlessDraftComesBack(t *testing.T) {
	for _, start := range []string{"a", "ab", "abc"} { // so that the cut falls at each place in an escape
		status, page := sendForm(mustApp(t), http.MethodPost, "comment="+start+strings.Repeat("%C3%A9", maxForm/6))
		if status != 413 || !strings.Contains(page, "only its start") || !strings.Contains(page, "\n"+start+"ééé") {
			t.Errorf("got %d %.3000s", status, page)
		}
	}
}

func TestFormIsStoredOnce(t *testing.T) {
	app := mustApp(t)
	for _, form := range []string{"token=1&comment=a", "token=1&comment=a", "token=1&comment=b", "token=2&comment=a"} {
		if status, _ := sendForm(app, http.MethodPost, form); status != http.StatusSeeOther {
			t.Errorf("%s gives %d", form, status)
		}
	}
	if _, page := send(app, http.MethodGet, ""); strings.Count(page, "<p>a</p>") != 2 || strings.Count(page, "<p>b</p>") != 1 {
		t.Errorf("got %s", page)
	}
}

func TestInBrowsers(t *testing.T) {
	testenv.InBothBrowsers(t, func(t *testing.T, tab *testenv.Tab) {
		app := mustApp(t)
		for i := range 15 {
			send(app, http.MethodPost, fmt.Sprint("Comment ", i, strings.Repeat("-long", 40)))
		}
		server := httptest.NewServer(app)
		defer server.Close()
		want := func(condition string) {
			t.Helper()
			for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
				var holds bool
				tab.Eval(`() => { const $ = (q) => document.querySelector(q), count = document.querySelectorAll(".comment").length;
					const seen = (q) => $(q)?.getBoundingClientRect().top >= 0 && $(q).getBoundingClientRect().bottom <= innerHeight;
					return !!(document.readyState === "complete" && `+condition+`); }`, nil, &holds)
				if holds {
					return
				}
				if time.Now().After(deadline) {
					t.Fatal("never true: ", condition)
				}
			}
		}
		tab.Resize(390, 800)
		tab.Open(server.URL)
		tab.ClickOn("textarea")
		tab.Type("<b></b>")
		tab.ClickOn("button")
		want(`seen("[role=alert]") && seen("textarea") && $("textarea").value === "<b></b>" && document.activeElement === $("textarea")`)
		tab.Type("List<String>")
		tab.ClickOn("button")
		want(`count === 16 && seen(".comment") && $(".comment").innerText === "List<String>" && $("textarea").value === ""`)
		tab.Do("/refresh", struct{}{}, nil)
		want(`count === 16 && document.documentElement.scrollWidth <= innerWidth`)

		// The first of two clicks reaches the server, and its answer is abandoned.
		tab.ClickOn("textarea")
		tab.Type("Twice")
		var form string
		tab.Eval(`() => new URLSearchParams(new FormData(document.forms[0])).toString()`, nil, &form)
		sendForm(app, http.MethodPost, form)
		tab.ClickOn("button")
		want(`count === 17 && $(".comment").innerText === "Twice"`)

		tab.ClickOn("textarea")
		tab.Type("A draft")
		tab.Open(server.URL + "/?elsewhere")
		tab.Do("/back", struct{}{}, nil)
		want(`$("textarea").value === "A draft"`)
	})
}

func TestReferenceBombIsNeverRendered(t *testing.T) {
	c, err := newConverter()
	if err != nil {
		t.Fatal(err)
	}
	for _, use := range []string{"[a] ", "![a]"} {
		bomb := referenceBomb(use, strings.Repeat("é", 4000), 2000) // 48 MB of HTML
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = c.convert(bomb)
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; err == nil || len(bomb) > maxMarkdown || spent > 5<<20 {
			t.Errorf("%q: allocated %d bytes, %v", use, spent, err)
		}
	}
}
