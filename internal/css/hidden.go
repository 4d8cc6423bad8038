package css

import (
	"strings"
)

// A Visibility is what declarations say of whether their element can be seen.
type Visibility struct {
	none, invisible, transparent, clips bool
	// flat holds, for height, max-height, width and max-width, whether it is zero.
	flat   [4]bool
	padded bool
}

// Add takes the next declaration, and reports whether its property has a bearing.
func (v *Visibility) Add(property, value string) bool {
	switch property {
	case "display":
		v.none = strings.EqualFold(value, "none")
	case "visibility":
		v.invisible = strings.EqualFold(value, "hidden") || strings.EqualFold(value, "collapse")
	case "opacity":
		v.transparent = isZero(value)
	case "overflow":
		v.clips = strings.EqualFold(value, "hidden") || strings.EqualFold(value, "clip")
	case "height":
		v.flat[0] = isZero(value)
	case "max-height":
		v.flat[1] = isZero(value)
	case "width":
		v.flat[2] = isZero(value)
	case "max-width":
		v.flat[3] = isZero(value)
	case "padding", "padding-top", "padding-bottom":
		v.padded = v.padded || !isZero(value) // A responsive embed is all padding.
	default:
		return false
	}
	return true
}

// Hidden reports whether the element and all in it are unseen. A font size of
// zero does not count, since layouts set it on containers and undo it inside.
func (v *Visibility) Hidden() bool {
	return v.none || v.invisible || v.transparent || v.clips && !v.padded && v.flat != [4]bool{}
}

func isZero(value string) bool {
	number, unit := splitNumber(value)
	return number != "" && strings.Trim(number, "0.+-") == "" && !strings.Contains(unit, " ")
}

var hidingInitials = InitialsOf("dvo")

// Hides reports whether a style attribute hides its element.
func Hides(style string) bool {
	// A glance does not see through escapes and comments, or weigh "!important".
	var v Visibility
	for property, value := range Glance(style, hidingInitials) {
		if v.Add(property, value); v != (Visibility{}) {
			break
		}
	}
	if v == (Visibility{}) && !hasEscape(style) && strings.IndexByte(style, '*') < 0 {
		return false
	}
	v = Visibility{}
	var important []Declaration
	for d := range new(Scanner).Declarations(style, nil) {
		if d.Problem == None && v.Add(d.Property, d.Value) && d.Important {
			important = append(important, d)
		}
	}
	for _, d := range important {
		v.Add(d.Property, d.Value)
	}
	return v.Hidden()
}
