package sanitize

import (
	"strconv"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/policytest"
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

// BenchmarkDistinctValues has bluemonday asked about a new value every few bytes.
func BenchmarkDistinctValues(b *testing.B) {
	for name, shape := range map[string][2]string{"classes": {`<code class="`, "# "}, "values": {"", "<br dir=#>"}} {
		src := []byte(shape[0])
		for i := int64(0); len(src) < 1e6; i++ {
			src = append(src, strings.ReplaceAll(shape[1], "#", strconv.FormatInt(i, 36))...)
		}
		for _, preset := range []string{"ugc", "rich"} {
			b.Run(name+"/"+preset, func(b *testing.B) {
				s := mustNew(b, Config{Policy: mustPreset(b, preset)})
				b.SetBytes(int64(len(src)))
				for b.Loop() {
					_, _ = s.HTML(string(src) + `">`)
				}
			})
		}
	}
}

// BenchmarkNew includes the files whose shared rules times their elements would be quadratic.
func BenchmarkNew(b *testing.B) {
	run := func(name string, c Config) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustNew(b, c)
			}
		})
	}
	run("default", Config{})
	run("rich", Config{Policy: policy.Rich()})
	for _, shape := range policytest.Products() {
		run(shape.Name, Config{Policy: openShape(b, shape, policy.MaxFileBytes)})
	}
}

func openShape(tb testing.TB, shape policytest.Shape, size int) *policy.Policy {
	p, err := policy.Open(shape.Write(tb, size))
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func BenchmarkWith(b *testing.B) {
	for s := Default(); b.Loop(); {
		if _, err := s.With(Options{Base: "https://example.com/posts/1", IDPrefix: "c7-", Excerpt: 200}); err != nil {
			b.Fatal(err)
		}
	}
}
