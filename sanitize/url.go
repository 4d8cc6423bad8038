package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// rewriters are the user's code that may replace a URL which passed our checks.
type rewriters uint8

const (
	// viaPolicy asks an opaque policy about a URL that bluemonday would not check.
	viaPolicy rewriters = 1 << iota
	viaHook
)

// rewriteURLs runs a value that has been vetted and allowed through the user's code.
func (p *pass) rewriteURLs(kind floor.Kind, use urlcheck.Use, value string, via rewriters) (string, bool) {
	lint := p.silence()
	out, ok := p.filterURLs(kind, use, value, via)
	if p.lint = lint; !ok {
		p.note(&urlRefused, p.at.Value)
	} else {
		p.noteIfChanged(&urlRewritten, value, out)
	}
	return out, ok
}

// filterURLs checks each URL of the attribute in hand.
func (p *pass) filterURLs(kind floor.Kind, use urlcheck.Use, value string, via rewriters) (string, bool) {
	switch kind {
	case floor.URLList:
		out, ok := p.filterTokens(value, func(raw string, offset int) (string, bool) {
			u, ok := p.checkURL(raw, use, p.spanInValue(offset, offset+len(raw)), via)
			return u.String(), ok
		})
		if !ok && strings.TrimFunc(value, isSpaceRune) == "" {
			p.note(&urlMissing, p.at.Span)
		}
		return out, ok
	case floor.Srcset:
		return p.filterSrcset(value, via)
	case floor.LocalURL:
		if out, ok := p.localURL(value); ok {
			p.noteIfPrefixed(value, out)
			return out, true
		}
		if p.enforces(floor.ExternalUse) {
			p.noteRemoved(&externalReference)
			return "", false
		}
	}
	u, ok := p.checkURL(value, use, p.at.Value, via)
	return u.String(), ok
}

// localURL returns "#id" with the prefix, and whether raw has that form.
func (p *pass) localURL(raw string) (string, bool) {
	id, ok := strings.CutPrefix(raw, "#")
	if !ok || strings.HasPrefix(id, p.idPrefix) {
		return raw, ok
	}
	return "#" + p.withPrefix(id), true
}

func (p *pass) filterSrcset(value string, via rewriters) (string, bool) {
	out, changed, count := p.scratch[:0], false, 0
	for c := range urlcheck.Srcset(value) {
		count++
		span := p.spanInValue(c.Offset, c.Offset+len(c.URL))
		u, ok := p.checkURL(c.URL, urlcheck.Media, span, via)
		if ok {
			if out, ok = urlcheck.AppendCandidate(out, u, c.Descriptors); !ok {
				p.note(&badCandidate, span)
			}
		}
		changed = changed || !ok || u.String() != c.URL
	}
	if count == 0 {
		p.note(&urlMissing, p.at.Span)
	}
	if p.scratch = out; changed {
		value = string(out)
	}
	return value, len(out) > 0
}

// checkURL returns the URL to write for raw, which stands at span.
func (p *pass) checkURL(raw string, use urlcheck.Use, span tree.Span, via rewriters) (urlcheck.URL, bool) {
	u, err := p.admit(raw, use)
	if err != nil {
		if p.lint {
			p.noteRefusedURL(raw, u, use, span, err)
		}
		return u, false
	}
	if p.lint {
		p.noteKeptURL(raw, u, span)
	}
	if s := u.String(); s != "" && s[0] == '#' {
		return p.followPrefix(u, span), true
	}
	if via&viaPolicy != 0 && !verdict.ChecksURL(p.el.Name, p.at.Name) {
		raw, ok := p.opaque.URL(&p.asking.batch, u.String(), use)
		if u, err = p.admit(asWritten(u.String(), raw), use); !ok || err != nil {
			return u, false
		}
	}
	if via&viaHook != 0 && p.hook != nil && !p.trial {
		raw, ok := p.hook(URLRef{URL: u, Element: names.Key(p.el.NS, p.name(p.el.Name)), Attribute: p.name(p.at.Name), Use: use})
		if u, err = p.admit(raw, use); !ok || err != nil {
			return u, false
		}
	}
	return u, true
}

// admit parses and resolves raw, and holds it to the floor and the rules for
// its use. With an error, the URL is set if it parsed.
func (p *pass) admit(raw string, use urlcheck.Use) (urlcheck.URL, error) {
	raw = urlcheck.CompactData(raw)
	u, err := urlcheck.Parse(raw)
	if p.base.IsAbsolute() && (err != nil || !u.IsAbsolute() && !strings.HasPrefix(u.String(), "#")) {
		u, err = p.base.Parse(raw)
	}
	switch {
	case err != nil:
		return u, err
	case floor.ForbidsURL(u, use) && p.enforces(floor.ScriptURL):
		return u, deniedByFloor(u)
	case use == urlcheck.Embed && !floor.FrameURL(u) && p.enforces(floor.Frame):
		return u, urlcheck.DeniedScheme
	case p.urls[use] == nil, use == urlcheck.Link && p.base.IsAbsolute() && !u.IsAbsolute():
		return u, nil
	}
	return u, p.urls[use].Check(u)
}

func deniedByFloor(u urlcheck.URL) error {
	if u.Scheme() == "data" {
		return urlcheck.DeniedDataType
	}
	return urlcheck.DeniedScheme
}

// followPrefix points a link to "#id" at the prefixed id, if that is in the document.
func (p *pass) followPrefix(u urlcheck.URL, span tree.Span) urlcheck.URL {
	id := u.Fragment()
	if id == "" || strings.HasPrefix(id, p.idPrefix) || !p.isTarget(id) && !p.isTarget(u.DecodedFragment()) ||
		strings.HasPrefix(u.DecodedFragment(), p.idPrefix) {
		return u
	}
	p.noteWith(&referencePrefixed, span, extra{x: p.idPrefix})
	u, _ = urlcheck.Parse("#" + p.idPrefix + id) // Both parts are valid.
	return u
}
