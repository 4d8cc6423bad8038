package verdict

import (
	"html"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

func weigh(declaration string) (int, bool) {
	property, value, _ := strings.Cut(declaration, ": ")
	return DeclarationWeight(property, value)
}

func TestDeclarationCaps(t *testing.T) {
	for declaration, want := range map[string]bool{
		"font: bold 12px/1.4 Helvetica, Arial, sans-serif":                  true,
		`font-family: "O'Neil Sans", 'Open Sans', a, b, c, d, e, f, g`:      true,
		"border-top: 1px solid rgb(204, 204, 204)":                          true,
		"background: #fff url(https://example.com/a/b/c.png) no-repeat 0 0": true,
		"margin: inherit":               true,
		"animation: initial initial #a": false,
		"-webkit-mso-font: " + strings.Repeat("normal ", 8) + "#a": false,
		"background: " + strings.Repeat("0/0 ", 4) + "#a":          false,
		"color: " + strings.Repeat(",", maxDeclarationBytes):       false,
		`color: a\5c 61`: false,
		`color: 'a' "';font:initial initial;a:'"`: false,
	} {
		if _, ok := weigh(declaration); ok != want {
			t.Errorf("%.60s: asked is %t", declaration, ok)
		}
	}
}

func TestRealStylesAreUnderTheCaps(t *testing.T) {
	var scanner css.Scanner
	for _, kind := range []string{"rich", "email", "paste", "articles", "pages", "comments"} {
		for _, doc := range testenv.Real(t, kind) {
			total, seen := 0, map[string]bool{}
			for _, style := range doc.Styles() {
				for d := range scanner.Declarations(style, func(u string) (string, bool) { return u, true }) {
					weight, ok := DeclarationWeight(d.Property, d.Value)
					if !ok {
						t.Errorf("%s: %.80s is not asked about", d.Property, d.Value)
					} else if !seen[d.Property+d.Value] {
						seen[d.Property+d.Value], total = true, total+weight
					}
				}
			}
			if total > StyleAllowance/4 {
				t.Errorf("%s weighs %d", doc.Name, total)
			}
		}
	}
}

// BenchmarkDeclarationWeight asks the costliest questions that the caps let
// through. A document takes bluemonday at most StyleAllowance times the highest ns/weight.
func BenchmarkDeclarationWeight(b *testing.B) {
	for _, property := range []string{"font", "background", "animation", "transition", "grid", "color", "font-family"} {
		policy := bluemonday.NewPolicy().AllowElements("p").AllowStyles(property).Globally()
		for _, unit := range []string{"normal ", "none ", "0 ", "a ", ","} {
			declaration, weight := "", 0
			for value := unit + "#a"; ; value = unit + value {
				w, ok := DeclarationWeight(property, value)
				if !ok {
					break
				}
				declaration, weight = property+": "+value, w
			}
			b.Run(property+"/"+unit, func(b *testing.B) {
				for b.Loop() {
					policy.Sanitize(`<p style="` + html.EscapeString(declaration) + `">`)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*weight), "ns/weight")
			})
		}
	}
}
