// Package urlcheck reads URLs as a browser does, re-encodes them to RFC 3986,
// and holds them to rules.
//
// [Parse] accepts what people write in an href and returns a [URL] that every
// parser reads the same way. [Validate] checks RFC 3986 syntax and repairs
// nothing. [Rules] say which schemes, hosts and data: URLs are acceptable.
//
// Nothing is resolved or fetched, so this is no guard against server-side
// request forgery: an allowed name may point to any address, or redirect.
package urlcheck

import (
	"iter"
	"strconv"
	"strings"
)

// A URL is a valid RFC 3986 reference, absolute or relative. It is immutable
// and can be compared with ==, which compares spellings; see [URL.Normalize].
// The zero URL is the empty reference.
//
// Components are returned encoded, as they stand in [URL.String], unless the
// method says that it decodes.
type URL struct {
	s string

	// Offsets into s, in ascending order. An absent component is empty and
	// sits where it would be written.
	schemeEnd int32 // after ':'
	hostStart int32 // after "//" and any "userinfo@"
	hostEnd   int32
	pathStart int32 // after any ":port"
	pathEnd   int32 // at '?'
	queryEnd  int32 // at '#'
}

// String returns the encoded reference. Parsing it again gives the same URL.
// It may hold & and ', so it still needs escaping in HTML.
func (u URL) String() string { return u.s }

// AppendTo appends [URL.String] to dst.
func (u URL) AppendTo(dst []byte) []byte { return append(dst, u.s...) }

// MarshalText implements [encoding.TextMarshaler].
func (u URL) MarshalText() ([]byte, error) { return u.AppendTo(nil), nil }

// UnmarshalText implements [encoding.TextUnmarshaler] with [Parse].
func (u *URL) UnmarshalText(text []byte) error {
	parsed, err := Parse(string(text))
	if err == nil {
		*u = parsed
	}
	return err
}

// Scheme returns the scheme in lower case, or "" for a relative reference.
func (u URL) Scheme() string { return u.s[:max(u.schemeEnd-1, 0)] }

// IsAbsolute reports whether u has a scheme.
func (u URL) IsAbsolute() bool { return u.schemeEnd > 0 }

// IsOpaque reports whether no slash follows the scheme, as in mailto: and
// data: URLs. The path of such a URL has no segments.
func (u URL) IsOpaque() bool {
	return u.IsAbsolute() && !strings.HasPrefix(u.s[u.schemeEnd:], "/")
}

func (u URL) hasAuthority() bool { return u.pathStart > u.schemeEnd }

// HasUserinfo reports whether an @ precedes the host.
func (u URL) HasUserinfo() bool { return u.hostStart > u.schemeEnd+2 }

// Userinfo returns what stands between "//" and the @.
func (u URL) Userinfo() string {
	if !u.HasUserinfo() {
		return ""
	}
	return u.s[u.schemeEnd+2 : u.hostStart-1]
}

// Credentials returns the user name and the password, each decoded once.
func (u URL) Credentials() (user, password string) {
	user, password, _ = strings.Cut(u.Userinfo(), ":")
	return Unescape(user), Unescape(password)
}

// HasHost reports whether u names a host. A relative "//example.com" does.
func (u URL) HasHost() bool { return u.hostEnd > u.hostStart }

// Host returns the host that a browser connects to, without the port: a name
// in lower case and punycode, a dotted IPv4 address, or a compressed IPv6
// address in brackets. Browsers do not interpret a name under schemes other
// than http, https, ws, wss, ftp and file; there it stays as written.
func (u URL) Host() string { return u.s[u.hostStart:u.hostEnd] }

// Port returns the port, if one is written.
func (u URL) Port() (port uint16, ok bool) {
	if u.pathStart-u.hostEnd < 2 {
		return 0, false
	}
	n, err := strconv.ParseUint(u.s[u.hostEnd+1:u.pathStart], 10, 16)
	return uint16(n), err == nil
}

// Path returns the path. For an opaque URL that is all between the scheme and
// any query or fragment.
func (u URL) Path() string { return u.s[u.pathStart:u.pathEnd] }

// Segments yields the segments of the path, each decoded once, so an encoded
// slash stays inside its segment. An empty path has none, "/" has one empty
// segment, and an opaque path is yielded whole.
func (u URL) Segments() iter.Seq[string] {
	return func(yield func(string) bool) {
		switch path := u.Path(); {
		case path == "":
		case u.IsOpaque():
			yield(Unescape(path))
		default:
			for segment := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
				if !yield(Unescape(segment)) {
					return
				}
			}
		}
	}
}

// HasQuery reports whether u has a query, even an empty one.
func (u URL) HasQuery() bool { return u.queryEnd > u.pathEnd }

// Query returns the query, without its question mark.
func (u URL) Query() string { return u.s[min(u.pathEnd+1, u.queryEnd):u.queryEnd] }

// Params yields the names and values of the query in order, decoded once as
// a form is: + is a space.
func (u URL) Params() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.SplitSeq(u.Query(), "&") {
			name, value, _ := strings.Cut(strings.ReplaceAll(pair, "+", " "), "=")
			if pair != "" && !yield(Unescape(name), Unescape(value)) {
				return
			}
		}
	}
}

// HasFragment reports whether u has a fragment, even an empty one.
func (u URL) HasFragment() bool { return int(u.queryEnd) < len(u.s) }

// Fragment returns the fragment, without its #.
func (u URL) Fragment() string { return u.s[min(int(u.queryEnd)+1, len(u.s)):] }

// DecodedFragment returns the fragment, decoded once.
func (u URL) DecodedFragment() string { return Unescape(u.Fragment()) }
