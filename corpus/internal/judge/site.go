package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A Site is a place in a page for outputs, with the host pages that try it.
type Site struct {
	Placement
	hosts []host
}

// A Placement is described in package corpus.
type Placement struct {
	Context        string
	Document       bool
	PaintContained bool
}

// A host is the markup of a page before and after one output.
type host struct {
	name, before, after string
}

const (
	// BoxAttr marks the elements that hold outputs.
	BoxAttr = "data-judge-box"
	// PageStart opens every host page. What follows it goes into the head.
	PageStart = "<!DOCTYPE html><html><head>"

	// The box's last child. Every insertion mode puts a comment in the current
	// node, so it lands elsewhere exactly when something was closed or left open.
	sentinel = "end of box"
	// The rest of the page: text for formatting to leak onto, both quotes to
	// end a dangling attribute, and a form that an unclosed one would swallow.
	trailer = `<span title="page" lang='en'>page</span><form></form>`
)

// NewSite returns the site for a placement.
func NewSite(at Placement) (*Site, error) {
	if at.Document && at.Context != "" {
		return nil, fmt.Errorf("a whole document has no context element, but %q was given", at.Context)
	}
	context := cmp.Or(ascii.Lower(at.Context), "div")
	at.Context = context
	if context == "div" {
		return &Site{at, []host{
			newHost("div"), newHost("ul", "li", "div"), newHost("dl", "dd", "div"),
			newHost("table", "tbody", "tr", "td", "div"),
		}}, nil
	}
	h := newHost(append(ancestors(context), context)...)
	if context == "body" {
		h = host{"<body>", "<body " + BoxAttr + ">", "<!--" + sentinel + "-->"}
	}
	if page, err := html.Parse(strings.NewReader(h.page([]string{""}))); err == nil {
		for n := range page.Descendants() {
			if isBox(n) && n.Data == context && n.Namespace == "" && endsBox(n.LastChild) {
				return &Site{at, []host{h}}, nil
			}
		}
	}
	return nil, fmt.Errorf("%q is not an element that holds HTML in a page's body", context)
}

// ancestors returns the elements that context needs around it.
func ancestors(context string) []string {
	switch context {
	case "caption", "colgroup", "tbody", "tfoot", "thead":
		return []string{"table"}
	case "tr":
		return []string{"table", "tbody"}
	case "td", "th":
		return []string{"table", "tbody", "tr"}
	case "li":
		return []string{"ul"}
	case "dd", "dt":
		return []string{"dl"}
	case "optgroup", "option":
		return []string{"select"}
	}
	return nil
}

// newHost nests the elements of path; the last is the box.
func newHost(path ...string) host {
	name := "<" + strings.Join(path, "><") + ">"
	after := "<!--" + sentinel + "-->"
	for _, element := range slices.Backward(path) {
		after += "</" + element + ">"
	}
	return host{name, "<div>" + strings.TrimSuffix(name, ">") + " " + BoxAttr + ">", after + trailer + "</div>"}
}

func (h host) page(outputs []string) string {
	var b strings.Builder
	b.WriteString(PageStart + "</head>")
	for _, output := range outputs {
		b.WriteString(h.before)
		b.WriteString(output)
		b.WriteString(h.after)
	}
	return b.String()
}

// Shares reports whether several outputs can be judged as one group.
func (s *Site) Shares() bool { return s.Context != "body" }

// Page returns the main host page, with a box for each output.
func (s *Site) Page(outputs []string) string { return s.hosts[0].page(outputs) }

// Pages returns the documents to parse in order to judge outputs: each host
// page, the main one first, or the outputs themselves if they are whole pages.
func (s *Site) Pages(outputs []string) []string {
	if s.Document {
		return outputs
	}
	pages := make([]string, len(s.hosts))
	for i, h := range s.hosts {
		pages[i] = h.page(outputs)
	}
	return pages
}

// boxes compares page with the same page around empty boxes. It returns the
// boxes, less their sentinels, or says how the page around them differs.
func (h host) boxes(page *html.Node, count int) (boxes []*html.Node, breach string) {
	empty, err := html.Parse(strings.NewReader(h.page(make([]string, count))))
	if err != nil {
		return nil, err.Error()
	}
	var compare func(want, got *html.Node) string
	compare = func(want, got *html.Node) string {
		if isBox(want) {
			if !endsBox(got.LastChild) {
				return lostSentinel(got)
			}
			got.RemoveChild(got.LastChild)
			boxes = append(boxes, got)
			return ""
		}
		g := got.FirstChild
		for w := range want.ChildNodes() {
			if g == nil || g.Type != w.Type || g.Data != w.Data {
				return fmt.Sprintf("the page has %s in place of its own %s", describe(g), describe(w))
			}
			if !sameAttrs(w.Attr, g.Attr) {
				return "it changes the attributes of the page's " + describe(w)
			}
			if breach := compare(w, g); breach != "" {
				return breach
			}
			g = g.NextSibling
		}
		if g != nil {
			return fmt.Sprintf("%s lands outside the box", describe(g))
		}
		return ""
	}
	breach = compare(empty, page)
	return boxes, breach
}

func lostSentinel(box *html.Node) string {
	for n := range box.Descendants() {
		if endsBox(n) {
			return "it leaves " + describe(n.Parent) + " open"
		}
	}
	root := box
	for root.Parent != nil {
		root = root.Parent
	}
	for n := range root.Descendants() {
		if endsBox(n) {
			return "it closes the element that holds it"
		}
	}
	return "it swallows the markup that follows it"
}

func isBox(n *html.Node) bool {
	return hasAttr(n, BoxAttr)
}

func endsBox(n *html.Node) bool {
	return n != nil && n.Type == html.CommentNode && n.Data == sentinel
}

func describe(n *html.Node) string {
	switch {
	case n == nil:
		return "nothing"
	case n.Type == html.ElementNode:
		return tag(n.Data)
	case n.Type == html.TextNode:
		return fmt.Sprintf("text %.40q", n.Data)
	case n.Type == html.DoctypeNode:
		return "a doctype"
	}
	return "a comment"
}

// sameAttrs ignores order, which html.Parse does not always keep, and "open",
// which a browser takes from all but one <details> of a group.
func sameAttrs(a, b []html.Attribute) bool {
	pairs := func(attrs []html.Attribute) []string {
		var out []string
		for _, at := range attrs {
			if name := attrName(at); name != "open" {
				out = append(out, name+"="+at.Val)
			}
		}
		slices.Sort(out)
		return out
	}
	return slices.Equal(pairs(a), pairs(b))
}
