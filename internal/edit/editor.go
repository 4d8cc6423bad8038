// Package edit is the stage that runs transforms: it walks the tree for each,
// and makes the changes that its hooks ask for, within the budget.
//
// Removing an element only marks it, so a hook can change any element that it
// can reach, whatever the walk is at.
package edit

import (
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// An Editor serves the hooks of one call. It is never used again, so that a
// hook that holds on to an element cannot reach another call's document.
type Editor struct {
	Doc    *tree.Document
	Budget *budget.Budget
	Lint   *lint.Linter
	Base   urlcheck.URL
	Value  any
	// Keeps says whether an element would be in the output, where a second cleaning would find it.
	Keeps func(*tree.Node) bool

	// top is the node whose content the hooks see.
	top tree.ID
	// madeBytes is the size of all that hooks have made.
	madeBytes int
}

// An Element is what a hook is given. Package transform defines its methods.
type Element struct {
	editor *Editor
	id     tree.ID
}

// Open returns the parts of e.
func (e Element) Open() (*Editor, tree.ID, *tree.Node) {
	if e.editor == nil || e.editor.Doc == nil {
		panic("htmlsieve: an element is used outside its hook")
	}
	return e.editor, e.id, &e.editor.Doc.Nodes[e.id]
}

// Element returns the element with the id, or false if hooks do not see it.
func (ed *Editor) Element(id tree.ID) (Element, bool) {
	n := &ed.Doc.Nodes[id]
	return Element{ed, id}, id != 0 && n.Kind == tree.Element && n.Flags&(tree.Unwrapped|tree.Dropped) == 0
}

// Top returns the node above all that hooks see.
func (ed *Editor) Top() tree.ID { return ed.top }

// Intern returns the number of a name that a hook gave.
func (ed *Editor) Intern(name string) names.Name { return ed.Doc.Names.Intern(name) }

// InternKey is Intern for an element, which is named as in a policy.
func (ed *Editor) InternKey(key string) (names.Namespace, names.Name) {
	ns, text := names.Split(key)
	return ns, ed.Intern(text)
}

// charge counts a node and bytes that a hook makes at a place, and reports whether
// they fit. Several transforms may each write a text anew, so bytes get more room than the output.
func (ed *Editor) charge(at tree.Span, size int) bool {
	ed.Budget.ChargeNode(at.Start)
	ed.madeBytes += size
	if ed.madeBytes > 4*ed.Budget.Limits.OutputBytes {
		ed.Budget.Fail(limits.OutputBytes, int(at.Start))
	}
	return ed.Budget.OK()
}

// NewText returns a new text, or 0 if it is empty or past the budget.
func (ed *Editor) NewText(text string, at tree.Span) tree.ID {
	if text == "" || !ed.charge(at, len(text)) {
		return 0
	}
	return ed.Doc.NewText(text, at)
}

// NewElement returns a new element, or 0 past the budget. An own one need not be on the allow-list.
func (ed *Editor) NewElement(key string, own bool, at tree.Span) tree.ID {
	if !ed.charge(at, len(key)) {
		return 0
	}
	ns, name := ed.InternKey(key)
	id := ed.Doc.NewElement(ns, name, at)
	if own {
		ed.Doc.Nodes[id].Flags |= tree.Own
	}
	return id
}

// Attr returns the attribute that holds the whole value for a name, or nil.
func (ed *Editor) Attr(n *tree.Node, name names.Name) *tree.Attr {
	attrs := ed.Doc.AttrsOf(n)
	for i := range attrs {
		if attrs[i].Name == name && ed.Doc.OriginOf(&attrs[i]) <= tree.OwnValue {
			return &attrs[i]
		}
	}
	return nil
}

// PutAttr adds an attribute at the end. Unless it is only words, it takes the place of any with its name.
func (ed *Editor) PutAttr(n *tree.Node, name names.Name, value string, origin tree.Origin) *tree.Attr {
	a := tree.Attr{Name: name, Span: n.Span}
	if old := ed.Attr(n, name); old != nil {
		a.Span = old.Span
	}
	ed.madeBytes += len(value)
	if ed.Budget.OK() {
		a.Value = ed.Doc.Make(value, origin)
		ed.setAttrs(n, func(old *tree.Attr) bool {
			return old.Name != name || origin > tree.OwnValue || origin == tree.Input && ed.Doc.OriginOf(old) > tree.OwnValue
		}, a)
	}
	return &a
}

// RemoveAttr removes the attributes with a name.
func (ed *Editor) RemoveAttr(n *tree.Node, name names.Name) {
	ed.setAttrs(n, func(a *tree.Attr) bool { return a.Name != name })
}

// RemoveWhole removes the attribute that [Editor.Attr] returns, and leaves any words.
func (ed *Editor) RemoveWhole(n *tree.Node, name names.Name) {
	ed.setAttrs(n, func(a *tree.Attr) bool { return a.Name != name || ed.Doc.OriginOf(a) > tree.OwnValue })
}

// RenameAttr gives a another name, in the place of any that has it.
func (ed *Editor) RenameAttr(n *tree.Node, a tree.Attr, to names.Name) {
	from := a.Name
	a.Name = to
	ed.setAttrs(n, func(old *tree.Attr) bool { return old.Name != from && old.Name != to }, a)
}

// setAttrs charges for the copy of the list.
func (ed *Editor) setAttrs(n *tree.Node, keep func(*tree.Attr) bool, added ...tree.Attr) {
	count := len(ed.Doc.AttrsOf(n))
	if count > 2*ed.Budget.Limits.Attributes {
		ed.Budget.Fail(limits.Attributes, int(n.Start))
	}
	if ed.charge(n.Span, 8*count) {
		ed.Doc.SetAttrs(n, keep, added...)
	}
}

// TextOf returns the text in an element, without that of dropped ones.
func (ed *Editor) TextOf(top tree.ID) string {
	var text []byte
	for id, leave := ed.Doc.Step(top, true); id != top; {
		n := &ed.Doc.Nodes[id]
		if n.IsText() {
			text = ed.Doc.AppendText(text, n)
		}
		id, leave = ed.Doc.Step(id, !leave && n.First != 0 && n.Flags&tree.Dropped == 0)
	}
	return string(text)
}
