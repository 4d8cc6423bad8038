package judge

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// A span is the least and the most, in pixels, that the lengths of a value may be.
// It always holds zero.
type span struct{ least, most float64 }

var unknown = span{math.Inf(-1), math.Inf(1)}

func (s span) reach() float64 { return max(-s.least, s.most) }

// pixelsIn has the units that do not follow the element's font.
var pixelsIn = map[string]float64{"": 1, "px": 1, "pt": 4. / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "q": 0.945, "rem": rootFontSize}

const rootFontSize = 16

// pixels returns the length of a token, given what 1em and 100% are.
func pixels(t cssToken, em, whole float64) (length float64, ok bool) {
	if t.kind != css.NumberToken && t.kind != css.PercentageToken && t.kind != css.DimensionToken {
		return 0, false
	}
	digits := parse.Number([]byte(t.text))
	number, _ := strconv.ParseFloat(t.text[:digits], 64) // Out of range, it is infinite.
	switch unit := t.text[digits:]; {
	case number == 0:
		return 0, true
	case unit == "%":
		return number * whole / 100, true
	case pixelsIn[unit] != 0:
		return number * pixelsIn[unit], true
	case slices.Contains([]string{"em", "ex", "ch", "ic", "cap"}, unit):
		return number * em, true
	}
	return number * 2 * pageWidth / 100, true // Most others are hundredths of the viewport.
}

// measure returns the span of a value. It is unknown with var(), or with
// arithmetic beyond a plain sum.
func measure(value []cssToken, em, whole float64) span {
	var s span
	for i := 0; i < len(value); i++ {
		part, t := span{}, value[i]
		if t.kind == css.FunctionToken {
			end := i + blockEnd(value[i:])
			part, i = measureCall(t.text, value[i+1:end+1], em, whole), end
		} else if length, ok := pixels(t, em, whole); ok {
			part = span{length, length}
		}
		s = span{min(s.least, part.least), max(s.most, part.most)}
	}
	return s
}

var colorFunctions = strings.Fields("rgb( rgba( hsl( hsla( hwb( lab( lch( oklab( oklch( color( color-mix( light-dark(")

func measureCall(function string, arguments []cssToken, em, whole float64) span {
	if slices.Contains(colorFunctions, function) {
		return span{}
	}
	if !slices.Contains([]string{"calc(", "min(", "max(", "clamp("}, function) {
		return unknown
	}
	var sum span
	sign := 1.0
	for _, t := range arguments {
		length, ok := pixels(t, em, whole)
		switch {
		case ok:
			sum, sign = span{sum.least + min(0, sign*length), sum.most + max(0, sign*length)}, 1
		case t.isDelim("-"):
			sign = -1
		case !t.isDelim("+") && t.kind != css.CommaToken && !t.closes():
			return unknown
		}
	}
	return sum
}

// A font is the sizes that an element inherits, at their worst: the largest
// letters on the lowest line.
type font struct {
	size float64
	// em is the largest size so far, since a smaller one may have been invalid.
	em float64
	// The line's height is lineFactor times size, plus linePixels.
	lineFactor, linePixels float64
}

const normalLine = 1.2

var rootFont = font{size: rootFontSize, em: rootFontSize, lineFactor: normalLine}

func (f font) line() float64 { return f.lineFactor*f.size + f.linePixels }

// overhang is how far letters stand above and below their line.
func (f font) overhang() float64 { return (normalLine*f.size - f.line()) / 2 }

// inherit returns the font of a child that has style s.
func (f font) inherit(s style) font {
	var sizes []float64
	var lines [][]cssToken
	for _, d := range s.of("font", "font-size", "line-height") {
		if d.prefixed {
			continue
		}
		size, line := d.value, []cssToken(nil)
		if d.property == "line-height" {
			size, line = nil, d.value
		} else if slash := slices.IndexFunc(size, func(t cssToken) bool { return t.isDelim("/") }); slash >= 0 && d.property == "font" {
			size, line = size[:slash], size[slash+1:]
		}
		// A bare number is a weight, or zero.
		size = slices.DeleteFunc(slices.Clone(size), func(t cssToken) bool { return t.kind == css.NumberToken && t.text != "0" })
		if length := measure(size, f.size, f.size); length.most > 0 || length.least == 0 && len(size) == 1 && size[0].kind != css.IdentToken {
			sizes = append(sizes, length.most)
		}
		if len(line) > 0 {
			lines = append(lines, line)
		}
	}
	if sizes != nil {
		f.size = slices.Max(sizes)
		f.em = max(f.em, f.size)
	}
	for i, line := range lines {
		next := font{size: f.size, em: f.em}
		switch length, ok := pixels(line[0], f.size, f.size); {
		case line[0].text == "normal":
			next.lineFactor = normalLine
		case line[0].kind == css.NumberToken:
			next.lineFactor = length
		case ok:
			next.linePixels = length
		case line[0].kind == css.IdentToken:
			next = f
		}
		if i == 0 || next.line() < f.line() {
			f = next
		}
	}
	return f
}
