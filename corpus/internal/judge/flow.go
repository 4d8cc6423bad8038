package judge

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

// What ordinary styles stay within, in pixels.
const (
	// Slack is how far an inline element may stand out of its line.
	Slack = 8
	// shadowReach is the largest length of a shadow or an outline.
	shadowReach = 32
	// pageWidth stands for the width of the page's column.
	pageWidth = 1000
	// mathSize is the largest font in MathML, whose boxes hold only the ink of their text.
	mathSize = 40
)

const (
	moves      = "moves it out of the normal flow"
	paints     = "paints far outside it"
	widens     = "makes it wider than a page"
	overflowed = "lets its content overflow onto the page"
)

// leavesFlow returns an attribute or a property by which e moves, sizes or paints
// outside the normal flow, and what that does. It returns "" if there is none.
func (e element) leavesFlow(f font, around surroundings) (what, why string) {
	if !e.certain {
		return "style", "has a url() that may end elsewhere than it seems to"
	}
	for _, a := range e.Attr {
		if why := e.attrLeavesFlow(attrName(a), a.Val, f); why != "" {
			return attrName(a), why
		}
	}
	// These are asked once, as a style may have any number of declarations.
	facts := flowFacts{
		font:     f,
		inline:   !e.isBlock() && !e.isReplaced() && !e.isTablePart(around),
		canSpill: e.hasContent() && !e.isReplaced() && !e.clipsOverflow() && !e.isTablePart(around),
		shifts:   !e.style.of("position").areAll("static"),
		sticks:   !e.style.of("position").areAll("static", "relative"),
		shrinks:  e.style.of("min-height", "min-block-size") != nil,
	}
	for _, d := range e.style {
		if why := facts.leavesFlow(d); why != "" {
			return d.property, why
		}
	}
	switch {
	case e.isSVG() && !e.isClippingSVG():
		return "overflow", overflowed
	case f.size > pageWidth:
		return "font-size", widens
	case max(f.size, f.line()/normalLine) > mathSize && e.Namespace == "math":
		return "font-size", overflowed
	case f.overhang() > Slack && (facts.inline && e.hasContent() || e.hasText()) && !e.clipsOverflow():
		return "line-height", overflowed
	case (isHTML(e.Node, "dialog") || hasAttr(e.Node, "popover")) && !e.style.of("display").areAll("none"):
		return "display", moves
	}
	return "", ""
}

func (e element) attrLeavesFlow(name, value string, f font) string {
	if name == "open" && isHTML(e.Node, "dialog") || e.isSVG() && (name == "transform" || name == "filter") {
		return moves
	}
	if e.Namespace != "math" {
		return ""
	}
	tokens, _ := tokenize(value)
	length := measure(tokens, f.em, f.em)
	switch name {
	case "voffset", "lspace", "rspace", "width", "height", "depth", "mathsize", "minsize", "linethickness":
	default:
		return ""
	}
	switch {
	case length.least < 0 || strings.HasPrefix(strings.TrimSpace(value), "negative") || name == "voffset" && length.most > 0:
		return moves
	case length.most > pageWidth:
		return widens
	case name == "mathsize" && length.most > mathSize, e.Data == "mpadded" && (name == "width" || name == "height" || name == "depth" || name == "lspace" && length.most > 0):
		return overflowed
	}
	return ""
}

// flowFacts are what the effect of a declaration depends on.
type flowFacts struct {
	font font
	// inline elements have padding and borders that take no room between lines.
	inline bool
	// canSpill says that content which does not fit is shown all the same.
	canSpill bool
	// shifts and sticks say that offsets apply, and that even zero ones do.
	shifts, sticks bool
	// shrinks says that the content is no longer the least height of a flex item.
	shrinks bool
}

func (f flowFacts) leavesFlow(d declaration) string {
	if d.is("none", "auto", "normal", "initial", "unset", "revert") {
		return ""
	}
	length := measure(d.value, f.font.em, pageWidth)
	family, _, _ := strings.Cut(d.property, "-")
	switch {
	case f.moves(d, family, length):
		return moves
	case f.paints(d, family, length):
		return paints
	case f.canSpill && f.cramps(d, length):
		return overflowed
	case length.most > pageWidth && takesWidth(d.property, family):
		return widens
	}
	return ""
}

