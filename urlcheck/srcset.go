package urlcheck

import (
	"iter"
	"strconv"
	"strings"
)

// A Candidate is one image of a srcset attribute.
type Candidate struct {
	// URL is as written, ready for [Parse].
	URL string
	// Offset is where URL starts in the attribute value.
	Offset int
	// Descriptors is what follows the URL, such as "400w" or "2x"; it may be empty.
	Descriptors string
	// Valid reports whether the descriptors are valid. Browsers skip a
	// candidate whose descriptors are not.
	Valid bool
}

// Srcset yields the candidates of a srcset attribute, without allocating. A
// URL ends at whitespace, so it may hold commas. See
// https://html.spec.whatwg.org/#parse-a-srcset-attribute.
func Srcset(value string) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		c, next := nextCandidate(value, 0)
		for c.URL != "" && yield(c) {
			c, next = nextCandidate(value, next)
		}
	}
}

// nextCandidate reads from s[i:]. The URL is empty when none is left.
func nextCandidate(s string, i int) (c Candidate, next int) {
	for i < len(s) && (isSpace(s[i]) || s[i] == ',') {
		i++
	}
	c.Offset = i
	for i < len(s) && !isSpace(s[i]) {
		i = inQuery.skip(s, i+1)
	}
	c.URL = strings.TrimRight(s[c.Offset:i], ",")
	if c.Offset+len(c.URL) == i {
		start := i
		for inParens := false; i < len(s) && (inParens || s[i] != ','); i++ {
			inParens = s[i] == '(' || inParens && s[i] != ')'
		}
		c.Descriptors = strings.Trim(s[start:i], asciiSpace)
	}
	c.Valid = validDescriptors(c.Descriptors)
	return c, i
}

// validDescriptors accepts nothing, a density, a width, or a width and a height.
func validDescriptors(s string) bool {
	first, second := s, ""
	if i := strings.IndexAny(s, asciiSpace); i >= 0 {
		first, second = s[:i], strings.TrimLeft(s[i:], asciiSpace)
	}
	if second == "" {
		return first == "" || isDimension(first, "w") || isDensity(first)
	}
	return isDimension(first, "w") && isDimension(second, "h") || isDimension(first, "h") && isDimension(second, "w")
}

func isDimension(s, unit string) bool {
	n, ok := strings.CutSuffix(s, unit)
	return ok && allDigits(strings.TrimLeft(n, "0"))
}

func isDensity(s string) bool {
	n, ok := strings.CutSuffix(s, "x")
	if !ok || !isFloat(n) {
		return false
	}
	density, err := strconv.ParseFloat(n, 64)
	return err == nil && density >= 0
}

// isFloat reports whether s is a valid floating-point number of HTML, which
// has fewer forms than strconv reads.
func isFloat(s string) bool {
	s = strings.TrimPrefix(s, "-")
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		exponent := s[i+1:]
		if exponent != "" && (exponent[0] == '+' || exponent[0] == '-') {
			exponent = exponent[1:]
		}
		if s = s[:i]; !allDigits(exponent) {
			return false
		}
	}
	whole, fraction, dotted := strings.Cut(s, ".")
	if !dotted {
		return allDigits(whole)
	}
	return (whole == "" || allDigits(whole)) && allDigits(fraction)
}

// AppendCandidate adds a candidate to the srcset value in dst, after ", " if
// dst is not empty, so that a browser reads back exactly that candidate. It
// adds nothing and reports false if u is empty or the descriptors are invalid.
//
// A comma at either end of u would be taken for a separator. It is shielded in
// a way that fetches the same resource: by "./" before it, or by "#" after it.
func AppendCandidate(dst []byte, u URL, descriptors string) ([]byte, bool) {
	descriptors = strings.Trim(descriptors, asciiSpace)
	if u.s == "" || !validDescriptors(descriptors) {
		return dst, false
	}
	if len(dst) > 0 {
		dst = append(dst, ", "...)
	}
	if u.s[0] == ',' {
		dst = append(dst, "./"...)
	}
	switch short, comma := strings.CutSuffix(u.s, ","); {
	case !comma:
		dst = u.AppendTo(dst)
	case u.HasFragment():
		dst = append(append(dst, short...), "%2C"...)
	default:
		dst = append(u.AppendTo(dst), '#')
	}
	if descriptors != "" {
		dst = append(append(dst, ' '), descriptors...)
	}
	return dst, true
}
