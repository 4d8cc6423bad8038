package urlcheck

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Use is what a page does with a URL. A policy has [Rules] for each.
type Use uint8

// The uses of a URL.
const (
	Link  Use = iota // followed on a click, or cited
	Media            // fetched with the page: images, audio, video
	Embed            // shown as a document in a frame
)

// String returns "link", "media" or "embed".
func (u Use) String() string {
	if names := [...]string{"link", "media", "embed"}; int(u) < len(names) {
		return names[u]
	}
	return "use-" + strconv.Itoa(int(u))
}

// DefaultDataBytes is the limit when [Rules.DataBytes] is zero.
const DefaultDataBytes = 16 << 20

// AnyScheme in [Rules.Schemes] allows every scheme but those that run script,
// wrap another URL, hold a document or reach the reader's own machine:
// javascript, vbscript, livescript, blob, filesystem, view-source, jar, mhtml,
// data, file, about, intent, search-ms, and any that starts with "ms-".
const AnyScheme = "*"

func isDangerous(scheme string) bool {
	switch scheme {
	case "javascript", "vbscript", "livescript", "blob", "filesystem", "view-source", "jar", "mhtml", "data", "file", "about", "intent", "search-ms":
		return true
	}
	return strings.HasPrefix(scheme, "ms-")
}

// Rules say which URLs are acceptable for one [Use]. The zero Rules accept
// nothing. Letter case does not matter in any of the lists.
type Rules struct {
	// Schemes lists the allowed schemes, such as "https" and "mailto", or [AnyScheme].
	Schemes []string
	// DenySchemes wins over Schemes.
	DenySchemes []string
	// Relative allows references without a scheme. One that names a host,
	// "//example.com/", also needs http or https in Schemes and is held to the
	// host lists.
	Relative bool

	// AllowHosts, unless empty, lists the only hosts allowed. An entry is a
	// name, an IP address, or "*.example.com" for the subdomains of a name at
	// any depth, but not the name itself. Hosts match on any port and in any
	// spelling. URLs without a host, such as "/a" and mailto:, are not affected.
	AllowHosts []string
	// DenyHosts lists hosts in the same form, and wins over AllowHosts.
	DenyHosts []string
	// Userinfo allows a user name and password before the host.
	Userinfo bool

	// DataTypes lists the media types allowed in data: URLs, such as
	// "image/png". Schemes must list "data" too.
	DataTypes []string
	// DataBytes limits the decoded size of a data: URL. Zero means
	// [DefaultDataBytes].
	DataBytes int
}

// A RuleError reports a value in [Rules] that cannot be compiled.
type RuleError struct {
	Field string // the field of Rules, such as "AllowHosts"
	Value string
	Want  string // what the field takes
}

func (e *RuleError) Error() string {
	return fmt.Sprintf("%s: %q: want %s", e.Field, e.Value, e.Want)
}

// A Checker holds URLs to [Rules]. It is immutable and safe for concurrent use.
type Checker struct {
	schemes, deniedSchemes, dataTypes []string
	allow, deny                       hostSet
	relative, userinfo                bool
	dataBytes                         int
}

// Compile validates r and returns its Checker. The error is a [*RuleError].
func (r Rules) Compile() (*Checker, error) {
	c := &Checker{relative: r.Relative, userinfo: r.Userinfo, dataBytes: cmp.Or(r.DataBytes, DefaultDataBytes)}
	if r.DataBytes < 0 {
		return nil, &RuleError{"DataBytes", strconv.Itoa(r.DataBytes), "a size in bytes, or 0 for the default"}
	}
	var err error
	if c.schemes, err = compileSchemes("Schemes", r.Schemes); err != nil {
		return nil, err
	}
	if c.deniedSchemes, err = compileSchemes("DenySchemes", r.DenySchemes); err != nil {
		return nil, err
	}
	for _, mediaType := range r.DataTypes {
		if !isMediaType(mediaType) || strings.Contains(mediaType, "*") {
			return nil, &RuleError{"DataTypes", mediaType, `a media type without wildcards or parameters, such as "image/png"`}
		}
		c.dataTypes = append(c.dataTypes, strings.ToLower(mediaType))
	}
	if c.allow, err = compileHosts("AllowHosts", r.AllowHosts); err != nil {
		return nil, err
	}
	if c.deny, err = compileHosts("DenyHosts", r.DenyHosts); err != nil {
		return nil, err
	}
	return c, nil
}

// Check returns nil if the rules accept u, and otherwise an [*Error] with one
// of the Denied reasons. Its cost does not depend on the number of hosts.
func (c *Checker) Check(u URL) error {
	switch scheme := u.Scheme(); {
	case scheme != "":
		if !c.hasScheme(scheme) {
			return &Error{DeniedScheme, 0}
		}
	case !c.relative:
		return &Error{DeniedRelative, 0}
	case u.HasHost() && !c.hasScheme("https") && !c.hasScheme("http"):
		return &Error{DeniedScheme, 0}
	}
	if u.HasUserinfo() && !c.userinfo {
		return &Error{DeniedUserinfo, int(u.schemeEnd) + len("//")}
	}
	if u.HasHost() && !c.allowsHost(u) {
		return &Error{DeniedHost, int(u.hostStart)}
	}
	if u.Scheme() == "data" {
		return c.checkData(u)
	}
	return nil
}

func compileSchemes(field string, schemes []string) (lower []string, err error) {
	for _, scheme := range schemes {
		if schemeEnd(scheme+":") != len(scheme)+1 && (scheme != AnyScheme || field != "Schemes") {
			return nil, &RuleError{field, scheme, `a scheme without its colon, such as "https"`}
		}
		lower = append(lower, strings.ToLower(scheme))
	}
	return lower, nil
}

func (c *Checker) hasScheme(scheme string) bool {
	return (slices.Contains(c.schemes, scheme) || slices.Contains(c.schemes, AnyScheme) && !isDangerous(scheme)) &&
		!slices.Contains(c.deniedSchemes, scheme)
}

func (c *Checker) allowsHost(u URL) bool {
	if c.allow.empty() && c.deny.empty() {
		return true
	}
	// A browser leaves the host of ssh: or irc: alone, but the program that
	// it starts will not. For other URLs this changes nothing.
	host, err := parseHost(u.Host())
	return err == nil && !c.deny.has(host) && (c.allow.empty() || c.allow.has(host))
}

func (c *Checker) checkData(u URL) error {
	d, ok := u.Data()
	if !ok || !slices.Contains(c.dataTypes, d.MediaType) {
		return &Error{DeniedDataType, len(dataPrefix)}
	}
	if len(d.Body) > c.dataBytes && d.Size() > c.dataBytes {
		return &Error{DeniedDataSize, int(u.queryEnd) - len(d.Body)}
	}
	return nil
}
