package sanitize

import (
	"cmp"
	"errors"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

func (p *pass) noteRefusedURL(raw string, u urlcheck.URL, use urlcheck.Use, span tree.Span, err error) {
	if p.noteScriptURL(raw, use, span) {
		return
	}
	reason, _ := errors.AsType[urlcheck.Reason](err)
	c, x := &urlDenied, extra{host: u.Host()}
	switch reason {
	case urlcheck.DeniedUserinfo:
		c, x.label, x.quoted = &urlUserinfo, "leads to", u.Host()
	case urlcheck.DeniedScheme, urlcheck.DeniedRelative:
		if x.x = "the scheme " + u.Scheme() + ":"; !u.IsAbsolute() {
			x.x = "a relative URL"
		}
	case urlcheck.DeniedHost:
		x.x = "the host " + u.Host()
	case urlcheck.DeniedDataType:
		data, _ := u.Data()
		x.x = "data of type " + cmp.Or(data.MediaType, "unknown")
	case urlcheck.DeniedDataSize:
		x.x = "this much data"
	default:
		c, x.x = &urlMalformed, reason.String()
		// No mending would save it, so the scheme is the thing to say.
		if urlcheck.Scheme(raw) == "file" && p.opaque == nil {
			c, x.x = &urlDenied, "this file: URL"
		}
	}
	p.noteWith(c, span, x)
}

func (p *pass) noteKeptURL(raw string, u urlcheck.URL, span tree.Span) {
	if u.String() != raw {
		p.noteWith(&urlReencoded, span, extra{label: "becomes", quoted: u.String(), host: u.Host()})
	}
	// A query is left out, since it often holds another URL, encoded as it should be.
	if !u.IsOpaque() && hasDoubleEscape(u.Path()) && strings.Contains(raw, "%25") {
		p.noteWith(&urlEncodedTwice, span, extra{host: u.Host()})
	}
	if u.HasUserinfo() {
		p.noteWith(&userinfoKept, span, extra{label: "leads to", quoted: u.Host(), host: u.Host()})
	}
	if p.at.Name == names.Href && u.HasHost() {
		if shown := p.shownHost(); shown != "" && !sameSite(shown, u.Host()) {
			p.noteWith(&urlMisleading, span, extra{x: shown, label: "leads to", quoted: u.Host(), host: u.Host()})
		}
	}
}

func hasDoubleEscape(s string) bool {
	for {
		_, rest, ok := strings.Cut(s, "%25")
		if !ok || len(rest) < 2 {
			return false
		}
		if strings.Trim(rest[:2], "0123456789ABCDEFabcdef") == "" {
			return true
		}
		s = rest
	}
}

// shownHost returns the host that the text of the link in hand spells out, if it is a URL.
func (p *pass) shownHost() string {
	// The text may be wrapped in formatting, but must be all that the link holds.
	n := p.el
	for range 4 {
		if n.First == 0 || n.First != n.Last {
			break
		}
		n = &p.doc.Nodes[n.First]
	}
	if n.Kind != tree.Text {
		return ""
	}
	text := strings.TrimSpace(p.doc.Raw(n.Span))
	if len(text) < len("www.a.b") {
		return ""
	}
	switch start := text[:len("www.")]; {
	case strings.EqualFold(start, "www."):
		text = "https://" + text
	case !strings.EqualFold(start, "http"):
		return ""
	}
	u, err := urlcheck.Parse(text)
	// A host that is cut short with dots is no claim about the host.
	if err != nil || !strings.Contains(u.Host(), ".") || strings.HasSuffix(u.Host(), "..") {
		return ""
	}
	return u.Host()
}

// sameSite reports whether a link that shows one host may lead to the other.
func sameSite(shown, target string) bool {
	shown = strings.TrimSuffix(strings.TrimPrefix(shown, "www."), ".")
	target = strings.TrimSuffix(target, ".")
	return target == shown || strings.HasSuffix(target, "."+shown)
}
