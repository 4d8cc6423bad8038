package main

import (
	"regexp"
	"strings"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// sameAs returns a bluemonday policy that allows what p does. Its CSS handler
// accepts any value, which is the fastest that bluemonday can filter styles.
func sameAs(p *policy.Policy) cleaner {
	b := bluemonday.NewPolicy().AllowRelativeURLs(true).RequireNoFollowOnLinks(true)
	b.AllowURLSchemes(p.URLs.Link.Schemes...).AllowURLSchemes(p.URLs.Media.Schemes...)
	b.AllowStyles(p.Styles...).MatchingHandler(func(string) bool { return true }).Globally()
	for key, e := range p.Elements {
		_, element := names.Split(key)
		allow := func(attribute, pattern string) {
			rule := b.AllowAttrs(attribute)
			if pattern != "" {
				rule.Matching(regexp.MustCompile(`^(?:` + pattern + `)$`))
			}
			if element == "*" {
				rule.Globally()
			} else {
				rule.OnElements(element)
			}
		}
		if element != "*" {
			b.AllowNoAttrs().OnElements(element)
		}
		for name, a := range e.Attributes {
			if len(a.Values) > 0 {
				a.Pattern = "(?i)" + strings.Join(a.Values, "|")
			}
			allow(name, a.Pattern)
		}
		if len(e.Classes) > 0 {
			allow("class", `((`+strings.ReplaceAll(strings.Join(e.Classes, "|"), "*", `\S*`)+`)( |$))+`)
		}
	}
	return func() func(string) string { return b.Sanitize }
}

func policies() {
	header("Preset and kind of file", "htmlsieve, MB/s", "bluemonday, MB/s", "Ratio")
	for _, name := range []string{"rich", "email"} {
		p := must(policy.Preset(name))
		speeds := race(load(name), *rounds, ours(sanitize.Config{Policy: p}, viaHTML), sameAs(p))
		row("`"+name+"`", "%.3g", speeds[0], speeds[1], speeds[0]/speeds[1])
	}
}
