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
	"github.com/htmlsieve/htmlsieve/internal/hosts"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// A Linter reports on one document. A nil Linter reports nothing.
type Linter struct {
	// Hosts, if set, is shown each tag that is checked for script.
	Hosts *hosts.Finder

	recorder diag.Recorder
	doc      *tree.Document
	// other builds the document as other parsers would.
	other *tree.Builder
	css   css.Scanner
	// threats holds the offset of each element, attribute, URL and declaration
	// that has been reported as script.
	threats map[int32]bool
	// outcomes holds what became of each tag whose attributes' findings would not say so.
	outcomes map[int32]diag.Outcome
	// hasFrameset says that the source has such a tag.
	hasFrameset bool
	plan        *Plan
}

// Start prepares l for a document, which need not be built yet. With a plan,
// findings go there, and have no limit.
func (l *Linter) Start(doc *tree.Document, limit int, muted *diag.RuleSet, plan *Plan) {
	l.recorder.Reset(limit, muted)
	l.doc, l.plan, l.threats, l.outcomes, l.hasFrameset = doc, plan, nil, nil, false
}

// Size returns roughly how many bytes l holds on to.
func (l *Linter) Size() int {
	if l.other == nil {
		return l.recorder.Size()
	}
	return l.recorder.Size() + l.other.Size()
}

// Notes returns up to limit of the most severe notes, in the order of the
// source, and the number of the others.
func (l *Linter) Notes(limit int) (notes []*diag.Note, omitted int) {
	notes, omitted = l.recorder.Notes(limit)
	for i := 0; i < len(notes) && len(l.outcomes) > 0; i++ {
		if n := notes[i]; n.Outcome == 0 && (n.Cause.Remedy == diag.CutAttr || n.Cause.Remedy == diag.CutDeclaration) {
			n.Outcome = l.outcomes[n.Tag]
		}
	}
	return notes, omitted
}

// Blame says that the findings on the attributes of n are the reason that it is not kept.
func (l *Linter) Blame(n *tree.Node) {
	if l == nil {
		return
	}
	if l.outcomes == nil {
		l.outcomes = make(map[int32]diag.Outcome)
	}
	l.outcomes[n.Start] = 0
}

// Gone says that n is not written, and whether its content is dropped too.
func (l *Linter) Gone(n *tree.Node, dropped bool) {
	if l == nil || len(l.outcomes) == 0 {
		return
	}
	if _, ok := l.outcomes[n.Start]; ok && (dropped || n.First == 0) {
		l.outcomes[n.Start] = diag.Dropped
	} else if ok {
		l.outcomes[n.Start] = diag.Unwrapped
	}
}

// A Place is an element, an attribute of one, or neither.
type Place struct {
	Element *tree.Node
	Attr    *tree.Attr
	// InSheet says that Attr stands for a style sheet, which has no references.
	InSheet bool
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
	if l == nil || !l.recorder.Wants(c) {
		return
	}
	var note *diag.Note
	if l.plan == nil {
		note = l.recorder.Add(c)
	} else {
		note = l.plan.add(l.doc, c, at, span)
	}
	if note == nil {
		return
	}
	note.Tag, note.Detail = -1, detail
	if n := at.Element; n != nil {
		note.Tag, note.Element, note.NS = n.Start, n.Name, n.NS
	}
	if a := at.Attr; a != nil && !at.InSheet {
		note.Attribute, note.Partial = a.Name, span != a.Span && span != a.Value
		if span.IsMade() {
			span = a.Span
		}
	}
	note.Span = diag.Span(span)
	if at.InSheet {
		note.Tag = -1
	}
	if at.shown {
		note.Outcome = diag.Shown
	}
}

// Node reports a cause on a node: on an element's start tag, or on all that is removed.
func (l *Linter) Node(c *diag.Cause, n *tree.Node) {
	if l != nil {
		l.NoteWith(c, Place{Element: n}, extent(c, n), diag.Detail{Host: loadedHost(l.doc, n)})
	}
}

func extent(c *diag.Cause, n *tree.Node) tree.Span {
	if c.Remedy == diag.CutElement && c != diag.ActiveWrapper {
		return tree.Span{Start: n.Start, End: max(n.End, n.Outer)}
	}
	return n.Span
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
	case n.Name == names.Title, n.Name == names.Meta && !isRefresh(l.doc, n):
		c = diag.Metadata
	case unwrapped && n.First != 0:
		c = diag.ForbiddenUnwrapped
	}
	l.NoteWith(c, Place{Element: n}, extent(c, n), diag.Detail{X: rule.String()})
}
