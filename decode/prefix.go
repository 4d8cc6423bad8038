package decode

import "unicode/utf8"

// HasPrefix reports whether String(ctx, raw) starts with prefix. It decodes only
// as much of raw as the answer needs, and does not allocate.
func HasPrefix(ctx Context, raw, prefix string) bool {
	return hasPrefix(ctx, raw, prefix, false)
}

// HasPrefixFold is like [HasPrefix], but ignores the case of ASCII letters.
func HasPrefixFold(ctx Context, raw, prefix string) bool {
	return hasPrefix(ctx, raw, prefix, true)
}

func hasPrefix(ctx Context, raw, prefix string, fold bool) bool {
	var buf [2 * utf8.UTFMax]byte
	for raw != "" && prefix != "" {
		text, n := appendFirst(buf[:0], ctx, raw)
		raw = raw[n:]
		text = text[:min(len(text), len(prefix))]
		for i, c := range text {
			if c != prefix[i] && (!fold || lower(c) != lower(prefix[i])) {
				return false
			}
		}
		prefix = prefix[len(text):]
	}
	return prefix == ""
}

// appendFirst decodes the reference, newline or byte that starts s, and returns
// its length in s.
func appendFirst(dst []byte, ctx Context, s string) ([]byte, int) {
	switch c := s[0]; {
	case c == '\r', c == 0:
		text, n := control(ctx, s)
		return append(dst, text...), n
	case c == '&' && ctx.hasReferences():
		if first, second, n := match(ctx, s); n > 0 {
			return appendRunes(dst, first, second), n
		}
	}
	return append(dst, s[0]), 1
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
