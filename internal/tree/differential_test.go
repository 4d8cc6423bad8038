package tree

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

// contexts are the ways in which each input is parsed; "" is a whole document.
var contexts = []string{"", "div", "tbody"}

// outline is dump without the text of comments, in which x/net decodes references.
func outline(root *html.Node) string {
	for n := range root.Descendants() {
		if n.Type == html.CommentNode {
			n.Data = ""
		}
	}
	return dump(root)
}

func ours(b *Builder, src, context string) string {
	root, err := build(b, src, Options{Context: context})
	if err != nil {
		return ""
	}
	return outline(root)
}

func oracle(src, context string) (string, error) {
	if context == "" {
		root, err := html.Parse(strings.NewReader(src))
		if err != nil {
			return "", err
		}
		return outline(root), nil
	}
	nodes, err := html.ParseFragment(strings.NewReader(src), &html.Node{Type: html.ElementNode, Data: context, DataAtom: atom.Lookup([]byte(context))})
	root := new(html.Node)
	for _, n := range nodes {
		root.AppendChild(n)
	}
	return outline(root), err
}

// xnetFaults are the ways in which html.Parse leaves the standard. An input
// that matches one may differ; the example must.
var xnetFaults = []struct {
	name, example string
	pattern       *regexp.Regexp
}{
	{"decodes references in CDATA", "<svg><![CDATA[&amp;]]>", regexp.MustCompile(`(?is)<!\[CDATA\[.*&`)},
	{"makes a comment of </>", "a</>", regexp.MustCompile(`</>`)},
	{"takes NUL and U+FFFD for different names", "<a \x00 \uFFFD>", regexp.MustCompile(`(?s)\x00.*\x{FFFD}|\x{FFFD}.*\x00`)},
	{"misreads NUL, references and non-ASCII capitals in a doctype", "<!doctype \x00>", regexp.MustCompile(`(?i)<!doctype[^>]*(\x00|&|[^[:ascii:]])`)},
	{"keeps a byte order mark", "\uFEFFa", regexp.MustCompile("^\uFEFF")},
	{"drops &#13; after <pre>", "<pre>&#13;", regexp.MustCompile(`(?is)<(pre|listing|textarea).*&#(0*13|x0*d)`)},
	{"does not take search for special", "<a><search><a>", regexp.MustCompile(`(?i)<search`)},
	{"does not close a caption at <th>", "<table><caption><th>", regexp.MustCompile(`(?is)<caption.*<th\b`)},
	{"reads raw text after an ignored tag", "<frameset><iframe><!--c-->", regexp.MustCompile(`(?i)<frameset`)},
	{"ends a script early", "<script><!--< <script></script>x", regexp.MustCompile(`(?is)<script.*<!--.*<script`)},
	{"drops a newline that does not follow <pre>", "<pre></b>\n", regexp.MustCompile(`(?is)<(pre|listing)\b.*>\x00*(\r|\n|&#|&NewLine)`)},
	{"drops whitespace among the columns of a template", "<template><col>a b", regexp.MustCompile(`(?is)<template.*<col\b`)},
	{
		"ignores the scope of a link in foreign content", "<svg><title><a><i><span><foreignObject><animate><p><a><p>",
		regexp.MustCompile(`(?is)<(svg|math).*<(title|desc|foreignObject|mi|mtext)\b.*<(title|desc|foreignObject|mi|mtext)\b`),
	},
	{"gives up at a template in foreign content", "<math><template><mo><template>", regexp.MustCompile(`(?is)<(svg|math).*<template`)},
}

func isXNetFault(src string) bool {
	for _, f := range xnetFaults {
		if f.pattern.MatchString(src) {
			return true
		}
	}
	return false
}

func differs(b *Builder, src, context string) bool {
	got := ours(b, src, context)
	want, err := oracle(src, context)
	// Either may refuse an input for its depth.
	return err == nil && got != want && (got != "" || strings.Count(src, "<") < 100)
}

func TestNamedFaultsAreReal(t *testing.T) {
	b := NewBuilder()
	for _, f := range xnetFaults {
		if !f.pattern.MatchString(f.example) || !differs(b, f.example, "") {
			t.Errorf("x/net no longer %s: %q", f.name, f.example)
		}
	}
}

func checkAgainstXNet(t *testing.T, b *Builder, src string) {
	t.Helper()
	for _, context := range contexts {
		if fails := func(s string) bool { return differs(b, s, context) && !isXNetFault(s) }; fails(src) {
			src = soup.Shrink(src, fails)
			want, _ := oracle(src, context)
			t.Fatalf("%q in %q\ngot:\n%swant:\n%s", src, context, ours(b, src, context), want)
		}
	}
}

func TestSoupsAgainstXNet(t *testing.T) {
	b := NewBuilder()
	for seed := range 20000 {
		checkAgainstXNet(t, b, soup.New(seed))
	}
}

func TestRealFilesAgainstXNet(t *testing.T) {
	b := NewBuilder()
	for _, kind := range []string{"comments", "articles", "pages", "email", "paste", "rich"} {
		for _, doc := range testenv.Real(t, kind) {
			src := strings.TrimPrefix(doc.HTML, "\uFEFF")
			if want, _ := oracle(src, ""); ours(b, src, "") != want {
				t.Errorf("%s/%s differs", kind, doc.Name)
			}
		}
	}
}

func FuzzAgainstXNet(f *testing.F) {
	for seed := range 200 {
		f.Add(soup.New(seed))
	}
	b := NewBuilder()
	f.Fuzz(func(t *testing.T, src string) {
		if src = ToUTF8(src); len(src) < 1000 {
			checkAgainstXNet(t, b, src)
		}
	})
}
