package sanitize_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

func ExampleSanitizer_HTMLBytes() {
	out, err := sanitize.Default().HTMLBytes([]byte(`<b onclick="go()">Hello`))
	fmt.Printf("%s %v\n", out, err)
	// Output: <b>Hello</b> <nil>
}

func ExampleSanitizer_HTMLReader() {
	s, err := sanitize.New(sanitize.Config{Limits: limits.Limits{InputBytes: 1000}})
	if err != nil {
		log.Fatal(err)
	}
	body := strings.NewReader(strings.Repeat("a", 5000))
	_, err = s.HTMLReader(body)
	if limit, ok := errors.AsType[*limits.Error](err); ok {
		fmt.Println(limit, "with", body.Len(), "bytes unread")
	}
	// Output: input limit of 1000 exceeded at 1:1001 with 3999 bytes unread
}

func ExampleSanitizer_HTMLOrEscaped() {
	s, err := sanitize.New(sanitize.Config{Limits: limits.Limits{Depth: 2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.HTMLOrEscaped("<b><i>fine"))
	fmt.Println(s.HTMLOrEscaped("<b><i><u>too deep"))
	// Output:
	// <b><i>fine</i></b>
	// &lt;b&gt;&lt;i&gt;&lt;u&gt;too deep
}
