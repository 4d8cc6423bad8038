package css

import "strings"

type functionKind uint8

const (
	unknownFunction functionKind = iota
	scriptFunction
	colorFunction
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
	case "rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch",
		"color", "color-mix", "light-dark", "contrast-color":
		return colorFunction
	case "calc", "min", "max", "clamp":
		return mathFunction
	case "var",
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
