package sanitize_test

import (
	"fmt"
	"log"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func ExampleHTML() {
	clean, err := sanitize.HTML(`<b onclick="go()">thanks</div><script>go()</script>`)
	fmt.Println(clean, err)
	// Output: <b>thanks</b> <nil>
}

func ExampleText() {
	text, _ := sanitize.Text(`<h1>Tea &amp; cake</h1><ol start="4"><li>Bake<li>Eat</ol>`)
	fmt.Println(text)
	// Output:
	// Tea & cake
	//
	// 4. Bake
	// 5. Eat
}

func ExampleNew() {
	s, err := sanitize.New(sanitize.Config{Policy: policy.Basic(), Limits: limits.Limits{InputBytes: 64 << 10}, Escape: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.HTML("<i>Stop</i> when i<n, or mail <help@example.com>"))
	// Output: <i>Stop</i> when i&lt;n, or mail &lt;help@example.com&gt; <nil>
}

func ExampleSanitizer_Lint() {
	s, err := sanitize.New(sanitize.Config{})
	if err != nil {
		log.Fatal(err)
	}
	result, _ := s.Lint(`<p>Hi <a href="jav&#x61;script:go()">there</a></p></div>`)
	for _, f := range result.Findings {
		fmt.Printf("%d:%d %s[%s]: %s: %s\n", f.Line, f.Column, f.Severity, f.Rule, f.Message, f.Action)
	}
	fmt.Println(result.HTML)
	// Output:
	// 1:16 error[url-scheme]: link runs script: removed the <a> tags, kept the content
	// 1:51 warning[stray-tag]: </div> would close part of the page: removed the tag
	// <p>Hi there</p>
}

func ExampleConfig_imageProxy() {
	s, err := sanitize.New(sanitize.Config{URLHook: func(ref sanitize.URLRef) (string, bool) {
		if ref.Use == urlcheck.Media && ref.URL.HasHost() {
			return "/proxy?url=" + urlcheck.EncodeURIComponent(ref.URL.String()), true
		}
		return ref.URL.String(), true
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.HTML(`<img src="https://example.com/a.png">`))
	// Output: <img src="/proxy?url=https%3A%2F%2Fexample.com%2Fa.png"> <nil>
}
