package testenv

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
)

// verdict records how a helper ends a test.
type verdict struct {
	testing.TB
	first string
}

func (v *verdict) Skipf(string, ...any)  { v.end("skip") }
func (v *verdict) Fatalf(string, ...any) { v.end("fatal") }

func (v *verdict) end(how string) {
	if v.first == "" {
		v.first = how
	}
}

func TestRequire(t *testing.T) {
	for _, tt := range []struct{ value, require, want string }{
		{"x", "", ""}, {"x", "1", ""}, {"", "", "skip"}, {"", "1", "fatal"},
	} {
		t.Setenv("HTMLSIEVE_PROBE", tt.value)
		t.Setenv("HTMLSIEVE_REQUIRE", tt.require)
		v := &verdict{TB: t}
		if got := Require(v, "HTMLSIEVE_PROBE"); got != tt.value || v.first != tt.want {
			t.Errorf("%+v: got %q and %q", tt, got, v.first)
		}
	}
}

func TestXNet(t *testing.T) {
	if _, err := os.Stat(XNet(t, "html", "testdata", "html5lib-tests")); err != nil {
		t.Error(err)
	}
}

func TestReal(t *testing.T) {
	for _, kind := range []string{"articles", "comments", "email", "legacy", "pages", "paste", "rich"} {
		if docs := Real(t, kind); docs[0].Name == "" || docs[0].HTML == "" {
			t.Errorf("%s: the first document is %+v", kind, docs[0])
		}
	}
}

func TestEval(t *testing.T) {
	InBothBrowsers(t, func(t *testing.T, tab *Tab) {
		var got []string
		tab.Eval(`async s => [document.compatMode, document.body.innerHTML, s]`, "a\x00\u2028'", &got)
		if want := []string{"CSS1Compat", "", "a\x00\u2028'"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestBrowserReachesOnlyListedHosts(t *testing.T) {
	InBothBrowsers(t, func(t *testing.T, tab *Tab) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			fmt.Fprint(w, "ok")
		}))
		defer server.Close()
		// Left to itself, a browser would send a.localhost to this server too.
		other := fmt.Sprintf("http://a.localhost:%d", server.Listener.Addr().(*net.TCPAddr).Port)
		var reached []bool
		tab.Open(server.URL)
		tab.Eval(`urls => Promise.all(urls.map(u => fetch(u).then(r => r.ok, () => false)))`, []string{server.URL, other}, &reached)
		if want := []bool{true, false}; !slices.Equal(reached, want) {
			t.Errorf("reached %v, want %v", reached, want)
		}
	})
}
