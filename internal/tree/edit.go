package tree

import "github.com/htmlsieve/htmlsieve/internal/names"

// A tree can be given text and attributes that are not in its source. Their
// spans start below zero, at the complement of an index of Document.made.

// IsMade reports whether s stands for text that is not in the source.
func (s Span) IsMade() bool { return s.Start < 0 }

func (d *Document) makeText(text string) Span {
	d.made = append(d.made, text)
	return Span{^int32(len(d.made) - 1), 0}
}

// NewElement returns an HTML element with no parent, which findings place at the given span.
func (d *Document) NewElement(name names.Name, at Span) ID {
	d.Nodes = append(d.Nodes, Node{Name: name, Span: at, Outer: at.End, Flags: Implied})
	return ID(len(d.Nodes) - 1)
}

// AddAttr gives an element an attribute that it lacks. The value is not decoded again.
func (d *Document) AddAttr(id ID, name names.Name, value string) {
	n := &d.Nodes[id]
	start := len(d.Attrs)
	// Clones share their attributes, so the list is copied.
	d.Attrs = append(append(d.Attrs, d.AttrsOf(n)...), Attr{Name: name, Span: n.Span, Value: d.makeText(value)})
	n.Attrs = Span{int32(start), int32(len(d.Attrs))}
}
