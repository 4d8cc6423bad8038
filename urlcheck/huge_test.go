package urlcheck_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// Each shape is a head, a unit that is repeated, and a tail.
var hugeShapes = []struct{ name, head, unit, tail string }{
	{"host", "http://", "a", "/"},
	{"labels", "app://", "a.", "b/"},
	{"idn", "http://", "é日", "/"},
	{"idn-escaped", "http://", "%C3%A9", "/"},
	{"ipv4", "http://", "0", "1/"},
	{"ipv6", "http://[", "0:", "]/"},
	{"port", "http://a:", "0", "1/"},
	{"at", "http://", "a@", "a/"},
	{"scheme", "", "A", ":"},
	{"slashes", "http:", `\`, "a"},
	{"percent", "/", "%", ""},
	{"escapes", "/", "%41", ""},
	{"ampersand", "?", "&", ""},
	{"hash", "", "#", ""},
	{"newlines", "/", "a\n", ""},
	{"dots", "", "a/../../", ""},
	{"file", "file:///", "a/", ""},
	{"base64", "data:image/png;base64,", "QUJD", ""},
	{"base64-wrapped", "data:image/png;base64,", "QUJD\n ", ""},
	{"data-parameters", "data:a/b", `; a="`, ","},
	{"srcset", "", "a 1x,", ""},
	{"descriptor", "a ", "1", "x"},
}

// everything returns a function that takes raw through the whole package.
func everything(tb testing.TB) func(raw string) {
	base := mustParse(tb, httpsBase)
	checker := mustCompile(tb, urlcheck.Rules{
		Schemes: words("http app data"), Relative: true, Userinfo: true,
		DenyHosts: words("*.example"), DataTypes: words("image/png"), DataBytes: 1,
	})
	return func(raw string) {
		_ = urlcheck.Validate(raw)
		for c := range urlcheck.Srcset(raw) {
			urlcheck.Scheme(c.URL)
		}
		u, _ := urlcheck.Parse(urlcheck.CompactData(raw))
		_ = checker.Check(u)
		_, _ = base.Resolve(u.Normalize())
	}
}

func TestHugeInputsAllocateInProportion(t *testing.T) {
	const size = 1 << 20
	run := everything(t)
	for _, shape := range hugeShapes {
		raw := shape.head + strings.Repeat(shape.unit, size/len(shape.unit)) + shape.tail
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		run(raw)
		runtime.ReadMemStats(&after)
		if ratio := (after.TotalAlloc - before.TotalAlloc) / size; ratio > 50 {
			t.Errorf("%s: allocated %d times its size", shape.name, ratio)
		}
	}
}

// Throughput that holds from one size to the next shows linear time.
func BenchmarkHuge(b *testing.B) {
	run := everything(b)
	for _, shape := range hugeShapes {
		for _, megabytes := range []int{1, 10} {
			raw := shape.head + strings.Repeat(shape.unit, megabytes<<20/len(shape.unit)) + shape.tail
			b.Run(fmt.Sprintf("%s/%dMB", shape.name, megabytes), func(b *testing.B) {
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					run(raw)
				}
			})
		}
	}
}

func BenchmarkDataImage(b *testing.B) {
	for name, end := range map[string]string{"plain": "", "wrapped": "\r\n"} {
		raw := "data:image/png;base64," + strings.Repeat(strings.Repeat("QUJD", 19)+end, 50_000)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(raw)))
			b.ReportAllocs()
			for b.Loop() {
				mustParse(b, urlcheck.CompactData(raw))
			}
		})
	}
}
