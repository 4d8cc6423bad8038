package sanitize

import (
	"strings"
	"testing"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/soup"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// unseen are the elements whose content a browser does not draw.
var unseen = strings.Fields("script style title template noscript iframe noembed noframes datalist desc defs metadata symbol annotation annotation-xml handler")

// content returns, by html.Parse, the visible text of a fragment without its
// whitespace, and the number of its http(s) links.
func content(tb testing.TB, src string) (string, int) {
	nodes, err := html.ParseFragment(strings.NewReader(strings.TrimPrefix(src, "\uFEFF")), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	if err != nil {
		tb.Fatal(err)
	}
	var text strings.Builder
	links := 0
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		if n.Type == html.TextNode {
			text.WriteString(strings.Join(strings.FieldsFunc(n.Data, unicode.IsSpace), ""))
		}
		for _, name := range unseen {
			if n.Type == html.ElementNode && n.Data == name {
				return
			}
		}
		for _, a := range n.Attr {
			if v := strings.ToLower(strings.TrimSpace(a.Val)); n.Data == "a" && a.Key == "href" && strings.HasPrefix(v, "http") {
				links++
			}
		}
		for c := range n.ChildNodes() {
			visit(c)
		}
	}
	for _, n := range nodes {
		visit(n)
	}
	return text.String(), links
}

func TestRealFiles(t *testing.T) {
	for _, preset := range policy.Presets() {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			s := mustNew(t, Config{Policy: mustPreset(t, preset)})
			linksIn, linksOut := 0, 0
			for _, kind := range append(realKinds, "rich") {
				for _, doc := range testenv.Real(t, kind) {
					out, err := s.HTML(doc.HTML)
					if err != nil {
						t.Fatalf("%s: %v", doc.Name, err)
					}
					textIn, in := content(t, doc.HTML)
					textOut, kept := content(t, out)
					linksIn, linksOut = linksIn+in, linksOut+kept
					// A formula that was there twice is kept once.
					if textIn != textOut && (preset == "rich" || !strings.Contains(doc.HTML, "<math")) {
						t.Errorf("%s: the visible text changed", doc.Name)
					}
					if again, _ := s.Lint(out); again.HTML != out || again.Worst() > Info {
						t.Errorf("%s: the output is not clean", doc.Name)
					}
					if v := corpus.Judge(out, corpus.Placement{}); !v.OK() {
						t.Errorf("%s: %v", doc.Name, v)
					}
				}
			}
			t.Logf("kept %d of %d http(s) links", linksOut, linksIn)
			if preset != "strict" && linksOut*1000 < linksIn*998 {
				t.Error("that is under 99.8%")
			}
		})
	}
}

// Faithful: no policy that drops nothing loses or reorders a word.
func TestSoupsKeepTheirText(t *testing.T) {
	for i := range 40 {
		c := randomSetup(2 * i)
		c.Policy.Drop = nil
		s := mustNew(t, Config{Policy: c.Policy})
		loses := func(src string) bool {
			// x/net misreads some of these, others hide text that unwrapping shows, and the last three are read or marked in our own way.
			for _, odd := range []string{"<![CDATA[", "<search", "<template", "<desc", "<annotation", "<datalist", "\uFEFF", "<frameset", "<caption", "<!--", "/>", "<math", "<rt"} {
				if strings.Contains(src, odd) {
					return false
				}
			}
			out, _ := s.HTML(src)
			before, _ := content(t, src)
			after, _ := content(t, out)
			return before != after
		}
		for seed := range 250 {
			if src := soup.New(i*250 + seed); loses(src) {
				t.Fatalf("%s: %q", c.name, soup.Shrink(src, loses))
			}
		}
	}
}
