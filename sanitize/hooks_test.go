package sanitize

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/sanitize/transform"
)

var hookValues = []string{
	"", "a b", "javascript:mark()", "/a", "#a", "https://example.com/v", "data:text/html,a", "\"><img src=x onerror=mark()>", "\x00\xff\r", "\n", "\uFEFF", "\u202E",
	"position:fixed", "position:relative;top:-900px", "background:url(javascript:mark())", "allow-top-navigation", "</style>", "contain:paint;overflow:auto",
}

// A hookDice makes the choices of a random hook. They depend only on what the hook is given.
type hookDice struct{ *rand.Rand }

func newDice(seed int, given string) hookDice {
	h := fnv.New64()
	fmt.Fprint(h, given)
	return hookDice{rand.New(rand.NewPCG(uint64(seed), h.Sum64()))}
}

var hookTags, hookAttributes = append(soup.Tags(), "", "a b", "<", "svg:svg", "svg:a", "svg:p", "svg:title", "math:math", "math:mi"), append(soup.Attributes(), "")

func (r hookDice) pick(from []string) string { return from[r.IntN(len(from))] }

func (r hookDice) nodes(depth int) (nodes []transform.Node) {
	for range r.IntN(3 - depth) {
		n := transform.Node{Name: r.pick(hookTags), Text: r.pick(hookValues), Children: r.nodes(depth + 1), Untrusted: r.IntN(4) == 0}
		for range r.IntN(3) {
			n.Attrs = append(n.Attrs, transform.Attr{Name: r.pick(hookAttributes), Value: r.pick(hookValues)})
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func (r hookDice) change(e transform.Element) {
	name, value := r.pick(hookAttributes), r.pick(hookValues)
	[]func(){
		func() { e.SetAttr(name, value) }, func() { e.AddWords(name, value) }, func() { e.RemoveWords(name, value) },
		func() { e.RemoveAttr(name) }, func() { e.RenameAttr(r.pick(hookAttributes), name) }, func() { e.Rename(r.pick(hookTags)) },
		func() { e.Before(r.nodes(0)...) }, func() { e.After(r.nodes(0)...) }, func() { e.Replace(r.nodes(0)...) }, e.Unwrap, e.Drop,
	}[r.IntN(11)]()
}

func randomTransform(seed int) transform.Transform {
	return transform.Transform{
		Element: func(e transform.Element) error {
			r := newDice(seed, e.Name()+e.Text())
			for r.IntN(2) == 0 {
				r.change(e)
			}
			if next, ok := e.Next(); ok && r.IntN(8) == 0 {
				r.change(next)
			}
			for ancestor := range e.Ancestors() {
				if r.IntN(16) == 0 {
					r.change(ancestor)
				}
			}
			return nil
		},
		Text: func(t *transform.Text) error {
			r, text := newDice(seed, t.String()), t.String()
			for done := 0; r.IntN(2) == 0; {
				start := textpos.RuneStart(text, done+r.IntN(len(text)-done+1))
				done = textpos.RuneStart(text, start+r.IntN(len(text)-start+1))
				t.Replace(start, done, r.nodes(0)...)
			}
			return nil
		},
		URL: func(ref URLRef) (string, bool) {
			r := newDice(seed, ref.URL.String())
			return r.pick(append(hookValues, ref.URL.String())), r.IntN(6) > 0
		},
	}
}

func hookedSetup(seed int) setup {
	c := randomSetup(seed)
	if seed%3 == 0 {
		c.Policy, _ = policy.Preset(policy.Presets()[seed/3%len(policy.Presets())])
	}
	c.Transforms = []transform.Transform{randomTransform(seed), randomTransform(-seed)}[:1+seed%2]
	return c
}

// The judge's verdict covers Inert, Contained, and that a parser builds the tree that was checked.
func TestGuaranteesUnderRandomHooks(t *testing.T) {
	for i := range 120 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			c := hookedSetup(i)
			s := mustNew(t, c.Config)
			fault := func(src string) string {
				r, err := s.Lint(src)
				if out, _ := s.HTML(src); out != r.HTML {
					return fmt.Sprintf("HTML gives %q, and Lint %q", out, r.HTML)
				}
				for _, f := range r.Findings {
					if f.Start < 0 || f.Start > f.End || f.End > len(src) {
						return fmt.Sprintf("malformed finding %+v", f)
					}
				}
				if _, _ = s.Text(src); err == nil && !corpus.Judge(r.HTML, c.placement()).OK() {
					return fmt.Sprintf("%v in %q", corpus.Judge(r.HTML, c.placement()), r.HTML)
				}
				return ""
			}
			for seed := range 200 {
				if src := soup.New(i*200 + seed); fault(src) != "" {
					src = soup.Shrink(src, func(src string) bool { return fault(src) != "" })
					t.Fatalf("context %q, document %t: %q\n%s", c.Context, c.Document, src, fault(src))
				}
			}
		})
	}
}

