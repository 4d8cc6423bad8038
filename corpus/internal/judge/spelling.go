package judge

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// checkSpelling fails [Stable] unless the children of root are exactly what
// the tags of output spell. It reads the tree and the tokens side by side, so
// the tree says which elements are void or raw text and no rule of tree
// construction is repeated here.
func checkSpelling(output string, root *html.Node, document bool, fs *Failures) {
	s := speller{z: html.NewTokenizer(strings.NewReader(output)), document: document}
	if s.children(root) && s.peek().Type != html.ErrorToken {
		s.mismatch(nil)
	}
	if s.fault == "" && len(s.z.Raw()) > 0 {
		s.fault = fmt.Sprintf("it ends inside the tag %.40q", s.z.Raw())
	}
	if s.fault != "" {
		fs.Add(Stable, "%s", s.fault)
	}
}

type speller struct {
	z        *html.Tokenizer
	document bool
	next     html.Token
	peeked   bool
	fault    string
}

func (s *speller) peek() html.Token {
	if !s.peeked {
		s.z.Next()
		s.next, s.peeked = s.z.Token(), true
	}
	return s.next
}

func (s *speller) mismatch(built *html.Node) bool {
	s.fault = fmt.Sprintf("where it spells %s, the parser builds %s", describeToken(s.peek()), describe(built))
	return false
}

func (s *speller) children(parent *html.Node) bool {
	n := parent.FirstChild
	for first := true; ; first = false {
		s.z.AllowCDATA(parent.Namespace != "")
		var spelled, built strings.Builder
		for ; s.peek().Type == html.TextToken && !s.implies(n); s.peeked = false {
			spelled.WriteString(s.next.Data)
		}
		for ; n != nil && n.Type == html.TextNode; n = n.NextSibling {
			built.WriteString(n.Data)
		}
		if !s.sameText(spelled.String(), built.String(), parent, first) {
			s.fault = fmt.Sprintf("where it spells text %.40q, the parser builds %.40q", spelled.String(), built.String())
			return false
		}
		if n == nil {
			return true
		}
		if !s.node(n) {
			return false
		}
		n = n.NextSibling
	}
}

// implies reports whether the next token is text that opens n, an outer
// element whose tag a document may leave out.
func (s *speller) implies(n *html.Node) bool {
	t := s.peek()
	return s.document && n != nil && isHTML(n, "html", "head", "body") &&
		t.Type == html.TextToken && strings.Trim(t.Data, whitespace) != ""
}

func (s *speller) sameText(spelled, built string, parent *html.Node, first bool) bool {
	switch {
	case s.document && (parent.Type == html.DocumentNode || isHTML(parent, "html", "head", "body")):
		// Line ends around the outer tags are dropped or moved into the body.
		return strings.Trim(spelled, whitespace) == strings.Trim(built, whitespace)
	case first && isHTML(parent, "pre", "listing", "textarea"):
		// The first newline is syntax. html.Parse also takes "&#13;" for one.
		return strings.TrimLeft(spelled, "\r\n") == strings.TrimLeft(built, "\r\n")
	}
	return spelled == built
}

func (s *speller) node(n *html.Node) bool {
	switch t := s.peek(); {
	case n.Type == html.ElementNode:
		return s.element(n)
	case n.Type == html.CommentNode && t.Type == html.CommentToken,
		n.Type == html.DoctypeNode && t.Type == html.DoctypeToken:
		s.peeked = false
		return true
	}
	return s.mismatch(n)
}

func (s *speller) element(n *html.Node) bool {
	name := ascii.Lower(n.Data)
	optional := s.document && isHTML(n, "html", "head", "body")
	start := s.peek()
	if start.Data == name && (start.Type == html.StartTagToken || start.Type == html.SelfClosingTagToken) {
		s.peeked = false
		if !sameAttrs(start.Attr, n.Attr) {
			s.fault = "the parser gives " + tag(name) + " other attributes than its tag spells"
			return false
		}
	} else if !optional {
		return s.mismatch(n)
	}
	if n.Namespace != "" {
		s.z.NextIsNotRawText()
		// The tokenizer also calls <g a=b/> self-closing, so ask the tree too.
		if start.Type == html.SelfClosingTagToken && n.FirstChild == nil {
			return true
		}
	}
	if isHTML(n, "area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img",
		"input", "keygen", "link", "meta", "param", "source", "track", "wbr") {
		return true
	}
	if name == "head" && n.FirstChild == nil && s.implies(n) {
		return true // The text belongs to the body.
	}
	if !s.children(n) {
		return false
	}
	if end := s.peek(); end.Type == html.EndTagToken && end.Data == name {
		s.peeked = false
	} else if !optional {
		s.fault = fmt.Sprintf("where it spells %s, the parser closes %s", describeToken(end), tag(name))
		return false
	}
	return true
}

func describeToken(t html.Token) string {
	switch t.Type {
	case html.ErrorToken:
		return "nothing more"
	case html.StartTagToken, html.SelfClosingTagToken:
		return tag(t.Data)
	case html.EndTagToken:
		return tag("/" + t.Data)
	}
	return "a " + ascii.Lower(t.Type.String())
}
