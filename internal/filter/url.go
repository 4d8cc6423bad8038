package filter

import (
	"errors"
	"net/url"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A urlFunc returns the URL to write for raw, which stands at span.
type urlFunc func(raw string, span tree.Span) (urlcheck.URL, bool)

// filterURLs checks each URL of an attribute.
func (f *Filter) filterURLs(at *site, kind floor.Kind, value string, check urlFunc) (string, bool) {
	switch kind {
	case floor.URLList:
		cursor := at.lint.Cursor(at.Attr)
		out, ok := f.filterTokens(value, func(raw string, offset int) (string, bool) {
			u, ok := check(raw, cursor.Span(offset, offset+len(raw)))
			return u.String(), ok
		})
		if ascii.Trim(value) == "" {
			at.lint.Removed(diag.URLMissing, at.Place)
		}
		return out, ok
	case floor.Srcset:
		return f.filterSrcset(at, value, check)
	case floor.LocalURL:
		out, ok := f.localURL(value)
		if ok {
			f.notePrefixed(at, value, out)
		} else {
			at.lint.Removed(diag.ExternalReference, at.Place)
		}
		return out, ok
	}
	u, ok := check(value, at.Attr.Value)
	return u.String(), ok
}

func (f *Filter) filterSrcset(at *site, value string, check urlFunc) (string, bool) {
	out, cursor := f.scratch[:0], at.lint.Cursor(at.Attr)
	changed, empty := false, true
	for c := range urlcheck.Srcset(value) {
		span := cursor.Span(c.Offset, c.Offset+len(c.URL))
		u, ok := check(c.URL, span)
		if ok {
			if out, ok = urlcheck.AppendCandidate(out, u, c.Descriptors); !ok {
				at.lint.Note(diag.BadCandidate, at.Place, span)
			}
		}
		changed, empty = changed || !ok || u.String() != c.URL, false
	}
	if empty {
		at.lint.Removed(diag.URLMissing, at.Place)
	}
	f.scratch = out
	if changed {
		value = string(out)
	}
	return value, len(out) > 0
}

// checkURL is the urlFunc for a URL as it was given.
func (f *Filter) checkURL(at *site, raw string, use urlcheck.Use, span tree.Span) (urlcheck.URL, bool) {
	u, err := f.resolveAndCheckURL(raw, use, f.isOwn(at))
	if at.lint != nil && err != nil {
		at.lint.RefusedURL(at.Place, span, raw, u, err)
	} else if at.lint != nil {
		at.lint.KeptURL(at.Place, span, raw, u)
	}
	if s := u.String(); err == nil && s != "" && s[0] == '#' {
		return f.followPrefix(at, u, span), true
	}
	return u, err == nil
}

// resolveAndCheckURL parses and resolves raw, and holds it to the floor and the
// rules for its use. With an error, the URL is set if it parsed.
//
// A URL that is the application's own is not resolved or blocked, and may always be relative.
func (f *Filter) resolveAndCheckURL(raw string, use urlcheck.Use, own bool) (u urlcheck.URL, err error) {
	if own {
		u, err = floor.ResolveURL(urlcheck.URL{}, raw)
	} else {
		for i := 0; use == urlcheck.Media && i < len(f.hooks.Restore); i++ {
			raw = f.hooks.Restore[i](raw)
		}
		u, err = floor.ResolveURL(f.Base, raw)
	}
	if err == nil && use != urlcheck.Link && u.HasHost() && u.Scheme() != "https" {
		u = f.upgrade(u, use)
	}
	switch scheme := u.Scheme(); {
	case err != nil:
	case scheme == "data" && floor.ForbidsDataURL(u, use):
		err = urlcheck.DeniedDataType
	case floor.ForbidsScheme(scheme), use == urlcheck.Embed && !floor.FrameURL(u):
		err = urlcheck.DeniedScheme
	case f.urls[use] == nil, scheme == "" && !u.HasHost() && (own || use == urlcheck.Link && f.Base.IsAbsolute()):
	default:
		err = f.urls[use].Check(u)
	}
	if err == nil && f.blockRemote && !own && use != urlcheck.Link && u.Scheme() != "cid" && u.Scheme() != "data" {
		err = lint.ErrRemote
	}
	return u, err
}

// upgrade returns u with https where only that is allowed, and the server is
// the same: for an iframe of an allowed host, and for media written as "//host".
func (f *Filter) upgrade(u urlcheck.URL, use urlcheck.Use) urlcheck.URL {
	_, hasPort := u.Port()
	isFrame := use == urlcheck.Embed && f.frames.namesHosts && (!u.IsAbsolute() || u.Scheme() == "http" && !hasPort)
	if isFrame || use == urlcheck.Media && !u.IsAbsolute() && f.urls[use] != nil && errors.Is(f.urls[use].Check(u), urlcheck.DeniedRelative) {
		u, _ = urlcheck.Parse("https:" + strings.TrimPrefix(u.String(), "http:")) // It was valid under a like scheme.
	}
	return u
}

// askAboutURL holds a URL that bluemonday would not check to a user's policy, which may rewrite it.
func (f *Filter) askAboutURL(u urlcheck.URL, use urlcheck.Use) (urlcheck.URL, bool) {
	if strings.HasPrefix(u.String(), "#") {
		return u, true
	}
	answered, ok := f.user.URL(&f.questions.batch, u.String(), use)
	answered = asWritten(u.String(), answered)
	if !ok || answered == u.String() {
		return u, ok
	}
	u, err := f.resolveAndCheckURL(answered, use, true)
	return u, err == nil
}

// asWritten returns ours if theirs is only net/url's spelling of it.
func asWritten(ours, theirs string) string {
	if ours != theirs {
		if u, err := url.Parse(ours); err != nil || u.String() != theirs {
			return theirs
		}
	}
	return ours
}

// maxBase is the longest base that an input may set, since each relative URL repeats it.
const maxBase = 256

// UseInputBase resolves URLs as the document's own base element says. They are then checked like any other.
func (f *Filter) UseInputBase() {
	if f.doc.Base == 0 {
		return
	}
	u, _ := floor.ResolveURL(f.Base, f.doc.Value(f.doc.Find(&f.doc.Nodes[f.doc.Base], names.Href)))
	if base, ok := floor.ParseBase(u.String()); ok && !base.HasUserinfo() && len(base.String()) <= maxBase {
		f.Base = base
	}
}
