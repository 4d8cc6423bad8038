package filter

import (
	"net/url"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// rewriters are the user's code that may replace a URL which passed our checks.
type rewriters uint8

const (
	// viaPolicy asks a user's policy about a URL that bluemonday would not check.
	viaPolicy rewriters = 1 << iota
	viaHook
)

// rewriteURLs runs a value that has been checked and allowed through the user's code.
func (f *Filter) rewriteURLs(at *site, kind floor.Kind, use urlcheck.Use, value string, via rewriters) (string, bool) {
	out, ok := f.filterURLs(at.silent(), kind, use, value, via)
	if ok {
		at.lint.Changed(diag.URLRewritten, at.Place, value, out)
	} else {
		at.lint.Note(diag.URLRefused, at.Place, at.Attr.Value)
	}
	return out, ok
}

// filterURLs checks each URL of an attribute.
func (f *Filter) filterURLs(at *site, kind floor.Kind, use urlcheck.Use, value string, via rewriters) (string, bool) {
	switch kind {
	case floor.URLList:
		cursor := at.lint.Cursor(at.Attr)
		out, ok := f.filterTokens(value, func(raw string, offset int) (string, bool) {
			u, ok := f.checkURL(at, raw, use, cursor.Span(offset, offset+len(raw)), via)
			return u.String(), ok
		})
		if ascii.Trim(value) == "" {
			at.lint.Removed(diag.URLMissing, at.Place)
		}
		return out, ok
	case floor.Srcset:
		return f.filterSrcset(at, value, via)
	case floor.LocalURL:
		out, ok := f.localURL(value)
		if ok {
			f.notePrefixed(at, value, out)
		} else {
			at.lint.Removed(diag.ExternalReference, at.Place)
		}
		return out, ok
	}
	u, ok := f.checkURL(at, value, use, at.Attr.Value, via)
	return u.String(), ok
}

func (f *Filter) filterSrcset(at *site, value string, via rewriters) (string, bool) {
	out, cursor := f.scratch[:0], at.lint.Cursor(at.Attr)
	changed, empty := false, true
	for c := range urlcheck.Srcset(value) {
		span := cursor.Span(c.Offset, c.Offset+len(c.URL))
		u, ok := f.checkURL(at, c.URL, urlcheck.Media, span, via)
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

// checkURL returns the URL to write for raw, which stands at span.
func (f *Filter) checkURL(at *site, raw string, use urlcheck.Use, span tree.Span, via rewriters) (urlcheck.URL, bool) {
	u, err := f.resolveAndCheckURL(raw, use)
	if at.lint != nil && err != nil {
		at.lint.RefusedURL(at.Place, span, raw, u, err)
	} else if at.lint != nil {
		at.lint.KeptURL(at.Place, span, raw, u)
	}
	if err != nil {
		return u, false
	}
	if s := u.String(); s != "" && s[0] == '#' {
		return f.followPrefix(at, u, span), true
	}
	n := at.Element
	if via&viaPolicy != 0 && !verdict.ChecksURL(n.Name, at.Attr.Name) {
		raw, ok := f.user.URL(&f.questions.batch, u.String(), use)
		if u, err = f.resolveAndCheckURL(asWritten(u.String(), raw), use); !ok || err != nil {
			return u, false
		}
	}
	if via&viaHook != 0 && f.hook != nil && !at.dryRun {
		raw, ok := f.hook(u, names.Key(n.NS, f.doc.Name(n.Name)), f.doc.Name(at.Attr.Name), use)
		if u, err = f.resolveAndCheckURL(raw, use); !ok || err != nil {
			return u, false
		}
	}
	return u, true
}

// resolveAndCheckURL parses and resolves raw, and holds it to the floor and the
// rules for its use. With an error, the URL is set if it parsed.
func (f *Filter) resolveAndCheckURL(raw string, use urlcheck.Use) (urlcheck.URL, error) {
	raw = urlcheck.CompactData(raw)
	u, err := urlcheck.Parse(raw)
	if f.Base.IsAbsolute() && (err != nil || !u.IsAbsolute() && !strings.HasPrefix(u.String(), "#")) {
		u, err = f.Base.Parse(raw)
	}
	switch {
	case err != nil:
		return u, err
	case u.Scheme() == "data" && floor.ForbidsDataURL(u, use):
		return u, urlcheck.DeniedDataType
	case floor.ForbidsScheme(u.Scheme()), use == urlcheck.Embed && !floor.FrameURL(u):
		return u, urlcheck.DeniedScheme
	case f.urls[use] == nil, use == urlcheck.Link && f.Base.IsAbsolute() && !u.IsAbsolute():
		return u, nil
	}
	return u, f.urls[use].Check(u)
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
