package urlcheck

import (
	"bytes"
	"strings"
)

// Resolve returns where ref leads from a document at u, by RFC 3986 section
// 5.2. Dot segments are removed, also when written "%2e" as browsers allow.
// Unless ref is absolute, u must be; and from an opaque u only a fragment
// leads anywhere.
func (u URL) Resolve(ref URL) (URL, error) {
	// The result is head, path and tail, with these taken from u as needed.
	head, path, tail := ref.s[:ref.pathStart], ref.Path(), ref.s[ref.pathEnd:]
	switch {
	case ref.IsOpaque():
		return ref, nil
	case ref.IsAbsolute():
	case u.IsOpaque() && strings.HasPrefix(ref.s, "#"):
		return Parse(u.s[:u.queryEnd] + ref.s)
	case u.IsOpaque(), !u.IsAbsolute():
		return URL{}, &Error{BadBase, 0}
	case ref.hasAuthority():
		head = u.s[:u.schemeEnd] + head
	case path == "":
		head, path = u.s[:u.pathStart], u.Path()
		if !ref.HasQuery() {
			tail = u.s[u.pathEnd:u.queryEnd] + tail
		}
	case path[0] == '/':
		head = u.s[:u.pathStart]
	default:
		base := removeDots(u.Path())
		head, path = u.s[:u.pathStart], base[:max(strings.LastIndexByte(base, '/'), 0)]+"/"+path
	}
	return assemble(head, removeDots(path), tail)
}

// Parse reads raw as a browser does in a document at u, and resolves it.
// Since the base is known, "https:page" is not ambiguous here.
func (u URL) Parse(raw string) (URL, error) {
	ref, err := parseOn(u.Scheme(), raw)
	if err != nil {
		return URL{}, err
	}
	return u.Resolve(ref)
}

// assemble joins a scheme and authority, a path, and a query and fragment,
// keeping the path from being read as a host.
func assemble(head, path, tail string) (URL, error) {
	if strings.HasPrefix(path, "//") && (!strings.Contains(head, "//") || head == "file://") {
		head += "/."
	}
	return Parse(head + path + tail)
}

// dots returns 1 for a "." segment, 2 for "..", and 0 for any other.
func dots(segment string) int {
	n := 0
	for i := 0; i < len(segment); n++ {
		c, width := decodeAt(segment, i)
		if c != '.' || n == 2 {
			return 0
		}
		i += width
	}
	return n
}

// removeDots is RFC 3986 section 5.2.4, except that a relative path keeps the
// ".." segments that only a base can answer, and stays a relative path.
func removeDots(path string) string {
	if path == "" {
		return ""
	}
	rest, rooted := strings.CutPrefix(path, "/")
	out := make([]byte, 0, len(path)+2) // a slash before each segment
	floor := 0                          // out[:floor] holds the kept ".." segments
	for more := true; more; {
		var segment string
		segment, rest, more = strings.Cut(rest, "/")
		switch n := dots(segment); {
		case n == 0:
			out = append(append(out, '/'), segment...)
			continue
		case n == 2 && len(out) > floor:
			out = out[:bytes.LastIndexByte(out, '/')]
		case n == 2 && !rooted:
			out = append(out, "/.."...)
			floor = len(out)
		}
		if !more {
			out = append(out, '/')
		}
	}
	switch path = string(out); {
	case rooted:
		return path
	case path == "/", path[1] == '/', colonInFirstSegment(path[1:]):
		return "." + path
	}
	return path[1:]
}
