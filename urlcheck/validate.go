package urlcheck

import "strings"

// Validate reports whether s is a URI-reference by the grammar of RFC 3986,
// and repairs nothing. The error is an [*Error] at the first fault.
//
// The grammar allows the empty string, relative references, any scheme, and
// hosts and ports that no browser accepts. For a form field, call Validate,
// then [Parse], then [Checker.Check].
func Validate(s string) error {
	i := schemeEnd(s)
	if strings.HasPrefix(s[i:], "//") {
		end := len(s)
		if n := strings.IndexAny(s[i+2:], "/?#"); n >= 0 {
			end = i + 2 + n
		}
		if err := validateAuthority(s[:end], i+2); err != nil {
			return err
		}
		i = end
	} else if colon := strings.IndexByte(s, ':'); i == 0 && colonInFirstSegment(s) {
		return faultAt(s, inPath.skipEncoded(s[:colon], 0))
	}
	// A path holds what a query does, up to the question mark.
	i = inQuery.skipEncoded(s, i)
	if i < len(s) && s[i] == '#' {
		i = inQuery.skipEncoded(s, i+1)
	}
	return faultAt(s, i)
}

// validateAuthority checks s[i:].
func validateAuthority(s string, i int) error {
	if at := strings.IndexByte(s[i:], '@'); at >= 0 {
		if err := faultAt(s[:i+at], inUserinfo.skipEncoded(s, i)); err != nil {
			return err
		}
		i += at + 1
	}
	end := i + hostLength(s[i:])
	if host := s[i:end]; strings.HasPrefix(host, "[") {
		if _, ok := ipv6Address(host); !ok && !isIPvFuture(host) {
			return &Error{BadIPv6, i}
		}
	} else if err := faultAt(s[:end], inName.skipEncoded(s, i)); err != nil {
		return err
	}
	if end < len(s) && skipDigits(s, end+1) < len(s) {
		return &Error{BadPort, end + 1}
	}
	return nil
}

func isIPvFuture(host string) bool {
	inner, closed := strings.CutSuffix(host[1:], "]")
	version, address, _ := strings.Cut(inner, ".")
	return closed && len(version) > 1 && version[0]|0x20 == 'v' &&
		strings.Trim(version[1:], "0123456789abcdefABCDEF") == "" &&
		address != "" && inUserinfo.skip(address, 0) == len(address)
}

// faultAt returns the error for a scan of s that stopped at i, if that is
// short of the end.
func faultAt(s string, i int) error {
	switch {
	case i == len(s):
		return nil
	case s[i] == '%':
		return &Error{BadEscape, i}
	}
	return &Error{BadCharacter, i}
}
