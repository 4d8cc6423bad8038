// Command feeds turns an Atom or RSS file into a page of excerpts, as a feed
// reader would: one sanitizer, with a base for each entry.
//
//	go run ./examples/feeds feed.xml > page.html
package main

import (
	"flag"
	"fmt"
	"html/template"
	"io"
	"log"
	"os"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/sanitize/tmpl"
)

const maxFeed = 32 << 20

var article = template.Must(template.New("").Parse(`<article>
<h2>{{if .Link}}<a href="{{.Link}}">{{.Title}}</a>{{else}}{{.Title}}{{end}}</h2>
<div>{{.Body}}</div>
</article>
`))

func main() {
	proxy := flag.String("proxy", "/proxy?url={url}", "the address through which images load")
	excerpt := flag.Int("excerpt", 300, "the most characters to show of an entry, or 0 for all")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: feeds [-proxy TEMPLATE] [-excerpt N] FILE")
	}
	file, err := os.Open(flag.Arg(0))
	if err == nil {
		err = render(os.Stdout, io.LimitReader(file, maxFeed), *proxy, *excerpt)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func render(w io.Writer, feed io.Reader, proxy string, excerpt int) error {
	p := policy.UGC()
	p.Transform = policy.Transforms{LazyImages: true, DropHidden: true, MediaProxy: proxy}
	// With no base to resolve it, a relative URL would lead to the reader's own site.
	p.URLs.Link.Relative, p.URLs.Media.Relative = false, false
	shared, err := sanitize.New(sanitize.Config{Policy: p})
	if err != nil {
		return err
	}
	entries, err := readFeed(feed)
	if err != nil {
		return err
	}
	fmt.Fprintln(w, `<!DOCTYPE html><meta charset="utf-8"><title>Feed</title>`)
	for i, e := range entries {
		// Entries share the page, so each has its own ids.
		options := sanitize.Options{Base: e.Base, IDPrefix: fmt.Sprintf("entry%d-", i+1), Excerpt: excerpt}
		s, err := shared.With(options)
		if err != nil {
			log.Printf("entry %d: %v", i+1, err)
			options.Base = ""
			if s, err = shared.With(options); err != nil {
				return err
			}
		}
		title, err := shared.Text(e.Title)
		if err != nil {
			log.Printf("entry %d: %v", i+1, err)
		}
		if err := article.Execute(w, struct {
			Title, Link string
			Body        template.HTML
		}{title, e.Link, tmpl.HTMLOrEscaped(s, e.HTML)}); err != nil {
			return err
		}
	}
	return nil
}
