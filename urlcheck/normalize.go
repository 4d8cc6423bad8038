package urlcheck

import (
	"strconv"
	"strings"
)

// Normalize returns the form of u to compare: two URLs that differ only in
// spelling give equal results. It applies RFC 3986 section 6.2.2 (lower-case
// host, upper-case hex digits, unreserved characters decoded, dot segments
// removed), and from section 6.2.3 drops a default port and writes the empty
// path of a web URL as "/".
//
// Keep u itself for use: a signature over the URL does not survive this.
func (u URL) Normalize() URL {
	head := u.s[:u.schemeEnd]
	standard := defaultPort(u.Scheme())
	if u.hasAuthority() {
		// The second pass restores the case of the hex digits.
		host := normalizeEscapes(strings.ToLower(normalizeEscapes(u.Host())))
		head = normalizeEscapes(u.s[:u.hostStart]) + host
		if port, ok := u.Port(); ok && (standard == 0 || port != standard) {
			head += ":" + strconv.Itoa(int(port))
		}
	}
	path, tail := u.Path(), u.s[u.pathEnd:]
	switch {
	case u.Scheme() == "data":
		return u.normalizeData()
	case u.IsOpaque():
		path = normalizeEscapes(path)
	case path == "" && u.HasHost() && (standard != 0 || !u.IsAbsolute()):
		path = "/"
	default:
		path = removeDots(normalizeEscapes(path))
	}
	return u.orElse(assemble(head, path, normalizeEscapes(tail)))
}

// normalizeData leaves the media type alone: escapes are not decoded there.
func (u URL) normalizeData() URL {
	_, rest, ok := cutDataHeader(u.s)
	if !ok {
		return u
	}
	return u.orElse(Parse(u.s[:len(u.s)-len(rest)] + normalizeEscapes(rest)))
}

// orElse returns normal, or u if that has no form that Parse accepts.
func (u URL) orElse(normal URL, err error) URL {
	if err != nil {
		return u
	}
	return normal
}

func normalizeEscapes(s string) string {
	e := editor{src: s}
	for i := 0; i < len(s); {
		c, width := decodeAt(s, i)
		if width > 1 && unreserved.has(c) {
			e.replace(i, i+width, string(rune(c)))
		} else if width > 1 {
			e.replace(i, i+width, strings.ToUpper(s[i:i+width]))
		}
		i += width
	}
	return e.finish()
}