func (f flowFacts) moves(d declaration, family string, length span) bool {
	switch d.property {
	case "position":
		return d.is("absolute", "fixed", "inherit") || d.value[0].kind == css.FunctionToken
	case "transform", "translate", "rotate", "scale", "offset", "offset-path", "float", "animation", "animation-name", "all":
		return true
	case "zoom":
		return d.value[0].text != "1"
	case "z-index":
		return length.most > 0
	case "text-indent":
		return length.least < 0
	case "letter-spacing", "word-spacing":
		return length.least < -f.font.em/4
	}
	switch family {
	case "top", "right", "bottom", "left", "inset":
		return f.sticks || f.shifts && (length.reach() > 0 || d.is("inherit"))
	case "margin":
		return length.least < 0
	}
	return false
}

func (f flowFacts) paints(d declaration, family string, length span) bool {
	switch d.property {
	case "box-reflect":
		return true
	case "filter":
		return slices.ContainsFunc(d.value, func(t cssToken) bool {
			return t.kind == css.URLToken || t.kind == css.FunctionToken && !slices.Contains(colorFilters, t.text)
		})
	case "box-shadow", "text-shadow", "outline", "outline-width", "outline-offset", "text-stroke", "text-stroke-width",
		"text-decoration", "text-decoration-thickness", "text-underline-offset":
		return length.reach() > shadowReach
	case "border-image", "border-image-outset":
		return true
	}
	return f.inline && (length.most > Slack || d.is("inherit")) && isEdge(d.property, family) && !isSideways(d.property)
}

var colorFilters = strings.Fields("brightness( contrast( grayscale( hue-rotate( invert( opacity( saturate( sepia(")

// cramps reports whether d may give an element less room than its content takes.
func (f flowFacts) cramps(d declaration, length span) bool {
	switch d.property {
	case "height", "max-height", "block-size", "max-block-size", "logical-height", "max-logical-height":
		return !d.is("min-content", "max-content", "fit-content")
	case "width", "max-width", "inline-size", "max-inline-size":
		return d.value[0].kind != css.IdentToken && length.most < rootFontSize
	case "aspect-ratio", "grid", "grid-template", "grid-template-rows", "grid-auto-rows", "line-clamp", "container", "container-type":
		return true
	case "contain":
		return slices.ContainsFunc(d.value, func(t cssToken) bool {
			return strings.HasSuffix(t.text, "size") || t.text == "strict" || t.kind == css.FunctionToken
		})
	case "flex", "flex-basis":
		return f.shrinks
	}
	return false
}

func takesWidth(property, family string) bool {
	switch property {
	case "width", "min-width", "inline-size", "min-inline-size", "flex", "flex-basis", "gap", "column-gap",
		"text-indent", "letter-spacing", "word-spacing":
		return true
	}
	vertical := strings.Contains(property, "-top") || strings.Contains(property, "-bottom") || strings.Contains(property, "-block")
	return (family == "margin" || isEdge(property, family)) && !vertical
}

// isEdge reports whether a property may set the width of padding or of a border.
func isEdge(property, family string) bool {
	return family == "padding" || family == "border" &&
		!slices.Contains([]string{"radius", "color", "style", "collapse", "spacing"}, property[strings.LastIndexByte(property, '-')+1:])
}

func isSideways(property string) bool {
	return strings.Contains(property, "-left") || strings.Contains(property, "-right") || strings.Contains(property, "-inline")
}

func (e element) isAnnotation() bool {
	return isHTML(e.Node, "rt", "rtc") || slices.ContainsFunc(e.style.of("display"), func(d declaration) bool {
		return d.is("ruby-text", "ruby-text-container")
	})
}

// isTall reports whether e may be taller than a line of text.
func (e element) isTall() bool {
	return e.isBlock() || e.isReplaced() || e.Namespace != "" || isHTML(e.Node, "table", "ruby") || e.style.of("display") != nil
}

func (e element) isReplaced() bool { return isHTML(e.Node, replacedElements...) || e.isSVG() }

// isTablePart reports whether e is laid out as part of a table, and so grows to
// hold its content. The parent's display can change that as its own can.
func (e element) isTablePart(around surroundings) bool {
	if !isHTML(e.Node, tableElements...) || e.Data == "caption" || e.style.of("display", "all") != nil {
		return false
	}
	return e.Data == "table" || !around.restyled
}

func (e element) hasContent() bool {
	for child := range e.ChildNodes() {
		if child.Type == html.ElementNode {
			return true
		}
	}
	return e.hasText()
}

func (e element) hasText() bool {
	for child := range e.ChildNodes() {
		if child.Type == html.TextNode && strings.Trim(child.Data, whitespace) != "" {
			return true
		}
	}
	return false
}

func hasAttr(n *html.Node, name string) bool {
	_, has := attr(n, name)
	return has
}
