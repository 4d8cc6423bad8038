package urlcheck_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func TestRFC3986Examples(t *testing.T) {
	base := mustParse(t, "http://a/b/c/d;p?q")
	for ref, want := range map[string]string{
		// Section 5.4.1.
		"g:h": "g:h", "g": "http://a/b/c/g", "./g": "http://a/b/c/g", "g/": "http://a/b/c/g/", "/g": "http://a/g",
		"//g": "http://g", "?y": "http://a/b/c/d;p?y", "g?y": "http://a/b/c/g?y", "#s": "http://a/b/c/d;p?q#s",
		"g#s": "http://a/b/c/g#s", "g?y#s": "http://a/b/c/g?y#s", ";x": "http://a/b/c/;x", "g;x": "http://a/b/c/g;x",
		"g;x?y#s": "http://a/b/c/g;x?y#s", "": "http://a/b/c/d;p?q", ".": "http://a/b/c/", "./": "http://a/b/c/",
		"..": "http://a/b/", "../": "http://a/b/", "../g": "http://a/b/g", "../..": "http://a/", "../../": "http://a/",
		"../../g": "http://a/g",
		// Section 5.4.2.
		"../../../g": "http://a/g", "../../../../g": "http://a/g", "/./g": "http://a/g", "/../g": "http://a/g",
		"g.": "http://a/b/c/g.", ".g": "http://a/b/c/.g", "g..": "http://a/b/c/g..", "..g": "http://a/b/c/..g",
		"./../g": "http://a/b/g", "./g/.": "http://a/b/c/g/", "g/./h": "http://a/b/c/g/h", "g/../h": "http://a/b/c/h",
		"g;x=1/./y": "http://a/b/c/g;x=1/y", "g;x=1/../y": "http://a/b/c/y", "g?y/./x": "http://a/b/c/g?y/./x",
		"g?y/../x": "http://a/b/c/g?y/../x", "g#s/./x": "http://a/b/c/g#s/./x", "g#s/../x": "http://a/b/c/g#s/../x",
		"http:g": "http://a/b/c/g", // of the two answers allowed, the one that browsers give
	} {
		if got, err := base.Parse(ref); got.String() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", ref, got, err, want)
		}
		if got, err := base.Resolve(mustParse(t, ref)); got.String() != want && ref != "http:g" {
			t.Errorf("Resolve(%q) = %q, %v; want %q", ref, got, err, want)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, c := range [][3]string{
		{"https://a", "b", "https://a/b"},
		{"https://a/b/c#f", "", "https://a/b/c"},
		{"https://a/b/c/..", "d", "https://a/b/d"},
		{"https://a/b/c", "%2E%2e/d", "https://a/d"},
		{"https://a/b/c", "https:d:e", "https://a/b/d:e"},
		{"http://a/b/c", "https:d", "https://d"},
		{"https://a/b", "..//c", "https://a//c"},
		{"app://a/b", `\\c`, "app://a/%5C%5Cc"},
		{"file://a/b/c", "///d", "file:///d"},
		{"file:///b/c", "file:d", "file:///b/d"},
		{"app:/a/b", "..//c", "app:/.//c"},
		{"mailto:a@example.com#x", "#y", "mailto:a@example.com#y"},
		{"", "https://a/./b", "https://a/b"},
	} {
		if got, err := mustParse(t, c[0]).Parse(c[1]); got.String() != c[2] {
			t.Errorf("%q from %q = %q, %v; want %q", c[1], c[0], got, err, c[2])
		}
	}
	for _, base := range []string{"", "/a", "//a/b", "mailto:a@example.com"} {
		if _, err := mustParse(t, base).Parse("b"); !errors.Is(err, urlcheck.BadBase) {
			t.Errorf("base %q: got %v", base, err)
		}
	}
}

func TestNormalize(t *testing.T) {
	for raw, want := range map[string]string{
		"eXAMPLE://a/./b/../b/%63/%7bfoo%7d": "example://a/b/c/%7Bfoo%7D", // RFC 3986 section 6.2.2
		"app://%41%c3%a9:0/%2541":            "app://a%C3%A9:0/%2541",
		"https://%75@a:0443?%7e%2f#%7e":      "https://u@a/?~%2F#~",
		"http://a:/%2e%2E/b%2f..":            "http://a/b%2F..",
		"//a:443":                            "//a:443/",
		"a/../../b/.":                        "../b/",
		"a/..":                               "./",
		"a/..//b":                            ".//b",
		"/a/..//b.example":                   "/.//b.example",
		"./%6Aavascript:go()":                "./javascript:go()",
		"mailto:a/../%62":                    "mailto:a/../b",
		"data:text/%68tml,%61":               "data:text/%68tml,a",
		"":                                   "",
	} {
		if got := mustParse(t, raw).Normalize(); got.String() != want {
			t.Errorf("Normalize(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestResolveKeepsTheHostOfTheBase(t *testing.T) {
	inputs := mixedURLs(20_000)
	resolved := 0
	for i, raw := range inputs {
		base, err1 := urlcheck.Parse(raw)
		ref, err2 := urlcheck.Parse(inputs[(i*31+7)%len(inputs)])
		if err1 != nil || err2 != nil || ref.IsAbsolute() || strings.HasPrefix(ref.String(), "//") {
			continue
		}
		if got, err := base.Resolve(ref); err == nil {
			resolved++
			if got.Scheme() != base.Scheme() || got.Host() != base.Host() {
				t.Errorf("%q from %q = %q", ref, base, got)
			}
		}
	}
	if resolved < 1000 {
		t.Errorf("only %d pairs resolved", resolved)
	}
}
