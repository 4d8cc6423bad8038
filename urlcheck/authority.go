package urlcheck

import "strings"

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
		if i := strings.IndexFunc(host, badInOpaqueHost); i >= 0 {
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
	case 0, 1:
		p.replace(i, i, "//")

	case 2, 3:
		p.replace(i, i+2, "//")
		from, to = i+2, p.segmentEnd(i+2)
	default:
		return 0, &Error{Ambiguous, i} // a network share on Windows, a path elsewhere
	}
	if slashes == 2 && to < len(p.src) && !isSlash(p.src[to]) {
		return 0, &Error{BadHost, to} // Chromium takes the ? or # for part of the host
	}
	if isDrive(p.src[from:to]) {
		return 0, &Error{Ambiguous, from}
	}
	if err := p.host(from, to); err != nil {
		return 0, err
	}
	p.url.pathStart = p.url.hostEnd
	if slashes == 0 {
		p.replace(i, i, "/")
	}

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
