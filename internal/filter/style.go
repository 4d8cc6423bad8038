package filter

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

type styleKey struct {
	element names.Name
	style   string
	own     bool
}

// maxStyles bounds Filter.doneStyles.
const maxStyles = 4096

// filterStyle returns the allowed declarations of a style attribute.
func (f *Filter) filterStyle(at *site, style string) (string, bool) {
	key := styleKey{style: style, own: f.isOwn(at)}
	if f.user != nil || at.Element.Name == names.SVG {
		key.element = at.Element.Name
	}
	if out, ok := f.doneStyles[key]; ok && (at.lint == nil || out == style && out != "") {
		return out, out != ""
	}

	out, cursor := f.scratch[:0], at.lint.Cursor(at.Attr)
	whole, hasURL := true, false
	checkURL := func(raw string) (string, bool) {
		hasURL = true
		return f.styleURL(at, raw, f.user != nil && !key.own)
	}
	for d := range f.css.Declarations(style, checkURL) {
		if problem := f.judgeDeclaration(at.Element, d, key.own); problem != nil {
			at.lint.RemovedPart(problem, at.Place, cursor.Span(d.Start, d.End), diag.Detail{X: d.Property})
			whole = false
			continue
		}
		out = d.AppendAfter(out)
	}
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
	switch problem := checkDeclaration(n, d); {
	case problem != nil || own:
		return problem
	case f.user != nil:
		return f.judgeDeclarationByUserPolicy(n, d)
	case !f.styles[d.Property]:
		return diag.StyleNotAllowed
	}
	return nil
}

// checkDeclaration returns why no policy can keep a declaration on n, or nil.
func checkDeclaration(n *tree.Node, d css.Declaration) *diag.Cause {
	switch {
	case d.Problem == css.Malformed:
		return diag.StyleMalformed
	case d.Problem == css.EscapesBox, n.Name == names.SVG && css.Unclips(d.Property, d.Value):
		return diag.StyleEscapes
	case d.Problem != css.None:
		return diag.StyleValueRefused
	}
	return nil
}

// styleURL checks a URL in CSS, and holds it to a user's policy if ask is set.
func (f *Filter) styleURL(at *site, raw string, ask bool) (string, bool) {
	if out, ok := f.localURL(raw); ok {
		return out, true
	}
	u, ok := f.checkURL(at.silent(), raw, urlcheck.Media, at.Attr.Value)
	if ok && ask {
		u, ok = f.askAboutURL(u, urlcheck.Media)
	}
	return u.String(), ok
}

// filterPaint checks an SVG presentation attribute, which is one CSS value.
func (f *Filter) filterPaint(at *site, value string) (string, bool) {
	// An svg element clips what is inside it, so only its own attributes can leave the box.
	var property string
	if at.Element.Name == names.SVG {
		property = f.doc.Name(at.Attr.Name)
	} else if !strings.ContainsAny(value, `(\`) {
		return value, true
	}
	switch out, problem := f.css.Value(property, value, f.localURL); {
	case problem == css.EscapesBox || css.Unclips(property, out):
		at.lint.Removed(diag.PaintEscapes, at.Place)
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
