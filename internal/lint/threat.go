package lint

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// findThreats reports what could run script in an element's start tag.
func (l *Linter) findThreats(at Place) {
	n := at.Element
	if n.Kind != tree.Element || n.Start < n.End && l.doc.Source[n.Start+1] == '/' {
		return
	}
	if c, why := l.activeElement(n); c != nil {
		l.threat(c, at, n.Span, diag.Detail{X: why})
	}
	attrs := l.doc.AttrsOf(n)
	for i := range attrs {
		at.Attr = &attrs[i]
		l.attributeThreats(at)
	}
}

func (l *Linter) threat(c *diag.Cause, at Place, span tree.Span, detail diag.Detail) {
	if l.threats == nil {
		l.threats = make(map[int32]bool)
	}
	l.threats[span.Start] = true
	if at.Attr != nil {
		l.threats[at.Attr.Start] = true
	}
	l.NoteWith(c, at, span, detail)
}

// activeElement returns the cause, and its {x}, if n is itself a threat.
func (l *Linter) activeElement(n *tree.Node) (*diag.Cause, string) {
	switch rule := floor.Element(n.NS, n.Name, l.doc.Name(n.Name)); {
	case rule == 0 && n.Name != names.Iframe:
	case rule == floor.Script && !l.isDataBlock(n):
		return diag.ScriptElement, ""
	case rule == floor.Base && l.doc.Find(n, names.Href) != nil,
		rule == floor.Plugin && n.Name != names.Param,
		rule == floor.Animation && l.animatesLink(n):
		return diag.ActiveElement, rule.String()
	case (n.Name == names.Iframe || n.Name == names.Frame) && l.framesOwnOrigin(n):
		return diag.ActiveElement, "runs a document of the page's own origin"
	case n.Name == names.Meta && l.isRefresh(n) && strings.Contains(l.doc.Keyword(n, names.Content), "javascript:"):
		return diag.ActiveElement, "redirects to a script URL"
	case n.Name == names.Style && l.sheetHasScript(n):
		return diag.SheetRunsScript, ""
	}
	return nil, ""
}

func (l *Linter) isRefresh(n *tree.Node) bool { return l.doc.Keyword(n, names.HttpEquiv) == "refresh" }

func (l *Linter) sheetHasScript(n *tree.Node) bool {
	if n.First == 0 {
		return false
	}
	sheet := l.doc.Raw(l.doc.Nodes[n.First].Span)
	return strings.Contains(sheet, "expression(") || strings.Contains(sheet, "javascript:") || strings.Contains(sheet, "-moz-binding")
}

// isDataBlock reports whether a script element has a type that no browser runs.
func (l *Linter) isDataBlock(n *tree.Node) bool {
	t := l.doc.Keyword(n, names.Type)
	return strings.Contains(t, "/") && !strings.Contains(t, "script")
}

func (l *Linter) framesOwnOrigin(n *tree.Node) bool {
	u, err := urlcheck.Parse(l.doc.Keyword(n, names.Src))
	return err == nil && !u.IsAbsolute() && !u.HasHost() && u.Path() != "" && l.doc.Find(n, names.Sandbox) == nil
}

func (l *Linter) animatesLink(n *tree.Node) bool {
	target := l.doc.Keyword(n, names.Attributename)
	return strings.HasSuffix(target, "href") || strings.HasPrefix(target, "on")
}

func (l *Linter) attributeThreats(at Place) {
	a, text := at.Attr, l.doc.Name(at.Attr.Name)
	if a.Value.Start == a.Value.End {
		return
	}
	switch rule := floor.Attribute(a.Name, text); {
	case rule == floor.Handler && couldBeEvent(text):
		l.threat(diag.EventHandler, at, a.Span, l.decoded(a.Value, l.doc.Value(a)))
	case rule == floor.Srcdoc:
		l.threat(diag.ActiveAttribute, at, a.Span, diag.Detail{})
	}
	switch kind, use := floor.KindOf(at.Element.NS, at.Element.Name, a.Name); kind {
	case floor.URL:
		l.scriptURL(at, l.doc.Value(a), use, a.Value)
	case floor.LocalURL:
		l.scriptURL(at, l.doc.Value(a), urlcheck.Embed, a.Value)
	case floor.Srcset, floor.URLList:
		cursor := l.Cursor(a)
		for c := range urlcheck.Srcset(l.doc.Value(a)) {
			l.scriptURL(at, c.URL, use, cursor.Span(c.Offset, c.Offset+len(c.URL)))
		}
	case floor.Declarations:
		l.scriptCSS(at)
	}
}

// decoded is the detail for a value that reads differently from its source.
func (l *Linter) decoded(span tree.Span, value string) diag.Detail {
	if l.doc.Source[span.Start:span.End] == value {
		return diag.Detail{}
	}
	return diag.Detail{Label: "decodes to", Quoted: value}
}

func (l *Linter) scriptURL(at Place, raw string, use urlcheck.Use, span tree.Span) {
	scheme := urlcheck.Scheme(raw)
	if !floor.RunsScript(scheme) && (scheme != "data" || use == urlcheck.Media || !holdsDocument(raw)) {
		return
	}
	c := diag.URLRunsScript
	if use == urlcheck.Link && (at.Attr.Name == names.Href || at.Attr.Name == names.XlinkHref) {
		c = diag.LinkRunsScript
	}
	l.threat(c, at, span, l.decoded(span, raw))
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

func (l *Linter) scriptCSS(at Place) {
	style := l.doc.Value(at.Attr)
	// Every way to run script from CSS goes through a function, and rgb() is the commonest by far.
	if calls := strings.Count(style, "("); calls == 0 || calls == strings.Count(style, "rgb(")+strings.Count(style, "rgba(") {
		return
	}
	found, cursor := false, l.Cursor(at.Attr)
	isScript := func(raw string) (string, bool) {
		found = found || floor.RunsScript(urlcheck.Scheme(raw))
		return "", true
	}
	for d := range l.css.Declarations(style, isScript) {
		if found || d.Problem == css.Script {
			l.threat(diag.StyleRunsScript, at, cursor.Span(d.Start, d.End), diag.Detail{X: d.Property})
			found = false
		}
	}
}
