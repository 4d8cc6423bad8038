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
func (r reading) findThreats(at Place) {
	n := at.Element
	if n.Kind != tree.Element || n.Start < n.End && r.doc.Source[n.Start+1] == '/' {
		return
	}
	r.Hosts.Tag(r.doc, n)
	r.hasFrameset = r.hasFrameset || n.Name == names.Frameset
	if c, why := r.activeElement(n); c != nil {
		r.threat(c, at, extent(c, n), diag.Detail{X: why, Host: loadedHost(r.doc, n)})
	}
	attrs := r.doc.AttrsOf(n)
	for i := range attrs {
		at.Attr = &attrs[i]
		r.attributeThreats(at)
	}
}

func (r reading) threat(c *diag.Cause, at Place, span tree.Span, detail diag.Detail) {
	if r.threats == nil {
		r.threats = make(map[int32]bool)
	}
	if r.doc != r.Linter.doc {
		if r.threats[span.Start] {
			return
		}
		at = r.translate(at)
	}
	r.threats[span.Start] = true
	if at.Attr != nil {
		r.threats[at.Attr.Start] = true
		r.Blame(at.Element)
	}
	r.NoteWith(c, at, span, detail)
}

// activeElement returns the cause, and its {x}, if n is itself a threat.
func (r reading) activeElement(n *tree.Node) (*diag.Cause, string) {
	switch rule := floor.Element(n.NS, n.Name, r.doc.Name(n.Name)); {
	case rule == 0 && n.Name != names.Iframe:
	case rule == floor.Script && !r.isDataBlock(n):
		return diag.ScriptElement, ""
	case rule == floor.Plugin && n.First != 0:
		return diag.ActiveWrapper, rule.String()
	case rule == floor.Base && r.doc.Find(n, names.Href) != nil,
		rule == floor.Plugin && n.Name != names.Param,
		rule == floor.Animation && r.animatesLink(n):
		return diag.ActiveElement, rule.String()
	case (n.Name == names.Iframe || n.Name == names.Frame) && r.framesOwnOrigin(n):
		return diag.ActiveElement, "runs a document of the page's own origin"
	case n.Name == names.Meta && isRefresh(r.doc, n) && strings.Contains(r.doc.Keyword(n, names.Content), "javascript:"):
		return diag.ActiveElement, "redirects to a script URL"
	case n.Name == names.Style && r.sheetHasScript(n):
		return diag.SheetRunsScript, ""
	}
	return nil, ""
}

func isRefresh(doc *tree.Document, n *tree.Node) bool {
	return doc.Keyword(n, names.HttpEquiv) == "refresh"
}

// loadedHost returns the host that a script, a frame or a plug-in comes from, or "".
func loadedHost(doc *tree.Document, n *tree.Node) string {
	var a *tree.Attr
	switch n.HTMLName() {
	case names.Script, names.Iframe, names.Frame, names.Embed:
		a = doc.Find(n, names.Src)
	case names.Object:
		a = doc.Find(n, names.Data)
	}
	if a == nil {
		return ""
	}
	u, _ := urlcheck.Parse(doc.Value(a))
	if scheme := u.Scheme(); scheme != "" && scheme != "https" && scheme != "http" {
		return "" // As in "javascript://example.com/%0Ago()".
	}
	return u.Host()
}

func (r reading) sheetHasScript(n *tree.Node) bool {
	return n.First != 0 && r.css.SheetRunsScript(r.doc.Raw(r.doc.Nodes[n.First].Span), func(url string) bool { return floor.RunsScript(urlcheck.Scheme(url)) })
}

// isDataBlock reports whether a script element has a type that no browser runs.
func (r reading) isDataBlock(n *tree.Node) bool {
	t := r.doc.Keyword(n, names.Type)
	return strings.Contains(t, "/") && !strings.Contains(t, "script")
}

func (r reading) framesOwnOrigin(n *tree.Node) bool {
	u, err := urlcheck.Parse(r.doc.Keyword(n, names.Src))
	return err == nil && !u.IsAbsolute() && !u.HasHost() && u.Path() != "" && r.doc.Find(n, names.Sandbox) == nil
}

func (r reading) animatesLink(n *tree.Node) bool {
	target := r.doc.Keyword(n, names.Attributename)
	return strings.HasSuffix(target, "href") || strings.HasPrefix(target, "on")
}

func (r reading) attributeThreats(at Place) {
	a, text := at.Attr, r.doc.Name(at.Attr.Name)
	if a.Value.Start == a.Value.End {
		return
	}
	switch rule := floor.Attribute(at.Element.NS, a.Name, text); {
	case rule == floor.Handler && couldBeEvent(text):
		r.threat(diag.EventHandler, at, a.Span, r.decoded(a.Value, r.doc.Value(a)))
	case rule == floor.Srcdoc:
		r.threat(diag.ActiveAttribute, at, a.Span, diag.Detail{})
	}
	switch kind, use := floor.KindOf(at.Element.NS, at.Element.Name, a.Name); kind {
	case floor.URL:
		r.scriptURL(at, r.doc.Value(a), use, a.Value)
	case floor.LocalURL:
		r.scriptURL(at, r.doc.Value(a), urlcheck.Embed, a.Value)
	case floor.Srcset, floor.URLList:
		cursor := newCursor(r.doc, a)
		for c := range urlcheck.Srcset(r.doc.Value(a)) {
			r.scriptURL(at, c.URL, use, cursor.Span(c.Offset, c.Offset+len(c.URL)))
		}
	case floor.Declarations:
		r.scriptCSS(at)
	}
}

// decoded is the detail for a value that reads differently from its source.
func (r reading) decoded(span tree.Span, value string) diag.Detail {
	if r.doc.Source[span.Start:span.End] == value {
		return diag.Detail{}
	}
	return diag.Detail{Label: "decodes to", Quoted: value}
}

func (r reading) scriptURL(at Place, raw string, use urlcheck.Use, span tree.Span) {
	scheme := urlcheck.Scheme(raw)
	if !floor.RunsScript(scheme) && (scheme != "data" || use == urlcheck.Media || !holdsDocument(raw)) {
		return
	}
	c := diag.URLRunsScript
	if use == urlcheck.Link && (at.Attr.Name == names.Href || at.Attr.Name == names.XlinkHref) {
		c = diag.LinkRunsScript
	}
	r.threat(c, at, span, r.decoded(span, raw))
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

func (r reading) scriptCSS(at Place) {
	style := r.doc.Value(at.Attr)
	// Every way to run script from CSS goes through a function, and rgb() is the commonest by far.
	if calls := strings.Count(style, "("); calls == 0 || calls == strings.Count(style, "rgb(")+strings.Count(style, "rgba(") {
		return
	}
	found, cursor := false, newCursor(r.doc, at.Attr)
	isScript := func(raw string) (string, bool) {
		found = found || floor.RunsScript(urlcheck.Scheme(raw))
		return "", true
	}
	for d := range r.css.Declarations(style, isScript) {
		if found || d.Problem == css.Script {
			r.threat(diag.StyleRunsScript, at, cursor.Span(d.Start, d.End), diag.Detail{X: d.Property})
			found = false
		}
	}
}
