package infer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/audit/store"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func export(records []string) []byte {
	var lines bytes.Buffer
	for _, record := range records {
		_ = json.NewEncoder(&lines).Encode(map[string]string{"html": record}) // Strings always encode.
	}
	return lines.Bytes()
}

func inferFrom(tb testing.TB, minRecords int, jsonl io.Reader) Result {
	tb.Helper()
	return Run(tb.Context(), Config{
		Sources: []string{"-"}, Options: store.Options{Kind: store.JSONL, Stdin: jsonl}, MinRecords: minRecords,
		Problem: func(err error) { tb.Error(err) }, Progress: func(int, float64) {},
	})
}

func infer(tb testing.TB, minRecords int, records ...string) string {
	tb.Helper()
	return string(inferFrom(tb, minRecords, bytes.NewReader(export(records))).YAML)
}

var suggestion = regexp.MustCompile(`(?m)^( *)# `)

func withSuggestions(file string) string { return suggestion.ReplaceAllString(file, "$1") }

func load(t *testing.T, file string) *sanitize.Sanitizer {
	t.Helper()
	p, err := policy.Parse([]byte(file))
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	s, err := sanitize.New(sanitize.Config{Policy: p, MaxFindings: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func clean(t *testing.T, file, src string) string {
	t.Helper()
	out, err := load(t, file).HTML(src)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestFiles(t *testing.T) {
	for _, c := range []struct {
		about      string
		minRecords int
		records    []string
		want       string
	}{
		{"text", 1, []string{"a < b"}, "strict\n"},
		{"what a preset keeps", 1, []string{`<b title=a>b</b><a href=/ rel=nofollow>`}, "basic\n"},
		{"an image takes URL rules", 1, []string{`<img src=/a.png>`}, "ugc\n"},
		{"the floor", 1, []string{
			`<p onclick=a() form=f style="behavior:url(a)"><script><h1></script><object data=/a></object><template><h2></template>`,
			`<iframe src="http://a.example"></iframe><b cite="javascript:a()" src="data:text/html,a">`,
		}, "basic\n"},
		{"records are counted, not uses", 1, []string{`<h1 class="a a">a</h1><h1 class=a>`, `<h1 class=b>`}, `basic
elements:
  h1:  # 2 records
    classes:
      - a  # 1 record
      - b  # 1 record
`},
		{"one rule for several", 2, []string{`<p class="a wp-image-1 col-1 col-md-1">`, `<b class="a wp-image-20 col-2 col-md-1 rare">`}, `basic
elements:
  "*":
    classes:
      - a  # 2 records
      - col-md-1  # 2 records
      - "wp-image-*"  # 2 records
`},
		{"one colour is no reason for rich", 1, []string{`<p style="color:red;cursor:wait">`, `<p style="color:blue">`}, `basic
elements:
  "*":
    attributes:
      style: {}  # 2 records
styles:
  - color  # 2 records
  # - cursor  # 1 record: not known to be harmless
`},
		{"a sheet brings its classes", 1, []string{`<style>.a{color:red} @import "a";</style><p class=a>`, `<p class=b>`}, `basic
elements:
  p:
    classes:
      - b  # 1 record
style-sheets: true  # 1 record
styles:
  - color  # 1 record
`},
		{"a sheet with nothing to keep", 1, []string{`<style>p{position:fixed}</style><template><style>p{color:red}</style></template><p popovertarget=a>`}, "basic\n"},
		{"custom attributes", 1, []string{`<p data-id=1 data-a="f()">`, `<p data-id="<b>">`}, `basic
elements:
  p:
    attributes:
      # data-a: {}  # 1 record: ` + reasons[activeValue] + `
      data-id: {pattern: '` + plainText + `'}  # 1 record; 1 record with other values would need {}: ` + reasons[activeValue] + "\n"},
		{"style needs a property", 2, []string{`<p style="color:red">`, `<p style="float:left">`}, "basic\n"},
		{"a frame needs a host", 2, []string{`<iframe src=https://a.example frameborder=0>`, `<iframe src=https://b.example frameborder=0>`}, "basic\n"},
		{"suggestions", 1, []string{`<a href=ftp://a.example target=_top data-method=post class="js-go modal">a</a><button class=b>`}, `basic
elements:
  a:
    attributes:
      # data-method: {}  # 1 record: the page's scripts may act on it
      # target:
        # - _top  # 1 record: changes how the page behaves
    classes:
      # - js-go  # 1 record: the page's scripts may act on it
      # - modal  # 1 record: the page's CSS may lay it over the page
  # button:  # 1 record: a form can pose as the page's own
    # classes:
      # - b  # 1 record: only risky markup needs it
urls:
  link:
    schemes:
      # - ftp  # 1 record: no preset allows such URLs
      - http  # from basic
      - https  # from basic
      - mailto  # from basic
      - tel  # from basic
`},
	} {
		file := infer(t, c.minRecords, c.records...)
		if _, got, _ := strings.Cut(file, "\nextends: "); got != c.want {
			t.Errorf("%s: got\n%s", c.about, got)
		}
	}
}

func TestHarmlessMarkupIsKept(t *testing.T) {
	for _, c := range [][2]string{
		{`<video controls=""><source src="/a.mp4"></video>`},
		{`<a href="/" target="_blank" rel="noopener nofollow">a</a>`},
		{`<table><tbody><tr><td width="auto" align="middle">a</td></tr></tbody></table>`},
		{`<p name="b675" data-credit="Zoë B/AOL" wotshield="true" contenteditable="false">a</p>`},
		{`<img src="/a" data-srcset="https://a.example/a.png 1x, /b.png 2x">`},
		{`<math><mo form="prefix">-</mo></math>`},
		{`<p style="position: absolute; top: -900px">a</p>`},
		{`<img src="cid:logo" loading="lazy">`},
		{`<p class="null true 1e3 größe">a</p>`},
		{`<svg viewBox="0 0 1 1"><title>a</title></svg>`},
		{`<map name="user-content-m"><area href="/"></map>`, `<map name="user-content-m"><area href="/" rel="nofollow"></map>`},
	} {
		src, want := c[0], c[1]
		if want == "" {
			want = src
		}
		if got := clean(t, infer(t, 1, src), src); !strings.Contains(got, want) {
			t.Errorf("%s becomes %s", src, got)
		}
	}
}

func TestRiskyMarkupIsOnlySuggested(t *testing.T) {
	for src, risky := range map[string]string{
		`<iframe src="https://a.example/" frameborder="0"></iframe>`: `src="https://a.example/" frameborder`,
		`<form action="/a"><input name="a"></form>`:                  `<input name`,
		`<p data-controller="a">`:                                    "data-controller",
		`<p hx-get="/a">`:                                            "hx-get",
		`<p x-init="a">`:                                             "x-init",
		`<p is="a-b">`:                                               "is=",
		`<p data-bs-title="a">`:                                      "data-bs-title",
		`<p data-wp-interactive="a">`:                                "data-wp",
		`<p data-hx-get="a">`:                                        "data-hx",
		`<p jsaction="a">`:                                           "jsaction",
		`<p data-src="https://a.example/a.js">`:                      "data-src",
		`<img src="/a" data-src="javascript:a">`:                     "data-src",
		`<p data-a="{{a}}">`:                                         "data-a",
		`<a-b>a</a-b>`:                                               "<a-b",
		`<p contenteditable>`:                                        "contenteditable",
		`<p class="ng-include:a">`:                                   "ng-include",
		`<p class="position-fixed">`:                                 "fixed",
		`<p style="pointer-events:none">`:                            "pointer-events",
		`<p style="--brand:red">`:                                    "--brand",
		`<a href="/" rel="noreferrer opener">a</a>`:                  " opener",
		`<a href="/" ping="/a">a</a>`:                                "ping",
		`<a href="ms-word:a">a</a>`:                                  "ms-word",
		`<a href="data:image/png,a">a</a>`:                           "data:",
		`<img src="data:image/svg+xml,a">`:                           "data:",
		`<video src="/a" autoplay></video>`:                          "autoplay",
	} {
		file := infer(t, 1, src)
		if got := clean(t, file, src); strings.Contains(got, risky) {
			t.Errorf("%s is kept: %s", src, got)
		}
		if got := clean(t, withSuggestions(file), src); !strings.Contains(got, risky) {
			t.Errorf("%s is not suggested: %s\n%s", src, got, file)
		}
	}
}

func TestCustomValuesAreLimited(t *testing.T) {
	file := infer(t, 1, `<p data-a="1">`)
	for _, value := range []string{"a<img>", "javascript:name", "//a.example", "#admin", "a()", "a`b`", "a{{b}}", "a=b", "[1]", `a\u003c`} {
		if got := clean(t, file, `<p data-a="`+value+`">`); got != "<p></p>" {
			t.Errorf("got %s", got)
		}
	}
}

func TestCustomValuesMayBeData(t *testing.T) {
	attribute := func(value string) string { return `<p data-a="` + strings.ReplaceAll(value, `"`, "&quot;") + `"></p>` }
	kept := []string{attribute(`[["a","https://example.com/",{"b":1}]]`), attribute("image://a1"), attribute("text")}
	file := infer(t, 1, kept...)
	if got, want := clean(t, file, strings.Join(kept, "")), strings.Join(kept, ""); got != want {
		t.Errorf("got %s under\n%s", got, file)
	}
	for _, value := range []string{`["<img>"]`, `["javascript:a"]`, `["{{a}}"]`, `["\u003c"]`, `{"a":1}`, "javascript://a%0ab", "https://a.example"} {
		if got := clean(t, file, attribute(value)); got != "<p></p>" {
			t.Errorf("got %s", got)
		}
	}
}

func TestRelativeImagesOnEmail(t *testing.T) {
	src := `<body bgcolor=red link=red vlink=red><style>p{color:red}</style><center><font face=a color=red size=1><img src="/a.png"><img src=cid:a>` +
		`<table bgcolor=red border=1 cellpadding=1 cellspacing=1 align=center><td bgcolor=red style="` + strings.Join(policy.Email().Styles[:60], ":0;") + `:0">`
	if file := infer(t, 1, src); !strings.Contains(file, "extends: email") || !strings.Contains(clean(t, file, src), `src="/a.png"`) {
		t.Error(file)
	}
}

func TestNamesStayText(t *testing.T) {
	classes := []string{"a:", "#a", "'a", `"a\`, "[a]", "{a}", "a,b", "&a", "!a", "|", "%a", "-", "~", "---", "//a", "“a”", "\x1b[2J", "\u202ea", "\x7f", "\u009b"}
	src := `<p class="` + strings.NewReplacer(`"`, "&quot;", "&", "&amp;").Replace(strings.Join(classes, " ")) + "\" tabindex=\"1\nid-prefix: ''\">"
	file := infer(t, 1, src, "<p class=\"* a* a\u2028b a\u0085b\"><iframe src=https://*></iframe><iframe src=https://*.example></iframe>")
	if strings.ContainsFunc(file, func(r rune) bool { return r != '\n' && (r < ' ' || r > '~') && r != '“' && r != '”' }) {
		t.Errorf("a terminal would obey %q", file)
	}
	p, err := policy.Parse([]byte(withSuggestions(file)))
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	slices.Sort(classes)
	if got := slices.Sorted(slices.Values(p.Elements["p"].Classes)); !slices.Equal(got, classes) || p.IDPrefix == "" || len(p.Iframes.Hosts) > 0 {
		t.Errorf("got the classes %q from\n%s", got, file)
	}
}

// flood returns records that each have n classes of their own.
func flood(records, n int) (all []string) {
	for i := range records {
		var b strings.Builder
		for j := range n {
			fmt.Fprintf(&b, `<p class="c%dx%d">`, i, j)
		}
		all = append(all, b.String())
	}
	return all
}

func TestEndlessNames(t *testing.T) {
	common := slices.Repeat([]string{`<p class="common">`}, 3)
	for about, c := range map[string]struct {
		records []string
		note    string
	}{
		"more than a file holds":   {flood(10, 1000), "no room"},
		"more than a record holds": {flood(1, maxSightings+1), "too many distinct names"},
		"more than a tally holds":  {flood(maxNeeds/1000+5, 1000), "too many distinct names"},
	} {
		records := slices.Concat(common, c.records, []string{`<p class="late">`, `<p class="late">`}, common)
		file := infer(t, 1, records...)
		for _, want := range []string{c.note, "- common  # 6 records", "- late  # 2 records"} {
			if !strings.Contains(file, want) {
				t.Errorf("%s: no %q in\n%.1000s", about, want, file)
			}
		}
		if load(t, file); file != infer(t, 1, records...) {
			t.Errorf("%s: a second run differs", about)
		}
	}
}

func TestTallyIsBounded(t *testing.T) {
	counted := tally{counts: map[need]*count{}}
	for i := range 3 * maxNeeds {
		counted.add([]sighting{{need{kind: className, name: fmt.Sprint(i)}, 1}})
		if len(counted.counts) > maxNeeds {
			t.Fatalf("%d needs", len(counted.counts))
		}
	}
}

func BenchmarkEndlessNames(b *testing.B) {
	for _, records := range []int{1000, 10_000} {
		data := export(flood(records, 100))
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				inferFrom(b, 1, bytes.NewReader(data))
			}
		})
	}
}
