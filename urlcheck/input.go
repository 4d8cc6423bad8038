package urlcheck

import "strings"

// prepare removes what a browser ignores: controls and spaces at either end,
// and tabs and newlines anywhere.
func prepare(raw string) string {
	if keepsBreaks(raw) {
		return trimControls(raw)
	}
	return dropBreaks(trimControls(raw))
}

// keepsBreaks reports whether tabs and newlines are part of raw. Chromium
// keeps them in a data: URL, where they may be all that separates two words.
func keepsBreaks(raw string) bool { return strings.HasPrefix(raw, dataPrefix) }

func dropBreaks(s string) string {
	if strings.IndexByte(s, '\n') < 0 && strings.IndexByte(s, '\t') < 0 && strings.IndexByte(s, '\r') < 0 {
		return s
	}
	e := editor{src: s}
	for i := range len(s) {
		if isBreak(s[i]) {
			e.cut(i, i+1)
		}
	}
	return e.finish()
}

func leadingControls(s string) int {
	i := 0
	for i < len(s) && s[i] <= ' ' {
		i++
	}
	return i
}

func trimControls(s string) string {
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s[leadingControls(s):]
}

// rawOffset maps an offset in prepare(raw) back to raw.
func rawOffset(raw string, offset int) int {
	if keepsBreaks(raw) {
		return offset
	}
	i := leadingControls(raw)
	for ; i < len(raw) && (offset > 0 || isBreak(raw[i])); i++ {
		if !isBreak(raw[i]) {
			offset--
		}
	}
	return i
}

// Scheme returns, in lower case, the scheme that a browser sees in raw, or ""
// if it sees none. It reads no further than the colon, so it answers even
// when [Parse] refuses the rest.
func Scheme(raw string) string {
	s := raw[leadingControls(raw):]
	end := 0
	for end < len(s) && (inScheme.has(s[end]) || isBreak(s[end])) {
		end++
	}
	if end == len(s) || s[end] != ':' || !isLetter(s[0]) {
		return ""
	}
	return strings.ToLower(dropBreaks(s[:end]))
}

// schemeEnd returns the length of the scheme and colon that s starts with.
func schemeEnd(s string) int {
	i := inScheme.skip(s, 0)
	if i == len(s) || s[i] != ':' || !isLetter(s[0]) {
		return 0
	}
	return i + 1
}

// FirstChange returns the offset of the first byte of raw that [Parse] had to
// change to make u, or -1 if it changed nothing.
func (u URL) FirstChange(raw string) int {
	if raw == u.s {
		return -1
	}
	i := 0
	for i < len(raw) && i < len(u.s) && raw[i] == u.s[i] {
		i++
	}
	// A stray % and its "%25" start alike.
	for back := max(i-2, 0); back < i; back++ {
		if raw[back] == '%' && !isEscape(raw, back) && strings.HasPrefix(u.s[back:], "%25") {
			return back
		}
	}
	return i
}
