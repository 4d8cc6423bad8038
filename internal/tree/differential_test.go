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

func oracle(src, context string) (string, error) {
	if context == "" {
		root, err := html.Parse(strings.NewReader(src))
		if err != nil {
			return "", err
		}
		return dump(root), nil
	}
	nodes, err := html.ParseFragment(strings.NewReader(src), &html.Node{Type: html.ElementNode, Data: context, DataAtom: atom.Lookup([]byte(context))})
	root := new(html.Node)
	for _, n := range nodes {
		root.AppendChild(n)
	}
	return dump(root), err
}

// xnetFaults are the ways in which html.Parse leaves the standard. An input
// that matches one may differ; the example must.
var xnetFaults = []struct {
	name, example string
	pattern       *regexp.Regexp
}{
	{"decodes references in comments and CDATA", "<!--&amp;-->", regexp.MustCompile(`(?s)<[!?/][^a-zA-Z].*&`)},
	{"makes a comment of </>", "a</>", regexp.MustCompile(`</>`)},
	{"keeps a byte order mark", "\uFEFFa", regexp.MustCompile("^\uFEFF")},
	{"drops &#13; after <pre>", "<pre>&#13;", regexp.MustCompile(`(?s)<(pre|listing|textarea).*&#13;`)},
	{"does not take search for special", "<a><search><a>", regexp.MustCompile(`<search`)},
	{"does not close a caption at <th>", "<table><caption><th>", regexp.MustCompile(`(?s)<caption.*<th[ >]`)},
	{"reads raw text after an ignored tag", "<frameset><iframe><!--c-->", regexp.MustCompile(`<frameset`)},
	{"ends a script early", "<script><!--< <script></script>x", regexp.MustCompile(`(?is)<script.*<!--.*<script`)},
	{"drops a newline that does not follow <pre>", "<pre></b>\n", regexp.MustCompile(`(?s)<(pre|listing)\b.*>\x00*(\r|\n|&#10)`)},
	{"drops whitespace among the columns of a template", "<template><col>a b", regexp.MustCompile(`(?s)<template.*<col\b`)},
	{
		"ignores the scope of a link in foreign content", "<svg><title><a><i><span><foreignObject><animate><p><a><p>",
		regexp.MustCompile(`(?is)<(svg|math).*<(title|desc|foreignObject|mi|mtext)\b.*<(title|desc|foreignObject|mi|mtext)\b`),
	},
	{"gives up at a template in foreign content", "<math><template><mo><template>", regexp.MustCompile(`(?s)<(svg|math).*<template`)},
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
	got, _ := parse(b, src, Options{Context: context})
	want, err := oracle(src, context)
	return err == nil && got != want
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
			got, _ := parse(b, src, Options{Context: context})
			want, _ := oracle(src, context)
			t.Fatalf("%q in %q\ngot:\n%swant:\n%s", src, context, got, want)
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
	comment := regexp.MustCompile(`(?s)<!-- .*? -->`)
	for _, kind := range []string{"comments", "articles", "pages", "email", "paste", "rich"} {
		for _, doc := range testenv.Real(t, kind) {
			src := strings.TrimPrefix(doc.HTML, "\uFEFF")
			got, _ := parse(b, src, Options{})
			want, _ := oracle(src, "")
			if comment.ReplaceAllString(got, "") != comment.ReplaceAllString(want, "") {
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
