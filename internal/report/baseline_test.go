package report

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func TestBaselineVersions(t *testing.T) {
	const fixture, src = "testdata/baseline-v1.json", "<p><x a>"
	file, row := Record{Path: "posts/a.html"}, Record{Path: "posts", Key: "7\xff"}
	var made Baseline
	made.Add(file, src, []sanitize.Finding{at(src, "<x a>"), at(src, "<x a>")})
	made.Add(row, src, []sanitize.Finding{at(src, "<p>")})
	path := filepath.Join(t.TempDir(), "b.json")
	if err := made.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	b, err := ReadBaseline(path)
	if err != nil {
		t.Fatal(err)
	}
	checkBaseline(t, b, file, row)
	if b, err = ReadBaseline(fixture); err != nil {
		t.Fatal(err)
	}
	row.Field = "body"
	checkBaseline(t, b, file, row)
}

func checkBaseline(t *testing.T, b *Baseline, file, row Record) {
	t.Helper()
	absolute, _ := filepath.Abs(file.Path)
	const moved = "new\r\n\r\n<x b><p><x\r\n  a>"
	old, changed, p := at(moved, "<x\r\n  a>"), at(moved, "<x b>"), at(moved, "<p>")
	old.Severity = sanitize.Error
	otherRule := old
	otherRule.Rule = "other"
	for name, c := range map[string]struct {
		record   Record
		findings []sanitize.Finding
		fresh    int
	}{
		"moved and wrapped": {file, []sanitize.Finding{old, old}, 0},
		"absolute path":     {Record{Path: absolute}, []sanitize.Finding{old}, 0},
		"one more":          {file, []sanitize.Finding{old, old, old}, 1},
		"changed":           {file, []sanitize.Finding{changed, otherRule}, 2},
		"other file":        {Record{Path: "b.html"}, []sanitize.Finding{old}, 1},
		"same row":          {row, []sanitize.Finding{p}, 0},
		"other row":         {Record{Path: "posts", Key: "7\xfe"}, []sanitize.Finding{p}, 1},
	} {
		if got := b.Filter(c.record, moved, c.findings); len(got) != c.fresh {
			t.Errorf("%s: %d new findings, want %d", name, len(got), c.fresh)
		}
	}
}

