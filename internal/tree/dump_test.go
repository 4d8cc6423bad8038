package tree

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/budget"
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
	return b.HTMLNodes(), account.Err()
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
