package tree

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/names"
)

var namespaceNames = [...]string{names.InSVG: "svg", names.InMathML: "math"}

// atoms holds x/net's number for each known name in HTML.
var atoms = sync.OnceValue(func() *[names.Known]atom.Atom {
	var all [names.Known]atom.Atom
	for name := range names.Known {
		all[name] = atom.Lookup([]byte(name.String()))
	}
	return &all
})

// HTMLNodes returns the tree as x/net's nodes, under a document node. Adjacent texts are joined.
func (d *Document) HTMLNodes() *html.Node {
	nodes, attrs := make([]html.Node, len(d.Nodes)), make([]html.Attribute, 0, len(d.Attrs))
	nodes[Root].Type = html.DocumentNode
	var text []byte
	for id, leave := d.Step(Root, true); id != Root; id, leave = d.Step(id, !leave && d.Nodes[id].First != 0) {
		n, out := &d.Nodes[id], &nodes[id]
		switch {
		case leave:
			continue
		case n.Kind == Element:
			start := len(attrs)
			attrs = d.toElement(out, n, attrs)
			if len(attrs) > start {
				out.Attr = slices.Clip(attrs[start:])
			}
		case n.Kind == Comment:
			out.Type, out.Data = html.CommentNode, commentText(d.Raw(n.Span))
		case n.Kind == Doctype:
			toDoctype(out, parseDoctype(d.Raw(n.Span)))
		case d.Nodes[n.Next].IsText():
			text = d.AppendText(text, n)
			continue
		case len(text) > 0:
			out.Type, out.Data, text = html.TextNode, string(d.AppendText(text, n)), text[:0]
		default:
			out.Type, out.Data = html.TextNode, d.Text(n)
		}
		nodes[n.Parent].AppendChild(out)
	}
	return &nodes[Root]
}

// toElement fills in out, and appends its attributes to attrs.
func (d *Document) toElement(out *html.Node, n *Node, attrs []html.Attribute) []html.Attribute {
	out.Type, out.Namespace, out.Data = html.ElementNode, namespaceNames[n.NS], names.ElementSpelling(n.NS, d.Name(n.Name))
	if n.Name < names.Known && n.NS == names.InHTML {
		out.DataAtom = atoms()[n.Name]
	} else {
		out.DataAtom = atom.Lookup([]byte(out.Data))
	}
	own := d.AttrsOf(n)
	for i := range own {
		a := html.Attribute{Key: names.AttributeSpelling(n.NS, d.Name(own[i].Name)), Val: d.Value(&own[i])}
		if n.NS != names.InHTML && slices.Contains(namespacedAttrs, a.Key) {
			a.Namespace, a.Key, _ = strings.Cut(a.Key, ":")
		}
		attrs = append(attrs, a)
	}
	return attrs
}

var namespacedAttrs = strings.Fields("xlink:actuate xlink:arcrole xlink:href xlink:role xlink:show xlink:title xlink:type xml:lang xml:space xmlns:xlink")

func toDoctype(out *html.Node, t doctype) {
	out.Type, out.Data = html.DoctypeNode, t.name
	if t.public != "" {
		out.Attr = append(out.Attr, html.Attribute{Key: "public", Val: t.public})
	}
	if t.hasSystem {
		out.Attr = append(out.Attr, html.Attribute{Key: "system", Val: t.system})
	}
}

func commentText(raw string) string {
	s := decode.String(decode.Comment, raw)
	body, ok := strings.CutPrefix(s, "<!--")
	switch {
	case s == "<!-->" || s == "<!--->":
		return ""
	case ok:
		for _, end := range []string{"-->", "--!>", "--!", "--", "-"} {
			if text, ok := strings.CutSuffix(body, end); ok {
				return text
			}
		}
		return body
	case s[1] == '?':
		return strings.TrimSuffix(s[1:], ">")
	}
	return strings.TrimSuffix(s[2:], ">")
}
