package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// keepBackground opens a div with the styles of a fragment's body tag, if
// those set a background. Light text in a mail is unreadable without it.
func (p *pass) keepBackground() {
	body := &p.doc.BodyTag
	if body.Attrs.Start == body.Attrs.End || p.context != "div" || !p.styles["background-color"] {
		return
	}
	rule := p.compiled.Element(names.InHTML, names.Div, "div").Attribute(names.Style, "style")
	forced, fate := p.judgeAdded(names.Div)
	if rule == nil || fate != verdict.Keep {
		return
	}
	style := p.legacyColor(body, names.Bgcolor, "background-color") + p.legacyColor(body, names.Text, "color")
	if a := p.doc.Find(body, names.Style); a != nil {
		style += p.doc.Value(a)
	}
	div := tree.Node{Name: names.Div, Span: body.Span}
	p.el, p.at, p.tag = &div, &tree.Attr{Name: names.Style}, p.tag[:0]
	lint := p.silence()
	style, ok := p.allowedValue(rule, strings.TrimSuffix(style, "; "))
	if p.lint, p.at = lint, nil; !ok || !strings.Contains(style, "background") {
		return
	}
	p.note(&backgroundKept, body.Span)
	p.writeAttr("style", style)
	p.out.open(tree.Root, &div, append(p.tag, forced...))
}

// legacyColor returns a colour attribute as a declaration, or "".
func (p *pass) legacyColor(n *tree.Node, attribute names.Name, property string) string {
	color := p.attrValue(n, attribute)
	if color == "" {
		return ""
	}
	if strings.Trim(color, "0123456789abcdef") == "" {
		color = "#" + color
	}
	return property + ": " + color + "; "
}
