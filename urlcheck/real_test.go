package urlcheck_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// realLinks returns every http(s) and root-relative href and src of the real
// documents. Bytes of legacy encodings become U+FFFD.
func realLinks(tb testing.TB) []string {
	tb.Helper()
	web := regexp.MustCompile(`(?i)^\s*(https?:|/)`)
	var links []string
	for _, kind := range words("articles comments email legacy pages paste rich") {
		for _, doc := range testenv.Real(tb, kind) {
			for z := html.NewTokenizer(strings.NewReader(doc.HTML)); z.Next() != html.ErrorToken; {
				for _, a := range z.Token().Attr {
					if (a.Key == "href" || a.Key == "src") && web.MatchString(a.Val) {
						links = append(links, strings.ToValidUTF8(a.Val, "\ufffd"))
					}
				}
			}
		}
	}
	return links
}

func TestRealLinks(t *testing.T) {
	links := realLinks(t)
	accepted := 0
	for _, raw := range links {
		if _, err := urlcheck.Parse(raw); err == nil {
			accepted++
		} else {
			t.Logf("%.100q: %v", raw, err)
		}
	}
	t.Logf("accepted %d of %d", accepted, len(links))
	if accepted == 0 || accepted*1000 < len(links)*998 {
		t.Error("want at least 99.8%")
	}
}

func BenchmarkRealLinks(b *testing.B) {
	links := realLinks(b)
	for _, parser := range []struct {
		name   string
		recode func(string) string
	}{
		{"urlcheck", func(raw string) string {
			u, _ := urlcheck.Parse(raw)
			return u.String()
		}},
		{"net-url", func(raw string) string {
			if u, err := url.Parse(raw); err == nil {
				return u.String()
			}
			return ""
		}},
	} {
		b.Run(parser.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				parser.recode(links[i%len(links)])
			}
		})
	}
}
