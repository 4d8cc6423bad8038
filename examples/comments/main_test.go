package main

import (
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"strings"
	"testing"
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
	r := httptest.NewRequest(method, "/", strings.NewReader(url.Values{"comment": {comment}}.Encode()))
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
	app := mustApp(t)
	for comment, want := range map[string]string{
		"**Hi** <i onclick=go()>you</i>": "<p><strong>Hi</strong> <i>you</i></p>\n",
		"[link](javascript:go()) `<b>`":  "<p>link <code>&lt;b&gt;</code></p>\n",
		"</div><b>out":                   "<b>out</b>",
		"語\r\n[a]\r\n\r\n[a]: /b":        "<p>語\n<a href=\"/b\" rel=\"nofollow\">a</a></p>\n",
	} {
		status, _ := send(app, http.MethodPost, comment)
		if _, page := send(app, http.MethodGet, ""); status != http.StatusSeeOther || !strings.Contains(page, `<div class="comment">`+want+"</div>") {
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
		{strings.Repeat("a", maxForm+1), 413, "Shorten it"},
		{referenceBomb("[a] ", strings.Repeat("a", 20_000), 5000), 413, "Shorten it"},
		{referenceBomb("[a] ", strings.Repeat("a", 8000), 2000), 422, "repeats a long link"},
		{referenceBomb("[a] ", strings.Repeat("é", 50), 2000), 422, "grows past 256 KiB"},
		{strings.Repeat("> ", 60) + "deep", 422, "more than 50 deep"},
		{"<b " + strings.Repeat("a ", 300) + ">", 422, "attributes"},
		{"<div><p><b title=" + strings.Repeat("a", 5000) + ">" + strings.Repeat("<p>x", 100), 422, "Close them"},
		{"<script></textarea>go()</script>", 422, "would show nothing"},
	} {
		status, page := send(app, http.MethodPost, c.comment)
		if status != c.status || !strings.Contains(page, c.advice) || strings.Contains(page, `<div class="comment">`) {
			t.Errorf("%.40q gives %d, want %d and %q:\n%.1000s", c.comment, status, c.status, c.advice, page)
		}
		if len(c.comment) < maxForm && !strings.Contains(page, html.EscapeString(c.comment)+"</textarea>") {
			t.Errorf("the draft %.40q is lost", c.comment)
		}
	}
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
