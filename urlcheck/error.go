package urlcheck

import "strconv"

// A Reason says why a URL was refused. It is also an error, so
// errors.Is(err, urlcheck.BadPort) works on any [*Error].
type Reason uint8

// The reasons of [Parse], [Validate] and [URL.Resolve].
const (
	MissingHost  Reason = iota + 1 // https://, or a port or userinfo with no host
	BadHost                        // a forbidden character, or a name that IDNA refuses
	BadIPv4                        // a host that ends in a number but is no address
	BadIPv6                        // brackets around something else
	BadPort                        // not a number up to 65535
	BadUTF8                        // bytes that are not text
	Ambiguous                      // the meaning depends on the page, the browser or the system
	BadDataType                    // encoding would change the type of a data: URL; see [CompactData]
	TooLong                        // over [MaxLength] or [MaxHostLength]
	BadCharacter                   // Validate: a character that must be encoded
	BadEscape                      // Validate: a % without two hex digits
	BadBase                        // Resolve: the base is relative or opaque
)

// The reasons of [Checker.Check].
const (
	DeniedScheme Reason = iota + BadBase + 1
	DeniedRelative
	DeniedHost
	DeniedUserinfo
	DeniedDataType
	DeniedDataSize
)

var reasons = [...]struct{ name, text string }{
	MissingHost:    {"missing-host", "missing host"},
	BadHost:        {"bad-host", "invalid host name"},
	BadIPv4:        {"bad-ipv4", "invalid IPv4 address"},
	BadIPv6:        {"bad-ipv6", "invalid IPv6 address"},
	BadPort:        {"bad-port", "invalid port"},
	BadUTF8:        {"bad-utf8", "invalid UTF-8"},
	Ambiguous:      {"ambiguous", "could be read in two ways"},
	BadDataType:    {"bad-data-type", "encoding would change the media type"},
	TooLong:        {"too-long", "URL or host name too long"},
	BadCharacter:   {"bad-character", "character not allowed here"},
	BadEscape:      {"bad-escape", "% without two hex digits"},
	BadBase:        {"bad-base", "base has no scheme or no path to resolve against"},
	DeniedScheme:   {"scheme", "scheme not allowed"},
	DeniedRelative: {"relative", "relative URL not allowed"},
	DeniedHost:     {"host", "host not allowed"},
	DeniedUserinfo: {"userinfo", "user name or password not allowed"},
	DeniedDataType: {"data-type", "data: media type not allowed"},
	DeniedDataSize: {"data-size", "data: content too large"},
}

func (r Reason) known() bool { return r > 0 && int(r) < len(reasons) }

// Code returns a stable name for programs, such as "bad-port".
func (r Reason) Code() string {
	if !r.known() {
		return "reason-" + strconv.Itoa(int(r))
	}
	return reasons[r].name
}

// String returns a phrase for people, such as "invalid port".
func (r Reason) String() string {
	if !r.known() {
		return r.Code()
	}
	return reasons[r].text
}

// Error returns the same phrase as String.
func (r Reason) Error() string { return r.String() }

// An Error says why a URL was refused, and where. It never quotes the URL,
// which may hold a password or be megabytes long.
type Error struct {
	Reason Reason
	// Offset is a byte offset: into the input for [Parse] and [Validate],
	// and into [URL.String] for [Checker.Check].
	Offset int
}

func (e *Error) Error() string {
	return e.Reason.String() + " at offset " + strconv.Itoa(e.Offset)
}

// Unwrap returns the [Reason].
func (e *Error) Unwrap() error { return e.Reason }
