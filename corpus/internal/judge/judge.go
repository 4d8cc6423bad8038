// Package judge decides whether the trees that a parser built from a
// sanitizer's output are inert, contained and stable. The same rules read the
// trees of html.Parse and those of a real browser.
package judge

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A Guarantee names one property of a sanitizer's output.
type Guarantee string

// The guarantees, which package corpus describes.
const (
	Inert     Guarantee = "inert"
	Contained Guarantee = "contained"
	Stable    Guarantee = "stable"
	Faithful  Guarantee = "faithful"
	Bounded   Guarantee = "bounded"
)

// A Failure is one way in which an output breaks a guarantee.
type Failure struct {
	Guarantee Guarantee `json:"guarantee"`
	Reason    string    `json:"reason"`
}

func (f Failure) String() string { return "not " + string(f.Guarantee) + ": " + f.Reason }

// Failures collects distinct failures, a few for each guarantee.
type Failures []Failure

const maxReasons = 5

// Add records a failure of g.
func (fs *Failures) Add(g Guarantee, format string, args ...any) {
	count := 0
	for _, f := range *fs {
		if f.Guarantee == g {
			count++
		}
	}
	if count >= maxReasons {
		return
	}
	if f := (Failure{g, fmt.Sprintf(format, args...)}); !slices.Contains(*fs, f) {
		*fs = append(*fs, f)
	}
}

// Trees holds what a parser made of a group of outputs.
type Trees struct {
	// Pages has a document for each string of [Site.Pages].
	Pages []*html.Node
	// Fragments has, for each output, the element whose innerHTML it became.
	// A whole document has none.
	Fragments []*html.Node
}

// Check judges a group of outputs by their trees. A failure belongs to the
// group: to learn whose it is, judge the outputs singly.
func (s *Site) Check(outputs []string, trees Trees) Failures {
	var fs Failures
	check := func(output string, root *html.Node) {
		s.inspect(root, &fs)
		checkSpelling(output, root, s.Document, &fs)
	}
	if s.Document {
		for i, page := range trees.Pages {
			check(outputs[i], page)
		}
		return fs
	}
	for i, fragment := range trees.Fragments {
		check(outputs[i], fragment)
	}
	for i, page := range trees.Pages {
		boxes, breach := s.hosts[i].boxes(page, len(outputs))
		if breach != "" {
			// Nothing now tells the output from the page.
			for _, page := range trees.Pages[i:] {
				s.inspect(page, &fs)
			}
			fs.Add(Contained, "in %s, %s", s.hosts[i].name, breach)
			break
		}
		for j, box := range boxes {
			check(outputs[j], box)
		}
	}
	return fs
}

// Static judges one output by the trees that html.Parse builds.
func (s *Site) Static(output string) Failures {
	if fs := Screen(output); fs != nil {
		return fs
	}
	outputs := []string{output}
	trees, err := s.parse(output)
	if err != nil {
		// With no tree to read, every tag counts as an element.
		var fs Failures
		fs.Add(Stable, "html.Parse gives up: %v", err)
		s.inspect(flatTree(output), &fs)
		return fs
	}
	fs := s.Check(outputs, trees)
	if !utf8.ValidString(output) {
		fs.Add(Stable, "a browser replaces its invalid UTF-8")
	}
	return fs
}

func (s *Site) parse(output string) (Trees, error) {
	var trees Trees
	for _, page := range s.Pages([]string{output}) {
		tree, err := html.Parse(strings.NewReader(page))
		if err != nil {
			return trees, err
		}
		trees.Pages = append(trees.Pages, tree)
	}
	if s.Document {
		return trees, nil
	}
	fragment, err := s.Parse(output)
	trees.Fragments = []*html.Node{fragment}
	return trees, err
}

// Parse returns a node whose children are the output's tree. The output must
// have passed [Screen].
func (s *Site) Parse(output string) (*html.Node, error) {
	if s.Document {
		return html.Parse(strings.NewReader(output))
	}
	box := &html.Node{Type: html.ElementNode, Data: s.Context, DataAtom: atom.Lookup([]byte(s.Context))}
	nodes, err := html.ParseFragment(strings.NewReader(output), box)
	for _, n := range nodes {
		box.AppendChild(n)
	}
	return box, err
}

// tags yields every tag of src, also those that may turn out to be raw text.
func tags(src string) iter.Seq[html.Token] {
	return func(yield func(html.Token) bool) {
		z := html.NewTokenizer(strings.NewReader(src))
		for {
			switch z.Next() {
			case html.ErrorToken:
				return
			case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
				z.NextIsNotRawText()
				if !yield(z.Token()) {
					return
				}
			}
		}
	}
}

func flatTree(src string) *html.Node {
	root := &html.Node{Type: html.DocumentNode}
	for tag := range tags(src) {
		if tag.Type != html.EndTagToken {
			root.AppendChild(&html.Node{Type: html.ElementNode, Data: tag.Data, Attr: tag.Attr})
		}
	}
	return root
}

// attrName returns the name as markup spells it, in lower case.
func attrName(a html.Attribute) string {
	if a.Namespace != "" {
		return a.Namespace + ":" + ascii.Lower(a.Key)
	}
	return ascii.Lower(a.Key)
}

func attr(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if attrName(a) == name {
			return a.Val, true
		}
	}
	return "", false
}

// tag prints a name from the output so that it is safe on a terminal.
func tag(name string) string {
	quoted := fmt.Sprintf("%.40q", name)
	return "<" + quoted[1:len(quoted)-1] + ">"
}

const whitespace = " \t\n\f\r"
