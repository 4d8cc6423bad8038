package decode

import (
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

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
	for raw != "" && prefix != "" {
		var buf [2 * utf8.UTFMax]byte
		first, second, n := decodeFirst(ctx, raw)
		text := appendRunes(buf[:0], first, second)
		if n == 0 {
			text, n = append(buf[:0], raw[0]), 1
		}
		count := min(len(text), len(prefix))
		for i, c := range text[:count] {
			if c != prefix[i] && (!fold || ascii.LowerByte(c) != ascii.LowerByte(prefix[i])) {
				return false
			}
		}
		raw, prefix = raw[n:], prefix[count:]
	}
	return prefix == ""
}
