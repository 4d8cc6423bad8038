package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestMentions(t *testing.T) {
	handler, err := newApp()
	if err != nil {
		t.Fatal(err)
	}
	for _, comment := range []string{"Thanks, @ann! Write to bo@example.com, or see `@media` ![by @bo](/a.png)", "Hello, @anna"} {
		handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader("comment="+url.QueryEscape(comment))))
	}
	page := httptest.NewRecorder()
	handler.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/mentions/ann", nil))
	const want = `Thanks, <a href="/mentions/ann" rel="nofollow">@ann</a>! Write to bo@example.com, or see <code>@media</code> <img src="/a.png" alt="by @bo">`
	if got := page.Body.String(); !strings.Contains(got, want) || strings.Contains(got, "@anna") {
		t.Errorf("got %s", got)
	}
}
