// Package meaning keeps what the author meant when the policy removes how it
// was said. Before an element is judged, it says the same in markup that the
// policy allows: emphasis, alignment, bullets, and that something is hidden.
package meaning

import (
	"math/bits"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/filter"
	"github.com/htmlsieve/htmlsieve/internal/hosts"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A Keeper follows the walk of one document, and keeps its memory for the next.
type Keeper struct {
	doc    *tree.Document
	filter *filter.Filter
	lint   *lint.Linter
	// renamed holds elements that a transform would rename, which are therefore never added.
	renamed *[names.Known]bool
	styles  styleCache
	// open holds an entry for each open element that changes the state.
	open     []entry
	elements []names.Name
}

type entry struct {
	id tree.ID
	state
}

type state struct {
	// lost is the emphasis that text should have, and shown what the kept markup gives it.
	lost, shown Emphasis
	// outOfSight is kept only for findings.
	outOfSight bool
}

// Start prepares k for a document. l may be nil.
func (k *Keeper) Start(doc *tree.Document, f *filter.Filter, l *lint.Linter, renamed *[names.Known]bool) {
	k.doc, k.filter, k.lint, k.renamed, k.open = doc, f, l, renamed, append(k.open[:0], entry{})
}

// Release drops every reference to the source.
func (k *Keeper) Release() {
	if k.styles.used {
		k.styles = styleCache{}
	}
	k.renamed = nil
}

// StyleOf returns what the style attribute of n means, and its hidden attribute.
func (k *Keeper) StyleOf(n *tree.Node) (s Style) {
	hidden := false
	attrs := k.doc.AttrsOf(n)
	for i := range attrs {
		switch a := &attrs[i]; a.Name {
		case names.Style:
			s = k.styles.read(k.doc, a, k.lint != nil)
		case names.Hidden:
			hidden = n.NS == names.InHTML && !strings.EqualFold(k.doc.Value(a), "until-found")
		}
	}
	s.Hidden = s.Hidden || hidden
	return s
}

// StaysHidden reports whether n is hidden, in the output too.
func (k *Keeper) StaysHidden(n *tree.Node) bool {
	return n.Attrs.Start < n.Attrs.End && k.StyleOf(n).Hidden && (k.hidesItself(n) || k.canHide())
}

func (k *Keeper) hidesItself(n *tree.Node) bool {
	if k.doc.Find(n, names.Hidden) != nil {
		return k.filter.AllowsAttr(n.Name, names.Hidden, "") && k.filter.Keeps(n)
	}
	return k.filter.AllowsDeclaration(n, "display", "none") && k.filter.Keeps(n)
}

func (k *Keeper) canHide() bool { return k.filter.AllowsAttr(names.Span, names.Hidden, "") }

// Translate rewrites an element that is about to be judged. It returns its style for [Keeper.Enter].
func (k *Keeper) Translate(n *tree.Node) Style {
	if n.NS != names.InHTML || n.Flags&(tree.Own|tree.Unwrapped|tree.Dropped) != 0 {
		return Style{}
	}
	s := k.StyleOf(n)
	if s != (Style{}) {
		k.translateStyle(n, s)
	}
	switch n.Name {
	case names.Center:
		if !k.filter.Keeps(n) && !k.renamed[names.Div] && k.filter.AllowsAttr(names.Div, names.Align, "center") {
			k.setAttr(n, names.Div, names.Align, "center")
		}
	case names.Video, names.Audio:
		if k.loses(n, names.Autoplay) && k.doc.Find(n, names.Controls) == nil {
			k.setAttr(n, n.Name, names.Controls, "")
		}
	case names.Li:
		// Quill writes every list as an ol.
		if k.doc.Keyword(n, names.DataList) == "bullet" && k.loses(n, names.DataList) {
			k.setAttr(n, n.Name, names.Type, "disc")
		}
	}
	return s
}

func (k *Keeper) loses(n *tree.Node, name names.Name) bool {
	a := k.doc.Find(n, name)
	return a != nil && !k.filter.AllowsAttr(n.Name, name, k.doc.Value(a))
}

// setAttr gives n a name and an attribute, if the policy allows that.
func (k *Keeper) setAttr(n *tree.Node, element, name names.Name, value string) {
	if !k.filter.AllowsAttr(element, name, value) || n.Name == element && k.doc.Keyword(n, name) == value && value != "" {
		return
	}
	k.lint.Node(diag.MeaningKept, n)
	n.Name = element
	k.doc.SetAttrs(n, func(a *tree.Attr) bool { return a.Name != name }, tree.Attr{Name: name, Span: n.Span, Value: k.doc.Make(value, tree.Input)})
}

func (k *Keeper) translateStyle(n *tree.Node, s Style) {
	// Left is mostly the default, and is mostly written by programs that write every property.
	align := alignments[s.align]
	if align != "" && takesAlign(n) && (align != "left" || k.inheritsAlign(n)) && !k.filter.AllowsDeclaration(n, "text-align", align) {
		k.setAttr(n, n.Name, names.Align, align)
	}
	// Such as the b that Google Docs puts around all of a paste.
	if own := emphasisOf(n); own&s.Off != 0 && n.Name != names.A && !n.Name.In(names.Block) && !s.Hidden && !k.keeps(n, own) {
		k.lint.Node(diag.MeaningKept, n)
		k.lint.AllRemoved(n)
		n.Flags |= tree.Unwrapped
	}
	if s.Hidden && !k.filter.Drops(n) && !k.hidesItself(n) {
		k.keepHidden(n)
	}
}

func takesAlign(n *tree.Node) bool {
	return n.Name == names.P || n.Name == names.Div || n.Name.In(names.Heading|names.Cell)
}

// inheritsAlign reports whether n or a near ancestor would take its text from the left.
func (k *Keeper) inheritsAlign(n *tree.Node) bool {
	for range maxSteps {
		if a := k.doc.Find(n, names.Align); a != nil && takesAlign(n) {
			return a.Value.End-a.Value.Start > edgeBytes || !strings.EqualFold(k.doc.Value(a), "left")
		} else if n.Name == names.Th || n.Name == names.Center {
			return true
		}
		n = &k.doc.Nodes[n.Parent]
	}
	return false
}

func (k *Keeper) keepHidden(n *tree.Node) {
	switch {
	case !k.canHide():
		if n.First != 0 || n.Name == names.Img {
			k.lint.Node(diag.HiddenShown, n)
		}
	case k.filter.Keeps(n):
		k.setAttr(n, n.Name, names.Hidden, "")
	case n.First != 0 && !k.renamed[names.Span]:
		k.setAttr(n, names.Span, names.Hidden, "")
	}
}

// keeps reports whether the style attribute of n can say an emphasis.
func (k *Keeper) keeps(n *tree.Node, e Emphasis) bool {
	s := &spellings[bits.TrailingZeros8(uint8(e))]
	return k.filter.AllowsDeclaration(n, s.property, s.value)
}

// Enter takes note of an element whose content comes next, and whether it is written.
func (k *Keeper) Enter(id tree.ID, n *tree.Node, s Style, written bool) {
	own := emphasisOf(n)
	if !written && n.Flags&tree.Unwrapped == 0 {
		k.mark(id, own, false)
	}
	if own == 0 && s == (Style{}) {
		return
	}
	outer := k.open[len(k.open)-1].state
	inner := outer
	if written {
		inner.shown |= own
	} else if n.Name.In(names.Heading) && n.Flags&tree.Unwrapped == 0 {
		inner.lost |= own
	}
	// A line cannot be taken back from inside.
	inner.lost &^= s.Off & (Bold | Italic)
	for rest := s.On; rest != 0; rest &= rest - 1 {
		if e := rest & -rest; written && k.keeps(n, e) {
			inner.shown |= e
		} else if e < Superscript || !n.Name.In(names.Block) {
			inner.lost |= e
		}
	}
	if inner.lost&^inner.shown&^outer.lost != 0 {
		k.lint.Node(diag.MeaningKept, n)
	}
	if k.lint != nil {
		inner.outOfSight = k.noteHiddenLink(n, s, outer.outOfSight)
	}
	if inner != outer {
		k.open = append(k.open, entry{id, inner})
	}
}

// noteHiddenLink returns whether the content of n is out of sight, and reports n if it is such a link.
func (k *Keeper) noteHiddenLink(n *tree.Node, s Style, outOfSight bool) bool {
	outOfSight = outOfSight || s.Hidden || s.outOfSight
	if !outOfSight || n.Name != names.A {
		return outOfSight
	}
	if a := k.doc.Find(n, names.Href); a != nil {
		if u, _ := urlcheck.Parse(k.doc.Value(a)); u.HasHost() {
			k.lint.Hosts.Add(u.Host(), hosts.Hidden)
			k.lint.NoteWith(diag.HiddenLink, lint.Place{Element: n, Attr: a}, a.Value, diag.Detail{X: u.Host(), Host: u.Host()})
		}
	}
	return outOfSight
}

// Leave ends what [Keeper.Enter] began.
func (k *Keeper) Leave(id tree.ID) {
	if k.open[len(k.open)-1].id == id {
		k.open = k.open[:len(k.open)-1]
	}
}

// LacksEmphasis reports whether text would lose an emphasis here.
func (k *Keeper) LacksEmphasis() bool {
	s := &k.open[len(k.open)-1]
	return s.lost&^s.shown != 0
}

// Elements returns those that give text the emphasis that it lacks. They go
// around each text, since that alone lets an inner element take one back.
func (k *Keeper) Elements() []names.Name {
	s := k.open[len(k.open)-1]
	k.elements = k.elements[:0]
	for i := range spellings {
		if s.lost&^s.shown&(1<<i) == 0 {
			continue
		}
		for _, name := range spellings[i].elements {
			if !k.renamed[name] && k.filter.Added(name).Fate == verdict.Keep {
				k.elements = append(k.elements, name)
				break
			}
		}
	}
	return k.elements
}
