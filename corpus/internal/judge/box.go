package judge

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// An element is a node with its style attribute read.
type element struct {
	*html.Node
	style style
	// certain is false if a browser may read other declarations, and plain is false
	// if it has to recover from an error.
	certain, plain bool
}

func newElement(n *html.Node) element {
	e := element{Node: n, certain: true, plain: true}
	if value, styled := attr(n, "style"); styled {
		tokens, certain := tokenize(value)
		e.style, e.certain = parseStyle(tokens), certain
		e.plain = certain && wellFormed(tokens) && !slices.ContainsFunc(tokens, opensRule)
	}
	return e
}

func opensRule(t cssToken) bool { return t.kind == css.LeftBraceToken || t.kind == css.AtKeywordToken }

var (
	blockElements = strings.Fields(`address article aside blockquote body button center dd details dir div dl dt fieldset figcaption
		figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p pre search section summary ul`)
	tableElements = strings.Fields("caption col colgroup table tbody td tfoot th thead tr")
	// replacedElements show no content outside their own edges.
	replacedElements = strings.Fields("audio canvas iframe img input marquee meter progress select textarea video")
	// blockDisplays are those to which containment and overflow apply.
	blockDisplays = strings.Fields("block flow-root list-item flex grid inline-block inline-flex inline-grid table-cell none")
)

// isBlock reports whether e surely has a box of its own: no inline box, no part
// of a table but a cell, and not display: contents.
func (e element) isBlock() bool {
	display := e.style.of("display")
	if resets := e.style.of("all"); resets != nil {
		// It may be undone by later declarations, unless it is important.
		if len(resets) > 1 || resets[0].important || e.style[0].property != "all" || !display.standard() {
			return false
		}
	}
	byDefault := isHTML(e.Node, blockElements...) || isHTML(e.Node, "td", "th")
	return display.areAll(blockDisplays...) && (byDefault || display.standard())
}

// containsPaint reports whether e surely has paint containment, which clips all its
// descendants, positioned ones too: https://drafts.csswg.org/css-contain/#containment-paint.
func (e element) containsPaint() bool {
	contain := e.style.of("contain")
	return contain.standard() && e.plain && e.Namespace == "" && e.isBlock() && e.style.of("overflow-clip-margin") == nil &&
		!slices.ContainsFunc(contain, func(d declaration) bool { return !includesPaint(d) })
}

func includesPaint(contain declaration) bool {
	left := []string{"paint", "layout", "style", "size"}
	for _, t := range contain.value {
		i := slices.Index(left, strings.Replace(t.text, "inline-size", "size", 1))
		if i < 0 || t.kind != css.IdentToken {
			return contain.is("strict", "content")
		}
		left = slices.Delete(left, i, i+1)
	}
	return !slices.Contains(left, "paint")
}

var overflows = []string{"overflow", "overflow-x", "overflow-y", "overflow-block", "overflow-inline"}

// clipsOverflow reports whether content that is too large for e stays inside it.
func (e element) clipsOverflow() bool {
	return e.containsPaint() || e.isClippingSVG() ||
		e.plain && e.isBlock() && e.style.of("overflow", "overflow-y").standard() &&
			e.style.of(overflows...).areAll("hidden", "auto", "scroll", "clip") && e.style.of("overflow-clip-margin") == nil
}

func (e element) isSVG() bool { return e.Namespace == "svg" && e.Data == "svg" }

// isClippingSVG reports whether e is an svg that clips, as it does unless told
// not to. There, "auto" means "visible".
func (e element) isClippingSVG() bool {
	clips := []string{"hidden", "scroll", "clip"}
	overflow, given := attr(e.Node, "overflow")
	return e.isSVG() && (!given || slices.Contains(clips, ascii.Lower(overflow))) &&
		e.style.of(overflows...).areAll(clips...) && e.style.of("all", "overflow-clip-margin") == nil
}
