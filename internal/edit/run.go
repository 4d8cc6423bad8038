package edit

import (
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// Hooks are one transform, ready to run. They are immutable.
type Hooks struct {
	Element func(Element) error
	Text    func(*Text) error
	// Only, unless it is empty, limits Element to these names. Neither hook is called inside a kept element of Outside.
	Only, Outside NameSet
}

// A NameSet holds names of elements.
type NameSet struct {
	known [3][names.Known]bool
	keys  map[string]bool
}

// NewNameSet returns the set of elements that are named as in a policy.
func NewNameSet(keys []string) NameSet {
	s := NameSet{keys: make(map[string]bool)}
	for _, key := range keys {
		ns, text := names.Split(key)
		s.known[ns][names.Lookup(text)], s.keys[names.Key(ns, text)] = true, true
	}
	return s
}

func (s *NameSet) has(doc *tree.Document, n *tree.Node) bool {
	if n.Name < names.Known {
		return s.known[n.NS][n.Name]
	}
	return s.known[n.NS][names.None] && s.keys[names.Key(n.NS, doc.Name(n.Name))]
}

// Run runs each transform over the content of top, in order. It returns the first error of a hook.
func (ed *Editor) Run(top tree.ID, transforms []*Hooks) error {
	defer func() { ed.Doc = nil }()
	ed.top = top
	text := Text{editor: ed}
	for _, h := range transforms {
		if err := ed.walk(h, &text); err != nil {
			return err
		}
	}
	return nil
}

func (ed *Editor) walk(h *Hooks, text *Text) (err error) {
	doc := ed.Doc
	// What the transform makes is not offered to it.
	firstMade := tree.ID(len(doc.Nodes))
	for id, leave := doc.Step(ed.top, true); id != ed.top && err == nil && ed.Budget.OK(); {
		intoContent := false
		switch n := &doc.Nodes[id]; {
		case leave || id >= firstMade:
		case n.Kind == tree.Element:
			if h.Element != nil && n.Flags&(tree.Unwrapped|tree.Dropped) == 0 && (len(h.Only.keys) == 0 || h.Only.has(doc, n)) {
				err = h.Element(Element{ed, id})
				n = &doc.Nodes[id]
			}
			intoContent = n.First != 0 && n.Flags&tree.Dropped == 0 &&
				(n.Flags&tree.Unwrapped != 0 || !floor.HidesContent(n.Name) && (!h.Outside.has(doc, n) || !ed.Keeps(n)))
		case h.Text != nil && n.IsText() && n.Flags&tree.Blank == 0:
			text.load(id, firstMade)
			err = h.Text(text)
			id = text.finish()
		}
		id, leave = doc.Step(id, intoContent)
	}
	return err
}
