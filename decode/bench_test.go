package decode

import (
	"html"
	"strings"
	"testing"

	xhtml "golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

// compare runs String and the standard library side by side.
func compare(b *testing.B, name string, inputs ...string) {
	run := func(by string, decode func(string) string) {
		b.Run(name+"/"+by, func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(inputs, ""))))
			b.ReportAllocs()
			for b.Loop() {
				for _, s := range inputs {
					decode(s)
				}
			}
		})
	}
	run("decode", func(s string) string { return String(BodyText, s) })
	run("stdlib", html.UnescapeString)
}

func BenchmarkReferences(b *testing.B) {
	const code = "if (a &lt; b &amp;&amp; c &gt; d) print(&quot;it&#39;s&nbsp;on&quot;);\n"
	compare(b, "line", code)
	compare(b, "code", strings.Repeat(code, 100))
	compare(b, "prose", strings.Repeat("&laquo;&nbsp;D&eacute;j&agrave; l&rsquo;&eacute;t&eacute;&nbsp;&raquo; &mdash; the na&iuml;ve caf&eacute;&hellip; ", 100))
	compare(b, "numeric", strings.Repeat("&#1055;&#1088;&#1080;&#1074;&#1077;&#1090; &#x4E16;&#x754C;&#8217;", 100))
}

// BenchmarkReal decodes the texts of real pages that hold a reference.
func BenchmarkReal(b *testing.B) {
	var texts []string
	for _, doc := range testenv.Real(b, "pages") {
		z := xhtml.NewTokenizer(strings.NewReader(doc.HTML))
		for kind := z.Next(); kind != xhtml.ErrorToken; kind = z.Next() {
			if raw := string(z.Raw()); kind == xhtml.TextToken && html.UnescapeString(raw) != raw {
				texts = append(texts, raw)
			}
		}
	}
	compare(b, "pages", texts...)
}

func BenchmarkUnchanged(b *testing.B) {
	compare(b, "5B", "hello")
	compare(b, "60B", strings.Repeat("hello", 12))
	compare(b, "5MB", strings.Repeat("hello", 1e6))
}

// BenchmarkHuge shows linear time: each shape has the same speed at both sizes.
func BenchmarkHuge(b *testing.B) {
	for _, shape := range hugeShapes {
		for name, size := range map[string]int{"500KB": 500e3, "5MB": 5e6} {
			raw := shape.head + strings.Repeat(shape.unit, size/len(shape.unit))
			b.Run(shape.name+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					String(BodyText, raw)
				}
			})
		}
	}
}
