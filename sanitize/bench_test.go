package sanitize

import (
	"fmt"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

var realKinds = []string{"comments", "articles", "pages", "email", "paste"}

// BenchmarkReal makes each pass over the documents with a new Sanitizer, so
// no cache has seen them. It is for profiling; bench/ has the comparison.
func BenchmarkReal(b *testing.B) {
	ours := func(c func() Config, method func(*Sanitizer, string) (string, error)) func() func(string) {
		return func() func(string) {
			s := mustNew(b, c())
			return func(src string) {
				if _, err := method(s, src); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	standard := func() Config { return Config{} }
	lint := func(s *Sanitizer, src string) (string, error) {
		r, err := s.Lint(src)
		return r.HTML, err
	}
	for _, kind := range realKinds {
		docs := testenv.Real(b, kind)
		for _, c := range []struct {
			name string
			make func() func(string)
		}{
			{"bluemonday", func() func(string) {
				p := bluemonday.UGCPolicy()
				return func(src string) { p.Sanitize(src) }
			}},
			{"tokenizer", func() func(string) { return tokenize }},
			{"HTML", ours(standard, (*Sanitizer).HTML)},
			{"Text", ours(standard, (*Sanitizer).Text)},
			{"Lint", ours(standard, lint)},
			{"FromBluemonday", ours(func() Config { return Config{Policy: policy.FromBluemonday(bluemonday.UGCPolicy())} }, (*Sanitizer).HTML)},
		} {
			b.Run(kind+"/"+c.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					b.StopTimer()
					clean, size := c.make(), 0
					b.StartTimer()
					for _, doc := range docs {
						clean(doc.HTML)
						size += len(doc.HTML)
					}
					b.SetBytes(int64(size))
				}
			})
		}
	}
}

func tokenize(src string) {
	for z := html.NewTokenizer(strings.NewReader(src)); z.Next() != html.ErrorToken; {
		continue
	}
}

// BenchmarkCostly shows the cost of each shape at 1 and 10 MB, beside real articles.
func BenchmarkCostly(b *testing.B) {
	var articles strings.Builder
	for _, doc := range testenv.Real(b, "articles") {
		articles.WriteString(doc.HTML)
	}
	ordinary := corpus.Generator{Name: "articles", Make: func(size int) string { return strings.Repeat(articles.String(), 8)[:size] }}
	for _, c := range []setup{{"ugc", Config{}}, {"email", Config{Policy: policy.Email()}}, {"bluemonday", Config{Policy: stylish()}}} {
		for _, g := range append([]corpus.Generator{ordinary}, corpus.Generators()...) {
			for _, mb := range []int{1, 10} {
				b.Run(fmt.Sprintf("%s/%s/%dMB", c.name, g.Name, mb), func(b *testing.B) {
					s, src := mustNew(b, c.Config), g.Make(mb*1_000_000)
					b.ReportAllocs()
					for b.Loop() {
						_, _ = s.HTML(src) // Cleaned or refused, either is right.
					}
				})
			}
		}
	}
}
