package urlcheck_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func mustCompile(tb testing.TB, rules urlcheck.Rules) *urlcheck.Checker {
	tb.Helper()
	c, err := rules.Compile()
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func TestCheck(t *testing.T) {
	for name, c := range map[string]struct {
		rules    urlcheck.Rules
		accepted []string
		refused  []refusal
	}{
		"zero": {refused: []refusal{{"", urlcheck.DeniedRelative, 0}, {"https://a", urlcheck.DeniedScheme, 0}}},
		"schemes": {
			urlcheck.Rules{Schemes: words("HTTPS mailto")},
			words("HTTPS://a mailto:a@b"),
			[]refusal{
				{"http://a", urlcheck.DeniedScheme, 0}, {" java\tscript:f()", urlcheck.DeniedScheme, 0},
				{"//a", urlcheck.DeniedRelative, 0}, {"https://@a", urlcheck.DeniedUserinfo, 8},
			},
		},
		"relative only": {
			urlcheck.Rules{Relative: true},
			words("/a # ?a a /%2Fa /.//a"),
			[]refusal{{"//a", urlcheck.DeniedScheme, 0}, {`/\a`, urlcheck.DeniedScheme, 0}, {"/\n/a", urlcheck.DeniedScheme, 0}},
		},
		"userinfo": {rules: urlcheck.Rules{Schemes: words("ftp"), Userinfo: true}, accepted: words("ftp://u:p@a")},
		"allow": {
			urlcheck.Rules{
				Schemes: words("https mailto"), Relative: true,
				AllowHosts: words("Example.com. *.bücher.example 2001:DB8::1"), DenyHosts: words("old.bücher.example"),
			},
			words("/a mailto:a@b https://example.com:8443 //EXAMPLE.com. //a.b.BÜCHER.example //[2001:db8:0::1]"),
			[]refusal{
				{"//www.example.com", urlcheck.DeniedHost, 2}, {"//notexample.com", urlcheck.DeniedHost, 2},
				{"//example.com.a", urlcheck.DeniedHost, 2}, {"//bücher.example", urlcheck.DeniedHost, 2},
				{"//old.xn--bcher-kva.example", urlcheck.DeniedHost, 2}, {`https://a\@example.com`, urlcheck.DeniedHost, 8},
				{"//.", urlcheck.DeniedHost, 2},
			},
		},
		"data": {
			urlcheck.Rules{Schemes: words("data"), DataTypes: words("image/PNG"), DataBytes: 3},
			words("data:image/png;base64,AAAA data:image/png,%00%00%00#long data:image/png;a=b;BASE64,AA%20A%3D"),
			[]refusal{
				{"data:image/png;base64,AAAAAA==", urlcheck.DeniedDataSize, 22}, {"data:image/png,a?bc", urlcheck.DeniedDataSize, 15},
				{"data:text/html;image/png,a", urlcheck.DeniedDataType, 5}, {"data:image/%70ng,a", urlcheck.DeniedDataType, 5},
				{"data:image/png", urlcheck.DeniedDataType, 5}, {"data:image/png#,a", urlcheck.DeniedDataType, 5},
			},
		},
		"data types without the scheme": {
			rules:   urlcheck.Rules{DataTypes: words("image/png")},
			refused: []refusal{{"data:image/png,a", urlcheck.DeniedScheme, 0}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			checker := mustCompile(t, c.rules)
			for _, raw := range c.accepted {
				u := mustParse(t, raw)
				var err error
				if allocs := testing.AllocsPerRun(10, func() { err = checker.Check(u) }); err != nil || allocs != 0 {
					t.Errorf("Check(%q) = %v with %v allocations", raw, err, allocs)
				}
			}
			for _, r := range c.refused {
				r.check(t, checker.Check(mustParse(t, r.raw)))
			}
		})
	}
}

func TestNoSpellingDodgesADeniedHost(t *testing.T) {
	checker := mustCompile(t, urlcheck.Rules{
		Schemes: words("http ssh"), Relative: true, DenyHosts: words("bad.example *.bad.example 0xc0000201 [2001:db8::1]"),
	})
	for _, start := range words(`http:// http: // \\ ssh://`) {
		for _, host := range words("bad.example BAD.example. bad.example.. %62ad%2Eexample ｂａｄ。example b\u00adad.example " +
			".bad.example a..bad.example bad.example:1 192.0.2.1 192.0.2.1.. 192.513 0300.0.2.1 3221225985 3221225985.. " +
			"[::ffff:192.0.2.1] [2001:DB8:0::1]") {
			if err := checker.Check(mustParse(t, start+host)); !errors.Is(err, urlcheck.DeniedHost) {
				t.Errorf("%s%s: got %v", start, host, err)
			}
		}
		for _, host := range words("notbad.example bad.example.com example 192.0.2.10 [::1]") {
			if err := checker.Check(mustParse(t, start+host)); err != nil {
				t.Errorf("%s%s: %v", start, host, err)
			}
		}
	}
}

func TestCompileRefuses(t *testing.T) {
	refuses := func(field string, rules urlcheck.Rules) {
		t.Helper()
		_, err := rules.Compile()
		if e, ok := errors.AsType[*urlcheck.RuleError](err); !ok || e.Field != field || !strings.Contains(err.Error(), e.Value) {
			t.Errorf("%+v: got %v, want an error in %s", rules, err, field)
		}
	}
	for _, host := range words(" * *. . .a.example a..b *a.example a.*.example https://a.example a.example/ a.example:80 " +
		"a,b a␣b u@a *.192.0.2.1 192.0.2.0/24 1.2.3.4.5 [::1") {
		refuses("AllowHosts", urlcheck.Rules{AllowHosts: []string{host}})
		refuses("DenyHosts", urlcheck.Rules{DenyHosts: []string{host}})
	}
	for _, scheme := range words(" https: https:// 1a *s") {
		refuses("Schemes", urlcheck.Rules{Schemes: []string{scheme}})
	}
	for _, mediaType := range words(" png image/ image/* image/png;base64") {
		refuses("DataTypes", urlcheck.Rules{DataTypes: []string{mediaType}})
	}
	refuses("DataBytes", urlcheck.Rules{DataBytes: -1})
}

func TestUseNames(t *testing.T) {
	if got := fmt.Sprint(urlcheck.Link, urlcheck.Media, urlcheck.Embed, urlcheck.Embed+1); got != "link media embed use-3" {
		t.Error(got)
	}
}

func BenchmarkCheck(b *testing.B) {
	u := mustParse(b, "https://img.cdn.site0.example/a.png")
	for _, n := range []int{10, 100_000} {
		rules := urlcheck.Rules{Schemes: words("https")}
		for i := range n {
			rules.AllowHosts = append(rules.AllowHosts, fmt.Sprintf("*.site%d.example", i))
		}
		checker := mustCompile(b, rules)
		b.Run(fmt.Sprint(n, "-hosts"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := checker.Check(u); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