func TestWith(t *testing.T) {
	s, err := Default().With(Options{Base: "https://example.com/a/", IDPrefix: "c7-"})
	if err == nil {
		s, err = s.With(Options{Excerpt: 3})
	}
	if err != nil {
		t.Fatal(err)
	}
	const src = `<a href="b" id="c">d</a> efg`
	with, _ := s.HTML(src)
	without, _ := Default().HTML(src)
	if with != `<a href="https://example.com/a/b" id="c7-c" rel="nofollow">d…</a>` || without != `<a href="b" id="user-content-c" rel="nofollow">d</a> efg` {
		t.Errorf("got %s and %s", with, without)
	}
	for _, o := range []Options{{Base: "/a"}, {Base: "https://ann:secret@example.com/"}, {Base: "javascript://a/"}, {IDPrefix: `a"`}, {Excerpt: -1}} {
		if _, err := s.With(o); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

func TestExcerpt(t *testing.T) {
	for _, c := range []struct {
		limit           int
		src, html, text string
	}{
		{9, "one  <b>two three</b> four", "one  <b>two…</b>", "one two…"},
		{7, "<p>one</p>\n<p>two</p>", "<p>one</p>\n<p>two</p>", "one…"},
		{6, "<p>one</p><p>two</p><img src=a>", "<p>one…</p>", "one…"},
		{8, "one t<b>wo</b>three", "one…", "one…"},
		{4, "extraordinary", "ext…", "ext…"},
		{4, "日本語の文章", "日本語…", "日本語…"},
		{3, "กำลังทำ", "กำลั…", "กำลั…"},
		{3, "👩‍👩‍👧e\u0301🇫🇷x", "👩‍👩‍👧e\u0301…", "👩‍👩‍👧e\u0301…"},
		{3, "<script>long()</script>a&amp;b", "a&amp;b", "a&b"},
		{6, "<table><td>one<td>two<td>three</table>", "<table><tbody><tr><td>one…</td></tr></tbody></table>", "one…"},
		{1, "<i>ab</i>", "<i>…</i>", "…"},
		{2, "a" + strings.Repeat("\u0301", 1000), "…", "…"},
	} {
		s, _ := Default().With(Options{Excerpt: c.limit})
		html, htmlCut, _ := s.HTMLExcerpt(c.src)
		text, textCut, _ := s.TextExcerpt(c.src)
		r, _ := s.Lint(c.src)
		again, _ := s.HTML(html)
		if html != c.html || text != c.text || htmlCut != strings.Contains(html, "…") || textCut != strings.Contains(text, "…") || r.Cut != htmlCut || again != html {
			t.Errorf("%.40q at %d: got %.60q, %t and %.60q, %t", c.src, c.limit, html, htmlCut, text, textCut)
		}
	}
}

func TestExcerptsKeepTheGuarantees(t *testing.T) {
	for i, c := range fixedSetups(t) {
		s, _ := mustNew(t, c.Config).With(Options{Excerpt: 2 + i%5})
		for seed := range 500 {
			src := soup.New(i*500 + seed)
			if out, err := s.HTML(src); err == nil && !corpus.Judge(out, c.placement()).OK() {
				t.Fatalf("%s: %q gives %q", c.name, src, out)
			}
		}
	}
}

func TestParse(t *testing.T) {
	for _, document := range []bool{false, true} {
		root, err := mustNew(t, Config{Document: document, Escape: true}).Parse(`<!doctype html><p onclick=go()>a</x>&amp;<!--b--><svg><a xlink:href=c></svg><script>d`)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		want := `<p onclick="go()">a&amp;<!--b--><svg><a xlink:href="c"></a></svg><script>d</script></p>`
		if document {
			want = "<!DOCTYPE html><html><head></head><body>" + want + "</body></html>"
		}
		if err := html.Render(&got, root); got.String() != want || err != nil || cascadia.Query(root, cascadia.MustCompile("p > script")).DataAtom != atom.Script {
			t.Errorf("got %s, %v", &got, err)
		}
	}
	if root, err := Default().Parse(generator(t, "misnest").Make(100_000)); root != nil || err == nil {
		t.Error("it is not held to the limits")
	}
}
