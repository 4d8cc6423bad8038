// Work puts its input through each stage of the sanitizer, and prints the bytes
// that it allocated. A test builds it with counters, to count its statements too.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"runtime"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func main() {
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	src, reshaping := string(data), policy.UGC()
	reshaping.Transform = policy.Transforms{
		DropHidden: true, LazyImages: true, Linkify: true, MediaProxy: "/p?{url}", ExternalLinks: &policy.ExternalLinks{Rel: "noopener"},
	}
	with := func(c sanitize.Config, o sanitize.Options) *sanitize.Sanitizer {
		s, err := sanitize.New(c)
		if err == nil {
			s, err = s.With(o)
		}
		if err != nil {
			log.Fatal(err)
		}
		return s
	}
	email := with(sanitize.Config{Policy: policy.Email(), Hosts: true}, sanitize.Options{Annotate: true})
	// Cleaned or refused, either is right.
	_, _ = email.Lint(src)
	_, _ = email.Text(src)
	_, _ = email.Fix(src)
	_, _ = with(sanitize.Config{Policy: reshaping}, sanitize.Options{Excerpt: 1 << 20}).HTML(src)
	_, _ = with(sanitize.Config{Policy: policy.Strict()}, sanitize.Options{}).HTML(src)
	_, _ = with(sanitize.Config{Policy: policy.FromBluemonday(bluemonday.UGCPolicy()), Escape: true}, sanitize.Options{}).HTML(src)
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	fmt.Println(m.TotalAlloc)
}
