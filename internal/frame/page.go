package frame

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

// IsPagePart reports whether n is the html element, or at most two levels below it outside the body.
func IsPagePart(doc *tree.Document, n *tree.Node) bool {
	parent := &doc.Nodes[n.Parent]
	return parent.NS == names.InHTML && (parent.Name == names.HTML || parent.Name == names.Head)
}

func (f *Frame) headDeclaresCharset(head *tree.Node) bool {
	for id := head.First; id != 0; id = f.Doc.Nodes[id].Next {
		if f.Doc.DeclaresCharset(&f.Doc.Nodes[id]) {
			return true
		}
	}
	return false
}

// EnterPagePart writes the frame of a whole document, which every policy keeps.
func (f *Frame) EnterPagePart(id tree.ID, n *tree.Node) (handled, intoContent bool) {
	switch {
	case n.Name == names.HTML:
		if !strings.EqualFold(f.Doc.Raw(f.Doctype), doctype) {
			f.Lint.Note(diag.DoctypeWritten, lint.Place{Element: n}, f.Doctype)
		}
		f.Out.Verbatim(doctype, 1)
	case n.Name == names.Body:
		f.hasBody = true
	case n.Name == names.Title && !f.hasTitle:
		f.hasTitle = true
	case n.Name != names.Head:
		return n.Prev == 0 && f.Doc.IsUTF8Charset(n), false
	}

	if n.Name == names.Title {
		f.Lint.AllRemoved(n)
		f.Out.Open(id, n, nil)
	} else {
		f.Out.Open(id, n, f.Filter.RewriteURLs(n, f.Filter.Implied(n, f.Lint), f.Lint).Attrs)
	}
	if n.Name == names.Head {
		if f.Lint != nil && !f.headDeclaresCharset(n) {
			f.Lint.Node(diag.CharsetWritten, n)
		}
		f.Out.Verbatim(charset, 1)
		if len(f.sheet) > 0 {
			f.Out.Verbatim("<style>"+string(f.sheet)+"</style>", 2)
		}
	}
	return true, true
}

// LeavePage closes the html element. A frameset leaves it without a body.
func (f *Frame) LeavePage(id tree.ID, n *tree.Node) {
	if !f.hasBody {
		f.Out.Open(0, &tree.Node{Name: names.Body}, f.Filter.Added(names.Body).Attrs)
	}
	f.Out.Leave(id, n)
}
