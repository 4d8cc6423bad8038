package hosts

import (
	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A Use is what a browser does with a URL.
type Use uint8

// The uses, from the one that calls most for a look.
const (
	Script Use = iota
	// Frame is a frame or a plug-in.
	Frame
	// Redirect is a refresh, or a base, which redirects every relative URL.
	Redirect
	// Hidden is a link that readers cannot see. It is also a Link.
	Hidden
	Form
	Style
	// Media is all else that is fetched unasked.
	Media
	Link
)

// Names holds the name of each [Use].
var Names = [...]string{"script", "frame", "redirect", "hidden", "form", "style", "media", "link"}

func useOf(doc *tree.Document, n *tree.Node, attribute names.Name, use urlcheck.Use) Use {
	switch n.Name {
	case names.Script:
		return Script
	case names.Iframe, names.Frame, names.Object, names.Embed, names.Applet:
		return Frame
	case names.Link:
		return linkUse(doc, n)
	}
	switch {
	case attribute == names.Action, attribute == names.Formaction:
		return Form
	case use == urlcheck.Link && (n.NS != names.InSVG || n.Name == names.A):
		return Link
	}
	return Media
}

// linkUse follows https://html.spec.whatwg.org/#linkTypes.
func linkUse(doc *tree.Document, n *tree.Node) Use {
	use := Link
	for _, rel := range ascii.Fields(doc.Keyword(n, names.Rel)) {
		switch rel {
		case "modulepreload":
			return Script
		case "stylesheet":
			use = Style
		case "icon", "apple-touch-icon", "manifest", "preload", "prefetch", "prerender", "preconnect", "dns-prefetch":
			use = min(use, Media)
		}
	}
	return use
}
