package report

import (
	"encoding/json"
	"math/rand/v2"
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
			err = w.Part(part)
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
	if got := write(t, Text{}, File{Path: "posts/42.html", Source: src, Findings: []sanitize.Finding{f}}); got != want {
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
		got := strings.Split(write(t, Text{}, File{Source: c.src, Findings: []sanitize.Finding{at(c.src, c.marked)}}), "\n")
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
		for _, format := range []Format{Text{}, JSON{}, SARIF{}, GitHub{}} {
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
	got := write(t, SARIF{}, File{Path: "a:b c#.html", Findings: []sanitize.Finding{f}})
	for _, want := range []string{`"text":"\\[a\\](b) {{0}}"`, `"uri":"./a:b%20c%23.html"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}
