package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

type styleState struct {
	// done holds filtered style attributes, since mail and pasted text repeat a few many times.
	done map[styleKey]string
	// hasURL says that the value in hand holds a URL, and onlyLocal that it may hold no other than "#id".
	hasURL, onlyLocal bool
	// threat says that the declaration in hand holds a script URL.
	threat bool
}

type styleKey struct {
	element names.Name
	style   string
}

// maxStyles bounds styleState.done.
const maxStyles = 4096

// filterStyle returns the allowed declarations of the style attribute in hand.
func (p *pass) filterStyle(style string) (string, bool) {
	s := &p.styling
	key := styleKey{style: style}
	if p.opaque != nil || p.el.Name == names.SVG {
		key.element = p.el.Name
	}
	if out, ok := s.done[key]; ok && (!p.lint || out == style && out != "") {
		return out, out != ""
	}

	s.hasURL, s.onlyLocal = false, false
	out, whole := p.scratch[:0], true
	for d := range p.css.Declarations(style, p.cssURL) {
		if problem := p.judgeDeclaration(d); problem != nil {
			p.noteDeclaration(problem, d)
			whole = false
			continue
		}
		if len(out) > 0 {
			out = append(out, css.Separator...)
		}
		out = d.AppendTo(out)
	}
	p.scratch = out
	result := style
	if !whole || len(out) == 0 || !sameButForSpacing(style, out) {
		if result = string(out); whole {
			p.noteWith(&styleRewritten, p.at.Value, extra{label: "becomes", quoted: result})
		}
	}
	// The user's code is to see each URL every time.
	if !s.hasURL && len(s.done) < maxStyles {
		if s.done == nil {
			s.done = make(map[styleKey]string)
		}
		s.done[key] = result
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
		case isSpace(c) || c == ';':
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

// judgeDeclaration returns why a declaration is not kept, or nil.
func (p *pass) judgeDeclaration(d css.Declaration) *cause {
	threat := p.styling.threat
	p.styling.threat = false
	switch {
	case d.Problem == css.Script || threat:
		return &styleRunsScript
	case d.Problem == css.Malformed:
		return &styleMalformed
	case d.Problem == css.EscapesBox, p.el.Name == names.SVG && css.Unclips(d.Property, d.Value):
		return &styleEscapes
	case d.Problem != css.None:
		return &styleValueRefused
	case p.opaque != nil:
		return p.askAboutDeclaration(d)
	case !p.styles[d.Property]:
		return &styleNotAllowed
	}
	return nil
}

// styleURL is the [css.URLFunc] of a pass.
func (p *pass) styleURL(raw string) (string, bool) {
	s := &p.styling
	s.hasURL = true
	if out, ok := p.localURL(raw); ok {
		return out, true
	}
	s.threat = s.threat || floor.RunsScript(urlcheck.Scheme(raw))
	if s.onlyLocal {
		return "", false
	}
	via := viaHook
	if p.opaque != nil && !p.asking.gathering {
		via |= viaPolicy
	}
	lint := p.silence()
	u, ok := p.checkURL(raw, urlcheck.Media, p.at.Value, via)
	p.lint = lint
	return u.String(), ok
}

// filterPaint checks an SVG presentation attribute, which is one CSS value.
func (p *pass) filterPaint(value string) (string, bool) {
	// An svg element clips what is inside it, so only its own attributes can leave the box.
	var property string
	if p.el.Name == names.SVG {
		property = p.name(p.at.Name)
	} else if !strings.ContainsAny(value, `(\`) {
		return value, true
	}
	p.styling.onlyLocal = true
	out, problem := p.css.Value(property, value, p.cssURL)
	p.styling.threat = false
	switch {
	case problem == css.EscapesBox || css.Unclips(property, out):
		p.noteRemoved(&paintEscapes)
	case problem == css.URLRefused:
		p.noteRemoved(&externalReference)
	case problem != css.None:
		p.noteRemoved(&valueNotAllowed)
	default:
		p.noteIfChanged(&styleRewritten, value, out)
		return out, true
	}
	return "", false
}
