package decode

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A Reference is a character reference, or an attempt at one, in some source.
type Reference struct {
	// Offset is the byte offset of the "&".
	Offset int
	// Raw is the reference as written. Its length is that of the reference.
	Raw string
	// Runes holds the one or two code points that it stands for, padded with
	// zeros. With UnknownName or NoDigits there are none: Raw stays as it is.
	Runes [2]rune
	// Problems is what is wrong with it, if anything.
	Problems Problem
}

// End returns the byte offset just past the reference.
func (r Reference) End() int { return r.Offset + len(r.Raw) }

// Text returns what a browser shows for the reference.
func (r Reference) Text() string {
	switch {
	case r.Runes[0] == 0:
		return r.Raw
	case r.Runes[1] == 0:
		return string(r.Runes[0])
	}
	return string(r.Runes[:])
}

// Problem is a set of faults in a reference. Each is a parse error in the HTML
// standard, from which browsers recover as described.
type Problem uint16

const (
	// MissingSemicolon marks a reference, such as "&copy" or "&#169", that is
	// decoded although no ";" ends it. It can come with any of the problems
	// from Null on.
	MissingSemicolon Problem = 1 << iota
	// UnknownName marks "&name;" with a name that is not in the standard. It
	// is left as written.
	UnknownName
	// NoDigits marks "&#" or "&#x" with no number. It is left as written.
	NoDigits
	// Null marks the number zero, which becomes U+FFFD.
	Null
	// OutOfRange marks a number above U+10FFFF, which becomes U+FFFD.
	OutOfRange
	// Surrogate marks half of a UTF-16 pair, which becomes U+FFFD.
	Surrogate
	// Noncharacter marks a code point such as U+FFFF. It is kept.
	Noncharacter
	// Control marks DEL or a C0 control other than tab, LF and FF. It is kept.
	Control
	// C1 marks a number from 128 to 159, which is read as windows-1252.
	C1
)

var problemNames = [...]string{
	"missing semicolon", "unknown name", "no digits", "null", "out of range",
	"surrogate", "noncharacter", "control character", "C1 control",
}

// Has reports whether p holds any of the problems in q.
func (p Problem) Has(q Problem) bool { return p&q != 0 }

// String lists the problems in words, or returns "none".
func (p Problem) String() string {
	var words []string
	for bit, name := range problemNames {
		if p.Has(1 << bit) {
			words = append(words, name)
		}
	}
	if words == nil {
		return "none"
	}
	return strings.Join(words, ", ")
}

// At returns the reference that starts at the byte offset in raw. It reports
// false if there is none: the offset is out of range or not that of an "&", ctx
// has no references, or the "&" is plain text, as in "R & D" or, in an
// attribute, "?a=1&copy=2".
func At(ctx Context, raw string, offset int) (Reference, bool) {
	if !ctx.hasReferences() || offset < 0 || offset >= len(raw) || raw[offset] != '&' {
		return Reference{}, false
	}
	s := raw[offset:]
	if first, second, n := decodeFirst(ctx, s); n > 0 {
		return Reference{Offset: offset, Raw: s[:n], Runes: [2]rune{first, second}, Problems: decodedProblems(s[:n])}, true
	}
	if problem, n := undecodedProblem(s); n > 0 {
		return Reference{Offset: offset, Raw: s[:n], Problems: problem}, true
	}
	return Reference{}, false
}

// References yields, in order, every reference that [At] finds in raw. It does
// not allocate.
func References(ctx Context, raw string) iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		for i := nextAmpersand(raw, 0); i < len(raw); i = nextAmpersand(raw, i+1) {
			if ref, ok := At(ctx, raw, i); ok && !yield(ref) {
				return
			}
		}
	}
}

func decodedProblems(ref string) Problem {
	var p Problem
	if ref[len(ref)-1] != ';' {
		p = MissingSemicolon
	}
	if ref[1] != '#' {
		return p
	}
	switch code, _ := number(ref); {
	case code == 0:
		p |= Null
	case code > unicode.MaxRune:
		p |= OutOfRange
	case utf16.IsSurrogate(code):
		p |= Surrogate
	case unicode.Is(unicode.Noncharacter_Code_Point, code):
		p |= Noncharacter
	case isC1(code):
		p |= C1
	case unicode.IsControl(code) && code != '\t' && code != '\n' && code != '\f':
		p |= Control
	}
	return p
}

// undecodedProblem returns the fault and length of the failed reference that
// starts s. The length is 0 if the "&" is plain text.
func undecodedProblem(s string) (Problem, int) {
	if strings.HasPrefix(s, "&#") {
		if hasHexMark(s) {
			return NoDigits, len("&#x")
		}
		return NoDigits, len("&#")
	}
	end := 1
	for end < len(s) && isAlphanumeric(s[end]) {
		end++
	}
	if end == 1 || end == len(s) || s[end] != ';' {
		return 0, 0
	}
	// The standard finds no fault in a known prefix that an attribute leaves alone.
	if legacyPrefix(s[1:end]) != nil {
		return 0, 0
	}
	return UnknownName, end + 1
}
