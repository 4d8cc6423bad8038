package css

import (
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"
	bm "github.com/microcosm-cc/bluemonday/css"
)

var everyday = []string{
	"color: red",
	"font: bold 12px/1.4 Helvetica, Arial, sans-serif",
	`font: normal normal 400 14px/1.5 "Helvetica Neue", Helvetica, Arial, sans-serif`,
	"font: 14px/1.5 -apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif",
	`font-family: "O'Neil Sans", 'Open Sans'`,
	"margin: 0 auto 10px auto",
	"border: 1px solid #eee",
	"border-top: 1px solid rgb(204, 204, 204)",
	`background: #fff url("https://example.com/a.png") no-repeat 0 0`,
	"transition: color 0.2s ease-in-out, opacity 0.2s linear",
}

var ruinous = []string{
	"animation: " + strings.Repeat("initial ", 8) + "#a",
	"-webkit-mso-font: " + strings.Repeat("normal ", 12) + "#a",
	"font: " + strings.Repeat("a ", 40) + "#a",
	"background: " + strings.Repeat("0/0 ", 12) + "#a",
	"margin: " + strings.Repeat("0 ", 2000),
	"color: " + strings.Repeat(",", 8000),
	`color: a\5c 61`,
	`color: 'a' "';font:initial initial;a:'"`,
}

func askCost(tb testing.TB, style string) (Declaration, int, bool) {
	tb.Helper()
	d := scan(style)[0]
	if d.Problem != None {
		tb.Fatalf("%.60q: %v", style, d.Problem)
	}
	cost, ok := AskCost(d.Property, d.Value)
	if cost < 1 || cost > MaxAskCost {
		tb.Errorf("%.60q costs %d", style, cost)
	}
	return d, cost, ok
}

func TestAskCost(t *testing.T) {
	for _, style := range everyday {
		if _, _, ok := askCost(t, style); !ok {
			t.Errorf("%s cannot be asked", style)
		}
	}
	for _, style := range ruinous {
		if _, _, ok := askCost(t, style); ok {
			t.Errorf("%.60s can be asked", style)
		}
	}
}

func TestRealStylesCanBeAsked(t *testing.T) {
	for _, style := range realStyles(t, "rich", "email", "paste", "articles", "pages") {
		for _, d := range scan(style) {
			if _, ok := AskCost(d.Property, d.Value); d.Problem == None && !ok {
				t.Errorf("%s: %.80s cannot be asked", d.Property, d.Value)
			}
		}
	}
}

var shorthands = strings.Fields(`animation background border border-top border-right border-bottom border-left
	border-image column-rule columns flex flex-flow font grid grid-area list-style margin outline text-decoration transition`)

// TestSearchMirrorsBluemonday fails if a shorthand's words or longhands change.
func TestSearchMirrorsBluemonday(t *testing.T) {
	words := strings.Fields(`initial inherit none auto normal 0 1 1px 1s 1/2 / red solid a a, bold row wrap
		repeat left underline disc inside thin ease #a`)
	r := rand.New(rand.NewPCG(7, 8))
	for _, property := range shorthands {
		for range 300 {
			value := words[r.IntN(len(words))]
			for range 1 + r.IntN(2) {
				value += " " + words[r.IntN(len(words))]
			}
			s := newSearch(property, value)
			got := len(s.words) > 0 && s.from(0).accepted
			if want := bm.GetDefaultHandler(property)(value); got != want {
				t.Errorf("%s: %s: got %v, want %v", property, value, got, want)
			}
		}
	}
}

// BenchmarkAskCost asks the costliest questions of each shape that AskCost lets
// through. "real/estimate" should stay below 1.
func BenchmarkAskCost(b *testing.B) {
	styles := append([]string(nil), everyday...)
	largest := func(property, unit string) {
		last := ""
		for n := 1; ; n += 1 + n/10 {
			style := property + ": " + strings.Repeat(unit, n) + "#a"
			if _, _, ok := askCost(b, style); !ok {
				styles = append(styles, last)
				return
			}
			last = style
		}
	}
	for _, property := range shorthands {
		for _, unit := range []string{"initial ", "0 ", "a ", "red, "} {
			largest(property, unit)
		}
	}
	for _, property := range []string{"color", "font-family", "box-shadow", "perspective-origin", "grid-template-columns"} {
		for _, unit := range []string{",", "a", "red,", "0 ", `url("")`, "''", "0 0 0 0 0 0,", "[]", "/"} {
			largest(property, unit)
		}
	}
	for _, style := range styles {
		d, cost, ok := askCost(b, style)
		if !ok {
			b.Fatalf("%s cannot be asked", style)
		}
		policy := bluemonday.NewPolicy()
		policy.AllowElements("p").AllowStyles(d.Property).Globally()
		question := `<p style="` + html.EscapeString(style) + `">`
		b.Run(style[:min(len(style), 36)], func(b *testing.B) {
			for b.Loop() {
				AskCost(d.Property, d.Value)
				policy.Sanitize(question)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(1000*cost), "real/estimate")
		})
	}
}
