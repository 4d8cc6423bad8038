package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
)

const (
	doctype = "<!DOCTYPE html>"
	charset = `<meta charset="utf-8">`
)

// pageState is what is known of the document as a whole.
type pageState struct {
	doctype           tree.Span
	hasTitle, hasBody bool
}

// isPagePart reports whether n is the html element, or at most two levels below it outside the body.
func isPagePart(doc *tree.Builder, n *tree.Node) bool {
	parent := &doc.Nodes[n.Parent]
	return parent.NS == names.InHTML && (parent.Name == names.HTML || parent.Name == names.Head)
}

func (p *pass) isOurCharset(n *tree.Node) bool {
	attrs := p.doc.AttrsOf(n)
	return n.Name == names.Meta && len(attrs) == 1 && attrs[0].Name == names.Charset && p.doc.Value(&attrs[0]) == "utf-8"
}

func (p *pass) declaresCharset(n *tree.Node) bool {
	return n.Name == names.Meta && (p.doc.Find(n, names.Charset) != nil || p.attrValue(n, names.HttpEquiv) == "content-type")
}

func (p *pass) headDeclaresCharset(head *tree.Node) bool {
	for id := head.First; id != 0; id = p.doc.Nodes[id].Next {
		if p.declaresCharset(&p.doc.Nodes[id]) {
			return true
		}
	}
	return false
}

// enterPagePart writes the frame of a whole document, which every policy keeps.
func (p *pass) enterPagePart(id tree.ID, n *tree.Node) (handled, descend bool) {
	o := &p.out
	switch {
	case n.Name == names.HTML:
		if !strings.EqualFold(p.doc.Raw(p.page.doctype), doctype) {
			p.note(&doctypeWritten, p.page.doctype)
		}
		o.buf = append(o.buf, doctype...)
		o.nodes++
	case n.Name == names.Body:
		p.page.hasBody = true
	case n.Name == names.Title && !p.page.hasTitle:
		p.page.hasTitle = true
	case n.Name != names.Head:
		return n.Prev == 0 && p.isOurCharset(n), false
	}

	if n.Name != names.Title && p.wouldKeep(n) {
		p.judge(n)
	} else {
		p.tag = p.tag[:0]
		p.noteAllRemoved()
	}
	if o.open(id, n, p.tag); o.room() < 0 {
		p.budget.Fail(limits.Depth, int(n.Start))
	}
	if n.Name == names.Head {
		if p.lint && !p.headDeclaresCharset(n) {
			p.note(&charsetWritten, n.Span)
		}
		o.buf = append(o.buf, charset...)
		o.nodes++
	}
	return true, true
}

// leavePage closes the html element. A frameset leaves it without a body.
func (p *pass) leavePage(id tree.ID) {
	if !p.page.hasBody {
		attrs, _ := p.judgeAdded(names.Body)
		p.out.open(0, &tree.Node{Name: names.Body}, attrs)
	}
	p.out.closeOwned(id)
}
