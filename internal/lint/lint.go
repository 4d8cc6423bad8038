// Package lint says what is wrong with the input. It decides nothing about the output.
//
// Markup that could run script is found in the source alone, whatever the
// policy. The other stages report what they remove, and the Linter leaves out
// what it has already reported as script.
package lint

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// A Linter reports on one document. A nil Linter reports nothing.
type Linter struct {
	diag.Recorder

	doc *tree.Document
	css css.Scanner
	// threats holds the offset of each element, attribute, URL and declaration
	// that has been reported as script.
	threats map[int32]bool
}

// Start prepares l for a document, which need not be built yet.
func (l *Linter) Start(doc *tree.Document, limit int, muted *diag.RuleSet) {
	l.Reset(limit, muted)
	l.doc, l.threats = doc, nil
}

// Source reports on the whole of a built document, before any stage changes it.
func (l *Linter) Source() {
	for n := range l.doc.Elements {
		l.findThreats(Place{Element: n})
	}
	l.findHiddenScript()
}

// A Place is an element, an attribute of one, or neither.
type Place struct {
	Element *tree.Node
	Attr    *tree.Attr
	// shown says that the markup became text, in escape mode.
	shown bool
}

// Note reports a cause at span.
func (l *Linter) Note(c *diag.Cause, at Place, span tree.Span) {
	if l != nil {
		l.NoteWith(c, at, span, diag.Detail{})
	}
}

// NoteWith is Note with a detail.
func (l *Linter) NoteWith(c *diag.Cause, at Place, span tree.Span, detail diag.Detail) {
	if l == nil {
		return
	}
	subject := diag.Subject{Cause: c, Shown: at.shown}
	if at.Element != nil {
		subject.Element, subject.NS = at.Element.Name, at.Element.NS
	}
	if a := at.Attr; a != nil {
		subject.Attribute, subject.Partial = a.Name, span != a.Span && span != a.Value
		if span.IsMade() {
			span = a.Span
		}
	}
	l.Add(diag.Span(span), subject, detail)
}

// Node reports a cause on a node: on an element's start tag, or all of any other.
func (l *Linter) Node(c *diag.Cause, n *tree.Node) {
	if l != nil {
		l.NoteWith(c, Place{Element: n}, n.Span, diag.Detail{})
	}
}

// Removed reports that an attribute is removed, unless it is known as script.
func (l *Linter) Removed(c *diag.Cause, at Place) {
	if l != nil {
		l.RemovedPart(c, at, at.Attr.Span, diag.Detail{})
	}
}

// RemovedPart is Removed for the URL or the declaration at span.
func (l *Linter) RemovedPart(c *diag.Cause, at Place, span tree.Span, detail diag.Detail) {
	if l != nil && !l.threats[span.Start] {
		l.NoteWith(c, at, span, detail)
	}
}

// AllRemoved reports each attribute of n as removed.
func (l *Linter) AllRemoved(n *tree.Node) {
	if l == nil {
		return
	}
	attrs := l.doc.AttrsOf(n)
	for i := range attrs {
		l.Removed(diag.AttributeNotAllowed, Place{Element: n, Attr: &attrs[i]})
	}
}

// Changed reports an attribute whose value is written in another form.
func (l *Linter) Changed(c *diag.Cause, at Place, before, after string) {
	if l != nil && before != after {
		l.NoteWith(c, at, at.Attr.Value, diag.Detail{Label: "becomes", Quoted: after})
	}
}

// Forced reports a forced value that does more than add to the given one.
func (l *Linter) Forced(at Place, value string) {
	if l == nil {
		return
	}
	if given := l.doc.Value(at.Attr); given != value && !strings.HasPrefix(value, given+" ") {
		l.NoteWith(diag.AttributeForced, at, at.Attr.Span, diag.Detail{Label: "becomes", Quoted: value})
	}
}

// Forbidden reports an element that the floor does not keep.
func (l *Linter) Forbidden(n *tree.Node, rule floor.Rule, unwrapped bool) {
	if l == nil || l.threats[n.Start] {
		return
	}
	c := diag.ForbiddenDropped
	switch {
	case rule == floor.Script:
		c = diag.DataBlock
	case !l.doc.Fragment && l.doc.DeclaresCharset(n):
		c = diag.CharsetMoved
	case n.Name == names.Title, n.Name == names.Meta && !l.isRefresh(n):
		c = diag.Metadata
	case unwrapped && n.First != 0:
		c = diag.ForbiddenUnwrapped
	}
	l.NoteWith(c, Place{Element: n}, n.Span, diag.Detail{X: rule.String()})
}
