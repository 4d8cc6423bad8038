package policy_test

import (
	"fmt"
	"log"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func show(p *policy.Policy, src string) {
	s, err := sanitize.New(sanitize.Config{Policy: p})
	if err != nil {
		log.Fatal(err)
	}
	out, err := s.HTML(src)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out)
}

func Example() {
	p := policy.UGC().
		Allow(policy.Element{Classes: []string{"note", "level-*"}}, "p").
		Allow(policy.Element{Force: map[string]string{"loading": "lazy"}}, "img").
		RemoveAttributes(policy.AllElements, "id").
		Unwrap("h1").
		DropElements("nav")
	p.URLs.Media.AllowHosts = []string{"*.example.com"}

	show(p, `<nav>Menu</nav><h1>Tea</h1><p id="a" class="note big"><img src="https://cdn.example.com/a.png"></p>`)
	// Output: <b>Tea</b><p class="note"><img src="https://cdn.example.com/a.png" loading="lazy"></p>
}

func ExampleParse() {
	_, err := policy.Parse([]byte(`version: 1
extends: basic
elements:
  a:
    attributes: [onclick]
`))
	fmt.Println(err)
	// Output: policy, line 5: elements.a.attributes.onclick: the safety floor forbids this: it runs script
}

func ExampleFromBluemonday() {
	show(policy.FromBluemonday(bluemonday.UGCPolicy()), `<b id="a">thanks</div></div>`)
	// Output: <b id="a">thanks</b>
}

func ExamplePolicy_BlockRemoteImages() {
	show(policy.Email().BlockRemoteImages(), `<img src="cid:logo"><img src="https://example.com/pixel.gif" alt="Offer">`)
	// Output: <img src="cid:logo"><img alt="Offer">
}
