package urlcheck

import "strings"

// EncodeURI encodes s as JavaScript's encodeURI does: all but letters, digits
// and - _ . ! ~ * ' ( ) ; / ? : @ & = + $ , #. Like that function it encodes
// every %, so use [Parse] on text that may already be encoded. Bytes that are
// not UTF-8 are encoded as they are.
func EncodeURI(s string) string {
	return encode(s, func(c byte) bool { return inQuery.has(c) || c == '#' })
}

// EncodeURIComponent encodes s as JavaScript's encodeURIComponent does: all
// but letters, digits and - _ . ! ~ * ' ( ). Bytes that are not UTF-8 are
// encoded as they are.
func EncodeURIComponent(s string) string { return encode(s, inComponent.has) }

func encode(s string, keep func(byte) bool) string {
	e := editor{src: s}
	for i := range len(s) {
		if !keep(s[i]) {
			e.escape(i)
		}
	}
	return e.finish()
}

// Unescape decodes each percent escape in s once. A stray % and a + stay as
// they are. The result may hold any byte, so it need not be UTF-8.
func Unescape(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for i := 0; i < len(s); {
		c, width := decodeAt(s, i)
		out.WriteByte(c)
		i += width
	}
	return out.String()
}

func isEscape(s string, i int) bool {
	return i+2 < len(s) && s[i] == '%' && isHex(s[i+1]) && isHex(s[i+2])
}

// decodeAt returns the byte written at s[i], plainly or as an escape.
func decodeAt(s string, i int) (c byte, width int) {
	if isEscape(s, i) {
		return unhex(s[i+1])<<4 | unhex(s[i+2]), 3
	}
	return s[i], 1
}

// An editor rewrites src from left to right, and allocates nothing until the
// first change.
type editor struct {
	src  string
	done int // src[:done] is accounted for in out
	out  strings.Builder
}

// replace puts text in the place of src[from:to].
func (e *editor) replace(from, to int, text string) {
	if e.src[from:to] != text {
		e.cut(from, to)
		e.out.WriteString(text)
	}
}

// escape percent-encodes src[i].
func (e *editor) escape(i int) {
	const hex = "0123456789ABCDEF"
	c := e.src[i]
	e.cut(i, i+1)
	e.out.Write([]byte{'%', hex[c>>4], hex[c&0xf]})
}

// cut drops src[from:to].
func (e *editor) cut(from, to int) {
	// Grow doubles, where append would copy a long value many more times.
	if rest := len(e.src) - e.done; e.out.Cap()-e.out.Len() < rest+2 {
		e.out.Grow(rest + 24)
	}
	e.out.WriteString(e.src[e.done:from])
	e.done = to
}

// at returns where src[i], which is not yet passed, will be in the result.
func (e *editor) at(i int) int32 { return int32(e.out.Len() + i - e.done) }

func (e *editor) finish() string {
	if e.out.Cap() == 0 {
		return e.src
	}
	e.out.WriteString(e.src[e.done:])
	return e.out.String()
}
