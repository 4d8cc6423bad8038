package urlcheck_test

import (
	"fmt"
	"math/big"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// This file says slowly and plainly what Parse and Validate do fast.

const (
	rfcEscape = `%[0-9A-Fa-f]{2}`
	rfcName   = `A-Za-z0-9\-._~!$&'()*+,;=`
	rfcScheme = `[A-Za-z][A-Za-z0-9+.\-]*`
)

// grammar is URI-reference from RFC 3986 appendix A.
var grammar = func() *regexp.Regexp {
	char := func(extra string) string { return `(?:[` + rfcName + extra + `]|` + rfcEscape + `)` }
	const (
		octet = `(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
		h16   = `[0-9A-Fa-f]{1,4}`
	)
	ipv6 := strings.NewReplacer("L", `(?:`+h16+`:`+h16+`|`+octet+`(?:\.`+octet+`){3})`, "H", h16).Replace(
		`(?:H:){6}L|::(?:H:){5}L|(?:H)?::(?:H:){4}L|(?:(?:H:){0,1}H)?::(?:H:){3}L|(?:(?:H:){0,2}H)?::(?:H:){2}L|` +
			`(?:(?:H:){0,3}H)?::H:L|(?:(?:H:){0,4}H)?::L|(?:(?:H:){0,5}H)?::H|(?:(?:H:){0,6}H)?::`)
	host := `(?:\[(?:` + ipv6 + `|[vV][0-9A-Fa-f]+\.[` + rfcName + `:]+)\]|` + char("") + `*)`
	pchar := char(":@")
	abempty := `(?:/` + pchar + `*)*`
	common := `//(?:` + char(":") + `*@)?` + host + `(?::\d*)?` + abempty + `|/(?:` + pchar + `+` + abempty + `)?|`
	return regexp.MustCompile(`^(?:` + rfcScheme + `:(?:` + common + `|` + pchar + `+` + abempty + `)|` +
		common + `|` + char("@") + `+` + abempty + `)(?:\?` + char(":@/?") + `*)?(?:#` + char(":@/?") + `*)?$`)
}()

var (
	refParts    = regexp.MustCompile(`(?s)^(?:(` + rfcScheme + `):)?([^?#]*)(\?[^#]*)?(#.*)?$`)
	refHostPort = regexp.MustCompile(`(?s)^(\[[^\]]*\]|[^:\[]*)(:\d*)?$`)
	refEscape   = regexp.MustCompile(rfcEscape)
	refName     = regexp.MustCompile(`^[` + rfcName + `]+$`)
	refNumber   = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)\.?$`)
	refIPv4Part = regexp.MustCompile(`^(0[0-7]*|[1-9]\d*|0x[0-9a-f]*)$`)
	refDrive    = regexp.MustCompile(`(^|/)[A-Za-z]\|(/|$)`)
	refDotted   = regexp.MustCompile(`(?is)^/(.*/)?(\.|%2e){1,2}\\`)
	refIDNA     = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// refParse returns what Parse should write for raw. It does not know which
// data: URLs are refused for their media type.
func refParse(raw string) (string, bool) {
	s := strings.TrimFunc(raw, func(r rune) bool { return r <= ' ' })
	if !strings.HasPrefix(raw, "data:") {
		s = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(s)
	}
	m := refParts.FindStringSubmatch(s)
	scheme, path, query, fragment := strings.ToLower(m[1]), m[2], m[3], m[4]
	if !utf8.ValidString(s) && !strings.Contains(path, "%") {
		return "", false // with escapes, a host may still decode to UTF-8
	}
	special := slices.Contains([]string{"", "http", "https", "ws", "wss", "ftp", "file"}, scheme)
	if special {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	slashes := len(path) - len(strings.TrimLeft(path, "/"))

	head, ok := "", true
	switch {
	case scheme == "file":
		head, path, ok = refFile(path, slashes)
		ok = ok && (slashes != 2 || path != "" || query+fragment == "")
	case scheme == "https" && slashes < 2:
		ok = false
	case special && (scheme != "" || slashes >= 2):
		head, path, ok = refAuthority(path[slashes:], true)
	case slashes >= 2:
		head, path, ok = refAuthority(path[2:], false)
	case scheme == "" && strings.Contains(strings.Split(path, "/")[0], ":"):
		path = "./" + path
	}
	if !special && refDotted.MatchString(path) {
		return "", false
	}
	if scheme != "" {
		head = scheme + ":" + head
	}
	if fragment != "" {
		fragment = "#" + refEncode(fragment[1:], ":@/?")
	}
	out := head + refEncode(path+query, ":@/?") + fragment
	return out, ok && utf8.ValidString(out)
}

// refEncode keeps bytes that are not UTF-8, for refParse to find.
func refEncode(s, extra string) string {
	var out strings.Builder
	for s != "" {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && n == 1:
			out.WriteByte(0xff)
		case refName.MatchString(s[:n]), strings.ContainsRune(extra, r), refEscape.MatchString(s[:min(3, len(s))]):
			out.WriteString(s[:n])
		default:
			for _, c := range []byte(s[:n]) {
				fmt.Fprintf(&out, "%%%02X", c)
			}
		}
		s = s[n:]
	}
	return out.String()
}

func refDecode(s string) string {
	return refEscape.ReplaceAllStringFunc(s, func(escape string) string {
		c, _ := url.PathUnescape(escape)
		return c
	})
}

func refFile(s string, slashes int) (head, path string, ok bool) {
	if slashes != 2 {
		return "//", "/" + s[slashes:], slashes < 4 && !refDrive.MatchString(s)
	}
	host, _, _ := strings.Cut(s[2:], "/")
	path, ok = s[2+len(host):], true
	if host != "" {
		host, ok = refHost(host)
	}
	return "//" + host, path, ok && !refDrive.MatchString(path)
}

func refAuthority(s string, special bool) (head, path string, ok bool) {
	authority, _, _ := strings.Cut(s, "/")
	head, path = "//", s[len(authority):]
	if authority == "" {
		return head, path, !special
	}
	at := strings.LastIndex(authority, "@")
	if at >= 0 {
		head += refEncode(authority[:at], ":") + "@"
	}
	m := refHostPort.FindStringSubmatch(authority[at+1:])
	if m == nil || m[1] == "" {
		return "", "", false
	}
	host, port := m[1], m[2]
	if _, err := strconv.ParseUint("0"+strings.TrimPrefix(port, ":"), 10, 16); err != nil {
		return "", "", false
	}
	if special || host[0] == '[' {
		host, ok = refHost(host)
	} else {
		host, ok = refEncode(host, ""), !strings.ContainsFunc(host, func(r rune) bool {
			return r > 0xffff || strings.ContainsRune("\x00\t\n\r #/:<>?@[\\]^|", r%256)
		})
	}
	return head + host + port, path, ok
}

func refHost(s string) (string, bool) {
	if s[0] == '[' {
		return refIPv6(s)
	}
	s = refDecode(s)
	if !utf8.ValidString(s) || len(s) > 1020 {
		return "", false
	}
	if utf8.RuneCountInString(s) < len(s) {
		mapped, err := refIDNA.ToUnicode(strings.ReplaceAll(s, "ẞ", "ß"))
		if err != nil {
			return "", false
		}
		if s, err = refIDNA.ToASCII(mapped); err != nil || strings.Contains(s, "*") {
			return "", false
		}
	}
	if s = strings.ToLower(s); !refName.MatchString(s) || len(s) > 255 {
		return "", false
	}
	if refNumber.MatchString(s) {
		return refIPv4(strings.Split(strings.TrimSuffix(s, "."), "."))
	}
	return s, true
}

func refIPv4(parts []string) (string, bool) {
	sum := new(big.Int)
	for i, part := range parts {
		if len(parts) > 4 || !refIPv4Part.MatchString(part) {
			return "", false
		}
		n, _ := new(big.Int).SetString(strings.Replace(part, "x", "x0", 1), 0)
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		if n.BitLen() > bits {
			return "", false
		}
		sum.Lsh(sum, uint(bits)).Add(sum, n)
	}
	return net.IP(sum.FillBytes(make([]byte, 4))).String(), true
}

func refIPv6(s string) (string, bool) {
	if !strings.HasSuffix(s, "]") || !strings.Contains(s, ":") {
		return "", false
	}
	ip := net.ParseIP(s[1 : len(s)-1])
	if ip == nil {
		return "", false
	}
	text := ":"
	for pair := range slices.Chunk(ip, 2) {
		text += fmt.Sprintf("%x:", int(pair[0])<<8|int(pair[1]))
	}
	for zeros := 8; zeros >= 2; zeros-- {
		if before, after, ok := strings.Cut(text, ":"+strings.Repeat("0:", zeros)); ok {
			return "[" + strings.TrimPrefix(before, ":") + "::" + strings.TrimSuffix(after, ":") + "]", true
		}
	}
	return "[" + strings.Trim(text, ":") + "]", true
}
