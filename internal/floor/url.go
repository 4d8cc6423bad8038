package floor

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// ResolveURL reads a URL as a browser does in a document at base. A link to
// "#id" stays as it is, and so does any relative URL if base is not absolute.
func ResolveURL(base urlcheck.URL, raw string) (urlcheck.URL, error) {
	raw = urlcheck.CompactData(raw)
	u, err := urlcheck.Parse(raw)
	if base.IsAbsolute() && (err != nil || !u.IsAbsolute() && !strings.HasPrefix(u.String(), "#")) {
		return base.Parse(raw)
	}
	return u, err
}

// ParseBase returns the URL that others are to be resolved against, and whether raw can serve as one.
func ParseBase(raw string) (urlcheck.URL, bool) {
	u, err := urlcheck.Parse(raw)
	return u, err == nil && u.IsAbsolute() && u.HasHost() && !ForbidsScheme(u.Scheme())
}

// SplitTemplate returns what stands around {url} in the URL of a proxy, encoded,
// and whether the template is one: its host must not depend on what is put in.
func SplitTemplate(template string) (before, after string, ok bool) {
	const mark = "http%3A%00"
	u, err := urlcheck.Parse(strings.Replace(template, "{url}", mark, 1))
	before, after, _ = strings.Cut(u.String(), mark)
	return before, after, err == nil && strings.Count(template, "{url}") == 1 && strings.Contains(u.Path()+u.Query(), mark) && before != "" &&
		(!u.IsAbsolute() || u.Scheme() == "https" || u.Scheme() == "http") && !u.HasUserinfo()
}
