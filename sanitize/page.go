package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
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

func (p *pass) headDeclaresCharset(head *tree.Node) bool {
	for id := head.First; id != 0; id = p.doc.Nodes[id].Next {
		if p.doc.DeclaresCharset(&p.doc.Nodes[id]) {
			return true
		}
	}
	return false
}

// enterPagePart writes the frame of a whole document, which every policy keeps.
func (p *pass) enterPagePart(id tree.ID, n *tree.Node) (handled, intoContent bool) {
	switch {
	case n.Name == names.HTML:
		if !strings.EqualFold(p.doc.Raw(p.page.doctype), doctype) {
			p.lint.Note(diag.DoctypeWritten, lint.Place{Element: n}, p.page.doctype)
		}
		p.out.Verbatim(doctype, 1)
	case n.Name == names.Body:
		p.page.hasBody = true
	case n.Name == names.Title && !p.page.hasTitle:
		p.page.hasTitle = true
	case n.Name != names.Head:
		return n.Prev == 0 && p.doc.IsUTF8Charset(n), false
	}

	if n.Name == names.Title {
		p.lint.AllRemoved(n)
		p.out.Open(id, n, nil)
	} else {
		p.out.Open(id, n, p.rewriteURLs(n, p.filter.Implied(n, p.lint), p.lint).Attrs)
	}
	if n.Name == names.Head {
		if p.lint != nil && !p.headDeclaresCharset(n) {
			p.lint.Node(diag.CharsetWritten, n)
		}
		p.out.Verbatim(charset, 1)
		if len(p.frame.sheet) > 0 {
			p.out.Verbatim("<style>"+string(p.frame.sheet)+"</style>", 2)
		}
	}
	return true, true
}

// leavePage closes the html element. A frameset leaves it without a body.
func (p *pass) leavePage(id tree.ID, n *tree.Node) {
	if !p.page.hasBody {
		p.out.Open(0, &tree.Node{Name: names.Body}, p.filter.Added(names.Body).Attrs)
	}
	p.out.Leave(id, n)
}
