package sanitize

import (
	"errors"
	"io"
	"math/rand/v2"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/limits"
)

func TestBytesAndReadersAgreeWithStrings(t *testing.T) {
	s := mustNew(t, Config{Limits: limits.Limits{InputBytes: 20, OutputBytes: 100, Depth: 2}})
	for _, src := range []string{
		"", "plain", "\uFEFF<b>é\xff", "<b><i><u>", strings.Repeat("a", 20), strings.Repeat("a", 21), strings.Repeat("語\r\n", 100),
	} {
		want, wantErr := s.HTML(src)
		if got, err := s.HTMLBytes([]byte(src)); string(got) != want || !reflect.DeepEqual(err, wantErr) {
			t.Errorf("bytes %q: got %q, %v, want %q, %v", src, got, err, want, wantErr)
		}
		r := strings.NewReader(src)
		if got, err := s.HTMLReader(iotest.OneByteReader(r)); got != want || !reflect.DeepEqual(err, wantErr) {
			t.Errorf("reader %q: got %q, %v, want %q, %v", src, got, err, want, wantErr)
		}
		if read := len(src) - r.Len(); read > 21 {
			t.Errorf("read %d bytes", read)
		}
	}
}

func TestFailedReadGivesNoOutput(t *testing.T) {
	r := io.MultiReader(strings.NewReader("<b>half"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if out, err := Default().HTMLReader(r); out != "" || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestEscapedTextSuitsItsContext(t *testing.T) {
	const src, text = "\uFEFF<b a b>&amp;\r\n\xff</div>", "&lt;b a b&gt;&amp;amp;\n\uFFFD&lt;/div&gt;"
	for want, c := range map[string]Config{
		text:                             {},
		"<tr><td>" + text + "</td></tr>": {Context: "tbody"},
		`<!DOCTYPE html><html><head><meta charset="utf-8">` + "</head><body>" + text + "</body></html>": {Document: true},
	} {
		c.Limits.Attributes = 1
		if got := mustNew(t, c).HTMLOrEscaped(src); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEscapedTextIsCutBetweenCharacters(t *testing.T) {
	for pad := range 4 {
		start := strings.Repeat("<b>", 2500) + strings.Repeat("a", pad)
		got := Default().HTMLOrEscaped(start + strings.Repeat("😀", maxEscaped))
		if !strings.HasSuffix(got, "😀…") || strings.Count(got, "😀") != (maxEscaped-len(start))/4 {
			t.Errorf("%d bytes, ending in %q", len(got), got[len(got)-12:])
		}
	}
}

func TestEscapedTextKeepsTheGuarantees(t *testing.T) {
	pieces := []string{"<b>", "<script>", "</div>", "<img src=x onerror=a>", "&", "&lt;", "\x00", "\xf0\x9f", "語", "\uFEFF", "\r\n", "\u00a0", `"`, "a"}
	shapes := []Config{{}, {Escape: true}, {Document: true}, {Context: "table"}, {Context: "tr"}, {Context: "select"}, {Context: "pre"}}
	random := rand.New(rand.NewPCG(8, 8))
	shown := 0
	for range 300 {
		c := shapes[random.IntN(len(shapes))]
		c.Limits = limits.Limits{InputBytes: 1 + random.IntN(400), OutputBytes: random.IntN(400), Depth: 1 + random.IntN(5)}
		s := mustNew(t, c)
		var b strings.Builder
		for range random.IntN(200) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		src := b.String()
		got := s.HTMLOrEscaped(src)
		if want, err := s.HTML(src); err == nil || got == "" {
			if got != want {
				t.Fatalf("%+v %q: got %q, want %q", c, src, got, want)
			}
			continue
		}
		shown++
		if len(got) > s.limits.OutputBytes || !utf8.ValidString(got) || strings.Contains(got, "<b>") || strings.Contains(got, "<img") {
			t.Fatalf("%+v %q: got %q", c, src, got)
		}
		c.Limits = limits.Limits{}
		if again, err := mustNew(t, c).HTML(got); again != got {
			t.Fatalf("%+v: %q is cleaned to %q, %v", c, got, again, err)
		}
	}
	if shown < 100 {
		t.Errorf("only %d inputs were shown as text", shown)
	}
}

func TestImportersLinkOnlyTheLibrary(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), "/bluemonday\n") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	const own = "github.com/htmlsieve/htmlsieve/"
	under := func(pkg string, roots ...string) bool {
		for _, root := range roots {
			if pkg == root || strings.HasPrefix(pkg, root+"/") {
				return true
			}
		}
		return false
	}
	for pkg := range strings.FieldsSeq(string(out)) {
		host, _, _ := strings.Cut(pkg, "/")
		expected := !strings.Contains(host, ".") || strings.HasPrefix(pkg, own) || under(pkg,
			"golang.org/x/net", "golang.org/x/text", "github.com/microcosm-cc/bluemonday", "github.com/aymerick/douceur",
			"github.com/gorilla/css", "github.com/tdewolff/parse", "go.yaml.in/yaml/v4", "github.com/rivo/uniseg")
		if !expected || under(pkg, "database/sql", "net/http", "os/exec", "flag", "testing", "text/template", "golang.org/x/net/html/charset",
			own+"internal/cli", own+"internal/audit", own+"internal/server", own+"internal/report", own+"internal/testenv", own+"corpus") {
			t.Errorf("a program that imports sanitize links %s", pkg)
		}
	}
}
