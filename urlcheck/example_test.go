package urlcheck_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func ExampleParse() {
	for _, raw := range []string{
		` HTTPS:\\Bücher.example\annual report.pdf?sig=a%2Fb&off=5%`,
		"///a.example",
		"http://0xC0.0.513/",
		"http://a.example:99999/",
	} {
		u, err := urlcheck.Parse(raw)
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(u.Host(), u)
	}
	// Output:
	// xn--bcher-kva.example https://xn--bcher-kva.example/annual%20report.pdf?sig=a%2Fb&off=5%25
	// a.example //a.example
	// 192.0.2.1 http://192.0.2.1/
	// invalid port at offset 17
}

func ExampleValidate() {
	fmt.Println(urlcheck.Validate("https://example.com/a%20b"))
	fmt.Println(urlcheck.Validate("https://example.com/a b"))
	// Output:
	// <nil>
	// character not allowed here at offset 21
}

func ExampleScheme() {
	fmt.Println(urlcheck.Scheme(" Java\tScript://[/%0Ago()"))
	// Output: javascript
}

func ExampleURL_Parse() {
	base, _ := urlcheck.Parse("https://example.com/docs/guide/")
	fmt.Println(base.Parse("../img/a b.png"))
	// Output: https://example.com/docs/img/a%20b.png <nil>
}

func ExampleURL_Normalize() {
	a, _ := urlcheck.Parse("https://example.com:443/a/../%7euser")
	b, _ := urlcheck.Parse("https://example.com/~user")
	fmt.Println(a == b, a.Normalize() == b.Normalize())
	// Output: false true
}

func ExampleURL_Params() {
	u, _ := urlcheck.Parse("/search?q=fish+%26+chips&off=5%2525")
	for name, value := range u.Params() {
		fmt.Println(name, "=", value)
	}
	// Output:
	// q = fish & chips
	// off = 5%25
}

func ExampleEncodeURIComponent() {
	fmt.Println("/search?q=" + urlcheck.EncodeURIComponent("fish & chips"))
	// Output: /search?q=fish%20%26%20chips
}

func ExampleRules() {
	checker, err := urlcheck.Rules{
		Schemes:    []string{"https"},
		Relative:   true,
		AllowHosts: []string{"example.com", "*.example.com"},
	}.Compile()
	if err != nil {
		log.Fatal(err)
	}
	for _, raw := range []string{"/a.png", "https://CDN.example.com./a.png", `/\other.example/a.png`} {
		u, err := urlcheck.Parse(raw)
		if err == nil {
			err = checker.Check(u)
		}
		fmt.Println(err, errors.Is(err, urlcheck.DeniedHost))
	}
	// Output:
	// <nil> false
	// <nil> false
	// host not allowed at offset 2 true
}

func ExampleCompactData() {
	u, _ := urlcheck.Parse(urlcheck.CompactData("data:image/gif; base64,R0lGODlhAQABAAAA\n  ACwAAAAAAQABAAA="))
	data, _ := u.Data()
	fmt.Println(u)
	fmt.Println(data.MediaType, data.Size())
	// Output:
	// data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA=
	// image/gif 23
}

func ExampleSrcset() {
	var out []byte
	for c := range urlcheck.Srcset("/w_4,q_8/é.jpg 400w, javascript:go() 600w,/w_8,q_8/é.jpg 800w") {
		if u, err := urlcheck.Parse(c.URL); err == nil && !u.IsAbsolute() && !u.HasHost() {
			out, _ = urlcheck.AppendCandidate(out, u, c.Descriptors)
		}
	}
	fmt.Println(string(out))
	// Output: /w_4,q_8/%C3%A9.jpg 400w, /w_8,q_8/%C3%A9.jpg 800w
}
