package decode

import "github.com/htmlsieve/htmlsieve/internal/ascii"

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
		t, n := decodeFirst(ctx, raw)
		count := min(t.len(), len(prefix))
		for i := range count {
			if c := t.byteAt(i); c != prefix[i] && (!fold || ascii.LowerByte(c) != ascii.LowerByte(prefix[i])) {
				return false
			}
		}
		raw, prefix = raw[n:], prefix[count:]
	}
	return prefix == ""
}
