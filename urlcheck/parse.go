package urlcheck

import (
	"strings"
	"unicode/utf8"
)

// MaxLength is the length in bytes of the longest input that [Parse] reads.
const MaxLength = 512 << 20

// Parse reads raw as a browser reads a link on an https page, and re-encodes
// it as an RFC 3986 reference that leads to the same place. HTML character
// references must already be decoded.
//
// Valid escapes, dot segments and ports stay byte for byte, and a relative
// reference stays relative. Nothing is allocated unless something changes.
// The error, for what a browser refuses or what could be read two ways, is an
// [*Error].
//
// A URL that parses is not thereby safe: "javascript:go()" parses. See [Rules].
func Parse(raw string) (URL, error) { return parseAs(raw, unknownScheme) }

// A baseScheme says how the scheme of the page compares with that of the URL.
// It matters when fewer than two slashes follow: "https:a.example" is a path
// on an https page, and a host on any other.
type baseScheme uint8

const (
	unknownScheme baseScheme = iota // probably https
	sameScheme
	otherScheme
)

func parseAs(raw string, base baseScheme) (URL, error) {
	if len(raw) > MaxLength {
		return URL{}, &Error{TooLong, MaxLength}
	}
	var p parser
	p.src, p.base = prepare(raw), base
	if err := p.parse(); err != nil {
		err.Offset = rawOffset(raw, err.Offset)
		return URL{}, err
	}
	return p.url, nil
}

// A parser passes once over its source, editing what is not valid.
type parser struct {
	editor
	url  URL
	base baseScheme
	// special is the URL Standard's word for the schemes that browsers load
	// themselves: a backslash is a slash, and the host is a domain or address.
	special bool
}

func (p *parser) parse() *Error {
	s := p.src
	i := schemeEnd(s)
	scheme := ""
	if p.base == sameScheme {
		p.cut(0, i)
	} else if i > 0 {
		scheme = strings.ToLower(s[:i-1])
		p.replace(0, i-1, scheme)
	}
	p.url.schemeEnd = p.at(i)

	i, err := p.beforePath(scheme, i)
	if err != nil {
		return err
	}
	if i, err = p.component(i, len(s), inPath); err != nil {
		return err
	}
	p.url.pathEnd = p.at(i)
	if i < len(s) && s[i] == '?' {
		if i, err = p.component(i+1, len(s), inQuery); err != nil {
			return err
		}
	}
	p.url.queryEnd = p.at(i)
	if i < len(s) {
		if err = p.encodeAll(i+1, len(s), inQuery); err != nil {
			return err
		}
	}
	p.url.s = p.finish()
	if scheme == "data" {
		return sameDataHeader(s, p.url.s)
	}
	return nil
}

// beforePath reads from i, just after the scheme, to the start of the path,
// and returns that offset.
func (p *parser) beforePath(scheme string, i int) (int, *Error) {
	s := p.src
	end := i
	for end < len(s) && isSlash(s[end]) {
		end++
	}
	slashes := end - i
	p.special = scheme == "" || scheme == "file" || defaultPort(scheme) != 0

	switch {
	case !p.special && strings.HasPrefix(s[i:], "//"):
		return p.authority(i + 2)
	case !p.special, scheme == "" && slashes < 2:
		p.url.hostStart, p.url.hostEnd, p.url.pathStart = p.at(i), p.at(i), p.at(i)
		if scheme == "" && colonInFirstSegment(s[i:]) {
			p.replace(i, i, "./") // RFC 3986 section 4.2
		}
		return i, nil
	case scheme == "file":
		return p.fileAuthority(i, slashes)
	case scheme == "https" && slashes < 2 && p.base == unknownScheme:
		return 0, &Error{Ambiguous, i}
	}
	p.replace(i, end, "//")
	return p.authority(end)
}

// defaultPort returns the port of a special scheme, and 0 for any other.
func defaultPort(scheme string) uint16 {
	switch scheme {
	case "https", "wss":
		return 443
	case "http", "ws":
		return 80
	case "ftp":
		return 21
	}
	return 0
}

func colonInFirstSegment(s string) bool {
	for i := range len(s) {
		switch s[i] {
		case ':':
			return true
		case '/', '\\', '?', '#':
			return false
		}
	}
	return false
}

// segmentEnd returns where the authority or path segment at i ends.
func (p *parser) segmentEnd(i int) int {
	for ; i < len(p.src); i++ {
		if c := p.src[i]; c == '/' || c == '?' || c == '#' || c == '\\' && p.special {
			break
		}
	}
	return i
}

