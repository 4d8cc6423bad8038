package tmpl_test

import (
	"fmt"
	"html/template"
	"log"
	"os"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/tmpl"
)

func ExampleFuncs() {
	page := template.Must(template.New("page").Funcs(tmpl.Funcs(sanitize.Default())).Parse(
		`<div class="comment">{{sanitize .}}</div>`))
	if err := page.Execute(os.Stdout, `</div><b onclick="go()">Hello`); err != nil {
		log.Fatal(err)
	}
	// Output: <div class="comment"><b>Hello</b></div>
}

func ExampleHTML() {
	body, err := tmpl.HTML(sanitize.Default(), `<i>Hi<script>go()</script>`)
	fmt.Printf("%T %s %v\n", body, body, err)
	// Output: template.HTML <i>Hi</i> <nil>
}
