package tree

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/names"
)

// A tree can be given text and attributes that are not in its source. Their
// spans start below zero, at the complement of an index of Document.made. The
// node or attribute itself has the span in the source that findings point at.

type made struct {
	text   string
	origin Origin
}

// An Origin says who wrote an attribute, and to what end.
type Origin uint8

// The origins. Any but Input is the application.
const (
	Input Origin = iota
	// OwnValue is the attribute's whole value.
	OwnValue
	// OwnWords are added to whatever else the attribute holds, and OwnRemovedWords are taken out of it.
	OwnWords
	OwnRemovedWords
)

// IsMade reports whether s stands for text that is not in the source.
func (s Span) IsMade() bool { return s.Start < 0 }

// Make returns the span for a text that is not in the source. It is not decoded again.
func (d *Document) Make(text string, origin Origin) Span {
	d.made = append(d.made, made{strings.ReplaceAll(ToUTF8(text), "\x00", "\uFFFD"), origin})
	return Span{^int32(len(d.made) - 1), 0}
}

// OriginOf returns who wrote a.
func (d *Document) OriginOf(a *Attr) Origin {
	if a.Value.IsMade() {
		return d.made[^a.Value.Start].origin
	}
	return Input
}

// NewElement returns an element with no parent and no attributes.
func (d *Document) NewElement(ns names.Namespace, name names.Name, at Span) ID {
	d.Nodes = append(d.Nodes, Node{Name: name, NS: ns, Span: at, Outer: at.End, Flags: Implied})
	return ID(len(d.Nodes) - 1)
}

// NewText returns a text with no parent. It must not be empty.
func (d *Document) NewText(text string, at Span) ID {
	d.Nodes = append(d.Nodes, Node{Kind: Literal, Context: decode.Comment, Span: at, Outer: at.End, Attrs: d.Make(text, Input)})
	return ID(len(d.Nodes) - 1)
}

// SetAttrs gives n the attributes that it has and keep accepts, and then the added ones.
func (d *Document) SetAttrs(n *Node, keep func(*Attr) bool, added ...Attr) {
	// Clones share their attributes, and verdicts are known by the range, so the list is copied.
	old, start := d.AttrsOf(n), len(d.Attrs)
	for i := range old {
		if keep == nil || keep(&old[i]) {
			d.Attrs = append(d.Attrs, old[i])
		}
	}
	d.Attrs = append(d.Attrs, added...)
	n.Attrs = Span{int32(start), int32(len(d.Attrs))}
}

// AddAttr gives n an attribute that it lacks, which counts as input.
func (d *Document) AddAttr(n *Node, name names.Name, value string) {
	d.SetAttrs(n, nil, Attr{Name: name, Span: n.Span, Value: d.Make(value, Input)})
}
