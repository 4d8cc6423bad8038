package css

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

type functionKind uint8

const (
	unknownFunction functionKind = iota
	scriptFunction
	mathFunction
	otherFunction
)

// classify looks up a lower-case name with no vendor prefix. The list leaves
// out, on purpose, whatever turns a string into a URL (image, image-set, src),
// reads the page (attr, element, anchor), runs its code (paint) or hides a
// choice of values (if).
func classify(name string) functionKind {
	switch name {
	case "expression":
		return scriptFunction
	case "calc", "min", "max", "clamp":
		return mathFunction
	case "var",
		"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color", "color-mix", "light-dark", "contrast-color",
		"linear-gradient", "radial-gradient", "conic-gradient",
		"repeating-linear-gradient", "repeating-radial-gradient", "repeating-conic-gradient",
		"gradient", "from", "to", "color-stop",
		"translate", "translatex", "translatey", "translatez", "translate3d",
		"scale", "scalex", "scaley", "scalez", "scale3d",
		"rotate", "rotatex", "rotatey", "rotatez", "rotate3d",
		"skew", "skewx", "skewy", "matrix", "matrix3d", "perspective",
		"blur", "brightness", "contrast", "drop-shadow", "grayscale", "hue-rotate",
		"invert", "opacity", "saturate", "sepia",
		"rect", "inset", "xywh", "circle", "ellipse", "polygon", "path",
		"repeat", "minmax", "fit-content",
		"cubic-bezier", "steps", "linear",
		"counter", "counters", "symbols", "add",
		"stylistic", "styleset", "character-variant", "swash", "ornaments", "annotation":
		return otherFunction
	}
	return unknownFunction
}

// isScriptProperty takes a name with no vendor prefix. These load code in
// Internet Explorer and old Firefox, and make a link in old Opera.
func isScriptProperty(name string) bool {
	switch name {
	case "behavior", "binding", "link", "link-source":
		return true
	}
	return false
}

// unprefixed removes a vendor prefix, such as "-webkit-", or the underscore
// that old browsers skip.
func unprefixed(name string) string {
	if len(name) > 1 && name[0] == '-' && name[1] != '-' {
		if _, rest, ok := strings.Cut(name[1:], "-"); ok {
			return rest
		}
	}
	return strings.TrimPrefix(name, "_")
}

// actsOnPage reports whether a declaration could act past a box with paint
// containment, or pose as one. It takes a property with no vendor prefix.
func actsOnPage(property, value string) bool {
	switch {
	case property == "position":
		return !isKeyword(value, "static", "relative", "absolute", "sticky", "-webkit-sticky")
	case strings.HasPrefix(property, "position-"), strings.HasPrefix(property, "anchor-"), strings.HasPrefix(property, "view-"), property == "overlay", property == "contain":
		return !isKeyword(value, "none", "auto", "normal")
	}
	return false
}

// isKeyword reports whether value is one of the keywords, or resets its property.
func isKeyword(value string, keywords ...string) bool {
	value = ascii.Lower(value)
	return slices.Contains(keywords, value) || value == "initial" || value == "unset" || value == "revert"
}

// refersToElement reports whether "url(#id)" in a property names an element.
// Anywhere else it is an image, which a browser may fetch from the page's base URL.
func refersToElement(property string) bool {
	switch property {
	case "fill", "stroke", "clip-path", "filter", "mask", "marker", "marker-start", "marker-mid", "marker-end":
		return true
	}
	return false
}

// takesNoImage reports whether "none" can stand for an image among a property's other values.
func takesNoImage(property string) bool {
	return property == "background" || property == "background-image" || property == "list-style" || property == "border-image"
}
