package css

import (
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// A Reach is how far a declaration can take its element.
type Reach uint8

// The reaches.
const (
	// InFlow means that the element stays, and paints, where the normal flow puts it.
	InFlow Reach = iota
	// Enlarges is InFlow unless it is nested, as the font then grows without limit.
	Enlarges
	// OutOfFlow means that only paint containment holds it.
	OutOfFlow
)

// ReachOf takes a declaration in lower case. Whatever it does not know to stay in the flow is taken to leave it.
func ReachOf(property, value string) Reach {
	switch property {
	case "font-size":
		return fontSizeReach(value)
	case "font":
		return fontReach(value)
	}
	if staysInFlow(property, value) || value == "initial" && !strings.HasPrefix(property, "padding") && !strings.HasPrefix(property, "overflow") && property != "all" {
		return InFlow
	}
	return OutOfFlow
}

func staysInFlow(property, value string) bool {
	if strings.HasPrefix(property, "--") || strings.HasSuffix(property, "color") || strings.HasSuffix(property, "-radius") {
		return true
	}
	switch family, _, _ := strings.Cut(unprefixed(property), "-"); family {
	case "background", "mso", "fill", "stroke", "stop", "marker":
		return true
	case "font":
		return !strings.HasSuffix(property, "-adjust") && !strings.HasSuffix(property, "font") && !strings.HasSuffix(property, "font-size")
	case "margin":
		return value == "auto" || isZero(value)
	}
	switch property {
	case "color-scheme", "opacity", "visibility", "text-align", "text-align-last", "text-transform", "text-decoration-line",
		"text-decoration-style", "text-decoration-skip-ink", "direction", "unicode-bidi", "hyphens", "word-break", "word-wrap",
		"overflow-wrap", "line-break", "orphans", "widows", "border-collapse", "clear", "cursor":
		return true
	case "text-decoration", "vertical-align", "list-style", "list-style-type", "list-style-position":
		return !strings.ContainsAny(value, `0123456789("'`)
	case "line-height":
		return isRoomyLine(value)
	case "display":
		return value == "none" || value == "inline" || value == "block"
	case "white-space":
		return value == "normal" || value == "pre-wrap" || value == "pre-line"
	case "border", "outline", "float", "text-indent", "letter-spacing", "word-spacing":
		return value == "none" || value == "normal" || isZero(value)
	}
	return false
}

// isRoomyLine reports whether a line's height follows its font, and leaves the glyphs room.
func isRoomyLine(value string) bool {
	factor, err := strconv.ParseFloat(value, 64)
	return value == "normal" || err == nil && 1.2 <= factor && factor <= 1.5
}

func fontSizeReach(value string) Reach {
	digits, unit := splitNumber(value)
	size, err := strconv.ParseFloat(digits, 64)
	if unit == "%" {
		size, unit = size/100, "em"
	}
	switch {
	case value == "larger", unit == "em" && 1 < size && size <= 2:
		return Enlarges
	case err != nil && (strings.Contains(value, "(") || value == "xxx-large"), size < 0:
		return OutOfFlow
	case err != nil, unit == "px" && size <= 32, unit == "pt" && size <= 24, unit == "rem" && size <= 2, unit == "em" && size <= 1, size == 0:
		return InFlow
	}
	return OutOfFlow
}

func fontReach(value string) (reach Reach) {
	if strings.Contains(value, "(") {
		return OutOfFlow
	}
	// The families come last, and may be any words.
	if i := strings.IndexAny(value, `,"'`); i >= 0 {
		value = value[:i]
	}
	before, after, hasLine := strings.Cut(value, "/")
	if line, _, _ := strings.Cut(ascii.Trim(after), " "); hasLine && !isRoomyLine(line) {
		return OutOfFlow
	}
	for word := range strings.FieldsSeq(before) {
		if len(word) != len("400") || strings.Trim(word, "0123456789") != "" { // That is a weight.
			reach = max(reach, fontSizeReach(word))
		}
	}
	return reach
}