func lintText(t testing.TB, src string) []sanitize.Finding {
	s, err := sanitize.New(sanitize.Config{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := s.Lint(src)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

// The first release wrote the baseline, of the file beside it.
func TestRelease1BaselineStillMatches(t *testing.T) {
	b, err := ReadBaseline("testdata/release1.baseline.json")
	src, readErr := os.ReadFile("testdata/release1.html")
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	record, text := Record{Path: "release1.html"}, string(src)
	findings := lintText(t, text)
	if fresh := b.Filter(record, text, findings); len(fresh) > 0 || len(findings) < 30 {
		t.Errorf("of %d findings, these are new: %+v", len(findings), fresh)
	}
	text = strings.Replace(text, "if (a > b)", "if (a > c)", 1)
	if fresh := b.Filter(record, text, lintText(t, text)); len(fresh) != 1 {
		t.Errorf("with other code, these are new: %+v", fresh)
	}
}

// The first release wrote the fixture, with --policy email --block-remote-images.
func TestRelease1BaselineKnowsLaterRules(t *testing.T) {
	const src = `<img src="https://a.example/x" alt=a><p style="background:url(https://a.example/y)">b</p>`
	b, err := ReadBaseline("testdata/release1-mail.baseline.json")
	if err != nil {
		t.Fatal(err)
	}
	p := policy.Email()
	p.BlockRemoteImages()
	s, err := sanitize.New(sanitize.Config{Policy: p})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{src: 0, strings.ReplaceAll(src, "a.example", "b.example"): 2} {
		r, _ := s.Lint(text)
		r.Findings = append(r.Findings, sanitize.Finding{Rule: "hidden-shown"}, sanitize.Finding{Rule: "host-attribute"})
		if fresh := b.Filter(Record{Path: "mail.html"}, text, r.Findings); len(fresh) != want {
			t.Errorf("%s: these are new: %+v", text, fresh)
		}
	}
}

// The first release wrote the fixture, of these two files, with --policy email.
func TestRelease1EntriesCoverTheWarningsInThem(t *testing.T) {
	files := map[string]string{
		"sheet.html": `<body style="tab-interval:1pt"><style>p{color:red;zoom:2;position:fixed}</style>`,
		"tags.html":  `<span class="a b">a</span><p style="z-index:2;color:red" onclick=go()>b</p><form method=post></form><td><td>`,
	}
	b, err := ReadBaseline("testdata/release1-parts.baseline.json")
	if err != nil {
		t.Fatal(err)
	}
	s, err := sanitize.New(sanitize.Config{Policy: policy.Email()})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, with, want string }{
		{"", "", ""},
		{"<span class", "\r\n<span\r\n  title=new class", ""},
		{"a b", "a c", "class-not-allowed"},
		{"<form", `<span class="a b"></span><form`, "class-not-allowed"},
		{"post", "get", "element-not-allowed"},
		{"1pt", "2pt", "css-not-allowed"},
		{"z-index:2", "z-index:3", "css-not-allowed"},
		{"</style>", "</style><style>p{zoom:2}</style>", "css-not-allowed"},
		{"</style>", "</style><x></x>", "element-not-allowed"},
		{"zoom:2", "width:expression(go())", "script-css"},
		{"go()", "other()", "event-handler"},
	} {
		var fresh []string
		for path, text := range files {
			text = strings.Replace(text, c.old, c.with, 1)
			r, _ := s.Lint(text)
			for _, f := range b.Filter(Record{Path: path}, text, r.Findings) {
				if f.Severity > sanitize.Info {
					fresh = append(fresh, f.Rule)
				}
			}
		}
		if got := strings.Join(fresh, " "); got != c.want {
			t.Errorf("with %q, these are new: %q, want %q", c.with, got, c.want)
		}
	}
}

func TestABaselineCoversAllContent(t *testing.T) {
	long := strings.Repeat("/* filler */", 10_000)
	for _, src := range []string{
		"<script>" + long + "@</script>", "<style>" + long + "@</style>", "<svg><script>a<!--</script>-->@</script>", "<p onclick='" + long + "@'></p>",
		"<svg>" + strings.Repeat("<script>", 3*maxNesting) + "@",
	} {
		var b Baseline
		b.Add(Record{}, src, lintText(t, src))
		for with, want := range map[string]bool{"\r\n@": false, "go()": true} {
			changed := strings.Replace(src, "@", with, 1)
			if fresh := b.Filter(Record{}, changed, lintText(t, changed)); len(fresh) > 0 != want {
				t.Errorf("%.20s with %q: %d new findings", src, with, len(fresh))
			}
		}
	}
}

func TestBadBaselines(t *testing.T) {
	for data, want := range map[string]string{
		"":                              "line 1: not JSON",
		"{\n\n<<<<<<< HEAD\n":           "line 3: not JSON",
		`{"version":3,"findings":{}}`:   "version 3 needs a newer",
		`{}`:                            `no "version"`,
		`[]`:                            "not a file from --write-baseline",
		`{"version":1,"findings":[{}]}`: "entry 1",
	} {
		if err := new(Baseline).parse(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}

// The speed must not fall with the depth.
func BenchmarkNestedFingerprints(b *testing.B) {
	for _, depth := range []int{20, 200} {
		src := "<svg>" + strings.Repeat("<script>", depth) + strings.Repeat("a", 1<<20)
		findings := lintText(b, src)
		b.Run(strconv.Itoa(depth), func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				new(Baseline).Add(Record{}, src, findings)
			}
		})
	}
}
