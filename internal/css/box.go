package css

import (
	"math"
	"slices"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// The rules here judge one declaration at a time. They stop what takes content
// out of the flow, and bound how far a declaration moves or paints. They cannot
// see shifts that add up over nested elements or grow with an inherited font
// size, nor content that merely overflows: only the host page can clip those,
// with "contain: paint" on its container.

// Limits, in pixels.
const (
	maxShift   = 160 // 10em: KaTeX stacks a matrix with "top", Word hangs a list by 1.5in
	maxHalo    = 100 // each length of a shadow, outline or stroke
	maxFont    = 200 // glyphs paint outside a line of no height
	maxPadding = 400 // so does the padding of an inline element
	// A box with a fixed aspect ratio is all bottom padding, of up to 200%. That
	// paints only downwards, where any content can overflow.
	maxPaddingBelow = 200 * boxPercent

	boxPercent  = 8    // one percent of a box
	fontPercent = 0.16 // one percent of a font size
)

const (
	maxZIndex = 10 // below a page's menus and dialogs
	maxScale  = 1.25
	maxTilt   = 5 // degrees: turning a long box sweeps the page
)

// escapesBox takes a property with no vendor prefix.
func escapesBox(property string, v tokens) bool {
	family, _, _ := strings.Cut(property, "-")
	switch family {
	case "position":
		if property == "position" {
			return !v.isKeyword("static", "relative")
		}
		return !v.isKeyword("none", "auto", "normal")
	case "all", "anchor", "offset", "motion", "overlay", "view":
		return !v.isKeyword("none", "auto", "normal")
	case "top", "right", "bottom", "left", "inset":
		return !v.within(-maxShift, maxShift, boxPercent)
	case "margin":
		return !v.within(-maxShift, math.Inf(1), boxPercent)
	case "padding":
		if property == "padding-bottom" {
			return !v.within(-maxPadding, maxPaddingBelow, boxPercent)
		}
		return !v.within(-maxPadding, maxPadding, boxPercent)
	case "border":
		return borderEscapes(property, v)
	case "outline":
		if property == "outline" {
			return lineEscapes(v, maxHalo)
		}
		return property != "outline-color" && !v.within(-maxHalo, maxHalo, boxPercent)
	}

	switch property {
	case "text-indent", "letter-spacing", "word-spacing":
		return !v.within(-maxShift, math.Inf(1), boxPercent)
	case "box-shadow", "text-shadow", "text-stroke", "text-stroke-width", "column-rule", "column-rule-width",
		"row-rule", "row-rule-width", "rule", "rule-width", "overflow-clip-margin":
		return !v.within(-maxHalo, maxHalo, boxPercent)
	case "text-decoration", "text-decoration-thickness", "text-decoration-inset", "text-underline-offset":
		return !v.within(-maxHalo, maxHalo, fontPercent)
	case "font-size":
		return !v.within(-maxFont, maxFont, fontPercent)
	case "font":
		return fontEscapes(v)
	case "zoom", "text-size-adjust", "font-size-adjust":
		return !v.within(0, 2, 0.01)
	case "math-depth": // each level below zero enlarges the font
		return !v.within(-2, math.Inf(1), 0)
	case "z-index":
		return !v.within(math.Inf(-1), maxZIndex, 0)
	case "box-reflect":
		return !v.isKeyword("none")
	case "filter":
		return filterEscapes(v)
	case "transform-origin", "transform-origin-x", "transform-origin-y":
		return !v.within(0, maxShift, maxShift/100.0)
	case "transform", "translate", "scale", "rotate":
		return transformEscapes(property, v)
	}
	return false
}

// isKeyword reports whether v is one of the keywords, or resets the property.
// It is not enough to inherit: the host's own container may be positioned.
func (t tokens) isKeyword(keywords ...string) bool {
	c, end := t.component(0)
	if c.kind != lex.IdentToken || end != len(t.list) {
		return false
	}
	word := ascii.Lower(c.text)
	return slices.Contains(keywords, word) || word == "initial" || word == "unset" || word == "revert"
}

// within reports whether every size in t is known to lie between low and high.
func (t tokens) within(low, high, percent float64) bool {
	for c := range t.components() {
		if !c.within(low, high, percent) {
			return false
		}
	}
	return true
}

func (c component) within(low, high, percent float64) bool {
	switch {
	case c.isNumeric():
		size := c.size(percent)
		return low <= size && size <= high
	case c.isFunction(colorFunction):
		return true
	case c.kind == lex.FunctionToken: // var() among them, which can hold anything
		size := c.magnitude(percent)
		return low <= -size && size <= high
	}
	return true
}

func borderEscapes(property string, v tokens) bool {
	switch property {
	case "border-image-outset":
		return !v.within(0, 0, 1)
	case "border-image": // the outset follows a second slash
		slashes := 0
		for c := range v.components() {
			if c.kind == lex.DelimToken {
				slashes++
			}
			if slashes == 2 || c.kind == lex.FunctionToken && c.text == "var" {
				return true
			}
		}
		return false
	}
	if strings.HasPrefix(property, "border-image-") {
		return false
	}
	switch property[strings.LastIndexByte(property, '-')+1:] {
	case "color", "style", "radius", "collapse", "spacing":
		return false
	case "border", "top", "right", "bottom", "left", "block", "inline", "start", "end":
		return lineEscapes(v, maxShift)
	}
	return !v.within(-maxShift, maxShift, boxPercent)
}

// lineEscapes judges a width, a style and a colour. Beside a width, var() can
// only be one of the others: a second width would void the declaration.
func lineEscapes(v tokens, limit float64) bool {
	hasWidth, hasVar := false, false
	for c := range v.components() {
		if c.kind == lex.FunctionToken && c.text == "var" {
			hasVar = true
		} else if !c.within(-limit, limit, boxPercent) {
			return true
		}
		hasWidth = hasWidth || c.isNumeric() ||
			c.kind == lex.IdentToken && slices.Contains([]string{"thin", "medium", "thick"}, ascii.Lower(c.text))
	}
	return hasVar && !hasWidth
}

// fontEscapes skips the bare numbers, which are the weight and the line height.
func fontEscapes(v tokens) bool {
	for c := range v.components() {
		if c.kind == lex.NumberToken || c.kind == lex.DimensionToken && strings.HasSuffix(c.text, "deg") {
			continue
		}
		if !c.within(-maxFont, maxFont, fontPercent) {
			return true
		}
	}
	return false
}

// filterEscapes adds up the filters, as each spreads what the last one painted.
func filterEscapes(v tokens) bool {
	var spread float64
	for c := range v.components() {
		switch {
		case c.kind == lex.URLToken: // an SVG filter chooses its own region
			return true
		case c.kind != lex.FunctionToken:
		case c.text == "var":
			return true
		case c.text == "blur" || c.text == "drop-shadow":
			spread += c.args.sum(boxPercent)
		}
	}
	return !(spread <= maxHalo)
}

// sum adds up the magnitudes of the sizes in t.
func (t tokens) sum(percent float64) float64 {
	var sum float64
	for c := range t.components() {
		if c.isNumeric() || c.kind == lex.FunctionToken && !c.isFunction(colorFunction) {
			sum += c.magnitude(percent)
		}
	}
	return sum
}

// A motion is the combined effect of a list of transforms.
type motion struct {
	shift, scale, tilt float64
}

func transformEscapes(property string, v tokens) bool {
	if v.isKeyword("none") {
		return false
	}
	m := motion{scale: 1}
	if property != "transform" {
		return !m.add(property, v)
	}
	for c := range v.components() {
		if c.kind != lex.FunctionToken || !m.add(c.text, c.args) {
			return true
		}
	}
	return false
}

// add applies one transform, and reports whether the motion is still small.
// Turning a box upside down never is: what overflows it lands on the page above.
// Swapping left and right does no more than "direction: rtl".
func (m *motion) add(name string, args tokens) bool {
	largest, count := 1.0, 0
	for c := range args.components() {
		if c.kind == lex.CommaToken {
			continue
		}
		count++
		switch name {
		case "translate", "translatex", "translatey", "translatez", "translate3d":
			size := c.magnitude(boxPercent)
			// Under a perspective, depth magnifies without limit.
			if size != 0 && (count == 3 || name == "translatez") {
				return false
			}
			m.shift += size
		case "scale", "scalex", "scaley":
			horizontal := name == "scalex" || name == "scale" && count == 1 && len(args.list) > 1
			if !c.isNumeric() || c.size(0.01) < 0 && !horizontal {
				return false
			}
			largest = max(largest, c.magnitude(0.01))
		case "rotate", "rotatez", "skew", "skewx", "skewy":
			m.tilt += c.degrees()
		default:
			return false
		}
	}
	m.scale *= largest
	return m.shift <= maxShift && m.scale <= maxScale && m.tilt <= maxTilt
}

// degrees returns the magnitude of an angle.
func (c component) degrees() float64 {
	if !c.isNumeric() {
		return unbounded
	}
	n, unit := c.number()
	switch n = math.Abs(n); unit {
	case "", "deg", "grad":
		return n
	case "rad":
		return n * 180 / math.Pi
	}
	return n * 360
}

// Unclips reports whether the declaration can let an element's content paint
// outside it. That is the default for most elements, but an outermost svg
// element draws anywhere on the page once it stops clipping, so there the
// caller must drop such a declaration, and the overflow attribute likewise.
func Unclips(property, value string) bool {
	switch unprefixed(property) {
	case "overflow", "overflow-x", "overflow-y", "overflow-block", "overflow-inline", "all":
		value = ascii.Lower(value)
		return value != "hidden" && value != "clip"
	}
	return false
}
