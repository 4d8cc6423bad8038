package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// Whatever removes it, markup that could have run script is reported as that.
// Nothing in this file decides what is kept.

// noteThreats reports the threats of an element that is not written, and
// whether the element itself is one.
func (p *pass) noteThreats() bool {
	n := p.el
	// Each clone would repeat the findings, and the cost, of its tag.
	if !p.lint || n.Kind != tree.Element || p.hidden != 0 && n.Flags&tree.Cloned != 0 && !p.clones.first(n.Start) {
		return false
	}
	attrs := p.doc.AttrsOf(n)
	for i := range attrs {
		p.at = &attrs[i]
		p.noteAttributeThreat()
	}
	p.at = nil
	return p.noteActiveElement()
}

// noteActiveElement reports whether the element in hand is itself a threat, and says so.
func (p *pass) noteActiveElement() bool {
	n := p.el
	if !p.lint || n.Start == n.End || p.doc.Source[n.Start+1] == '/' {
		return false
	}
	switch rule := floor.Element(n.NS, n.Name, p.name(n.Name)); {
	case rule == floor.Script && !p.isDataBlock():
		p.note(&scriptElement, n.Span)
	case rule == floor.Base && p.doc.Find(n, names.Href) != nil,
		rule == floor.Plugin && n.Name != names.Param,
		rule == floor.Animation && p.animatesLink():
		p.noteWith(&activeElement, n.Span, extra{x: rule.String()})
	case (n.Name == names.Iframe || n.Name == names.Frame) && p.framesOwnOrigin():
		p.noteWith(&activeElement, n.Span, extra{x: "runs a document of the page's own origin"})
	case n.Name == names.Meta && p.isRefresh() && strings.Contains(p.attrValue(n, names.Content), "javascript:"):
		p.noteWith(&activeElement, n.Span, extra{x: "redirects to a script URL"})
	case n.Name == names.Style && p.sheetHasScript():
		p.note(&sheetRunsScript, n.Span)
	default:
		return false
	}
	return true
}

func (p *pass) isRefresh() bool { return p.attrValue(p.el, names.HttpEquiv) == "refresh" }

func (p *pass) sheetHasScript() bool {
	if p.el.First == 0 {
		return false
	}
	sheet := p.doc.Raw(p.doc.Nodes[p.el.First].Span)
	return strings.Contains(sheet, "expression(") || strings.Contains(sheet, "javascript:") || strings.Contains(sheet, "-moz-binding")
}

func (p *pass) attrValue(n *tree.Node, name names.Name) string {
	if a := p.doc.Find(n, name); a != nil {
		return ascii.Lower(strings.TrimSpace(p.doc.Value(a)))
	}
	return ""
}

// isDataBlock reports whether a script element has a type that no browser runs.
func (p *pass) isDataBlock() bool {
	t := p.attrValue(p.el, names.Type)
	return strings.Contains(t, "/") && !strings.Contains(t, "script")
}

func (p *pass) framesOwnOrigin() bool {
	u, err := urlcheck.Parse(p.attrValue(p.el, names.Src))
	return err == nil && !u.IsAbsolute() && !u.HasHost() && u.Path() != "" && p.doc.Find(p.el, names.Sandbox) == nil
}

func (p *pass) animatesLink() bool {
	target := p.attrValue(p.el, names.Attributename)
	return strings.HasSuffix(target, "href") || strings.HasPrefix(target, "on")
}

// noteAttributeThreat reports whether the attribute in hand is a threat, and says so.
func (p *pass) noteAttributeThreat() bool {
	a, text := p.at, p.name(p.at.Name)
	switch floor.Attribute(a.Name, text) {
	case floor.Handler:
		if a.Value.Start == a.Value.End || !couldBeEvent(text) {
			return false
		}
		p.noteWith(&eventHandler, a.Span, p.decoded(a.Value, p.doc.Value(a)))
		return true
	case floor.Srcdoc:
		if a.Value.Start == a.Value.End {
			return false
		}
		p.note(&activeAttribute, a.Span)
		return true
	}
	found := false
	p.notes.cursor = valueCursor{}
	switch kind, use := floor.KindOf(p.el.NS, p.el.Name, a.Name); kind {
	case floor.URL:
		found = p.noteScriptURL(p.doc.Value(a), use, a.Value)
	case floor.LocalURL:
		found = p.noteScriptURL(p.doc.Value(a), urlcheck.Embed, a.Value)
	case floor.Srcset, floor.URLList:
		for c := range urlcheck.Srcset(p.doc.Value(a)) {
			found = p.noteScriptURL(c.URL, use, p.spanInValue(c.Offset, c.Offset+len(c.URL))) || found
		}
	case floor.Declarations:
		found = p.noteScriptCSS(p.doc.Value(a))
	}
	return found
}

// decoded is the detail for a value that reads differently from its source.
func (p *pass) decoded(span tree.Span, value string) extra {
	if p.doc.Source[span.Start:span.End] == value {
		return extra{}
	}
	return extra{label: "decodes to", quoted: value}
}

// noteScriptURL reports whether raw could run script, and says so.
func (p *pass) noteScriptURL(raw string, use urlcheck.Use, span tree.Span) bool {
	scheme := urlcheck.Scheme(raw)
	if !floor.RunsScript(scheme) && (scheme != "data" || use == urlcheck.Media || !holdsDocument(raw)) {
		return false
	}
	c := &urlRunsScript
	if use == urlcheck.Link && (p.at.Name == names.Href || p.at.Name == names.XlinkHref) {
		c = &linkRunsScript
	}
	p.noteWith(c, span, p.decoded(span, raw))
	return true
}

func holdsDocument(dataURL string) bool {
	_, rest, _ := strings.Cut(dataURL, ":")
	if end := strings.IndexAny(rest, ";,"); end >= 0 {
		rest = rest[:end]
	}
	mediaType := ascii.Lower(strings.Join(strings.Fields(rest), ""))
	return mediaType == "text/html" || strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml") ||
		strings.HasSuffix(mediaType, "script") && !strings.HasSuffix(mediaType, "postscript")
}

// couldBeEvent tells a handler's name from the words of prose that a stray "<" turned into attributes.
func couldBeEvent(name string) bool {
	switch name {
	case "online", "onset", "onion", "onward", "ongoing", "onboarding":
		return false
	}
	return len(name) >= len("oncut")
}

func (p *pass) noteScriptCSS(style string) bool {
	// Every way to run script from CSS goes through a function, and rgb() is the commonest by far.
	if strings.Count(style, "(") == strings.Count(style, "rgb(")+strings.Count(style, "rgba(") {
		return false
	}
	found, threat := false, false
	isScript := func(raw string) (string, bool) {
		threat = threat || floor.RunsScript(urlcheck.Scheme(raw))
		return "", true
	}
	for d := range p.css.Declarations(style, isScript) {
		if threat || d.Problem == css.Script {
			p.noteDeclaration(&styleRunsScript, d)
			found, threat = true, false
		}
	}
	return found
}
