package lint

import (
	"cmp"
	"errors"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// ErrRemote refuses a URL that the policy allows, but for its switch that blocks remote images.
var ErrRemote = errors.New("remote images are blocked")

// RefusedURL reports the URL raw at span, which is u if it could be parsed.
// err is a [urlcheck.Reason] or wraps one, or is [ErrRemote].
func (l *Linter) RefusedURL(at Place, span tree.Span, raw string, u urlcheck.URL, err error) {
	if l == nil {
		return
	}
	reason, _ := errors.AsType[urlcheck.Reason](err)
	c, x := diag.URLDenied, diag.Detail{Host: u.Host()}
	switch reason {
	case 0:
		c, x.X = diag.RemoteBlocked, cmp.Or(u.Host(), "the page's own server")
		if at.Attr.Name == names.Style {
			c = diag.StyleRemoteBlocked
		}
	case urlcheck.DeniedUserinfo:
		c, x.Label, x.Quoted = diag.URLUserinfo, "leads to", u.Host()
	case urlcheck.DeniedScheme, urlcheck.DeniedRelative:
		if x.X = "the scheme " + u.Scheme() + ":"; !u.IsAbsolute() {
			x.X = "a relative URL"
		}
	case urlcheck.DeniedHost:
		x.X = "the host " + u.Host()
	case urlcheck.DeniedDataType:
		data, _ := u.Data()
		x.X = "data of type " + cmp.Or(data.MediaType, "unknown")
	case urlcheck.DeniedDataSize:
		x.X = "this much data"
	default:
		c, x.X = diag.URLMalformed, reason.String()
		// No mending would save it, so the scheme is the thing to say.
		if urlcheck.Scheme(raw) == "file" {
			c, x.X = diag.URLDenied, "this file: URL"
		}
	}
	l.RemovedPart(c, at, span, x)
}

// KeptURL reports what is odd about the URL raw at span, which is written as u.
func (l *Linter) KeptURL(at Place, span tree.Span, raw string, u urlcheck.URL) {
	if l == nil {
		return
	}
	if u.String() != raw {
		l.NoteWith(diag.URLReencoded, at, span, diag.Detail{Label: "becomes", Quoted: u.String(), Host: u.Host()})
	}
	// A query is left out, since it often holds another URL, encoded as it should be.
	if !u.IsOpaque() && hasDoubleEscape(u.Path()) && strings.Contains(raw, "%25") {
		l.NoteWith(diag.URLEncodedTwice, at, span, diag.Detail{Host: u.Host()})
	}
	if u.HasUserinfo() {
		l.NoteWith(diag.UserinfoKept, at, span, diag.Detail{Label: "leads to", Quoted: u.Host(), Host: u.Host()})
	}
	if at.Attr.Name == names.Href && u.HasHost() {
		if shown := l.shownHost(at.Element); shown != "" && !sameSite(shown, u.Host()) {
			l.NoteWith(diag.URLMisleading, at, span, diag.Detail{X: shown, Label: "leads to", Quoted: u.Host(), Host: u.Host()})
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

// shownHost returns the host that the text of a link spells out, if it is a URL.
func (l *Linter) shownHost(n *tree.Node) string {
	// The text may be wrapped in formatting, but must be all that the link holds.
	for range 4 {
		if n.First == 0 || n.First != n.Last {
			break
		}
		n = &l.doc.Nodes[n.First]
	}
	if n.Kind != tree.Text {
		return ""
	}
	text := strings.TrimSpace(l.doc.RawText(n))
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
