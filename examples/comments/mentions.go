package main

import (
	"regexp"

	"github.com/htmlsieve/htmlsieve/sanitize/transform"
)

// mention matches @name, and not the middle of a mail address or a path.
var mention = regexp.MustCompile(`(?:^|[^\pL\pN_@/.+-])(@\w{1,30})\b`)

func mentionsPath(name string) string { return "/mentions/" + name }

// linkMentions works on the parsed text, inside the sanitizer. A search and
// replace on its output could write into an attribute.
var linkMentions = transform.Transform{
	Outside: []string{"a", "code", "pre"},
	Text: func(t *transform.Text) error {
		for _, match := range mention.FindAllStringSubmatchIndex(t.String(), -1) {
			start, end := match[2], match[3]
			name := t.String()[start:end]
			// Judged as if it were typed, the link stays the same when the page cleans it again.
			t.Replace(start, end, transform.Node{
				Name: "a", Attrs: []transform.Attr{{Name: "href", Value: mentionsPath(name[1:])}}, Text: name, Untrusted: true,
			})
		}
		return nil
	},
}
