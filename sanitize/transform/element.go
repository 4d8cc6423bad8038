package transform

import (
	"iter"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/edit"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// An Element is an element of the document. What it holds is the author's, and is not yet checked.
type Element edit.Element

func (e Element) open() (*edit.Editor, tree.ID, *tree.Node) { return edit.Element(e).Open() }

// Name returns the name in lower case, as in a policy: "p", "svg:path".
func (e Element) Name() string {
	ed, _, n := e.open()
	return names.Key(n.NS, ed.Doc.Name(n.Name))
}

// Attr returns the decoded value of an attribute, and whether there is one.
func (e Element) Attr(name string) (string, bool) {
	ed, _, n := e.open()
	if n.Attrs.Start == n.Attrs.End {
		return "", false
	}
	if a := ed.Attr(n, ed.Intern(name)); a != nil {
		return ed.Doc.Value(a), true
	}
	return "", false
}

// Attrs yields the name and decoded value of each attribute, as they were when it was called.
func (e Element) Attrs() iter.Seq2[string, string] {
	ed, _, n := e.open()
	attrs := ed.Doc.AttrsOf(n)
	return func(yield func(name, value string) bool) {
		for i := range attrs {
			if a := &attrs[i]; ed.Doc.OriginOf(a) <= tree.OwnValue && !yield(ed.Doc.Name(a.Name), ed.Doc.Value(a)) {
				return
			}
		}
	}
}

// URL returns where an attribute leads, resolved against the base if there is
// one. It returns false if there is no such attribute, or it is no URL.
func (e Element) URL(attribute string) (urlcheck.URL, bool) {
	ed, _, n := e.open()
	a := ed.Attr(n, ed.Intern(attribute))
	if a == nil {
		return urlcheck.URL{}, false
	}
	base := ed.Base
	if ed.Doc.OriginOf(a) != tree.Input {
		base = urlcheck.URL{}
	}
	u, err := floor.ResolveURL(base, ed.Doc.Value(a))
	return u, err == nil
}

// Text returns all the text inside the element. That of a noscript element is its markup.
func (e Element) Text() string {
	ed, id, _ := e.open()
	return ed.TextOf(id)
}

// Value returns the Value of the call's options.
func (e Element) Value() any {
	ed, _, _ := e.open()
	return ed.Value
}

// Ancestors yields the elements around e, the innermost first. The html and body elements are not among them.
func (e Element) Ancestors() iter.Seq[Element] {
	ed, _, n := e.open()
	return ancestors(ed, n.Parent)
}

func ancestors(ed *edit.Editor, parent tree.ID) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for id := parent; id != ed.Top(); id = ed.Doc.Nodes[id].Parent {
			if e, ok := ed.Element(id); ok && !yield(Element(e)) {
				return
			}
		}
	}
}

// Previous returns the element right before e, if only whitespace is between them.
func (e Element) Previous() (Element, bool) {
	return e.nearest(func(n *tree.Node) tree.ID { return n.Prev }, func(n *tree.Node) tree.ID { return n.Prev })
}

// Next returns the element right after e, if only whitespace is between them.
func (e Element) Next() (Element, bool) {
	return e.nearest(func(n *tree.Node) tree.ID { return n.Next }, func(n *tree.Node) tree.ID { return n.Next })
}

// FirstChild returns the element that the content of e starts with, after any whitespace.
func (e Element) FirstChild() (Element, bool) {
	return e.nearest(func(n *tree.Node) tree.ID { return n.First }, func(n *tree.Node) tree.ID { return n.Next })
}

// maxPassedOver keeps a search past many removed elements from being quadratic.
const maxPassedOver = 16

func (e Element) nearest(start, step func(*tree.Node) tree.ID) (Element, bool) {
	ed, _, n := e.open()
	for i, id := 0, start(n); id != 0 && i < maxPassedOver; i, id = i+1, step(n) {
		n = &ed.Doc.Nodes[id]
		if found, ok := ed.Element(id); ok {
			return Element(found), true
		}
		if n.IsText() && ascii.Trim(ed.Doc.RawText(n)) != "" || n.Flags&(tree.Unwrapped|tree.Dropped) == tree.Unwrapped {
			break
		}
	}
	return Element{}, false
}

