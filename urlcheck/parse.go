package urlcheck

import (
	"cmp"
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
func Parse(raw string) (URL, error) { return parseOn("", raw) }

// parseOn parses raw for a page with the given scheme, or "" if that is unknown.
func parseOn(page, raw string) (URL, error) {
	if len(raw) > MaxLength {
		return URL{}, &Error{TooLong, MaxLength}
	}
	var p parser
	p.src, p.page = prepare(raw), page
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
	page string
	// special is the URL Standard's word for the schemes that browsers load
	// themselves: a backslash is a slash, and the host is a domain or address.
	special bool
}

func (p *parser) parse() *Error {
	s := p.src
	i := schemeEnd(s)
	scheme := ""
	if i > 0 {
		scheme = strings.ToLower(s[:i-1])
	}
	effective := cmp.Or(scheme, p.page, "https")
	p.special = effective == "file" || defaultPort(effective) != 0
	if p.special && i > 0 && scheme == p.page {
		// The page's own scheme is ignored: "https:a" is the path "a".
		p.cut(0, i)
		scheme = ""
	} else {
		p.replace(0, len(scheme), scheme)
	}
	p.url.schemeEnd = p.at(i)

	i, err := p.beforePath(scheme, i)
	if err != nil {
		return err
	}
	start := i
	if i, err = p.component(i, len(s), inPath); err != nil {
		return err
	}
	if !p.special {
		if at := dotsBeforeBackslash(s[start:i]); at >= 0 {
			return &Error{Ambiguous, start + at}
		}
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

	switch {
	case !p.special && strings.HasPrefix(s[i:], "//"):
		return p.authority(i + 2)
	case !p.special, scheme == "" && slashes < 2:
		p.url.hostStart, p.url.hostEnd, p.url.pathStart = p.at(i), p.at(i), p.at(i)
		if scheme == "" && colonInFirstSegment(s[i:]) {
			p.replace(i, i, "./") // RFC 3986 section 4.2
		}
		return i, nil
	case cmp.Or(scheme, p.page) == "file":
		return p.fileAuthority(i, slashes)
	case scheme == "https" && slashes < 2 && p.page == "":
		// "https:a.example" is a path on an https page and a host on any other.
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

// dotsBeforeBackslash finds "/.\" or "/..\" in a path where a backslash is no
// slash. Chromium sees a dot segment there, and the standard does not.
func dotsBeforeBackslash(path string) int {
	if !strings.HasPrefix(path, "/") {
		return -1
	}
	at := 0
	for segment := range strings.SplitSeq(path, "/") {
		if before, _, ok := strings.Cut(segment, `\`); ok && dots(before) > 0 {
			return at
		}
		at += len(segment) + 1
	}
	return -1
}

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
