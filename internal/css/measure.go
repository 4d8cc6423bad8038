package css

import (
	"iter"
	"math"
	"strconv"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// tokens is a run of tokens of a canonical value, with balanced brackets.
type tokens struct {
	text string
	list []token
}

// A component is a token, or a function or bracket with all that it holds.
type component struct {
	kind lex.TokenType
	text string // a unit is in lower case, as is a function's name, which has no vendor prefix
	args tokens
}

func (t tokens) components() iter.Seq[component] {
	return func(yield func(component) bool) {
		for i := 0; i < len(t.list); {
			var c component
			if c, i = t.component(i); !yield(c) {
				return
			}
		}
	}
}

// component returns the component that starts at token i, and where it ends.
func (t tokens) component(i int) (component, int) {
	first := t.list[i]
	c := component{kind: first.kind, text: t.text[first.start:first.end]}
	switch c.kind {
	case lex.DimensionToken:
		c.text = ascii.Lower(c.text)
	case lex.FunctionToken:
		c.text = unprefixed(ascii.Lower(c.text[:len(c.text)-1]))
	}
	end := i + 1
	for depth := nesting(c.kind); depth > 0; end++ {
		depth += nesting(t.list[end].kind)
	}
	if end > i+1 {
		c.args = tokens{t.text, t.list[i+1 : end-1]}
	}
	return c, end
}

func nesting(kind lex.TokenType) int {
	switch kind {
	case lex.FunctionToken, lex.LeftParenthesisToken, lex.LeftBracketToken:
		return 1
	case lex.RightParenthesisToken, lex.RightBracketToken:
		return -1
	}
	return 0
}

func (c component) isNumeric() bool {
	return c.kind == lex.NumberToken || c.kind == lex.PercentageToken || c.kind == lex.DimensionToken
}

func (c component) isFunction(kind functionKind) bool {
	return c.kind == lex.FunctionToken && classify(c.text) == kind
}

// number returns the number and the unit of a numeric component.
func (c component) number() (float64, string) {
	digits, unit := splitNumber(c.text)
	n, _ := strconv.ParseFloat(digits, 64) // out of range gives an infinity
	return n, unit
}

// isExtreme reports whether c is a number that a browser may round or clamp, so
// that its arithmetic would part from ours.
func (c component) isExtreme() bool {
	if !c.isNumeric() {
		return false
	}
	n, _ := c.number()
	return n != 0 && (math.Abs(n) < 1e-6 || math.Abs(n) > 1e6)
}

// unbounded is the size of what cannot be measured. Like NaN, which arithmetic
// on it may give, it is within no limit.
const unbounded = math.MaxFloat64

// size returns the signed size of a numeric component in pixels, given the
// pixels in one percent. A bare number counts as pixels, as in quirks mode.
func (c component) size(percent float64) float64 {
	n, unit := c.number()
	if unit == "%" {
		return n * percent
	}
	return n * pixels(unit)
}

// pixels returns the size of a unit, with a 16-pixel font in a large window.
func pixels(unit string) float64 {
	switch unit {
	case "", "px", "q":
		return 1
	case "pt":
		return 4.0 / 3
	case "mm":
		return 96 / 25.4
	case "ex", "ch":
		return 8
	case "em", "rem", "pc", "cap", "ic":
		return 16
	case "cm":
		return 96 / 2.54
	case "in":
		return 96
	}
	switch strings.TrimLeft(unit, "sld") {
	case "vw", "vh", "vi", "vb", "vmin", "vmax":
		return 20
	}
	return unbounded
}

// magnitude returns an upper bound on the absolute size of a number or a
// calculation.
func (c component) magnitude(percent float64) float64 {
	if c.isNumeric() {
		return math.Abs(c.size(percent))
	}
	if c.kind != lex.LeftParenthesisToken && !c.isFunction(mathFunction) {
		return unbounded
	}
	var largest, sum, term float64
	operator := "+"
	for i := 0; i < len(c.args.list); {
		var arg component
		arg, i = c.args.component(i)
		switch {
		case arg.isExtreme():
			return unbounded
		case arg.kind == lex.CommaToken:
			largest, sum, term, operator = max(largest, sum+term), 0, 0, "+"
		case arg.kind == lex.DelimToken:
			operator = arg.text
		case operator == "*":
			term *= arg.magnitude(percent)
		case operator == "/" && arg.kind == lex.NumberToken:
			term /= arg.magnitude(percent)
		case operator == "/": // a divisor that is not a plain number can be near zero
			return unbounded
		default:
			sum, term = sum+term, arg.magnitude(percent)
		}
		if term >= unbounded { // a small factor must not bring it back
			return unbounded
		}
	}
	return max(largest, sum+term)
}
