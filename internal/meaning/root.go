package meaning

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// StandIn returns a div that says what the html or body tag of a fragment does,
// which makes no element. Only a style sheet has a use for its classes and id.
func (k *Keeper) StandIn(tag *tree.Node, forSheet bool) tree.Node {
	div := tree.Node{Name: names.Div, Span: tag.Span, Outer: tag.End, Attrs: tag.Attrs}
	if tag.Attrs.Start == tag.Attrs.End {
		return div
	}
	style := ""
	if !forSheet {
		style = k.colors(tag)
	}
	if a := k.doc.Find(tag, names.Background); a != nil {
		style += "background-image: url(" + string(css.AppendString(nil, k.doc.Value(a))) + "); "
	}
	// A page that hides all of itself counts on a script to show it.
	ownStyle := k.doc.Find(tag, names.Style)
	if ownStyle != nil && css.Hides(k.doc.Value(ownStyle)) {
		ownStyle = nil
	}
	k.doc.SetAttrs(&div, func(a *tree.Attr) bool {
		return a.Name == names.Dir || a.Name == names.Lang && k.doc.Value(a) != "" || forSheet && (a.Name == names.Class || a.Name == names.ID) ||
			a.Name == names.Style && ownStyle != nil && style == ""
	})
	if style != "" {
		if ownStyle != nil {
			style += k.doc.Value(ownStyle)
		}
		k.doc.AddAttr(&div, names.Style, strings.TrimSuffix(style, "; "))
	}
	return div
}

// ColorRules returns the colour attributes of a fragment's body tag as rules
// that lose to any other, as those attributes do, and whether only a sheet can say them.
func (k *Keeper) ColorRules(tag *tree.Node) (rules string, needSheet bool) {
	link := k.legacyColor(tag, names.Link, "color")
	return ":where(body){" + k.colors(tag) + "}:where(a:any-link){" + link + "}", link != ""
}

func (k *Keeper) colors(tag *tree.Node) string {
	return k.legacyColor(tag, names.Bgcolor, "background-color") + k.legacyColor(tag, names.Text, "color")
}

// legacyColor returns a colour attribute as a declaration, or "".
func (k *Keeper) legacyColor(n *tree.Node, attribute names.Name, property string) string {
	color := k.doc.Keyword(n, attribute)
	if color == "" {
		return ""
	}
	if strings.Trim(color, "0123456789abcdef") == "" {
		color = "#" + color
	}
	return property + ": " + color + "; "
}

// MayAdd reports whether an element may be added: no transform would rename it.
func (k *Keeper) MayAdd(name names.Name) bool { return !k.renamed[name] }
