package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// keepBackground opens a div with the styles of a fragment's body tag, if
// those set a background. Light text in a mail is unreadable without it.
func (p *pass) keepBackground() {
	body := &p.doc.BodyTag
	if body.Attrs.Start == body.Attrs.End || p.context != "div" || !p.rules.ListsStyle("background-color") {
		return
	}
	style := p.legacyColor(body, names.Bgcolor, "background-color") + p.legacyColor(body, names.Text, "color")
	if a := p.doc.Find(body, names.Style); a != nil {
		style += p.doc.Value(a)
	}
	id := p.doc.NewElement(names.InHTML, names.Div, body.Span)
	div := &p.doc.Nodes[id]
	p.doc.AddAttr(div, names.Style, strings.TrimSuffix(style, "; "))
	attrs := p.rewriteURLs(div, p.filter.Element(div, nil), nil).Attrs
	if style, _ = verdict.Find(attrs, "style"); strings.Contains(style, "background") {
		p.lint.Node(diag.BackgroundKept, div)
		p.out.Open(tree.Root, div, attrs)
	}
}

// legacyColor returns a colour attribute as a declaration, or "".
func (p *pass) legacyColor(n *tree.Node, attribute names.Name, property string) string {
	color := p.doc.Keyword(n, attribute)
	if color == "" {
		return ""
	}
	if strings.Trim(color, "0123456789abcdef") == "" {
		color = "#" + color
	}
	return property + ": " + color + "; "
}