// SetAttr sets an attribute to a value of the application's, which the policy
// need not allow. A relative URL in it is not resolved against the base.
func (e Element) SetAttr(name, value string) { e.put(name, value, tree.OwnValue) }

// AddWords adds words of the application's to a list such as class or rel.
// The author's own words stay, if the policy allows them.
func (e Element) AddWords(name, words string) { e.put(name, words, tree.OwnWords) }

// RemoveWords takes words out of a list, even those that the policy adds.
func (e Element) RemoveWords(name, words string) { e.put(name, words, tree.OwnRemovedWords) }

func (e Element) put(name, value string, origin tree.Origin) {
	ed, _, n := e.open()
	number := ed.Intern(name)
	old := ed.Attr(n, number)
	// The policy is not to judge these words, as it would when the output comes back.
	if origin > tree.OwnValue && old != nil {
		words, given := ascii.Fields(value), ascii.Fields(ed.Doc.Value(old))
		count, whose := len(given), ed.Doc.OriginOf(old)
		rest := slices.DeleteFunc(given, func(word string) bool { return slices.Contains(words, word) })
		switch {
		case len(rest) == count:
			old = nil
		case len(rest) == 0:
			ed.RemoveWhole(n, number)
		default:
			ed.PutAttr(n, number, strings.Join(rest, " "), whose)
		}
	}
	a := ed.PutAttr(n, number, value, origin)
	if origin != tree.OwnRemovedWords || old != nil {
		ed.Lint.NoteWith(diag.HookSetAttr, lint.Place{Element: n, Attr: a}, a.Span, diag.Detail{})
	}
}

// RemoveAttr removes an attribute.
func (e Element) RemoveAttr(name string) {
	ed, _, n := e.open()
	if a := ed.Doc.Find(n, ed.Intern(name)); a != nil {
		ed.Lint.Note(diag.HookRemovedAttr, lint.Place{Element: n, Attr: a}, a.Span)
		ed.RemoveAttr(n, a.Name)
	}
}

// RenameAttr moves the author's value to another attribute, where the policy judges it.
func (e Element) RenameAttr(from, to string) {
	ed, _, n := e.open()
	if a := ed.Attr(n, ed.Intern(from)); a != nil {
		ed.Lint.NoteWith(diag.HookRenamedAttr, lint.Place{Element: n, Attr: a}, a.Span, diag.Detail{X: to})
		ed.RenameAttr(n, *a, ed.Intern(to))
	}
}

// Rename gives the element another name, which the policy judges.
func (e Element) Rename(name string) {
	ed, _, n := e.open()
	ed.Lint.NoteWith(diag.HookRenamed, lint.Place{Element: n}, n.Span, diag.Detail{X: name})
	n.NS, n.Name = ed.InternKey(name)
}

// Unwrap removes the element's tags, and keeps its content.
func (e Element) Unwrap() {
	ed, _, n := e.open()
	ed.Lint.Node(diag.HookUnwrapped, n)
	n.Flags |= tree.Unwrapped
}

// Drop removes the element and its content.
func (e Element) Drop() {
	ed, _, n := e.open()
	ed.Lint.Node(diag.HookDropped, n)
	n.Flags |= tree.Dropped
}

// Replace puts nodes in the place of the element and its content.
func (e Element) Replace(nodes ...Node) {
	e.Before(nodes...)
	e.Drop()
}

// Before puts nodes right before the element.
func (e Element) Before(nodes ...Node) {
	_, id, _ := e.open()
	e.insertBefore(id, nodes)
}

// After puts nodes right after the element.
func (e Element) After(nodes ...Node) {
	_, _, n := e.open()
	e.insertBefore(n.Next, nodes)
}

func (e Element) insertBefore(before tree.ID, nodes []Node) {
	ed, _, n := e.open()
	ed.Lint.Node(diag.HookInserted, n)
	insert(ed, n.Parent, before, n.Span, nodes, 1)
}
