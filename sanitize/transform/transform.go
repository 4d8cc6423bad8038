// Package transform reshapes content inside the sanitizer's guarantees: to link
// mentions, proxy images or rename elements without editing cleaned output.
//
// Hooks work on the parsed tree, before the safety floor and the policy, so
// what they write is checked like input, and none can write raw HTML. Elements
// and attributes that the application makes need not be on the allow-list, but
// the floor and the rules for URLs hold for them too.
package transform

import (
	"github.com/htmlsieve/htmlsieve/internal/edit"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A Transform is up to three hooks. Each must be safe for concurrent use, and
// must not keep what it is given. An error from one fails the call.
//
// Transforms run one after the other, each over the whole document. Each sees
// what earlier ones made, and not what it made itself. No hook is called for
// what a browser never shows, such as the content of a script.
type Transform struct {
	// Element is called for each element, before its content.
	Element func(Element) error
	// Elements, if there are any, are the only names that Element is called for.
	// They are as in a policy: "p", "svg:path".
	Elements []string
	// Text is called for each text between two tags.
	Text func(*Text) error
	// Outside names elements in whose content neither Element nor Text is called,
	// unless the policy unwraps them.
	Outside []string

	// URL is called last, with each URL that is about to be written, other than
	// "#id". It returns the URL to write, or false to remove it.
	URL func(URLRef) (string, bool)
	// OriginalURL undoes URL, for output that is cleaned again. It is given each
	// media URL of the input, and returns the one to check: that itself, unless URL wrote it.
	OriginalURL func(string) string
}

// A URLRef is a URL and the place where it stands.
type URLRef struct {
	URL urlcheck.URL
	// Element is named as in a policy: "img", "svg:image". Attribute is
	// "style" for a URL in CSS.
	Element, Attribute string
	Use                urlcheck.Use
	// Value is that of the call's options.
	Value any
}

// A Node is new content: an element if it has a Name, and otherwise only Text.
type Node struct {
	Name  string
	Attrs []Attr
	// Text comes before Children.
	Text     string
	Children []Node
	// Untrusted has the policy judge the element and its attributes as if they
	// had been typed. Set it on what you make out of the input.
	Untrusted bool
}

// An Attr is an attribute with its value decoded.
type Attr struct{ Name, Value string }

// insert puts nodes before a child of parent, or last if that is 0.
func insert(ed *edit.Editor, parent, before tree.ID, at tree.Span, nodes []Node, depth int) {
	if len(nodes) > 0 && depth > ed.Budget.Limits.Depth {
		ed.Budget.Fail(limits.Depth, int(at.Start))
	}
	for i := 0; i < len(nodes) && ed.Budget.OK(); i++ {
		node, parent, before := &nodes[i], parent, before
		if node.Name != "" {
			id := ed.NewElement(node.Name, !node.Untrusted, at)
			if id == 0 {
				return
			}
			origin := tree.OwnValue
			if node.Untrusted {
				origin = tree.Input
			}
			for _, a := range node.Attrs {
				ed.PutAttr(&ed.Doc.Nodes[id], ed.Intern(a.Name), a.Value, origin)
			}
			ed.Insert(parent, before, id)
			parent, before = id, 0
		}
		if id := ed.NewText(node.Text, at); id != 0 {
			ed.Insert(parent, before, id)
		}
		insert(ed, parent, before, at, node.Children, depth+1)
	}
}
