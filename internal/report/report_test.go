package report

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// at returns a finding on the last occurrence of marked in src.
func at(src, marked string) sanitize.Finding {
	f := sanitize.Finding{Rule: "r", Severity: sanitize.Warning, Message: "m", Start: strings.LastIndex(src, marked)}
	f.End = f.Start + len(marked)
	cursor := textpos.New(src)
	f.Line, f.Column = cursor.Advance(f.Start)
	f.EndLine, f.EndColumn = cursor.Advance(f.End)
	return f
}

func write(t *testing.T, format Format, files ...File) string {
	t.Helper()
	var out strings.Builder
	var sum Summary
	w := NewWriter(&out, format)
	for _, file := range files {
		part, err := format.Render(file)
		if err == nil {
			err = w.Add(file, part)
		}
		if err != nil {
			t.Fatal(err)
		}
		sum.Add(file)
	}
	if err := w.Close(sum); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEscape(t *testing.T) {
	for _, c := range [][3]string{ // input, Escape, EscapeLines
		{"é 日本 \uFFFD", "é 日本 \uFFFD", "é 日本 \uFFFD"},
		{"\x1b[2J\x7f\u009b", `\x1b[2J\x7f\u009b`, `\x1b[2J\x7f\u009b`},
		{"a\u202Eb\u2066\u061C\xff", `a\u202eb\u2066\u061c\xff`, `a\u202eb\u2066\u061c\xff`},
		{"a\tb\r\nc\rd", `a\tb\r\nc\rd`, "a\tb\r\nc\\rd"},
	} {
		if one, many := Escape(c[0]), EscapeLines(c[0]); one != c[1] || many != c[2] {
			t.Errorf("%q: got %q and %q", c[0], one, many)
		}
	}
}

func TestTextLayout(t *testing.T) {
	const src = "\n\n" + `<p>Hi <a href="jav&#x61;script:go()">there</a></p>` + "\r\nmore"
	f := at(src, "jav&#x61;script:go()")
	f.Rule, f.Severity, f.Message = "url-scheme", sanitize.Error, "link runs script"
	f.Detail, f.Action = `decodes to "javascript:go()"`, "removed href"
	const want = `error[url-scheme]: link runs script
 --> posts/42.html:3:16
  |
3 | <p>Hi <a href="jav&#x61;script:go()">there</a></p>
  |                ^^^^^^^^^^^^^^^^^^^^ decodes to "javascript:go()"
  = removed href

`
	if got := write(t, &Text{}, File{Path: "posts/42.html", Source: src, Findings: []sanitize.Finding{f}}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestCarets(t *testing.T) {
	long := strings.Repeat
	for _, c := range []struct {
		src, marked, line string
		indent, carets    int
	}{
		{"\uFEFF\t<x>", "<x>", "    <x>", 4, 3},
		{"日本🎉e\u0301<x 語>", "<x 語>", "日本🎉e\u0301<x 語>", 7, 6},
		{"👩‍👩‍👧<x>", "<x>", "👩‍👩‍👧<x>", 2, 3},
		{"a\r\x1b<x\ny>", "<x\ny>", `\x1b<x`, 4, 2},
		{"<b", "", "<b", 2, 1},
		{long("a", 999) + "<x>" + long("b", 999), "<x>", "..." + long("a", 48) + "<x>" + long("b", 49) + "...", 51, 3},
		{long("語", 999) + "<xy>", "<xy>", "..." + long("語", 48) + "<xy>", 99, 4},
		{"a<" + long("x", 999) + "b", "<" + long("x", 999), "a<" + long("x", 59) + "...", 1, 60},
	} {
		got := strings.Split(write(t, &Text{}, File{Source: c.src, Findings: []sanitize.Finding{at(c.src, c.marked)}}), "\n")
		if got[3][4:] != c.line || got[4][4:] != long(" ", c.indent)+long("^", c.carets) {
			t.Errorf("%.30q: got\n%s\n%s", c.src, got[3], got[4])
		}
	}
}

func TestNoFormatPassesControls(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"\x1b", "\u202E", "\u009b", "\x7f", "\r", "\n::error::x", "\xff", "\xe6", "語", "\u0301", "\t", "%0A", long}
	junk := func() (s string) {
		for range rng.IntN(40) {
			s += pieces[rng.IntN(len(pieces))]
		}
		return s
	}
	for range 300 {
		file := File{Path: junk(), Source: junk()}
		f := sanitize.Finding{Rule: "r", Severity: sanitize.Info, Line: 1, Message: junk(), Detail: junk(), Action: junk(), Host: junk()}
		f.Start = rng.IntN(len(file.Source) + 1)
		f.End = f.Start + rng.IntN(len(file.Source)-f.Start+1)
		file.Findings = []sanitize.Finding{f, f}
		if rng.IntN(2) == 0 {
			f.Rule, f.Attribute = "attribute-not-allowed", junk()
			file.Findings = slices.Repeat([]sanitize.Finding{f}, fewFindings)
		}
		for _, format := range []Format{&Text{}, JSON{}, &SARIF{}, GitHub{}} {
			got := write(t, format, file, File{}, file)
			if strings.ContainsAny(got, "\x1b\u202E\u009b\x7f\r\t") || !utf8.ValidString(got) || strings.Contains(got, "\n::error") {
				t.Fatalf("%T wrote %q", format, got)
			}
			if head, _ := format.frame(); head != "" && !json.Valid([]byte(got)) {
				t.Fatalf("%T wrote invalid JSON: %s", format, got)
			}
		}
	}
}

const long = "some ordinary words that make the line long"

func TestGitHubEncoding(t *testing.T) {
	f := at("<x>", "<x>")
	f.Message, f.Action = "50%0A", "removed"
	got := write(t, GitHub{}, File{Path: "./a,b:c.html", Findings: []sanitize.Finding{f}})
	if got != "::warning file=a%2Cb%3Ac.html,line=1,endLine=1,col=1,endColumn=4,title=r::50%250A; removed\n" {
		t.Error(got)
	}
}

func TestSARIFKeepsTextAsText(t *testing.T) {
	f := at("<x>", "<x>")
	f.Message = "[a](b) {0}"
	got := write(t, &SARIF{}, File{Path: "a:b c#.html", Findings: []sanitize.Finding{f}})
	for _, want := range []string{`"text":"\\[a\\](b) {{0}}"`, `"uri":"./a:b%20c%23.html"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func linted(t *testing.T, path, src string) File {
	return File{Path: path, Source: src, Findings: lintText(t, src)}
}

func TestTextLeadsWithErrorsAndFolds(t *testing.T) {
	files := []File{
		linted(t, "a", strings.Repeat("<i foo=1>a</i><!---->", 6)+"</div><blink>b</blink>"),
		linted(t, "b", "<b foo=1 名=2 onclick=a>c</b>"),
	}
	got := write(t, &Text{}, files...)
	blocks := strings.Split(got, "\n\n")
	const want = `warning[attribute-not-allowed]: 8 in 2 files
  7  foo  in 2 files, first at a:1:4
  1  名   in 1 file, first at b:1:10
warning[element-not-allowed]: 1 in 1 file
  1  <blink>  in 1 file, first at a:1:133
warning[stray-tag]: 1 in 1 file, first at a:1:127
info[comment]: 6 in 1 file, first at a:1:15`
	if len(blocks) != 4 || !strings.HasPrefix(blocks[0], "error[event-handler]") || !strings.HasPrefix(blocks[1], "warning[stray-tag]") || blocks[2] != want {
		t.Errorf("got\n%s", got)
	}
	if n := strings.Count(write(t, &Text{All: true}, files...), "--> a:"); n != 14 {
		t.Errorf("%d findings in full", n)
	}
	if few := write(t, &Text{}, files[1]); !strings.HasPrefix(few, "error") || strings.Count(few, "--> b:") != 3 {
		t.Errorf("a short run gives\n%s", few)
	}
}

func TestTextFoldsAreBounded(t *testing.T) {
	var files []File
	for i := range maxSubjects + 5 {
		files = append(files, linted(t, "a", fmt.Sprintf("<b x%d=1>a</b></div>", i)))
	}
	got := write(t, &Text{}, files...)
	if strings.Count(got, "--> a:") != fewFindings || !strings.Contains(got, "   5  (others)") {
		t.Errorf("got\n%.3000s", got)
	}
}

func TestSARIFSuitsGitHub(t *testing.T) {
	type result struct {
		Level               string
		PartialFingerprints struct{ PrimaryLocationLineHash string }
	}
	results := func(format *SARIF, files ...File) ([]result, string) {
		var log struct{ Runs [1]struct{ Results []result } }
		text := write(t, format, files...)
		if err := json.Unmarshal([]byte(text), &log); err != nil {
			t.Fatal(err)
		}
		return log.Runs[0].Results, text
	}
	noisy := linted(t, "", strings.Repeat("<b foo=1>a</b>", 1000))
	var files []File
	for i := range 26 {
		noisy.Path = fmt.Sprint(i)
		files = append(files, noisy)
	}
	files = append(files, linted(t, "last", "<script></script>"))
	got, text := results(&SARIF{}, files...)
	distinct := map[result]bool{}
	for _, r := range got {
		distinct[r] = true
	}
	if len(got) != 25_000 || len(distinct) != len(got) || got[0].Level != "error" || !strings.Contains(text, "25000 most severe of 26001") {
		t.Errorf("%d results, %d distinct, the first %v", len(got), len(distinct), got[0])
	}
	if all, _ := results(&SARIF{All: true}, files...); len(all) != 26_001 {
		t.Errorf("%d results in all", len(all))
	}
	if moved, _ := results(&SARIF{}, linted(t, "last", "<p>new</p>\n <script></script>")); moved[0] != got[0] {
		t.Errorf("a line that moves changes %v to %v", got[0], moved[0])
	}
}
