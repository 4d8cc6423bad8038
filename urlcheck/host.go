package urlcheck

import (
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// MaxHostLength is the length of the longest host name that [Parse] accepts,
// in punycode. DNS cannot look up a longer one.
const MaxHostLength = 255

// idnaProfile is UTS 46 with the options of the URL Standard. idna.Lookup is
// stricter: it refuses "a_b" and "ab--c".
var idnaProfile = sync.OnceValue(func() *idna.Profile {
	return idna.New(idna.MapForLookup(), idna.BidiRule(), idna.Transitional(false),
		idna.StrictDomainName(false), idna.CheckHyphens(false))
})

// parseHost returns the host that a browser connects to for s, which is not
// empty. See https://url.spec.whatwg.org/#concept-host-parser.
func parseHost(s string) (string, *Error) {
	if s[0] == '[' {
		return parseIPv6(s)
	}
	if inLowerName.skip(s, 0) < len(s) {
		var err *Error
		if s, err = mapDomain(s); err != nil {
			return "", err
		}
	}
	if len(s) > MaxHostLength {
		return "", &Error{Reason: TooLong}
	}
	if endsInNumber(s) {
		return parseIPv4(s)
	}
	return s, nil
}

// mapDomain decodes s and writes it in lower-case ASCII.
func mapDomain(s string) (string, *Error) {
	ascii := true
	for i := 0; i < len(s); {
		c, width := decodeAt(s, i)
		if c >= utf8.RuneSelf {
			ascii = false
		} else if !inName.has(c) {
			return "", &Error{BadHost, i}
		}
		i += width
	}
	if s = Unescape(s); ascii {
		return strings.ToLower(s), nil
	}

	// Punycode is quadratic, and mapping can lengthen a name many times over:
	// measure before each step.
	if len(s) > utf8.UTFMax*MaxHostLength {
		return "", &Error{Reason: TooLong}
	}
	// Tables before Unicode 15.1 map the capital to "ss", which is another host.
	s = strings.ReplaceAll(s, "ẞ", "ß")
	mapped, err := idnaProfile().ToUnicode(s)
	if err != nil || !utf8.ValidString(s) {
		return "", &Error{Reason: BadHost}
	}
	if utf8.RuneCountInString(mapped) > MaxHostLength {
		return "", &Error{Reason: TooLong}
	}
	// Mapping can also produce delimiters: "a／b" becomes "a/b". And Chromium
	// escapes a * before it writes punycode, so it alone reaches another name.
	s, err = idnaProfile().ToASCII(mapped) // mapped, so that the bidi rule sees "ℵ" as Hebrew
	if err != nil || s == "" || inLowerName.skip(s, 0) < len(s) || strings.Contains(s, "*") {
		return "", &Error{Reason: BadHost}
	}
	return s, nil
}

// badInOpaqueHost reports whether r is forbidden in the host of a scheme that
// is not special. The standard forbids these ASCII characters; Chromium looks
// for them in the low byte of each UTF-16 unit, and so refuses more.
func badInOpaqueHost(r rune) bool {
	return r > 0xffff || strings.IndexByte("\x00\t\n\r #/:<>?@[\\]^|", byte(r)) >= 0
}

// endsInNumber reports whether a browser reads host as an IPv4 address.
func endsInNumber(host string) bool {
	host = strings.TrimSuffix(host, ".")
	last := host[strings.LastIndexByte(host, '.')+1:]
	if hex, ok := strings.CutPrefix(last, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return allDigits(last)
}

// parseIPv4 reads one to four numbers, of which the last fills the bytes
// that are left, and writes them as four.
func parseIPv4(host string) (string, *Error) {
	var address [4]byte
	rest := strings.TrimSuffix(host, ".")
	for i, more := 0, true; more; i++ {
		var part string
		part, rest, more = strings.Cut(rest, ".")
		width := 1
		if !more {
			width = len(address) - i
		}
		n, ok := ipv4Number(part, 8*width)
		if !ok || more && i == len(address)-1 {
			return "", &Error{Reason: BadIPv4}
		}
		for j := i + width - 1; j >= i; j, n = j-1, n>>8 {
			address[j] = byte(n)
		}
	}
	var buf [len("255.255.255.255")]byte
	return reuse(host, netip.AddrFrom4(address).AppendTo(buf[:0])), nil
}

func ipv4Number(s string, bits int) (uint64, bool) {
	base := 10
	switch {
	case s == "0x":
		return 0, true
	case strings.HasPrefix(s, "0x"):
		s, base = s[2:], 16
	case strings.HasPrefix(s, "0"):
		base = 8
	}
	n, err := strconv.ParseUint(s, base, bits)
	return n, err == nil
}

// ipv6Address reads an address in brackets.
func ipv6Address(host string) (netip.Addr, bool) {
	inner, closed := strings.CutSuffix(host[1:], "]")
	if !closed || strings.Contains(inner, "%") { // browsers know no zones
		return netip.Addr{}, false
	}
	address, err := netip.ParseAddr(inner)
	return address, err == nil && address.Is6()
}

func parseIPv6(host string) (string, *Error) {
	address, ok := ipv6Address(host)
	if !ok {
		return "", &Error{Reason: BadIPv6}
	}
	out := append(make([]byte, 0, 48), '[')
	if address.Is4In6() { // netip would write the end in decimal; browsers do not
		b := address.As16()
		out = strconv.AppendUint(append(out, "::ffff:"...), uint64(b[12])<<8|uint64(b[13]), 16)
		out = strconv.AppendUint(append(out, ':'), uint64(b[14])<<8|uint64(b[15]), 16)
	} else {
		out = address.AppendTo(out)
	}
	return reuse(host, append(out, ']')), nil
}

// reuse returns b as a string, without allocating if it equals s.
func reuse(s string, b []byte) string {
	if s == string(b) {
		return s
	}
	return string(b)
}
