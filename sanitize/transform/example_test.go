package transform_test

import (
	"fmt"
	"log"
	"regexp"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/transform"
)

func Example() {
	mention := regexp.MustCompile(`\B@\w+`)
	mentions := transform.Transform{
		Outside: []string{"a", "code"},
		Text: func(t *transform.Text) error {
			for _, at := range mention.FindAllStringIndex(t.String(), -1) {
				name := t.String()[at[0]:at[1]]
				t.Replace(at[0], at[1], transform.Node{
					Name: "a", Text: name,
					Attrs: []transform.Attr{{Name: "href", Value: "/users/" + name[1:]}, {Name: "class", Value: "mention"}},
				})
			}
			return nil
		},
	}
	lazy := transform.Transform{
		Elements: []string{"img"},
		Element: func(e transform.Element) error {
			e.SetAttr("loading", "lazy")
			return nil
		},
	}
	s, err := sanitize.New(sanitize.Config{Transforms: []transform.Transform{mentions, lazy}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.HTML(`<b class="mention">Thanks, @ann</b> <code>@media</code> <img src="/a.png" onerror="go()">`))
	// Output:
	// <b>Thanks, <a href="/users/ann" class="mention">@ann</a></b> <code>@media</code> <img src="/a.png" loading="lazy"> <nil>
}
