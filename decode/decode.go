// Package decode turns HTML source into the text that a browser sees: it
// resolves character references and normalizes newlines and NUL, by the rules
// of the [Context] that the source stands in.
//
// The result is text, not HTML: escape it before writing it into a page, and
// never decode it a second time. Bytes that are not valid UTF-8 pass through
// untouched. Time is linear in the input.
package decode

import "strings"

// String returns the text that raw stands for in ctx. When that is raw itself,
// it does not allocate.
func String(ctx Context, raw string) string {
	if isShortAndPlain(raw) {
		return raw
	}
	controls := hasControls(raw)
	i := skipPlain(ctx, raw, 0, controls)
	if i == len(raw) {
		return raw
	}
	var (
		buf  chunk
		out  strings.Builder
		done int // raw[:done] has been decoded into out
	)
	for i < len(raw) {
		n, end := buf.fill(ctx, raw, i)
		if string(buf[:n]) != raw[i:end] {
			if done == 0 && end == len(raw) {
				return raw[:i] + string(buf[:n])
			}
			if done == 0 {
				out.Grow(i + n + len(raw) - end)
			}
			out.WriteString(raw[done:i])
			out.Write(buf[:n])
			done = end
		}
		i = skipPlain(ctx, raw, end, controls)
	}
	if done == 0 {
		return raw
	}
	out.WriteString(raw[done:])
	return out.String()
}

// Append appends the text that raw stands for in ctx to dst, and returns the
// extended slice.
func Append(dst []byte, ctx Context, raw string) []byte {
	if isShortAndPlain(raw) {
		return append(dst, raw...)
	}
	controls := hasControls(raw)
	for done := 0; ; {
		i := skipPlain(ctx, raw, done, controls)
		if dst = append(dst, raw[done:i]...); i == len(raw) {
			return dst
		}
		var buf chunk
		n, end := buf.fill(ctx, raw, i)
		dst, done = append(dst, buf[:n]...), end
	}
}

// short is the length below which a loop is faster than strings.IndexByte.
const short = 16

var special = [256]bool{0: true, '\r': true, '&': true}

func isShortAndPlain(s string) bool {
	if len(s) >= short {
		return false
	}
	for i := range len(s) {
		if special[s[i]] {
			return false
		}
	}
	return true
}

// hasControls reports whether s holds a CR or a NUL.
func hasControls(s string) bool {
	return strings.IndexByte(s, '\r') >= 0 || strings.IndexByte(s, 0) >= 0
}

// skipPlain returns the first offset from i on where s may need decoding, or
// len(s).
func skipPlain(ctx Context, s string, i int, controls bool) int {
	switch {
	case controls:
		for i < len(s) && !special[s[i]] {
			i++
		}
		return i
	case ctx.hasReferences():
		return nextAmpersand(s, i)
	}
	return len(s)
}

// nextAmpersand returns the offset of the first "&" at or after i, or len(s).
func nextAmpersand(s string, i int) int {
	if n := strings.IndexByte(s[i:], '&'); n >= 0 {
		return i + n
	}
	return len(s)
}
