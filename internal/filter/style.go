package filter

import (
	"cmp"
	"errors"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

type styleKey struct {
	element      names.Name
	style        string
	own, clipped bool
}

// maxStyles bounds Filter.doneStyles.
const maxStyles = 4096

// filterStyle returns the allowed declarations of a style attribute.
func (f *Filter) filterStyle(at *site, style string) (string, bool) {
	key := styleKey{style: style, own: f.isOwn(at)}
	key.clipped = f.Unboxed && box.IsClipped(at.Element)
	if f.user != nil {
		key.element = at.Element.Name
	}
	if out, ok := f.doneStyles[key]; ok && (at.lint == nil || out == style && out != "") {
		return out, out != ""
	}

	f.css.Start(style)
	out, whole, hasURL := f.appendDeclarations(f.scratch[:0], at, &f.css)
	f.css.End()
	f.scratch = out
	result := style
	if !whole || len(out) == 0 || !sameButForSpacing(style, out) {
		result = string(out)
		if whole {
			at.lint.NoteWith(diag.StyleRewritten, at.Place, at.Attr.Value, diag.Detail{Label: "becomes", Quoted: result})
		}
	}
	// The user's code is to see each URL every time.
	if !hasURL && len(f.doneStyles) < maxStyles {
		if f.doneStyles == nil {
			f.doneStyles = make(map[styleKey]string)
		}
		f.doneStyles[key] = result
	}
	return result, result != ""
}

// SheetBlock appends what is kept of the declarations of a rule, which are judged as those of a div.
func (f *Filter) SheetBlock(dst []byte, s *css.Scanner, place lint.Place, l *lint.Linter) []byte {
	div := *place.Element
	div.Name = names.Div
	at := &site{Place: place, lint: l, subject: &div}
	out, _, hasURL := f.appendDeclarations(f.scratch[:0], at, s)
	f.scratch = out
	if !hasURL || !f.HasURLHooks() || len(out) == 0 {
		return append(dst, out...)
	}
	rewritten, _ := f.rewriteValue(at.silent(), floor.Declarations, urlcheck.Media, string(out))
	return append(dst, rewritten...)
}

// appendDeclarations appends the declarations that are kept to an empty list. It
// reports whether that is all of them, whole, and whether any held a URL.
func (f *Filter) appendDeclarations(list []byte, at *site, s *css.Scanner) (_ []byte, whole, hasURL bool) {
	n, own, cursor := cmp.Or(at.subject, at.Element), f.isOwn(at), at.lint.CursorAt(at.Place)
	var blocked urlcheck.URL
	check := func(raw string) (string, bool) {
		hasURL = true
		u, err := f.styleURL(at, raw, f.user != nil && !own)
		if errors.Is(err, lint.ErrRemote) {
			blocked = u
		}
		return u.String(), err == nil
	}
	whole = true
	for d := range s.List(at.InSheet, check) {
		problem := f.judgeDeclaration(n, d, own)
		if problem == nil {
			list = d.AppendAfter(list)
		}
		if problem == nil && !d.LostImage {
			continue
		}
		whole = false
		if span := cursor.Span(d.Start, d.End); blocked != (urlcheck.URL{}) && problem != diag.StyleNotAllowed {
			at.lint.RefusedURL(at.Place, span, "", blocked, lint.ErrRemote)
		} else {
			at.lint.RemovedPart(cmp.Or(problem, diag.StyleURLRefused), at.Place, span, diag.Detail{X: d.Property})
		}
		blocked = urlcheck.URL{}
	}
	return list, whole, hasURL
}

// sameButForSpacing reports whether a style attribute differs from its
// canonical form only in whitespace and semicolons. Without escapes, those
// only separate tokens, so the author's spelling is as safe and is kept.
func sameButForSpacing(style string, canonical []byte) bool {
	j := 0
	for i := range len(style) {
		switch c := style[i]; {
		case c == '\\':
			return false
		case j < len(canonical) && c == canonical[j]:
			j++
		case ascii.IsSpace(c) || c == ';':
		default:
			for j < len(canonical) && (canonical[j] == ' ' || canonical[j] == ';') {
				j++
			}
			if j == len(canonical) || c != canonical[j] {
				return false
			}
			j++
		}
	}
	return j == len(canonical)
}

// judgeDeclaration returns why a declaration is not kept on n, or nil.
func (f *Filter) judgeDeclaration(n *tree.Node, d css.Declaration, own bool) *diag.Cause {
	switch problem := f.checkDeclaration(n, d); {
	case problem != nil || own:
		return problem
	case f.user != nil:
		return f.judgeDeclarationByUserPolicy(n, d)
	case !f.styles[d.Property] && (!strings.HasPrefix(d.Property, "--") || !f.styles[policy.CustomProperties]):
		return diag.StyleNotAllowed
	}
	return nil
}

// checkDeclaration returns why no policy can keep a declaration on n, or nil.
func (f *Filter) checkDeclaration(n *tree.Node, d css.Declaration) *diag.Cause {
	switch {
	case d.Problem == css.Malformed:
		return diag.StyleMalformed
	case d.Problem == css.ActsOnPage:
		return diag.StyleEscapes
	case d.Problem != css.None:
		return diag.StyleValueRefused
	case f.Unboxed && !box.IsClipped(n) && css.ReachOf(ascii.Lower(d.Property), ascii.Lower(d.Value)) == css.OutOfFlow:
		return diag.StyleNeedsBox
	}
	return nil
}

// errPolicy is a refusal by a user's policy.
var errPolicy = errors.New("the policy refuses the URL")

// styleURL checks a URL in CSS, and holds it to a user's policy if ask is set.
func (f *Filter) styleURL(at *site, raw string, ask bool) (urlcheck.URL, error) {
	if local, ok := f.localURL(strings.TrimLeft(raw, ascii.Whitespace)); ok {
		return urlcheck.Parse(local)
	}
	u, err := f.resolveAndCheckURL(raw, urlcheck.Media, f.isOwn(at))
	if err != nil || !ask {
		return u, err
	}
	if u, ok := f.askAboutURL(u, urlcheck.Media); ok {
		return u, nil
	}
	return u, errPolicy
}

// filterPaint checks an SVG presentation attribute, which is one CSS value.
func (f *Filter) filterPaint(at *site, value string) (string, bool) {
	if !strings.ContainsAny(value, `(\`) {
		return value, true
	}
	switch out, problem := f.css.Value(f.doc.Name(at.Attr.Name), value, f.localURL); {
	case problem == css.URLRefused:
		at.lint.Removed(diag.ExternalReference, at.Place)
	case problem != css.None:
		at.lint.Removed(diag.ValueNotAllowed, at.Place)
	default:
		at.lint.Changed(diag.StyleRewritten, at.Place, value, out)
		return out, true
	}
	return "", false
}
