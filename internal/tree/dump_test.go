package tree

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/limits"
)

// parse builds src and returns its tree in the format of the html5lib tests.
func parse(b *Builder, src string, opts Options) (string, *limits.Error) {
	root, err := build(b, src, opts)
	return dump(root), err
}

func build(b *Builder, src string, opts Options) (*html.Node, *limits.Error) {
	var account budget.Budget
	account.Reset(limits.Default(), src)
	b.Build(src, opts, &account)
	defer b.Release()
	root := new(html.Node)
	convert(&b.Document, Root, root)
	return root, account.Err()
}

var prefixes = [...]string{"", "svg", "math"}

// convert copies a tree into x/net's nodes, joining adjacent texts.
func convert(d *Document, id ID, to *html.Node) {
	for c := d.Nodes[id].First; c != 0; c = d.Nodes[c].Next {
		n, out := &d.Nodes[c], new(html.Node)
		switch n.Kind {
		case Element:
			out.Type, out.Namespace, out.Data = html.ElementNode, prefixes[n.NS], names.ElementSpelling(n.NS, d.Names.String(n.Name))
			for _, a := range d.AttrsOf(n) {
				attr := html.Attribute{Key: names.AttributeSpelling(n.NS, d.Names.String(a.Name)), Val: d.Value(&a)}
				if n.NS != names.InHTML && slices.Contains(namespacedAttrs, attr.Key) {
					attr.Namespace, attr.Key, _ = strings.Cut(attr.Key, ":")
				}
				out.Attr = append(out.Attr, attr)
			}
			convert(d, c, out)
		case Comment:
			out.Type, out.Data = html.CommentNode, commentText(d.Raw(n.Span))
		case Doctype:
			t := parseDoctype(d.Raw(n.Span))
			out.Type, out.Data, out.Attr = html.DoctypeNode, t.name, []html.Attribute{{Key: "public", Val: t.public}, {Key: "system", Val: t.system}}
		default:
			out.Type, out.Data = html.TextNode, string(d.AppendText(nil, n))
			if last := to.LastChild; last != nil && last.Type == html.TextNode {
				last.Data += out.Data
				continue
			}
		}
		to.AppendChild(out)
	}
}

var namespacedAttrs = strings.Fields("xlink:actuate xlink:arcrole xlink:href xlink:role xlink:show xlink:title xlink:type xml:lang xml:space xmlns:xlink")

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

func dump(root *html.Node) string {
	var out strings.Builder
	dumpChildren(&out, root, "| ")
	return out.String()
}

func dumpChildren(out *strings.Builder, parent *html.Node, indent string) {
	for n := range parent.ChildNodes() {
		switch n.Type {
		case html.TextNode:
			fmt.Fprintf(out, "%s\"%s\"\n", indent, n.Data)
		case html.CommentNode:
			fmt.Fprintf(out, "%s<!-- %s -->\n", indent, n.Data)
		case html.DoctypeNode:
			ids := map[string]string{}
			for _, a := range n.Attr {
				ids[a.Key] = a.Val
			}
			if ids["public"]+ids["system"] == "" {
				fmt.Fprintf(out, "%s<!DOCTYPE %s>\n", indent, n.Data)
			} else {
				fmt.Fprintf(out, "%s<!DOCTYPE %s \"%s\" \"%s\">\n", indent, n.Data, ids["public"], ids["system"])
			}
		default:
			fmt.Fprintf(out, "%s<%s>\n", indent, strings.TrimPrefix(n.Namespace+" "+n.Data, " "))
			attrs := slices.Clone(n.Attr)
			key := func(a html.Attribute) string { return strings.TrimPrefix(a.Namespace+" "+a.Key, " ") }
			slices.SortFunc(attrs, func(a, b html.Attribute) int { return strings.Compare(key(a), key(b)) })
			for _, a := range attrs {
				fmt.Fprintf(out, "%s  %s=\"%s\"\n", indent, key(a), a.Val)
			}
			if n.Namespace == "" && n.Data == "template" {
				fmt.Fprintf(out, "%s  content\n", indent)
				dumpChildren(out, n, indent+"    ")
			} else {
				dumpChildren(out, n, indent+"  ")
			}
		}
	}
}
