// Package css reads style attributes and bare CSS values, and rewrites them in
// a canonical form. It knows nothing of policies.
//
// A canonical value has no comments, single spaces, balanced strings and
// brackets, and only those escapes, and quotes around URLs, that it needs.
// Otherwise it is spelled as the author spelled it. A browser tokenizes it as
// this package did, no part of it can reach into the next declaration, and
// scanning it again changes nothing.
package css

import "strconv"

// Separator goes between the declarations of a style attribute.
const Separator = "; "

// A Declaration is what stands between two semicolons of a style attribute.
type Declaration struct {
	// Property is the name with its escapes resolved, in lower case unless it
	// is a custom property. It is empty if there is no usable name.
	Property string
	// Value is the canonical value, without "!important". It is empty unless
	// Problem is None.
	Value     string
	Important bool
	// LostImage says that "none" stands where the [URLFunc] refused a URL.
	LostImage bool
	// Start and End are byte offsets in the input. They leave out the
	// semicolon, and the space and comments around the declaration.
	Start, End int
	// Problem is why the declaration must be dropped, or None.
	Problem Problem
}

// AppendTo appends "property: value", and " !important" if it is so. Only a
// declaration with no Problem may be written.
func (d Declaration) AppendTo(dst []byte) []byte {
	dst = append(dst, d.Property...)
	dst = append(dst, ": "...)
	dst = append(dst, d.Value...)
	if d.Important {
		dst = append(dst, " !important"...)
	}
	return dst
}

// AppendAfter is AppendTo for a list, with a [Separator] unless that is empty.
func (d Declaration) AppendAfter(list []byte) []byte {
	if len(list) > 0 {
		list = append(list, Separator...)
	}
	return d.AppendTo(list)
}

// Problem is the reason to drop a declaration. Of several, the greatest is
// reported.
type Problem uint8

const (
	// None means that the declaration is safe to keep.
	None Problem = iota
	// URLRefused means that the [URLFunc] refused a URL.
	URLRefused
	// ActsOnPage means that no box would be sure to hold it.
	ActsOnPage
	// Malformed means that it is not a name, a colon and a value made of
	// names, numbers, colours, strings, URLs and functions.
	Malformed
	// FunctionNotAllowed means that it calls a function not known to be
	// harmless, or puts a URL in a custom property.
	FunctionNotAllowed
	// TooLong means that it exceeds [MaxLength] or [MaxDepth].
	TooLong
	// Script means that some browser, if only an old one, runs code for it.
	Script
)

var problemNames = [...]string{
	None:               "none",
	URLRefused:         "url-refused",
	ActsOnPage:         "acts-on-page",
	Malformed:          "malformed",
	FunctionNotAllowed: "function-not-allowed",
	TooLong:            "too-long",
	Script:             "script",
}

func (p Problem) String() string {
	if int(p) < len(problemNames) {
		return problemNames[p]
	}
	return "Problem(" + strconv.Itoa(int(p)) + ")"
}

const (
	// MaxLength is the most bytes in a name or a canonical value. The text of
	// URLs does not count, as images are pasted into them.
	MaxLength = 8 << 10
	// MaxDepth is how deeply the functions and brackets of a value may nest.
	MaxDepth = 32
)

// A URLFunc judges a URL, given with its CSS escapes resolved, and returns what
// to write in its place. It is called only for a value with no other problem,
// and must not use the [Scanner] that calls it. A nil URLFunc refuses every URL.
type URLFunc func(raw string) (string, bool)
