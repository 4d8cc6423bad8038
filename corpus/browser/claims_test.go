package browser_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/browser"
)

// A case that cannot fire proves nothing.
func TestCasesRunScriptAsClaimed(t *testing.T) {
	pending := slices.DeleteFunc(corpus.Cases(), func(c corpus.Case) bool { return !c.Runs })
	for _, kind := range []browser.Kind{browser.Chromium, browser.Firefox} {
		var outputs []string
		for _, c := range pending {
			outputs = append(outputs, naive(t, c.After, c.Input))
		}
		var silent []corpus.Case
		for i, verdict := range judge(t, start(t, browser.Config{Kind: kind}), corpus.Placement{}, outputs...) {
			if !verdict.Ran {
				silent = append(silent, pending[i])
			}
		}
		t.Logf("%s ran %d of %d", kind, len(pending)-len(silent), len(pending))
		pending = silent
	}
	for _, c := range pending {
		t.Errorf("%s runs no script in either browser: %.200q", c.ID, naive(t, c.After, c.Input))
	}
}

func TestStaticJudgeSeesEveryMutation(t *testing.T) {
	for _, c := range corpus.Cases() {
		if c.After != "" && corpus.Judge(naive(t, c.After, c.Input), corpus.Placement{}).Holds(corpus.Inert) {
			t.Errorf("%s is inert after %s", c.ID, c.After)
		}
	}
}

// naive applies the step that a case names. The steps that parse also remove
// every handler that they see, so only a mutation can leave one.
func naive(t *testing.T, step, input string) string {
	t.Helper()
	verb, name, _ := strings.Cut(step, " ")
	switch verb {
	case "":
		return input
	case "strip-script":
		return regexp.MustCompile(`(?is)<script.*?</script>`).ReplaceAllString(input, "")
	case "decode":
		return html.UnescapeString(input)
	case "drop-nul":
		return strings.ReplaceAll(input, "\x00", "")
	case "normalize":
		return norm.NFKC.String(input)
	case "reserialize", "reserialize-noscript", "unwrap", "drop":
	default:
		t.Fatalf("unknown step %q", step)
	}
	s := serializer{verb: verb, name: name, scripting: verb != "reserialize-noscript"}
	div := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragmentWithOptions(strings.NewReader(input), div, html.ParseOptionEnableScripting(s.scripting))
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range nodes {
		s.write(n)
	}
	return s.out.String()
}

// serializer writes a tree as many libraries do: it leaves < in attributes,
// and knows raw text by the element's name alone.
type serializer struct {
	verb, name string
	scripting  bool
	out        strings.Builder
}

func (s *serializer) write(n *html.Node) {
	switch n.Type {
	case html.CommentNode:
		s.out.WriteString("<!--" + n.Data + "-->")
	case html.TextNode:
		raw := []string{"style", "xmp", "iframe", "noembed", "noframes", "plaintext"}
		if n.Parent != nil && (slices.Contains(raw, n.Parent.Data) || s.scripting && n.Parent.Data == "noscript") {
			s.out.WriteString(n.Data)
		} else {
			s.out.WriteString(html.EscapeString(n.Data))
		}
	case html.ElementNode:
		keep := s.verb != "unwrap" || n.Data != s.name
		if keep {
			s.out.WriteString("<" + n.Data)
			for _, a := range n.Attr {
				if !strings.HasPrefix(a.Key, "on") && (s.verb != "drop" || a.Key != s.name) {
					s.out.WriteString(" " + a.Key + `="` + strings.NewReplacer("&", "&amp;", `"`, "&quot;").Replace(a.Val) + `"`)
				}
			}
			s.out.WriteString(">")
		}
		for child := range n.ChildNodes() {
			s.write(child)
		}
		if keep && n.Data != "img" {
			s.out.WriteString("</" + n.Data + ">")
		}
	}
}