// authority reads userinfo, host and port from start, and returns their end.
func (p *parser) authority(start int) (int, *Error) {
	s := p.src
	plain := inLowerName.skip(s, start)
	end := p.segmentEnd(plain)

	from, to := start, end // the host
	if plain < end {
		if at := strings.LastIndexByte(s[start:end], '@'); at >= 0 {
			from = start + at + 1
			if err := p.encodeAll(start, from-1, inUserinfo); err != nil {
				return 0, err
			}
		}
		to = from + hostLength(s[from:end])
	}
	if from == to && (p.special || end > start) {
		return 0, &Error{MissingHost, from}
	}
	if err := p.host(from, to); err != nil {
		return 0, err
	}
	if to < end && !validPort(s[to+1:end]) {
		return 0, &Error{BadPort, to + 1}
	}
	p.url.pathStart = p.at(end)
	return end, nil
}

// hostLength returns where the colon before the port is, or len(hostport).
func hostLength(hostport string) int {
	closing := 0
	if strings.HasPrefix(hostport, "[") {
		if closing = strings.IndexByte(hostport, ']'); closing < 0 {
			return len(hostport)
		}
	}
	if colon := strings.IndexByte(hostport[closing:], ':'); colon >= 0 {
		return closing + colon
	}
	return len(hostport)
}

func validPort(port string) bool {
	port = strings.TrimLeft(port, "0")
	return port == "" || allDigits(port) && (len(port) < 5 || len(port) == 5 && port <= "65535")
}

func (p *parser) host(from, to int) *Error {
	p.url.hostStart = p.at(from)
	switch host := p.src[from:to]; {
	case host == "":
	case p.special || host[0] == '[':
		host, err := parseHost(host)
		if err != nil {
			err.Offset += from
			return err
		}
		p.replace(from, to, host)
	default:
		if i := strings.IndexAny(host, "\x00 <>[\\]^|"); i >= 0 {
			return &Error{BadHost, from + i}
		}
		if err := p.encodeAll(from, to, inName); err != nil {
			return err
		}
	}
	p.url.hostEnd = p.at(to)
	return nil
}

// fileAuthority is beforePath for file: URLs, which have no userinfo or port,
// and where the number of slashes matters.
func (p *parser) fileAuthority(i, slashes int) (int, *Error) {
	from, to := i, i
	switch slashes {
	case 0:
		p.replace(i, i, "///")
	case 1:
		p.replace(i, i, "//")
	case 2, 3:
		p.replace(i, i+2, "//")
		from, to = i+2, p.segmentEnd(i+2)
	default:
		return 0, &Error{Ambiguous, i} // a network share on Windows, a path elsewhere
	}
	if isDrive(p.src[from:to]) {
		return 0, &Error{Ambiguous, from}
	}
	if err := p.host(from, to); err != nil {
		return 0, err
	}
	if slashes == 0 {
		p.url.hostStart--
		p.url.hostEnd--
	}
	p.url.pathStart = p.url.hostEnd

	// "C|" may become the first segment, and so a drive; "C%7C" never does.
	for i = to; ; i++ {
		end := p.segmentEnd(i)
		if isDrive(p.src[i:end]) && p.src[i+1] == '|' {
			return 0, &Error{Ambiguous, i}
		}
		if i = end; i == len(p.src) || !isSlash(p.src[i]) {
			return to, nil
		}
	}
}

func isDrive(s string) bool { return len(s) == 2 && isLetter(s[0]) && (s[1] == ':' || s[1] == '|') }

// component encodes src[i:end] for the place k. It stops early at a delimiter
// that ends the component, and returns where it stopped.
func (p *parser) component(i, end int, k class) (int, *Error) {
	s := p.src[:end]
	for {
		if i = k.skipEncoded(s, i); i == end {
			return i, nil
		}
		switch c := s[i]; {
		case c == '#', c == '?':
			return i, nil
		case c == '\\' && k == inPath && p.special:
			p.replace(i, i+1, "/")
			i++
		default:
			r, width := utf8.DecodeRuneInString(s[i:])
			if r == utf8.RuneError && width == 1 {
				return 0, &Error{BadUTF8, i}
			}
			for range width {
				p.escape(i)
				i++
			}
		}
	}
}

// encodeAll is component for a span whose end is known: delimiters are encoded.
func (p *parser) encodeAll(i, end int, k class) *Error {
	for {
		stop, err := p.component(i, end, k)
		if err != nil || stop == end {
			return err
		}
		p.escape(stop)
		i = stop + 1
	}
}
