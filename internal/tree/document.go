// Package tree builds the tree of an HTML document or fragment as
// https://html.spec.whatwg.org/#tree-construction says, within a budget.
//
// Nodes live in one slice and hold spans of the source, not strings, so a
// tree costs the garbage collector nothing and text is decoded only if read.
// Adjacent text nodes are not joined.
package tree

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
)

// An ID is the index of a node in [Document.Nodes]. Zero is no node.
type ID int32

// Root is the node above the html element of a document. In a fragment it is
// the parent of the fragment's nodes.
const Root ID = 1

// Kind is the kind of a node.
type Kind uint8

// The kinds of node.
const (
	Element Kind = iota
	Text
	Comment
	Doctype
	// Literal is text that has no references: markup that [Options.Literal] turned into text, or what a transform made.
	Literal
	// Replaced is what remains of a text that a transform has written anew.
	Replaced
)

// Flags are facts about a node.
type Flags uint16

// The flags.
const (
	// Implied marks an element that has no start tag in the source.
	Implied Flags = 1 << iota
	// Cloned marks a formatting element whose start tag made several nodes.
	Cloned
	// AfterGap marks the first node after an ignored table tag, which kept words apart in the source.
	AfterGap
	// Blank marks a text that is known to be whitespace.
	Blank
	// Own marks an element that the application made, which need not be on the allow-list.
	Own
	// Unwrapped and Dropped mark an element whose tags, or all of which, a transform removed.
	Unwrapped
	Dropped
	// listed marks a member of the list of active formatting elements.
	listed
	// integration marks an HTML integration point.
	integration
)

// A Span is a range of bytes in the source.
type Span struct{ Start, End int32 }

// A Node is an element, a text, a comment or a doctype.
type Node struct {
	Parent, First, Last, Prev, Next ID
	// Span is an element's start tag, or all of any other node.
	Span
	// Outer is where the node ends in the source: for an element, after its end
	// tag, or else where it was closed without one.
	Outer int32
	// Attrs is a range of [Document.Attrs]. On a text that is not in the source, it stands for that text.
	Attrs Span
	Name  names.Name
	// open is one more than the node's index in the stack of open elements, or 0.
	open  int32
	Kind  Kind
	NS    names.Namespace
	Flags Flags
	// Context is how a text is decoded.
	Context decode.Context
}

// An Attr is an attribute. Its source runs from Start to End.
type Attr struct {
	Name names.Name
	Span
	// Value is without its quotes.
	Value Span
}

// A Document is a tree and the source that it points into.
type Document struct {
	Source string
	Nodes  []Node
	Attrs  []Attr
	Names  names.Interner
	// BodyTag is the first body tag of a fragment, which makes no node.
	BodyTag Node
	// Base is the first base element with an href, or 0.
	Base ID
	// HasMath says whether there is a math element.
	HasMath bool
	// Quirks says that the source is a whole page, for which a browser would use
	// some quirks mode: https://quirks.spec.whatwg.org/#the-line-height-calculation-quirk.
	// That is noted in a fragment too.
	Quirks bool
	// Fragment says that it was parsed in a context element.
	Fragment bool
	// ValidUTF8 says whether Source is.
	ValidUTF8 bool

	// onlyReferences says that Source is valid and has no CR or NUL, so that nothing else needs decoding.
	onlyReferences bool
	made           []made
}

// AttrsOf returns the attributes of an element.
func (d *Document) AttrsOf(n *Node) []Attr { return d.Attrs[n.Attrs.Start:n.Attrs.End] }

// Find returns the first attribute of n with the given name, or nil.
func (d *Document) Find(n *Node, name names.Name) *Attr { return find(d.AttrsOf(n), name) }

func find(attrs []Attr, name names.Name) *Attr {
	for i := range attrs {
		if attrs[i].Name == name {
			return &attrs[i]
		}
	}
	return nil
}

// Raw returns the source of s as valid UTF-8, with nothing decoded.
func (d *Document) Raw(s Span) string {
	if d.ValidUTF8 {
		return d.Source[s.Start:s.End]
	}
	return ToUTF8(d.Source[s.Start:s.End])
}

// Value returns the decoded value of a.
func (d *Document) Value(a *Attr) string {
	if a.Value.IsMade() {
		return d.made[^a.Value.Start].text
	}
	if raw := d.Source[a.Value.Start:a.Value.End]; d.onlyReferences && strings.IndexByte(raw, '&') < 0 {
		return raw
	}
	return decode.String(decode.Attribute, d.Raw(a.Value))
}

// Keyword returns the value of an attribute, trimmed and in lower case, or "" if n lacks it.
func (d *Document) Keyword(n *Node, name names.Name) string {
	if a := d.Find(n, name); a != nil {
		return ascii.Lower(ascii.Trim(d.Value(a)))
	}
	return ""
}

// DeclaresCharset reports whether n is a meta element that names an encoding.
func (d *Document) DeclaresCharset(n *Node) bool {
	return n.Name == names.Meta && (d.Find(n, names.Charset) != nil || d.Keyword(n, names.HttpEquiv) == "content-type")
}

// IsUTF8Charset reports whether n is exactly <meta charset="utf-8">.
func (d *Document) IsUTF8Charset(n *Node) bool {
	attrs := d.AttrsOf(n)
	return n.Name == names.Meta && len(attrs) == 1 && attrs[0].Name == names.Charset && d.Value(&attrs[0]) == "utf-8"
}

// Name returns the text of a name.
func (d *Document) Name(name names.Name) string { return d.Names.String(name) }

// AppendText appends the decoded text of a Text or Literal node.
func (d *Document) AppendText(dst []byte, n *Node) []byte {
	return decode.Append(dst, n.Context, d.RawText(n))
}

// Text returns the decoded text of a Text or Literal node.
func (d *Document) Text(n *Node) string {
	raw := d.RawText(n)
	if d.onlyReferences && n.Kind == Text && strings.IndexByte(raw, '&') < 0 {
		return raw
	}
	return decode.String(n.Context, raw)
}

// RawText returns a Text or Literal node as valid UTF-8, with nothing decoded.
func (d *Document) RawText(n *Node) string {
	if n.Attrs.IsMade() {
		return d.made[^n.Attrs.Start].text
	}
	return d.Raw(n.Span)
}

// IsText reports whether n is a Text or a Literal.
func (n *Node) IsText() bool { return n.Kind == Text || n.Kind == Literal }

// ToUTF8 replaces the invalid bytes of s as a browser does.
func ToUTF8(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	s, _ = unicode.UTF8.NewDecoder().String(s) // It replaces, and so never fails.
	return s
}

// normalizeName turns a tag or attribute name as written into the name it stands for.
func normalizeName(raw string) string {
	return ascii.Lower(decode.String(decode.Comment, ToUTF8(raw)))
}

// Insert makes child, which has no parent, a child of parent: before the
// node before, or last if that is zero.
func (d *Document) Insert(parent, before, child ID) {
	p, c := &d.Nodes[parent], &d.Nodes[child]
	c.Parent, c.Next = parent, before
	if before == 0 {
		c.Prev, p.Last = p.Last, child
	} else {
		c.Prev, d.Nodes[before].Prev = d.Nodes[before].Prev, child
	}
	if c.Prev == 0 {
		p.First = child
	} else {
		d.Nodes[c.Prev].Next = child
	}
}

// Detach takes child out of the tree.
func (d *Document) Detach(child ID) {
	c := &d.Nodes[child]
	if c.Parent == 0 {
		return
	}
	if c.Prev == 0 {
		d.Nodes[c.Parent].First = c.Next
	} else {
		d.Nodes[c.Prev].Next = c.Next
	}
	if c.Next == 0 {
		d.Nodes[c.Parent].Last = c.Prev
	} else {
		d.Nodes[c.Next].Prev = c.Prev
	}
	c.Parent, c.Prev, c.Next = 0, 0, 0
}

// moveChildren gives all children of from to the empty element to.
func (d *Document) moveChildren(from, to ID) {
	f, t := &d.Nodes[from], &d.Nodes[to]
	t.First, t.Last, f.First, f.Last = f.First, f.Last, 0, 0
	for c := t.First; c != 0; c = d.Nodes[c].Next {
		d.Nodes[c].Parent = to
	}
}

// Step returns what follows a node in document order: a node to enter, or one
// to leave once its content has been visited. An element is left only if its
// content was asked for. A walk below top is over when Step returns top.
func (d *Document) Step(id ID, intoContent bool) (next ID, leave bool) {
	switch n := &d.Nodes[id]; {
	case intoContent && n.First != 0:
		return n.First, false
	case intoContent:
		return id, true
	case n.Next != 0:
		return n.Next, false
	default:
		return n.Parent, true
	}
}

// IsForeignPart reports whether n can stand only inside an svg or math element.
func (n *Node) IsForeignPart() bool {
	return n.NS != names.InHTML && n.Name != names.SVG && n.Name != names.Math
}

// HTMLName returns the name of an HTML element, and None for any other node.
func (n *Node) HTMLName() names.Name {
	if n.NS != names.InHTML {
		return names.None
	}
	return n.Name
}

// SeparatesWords reports whether the edges of the element n keep words apart.
func (n *Node) SeparatesWords() bool {
	if n.NS == names.InHTML {
		return n.Name.In(names.Block | names.Box)
	}
	return n.Name == names.Text || n.Name == names.Foreignobject || n.Name == names.Mtd
}

// Elements yields each element but for the clones that repeat a start tag,
// in the order of their making, whether or not they are still in the tree.
func (d *Document) Elements(yield func(*Node) bool) {
	end := int32(0)
	for i := int(Root) + 1; i < len(d.Nodes); i++ {
		if n := &d.Nodes[i]; n.Kind == Element && (n.Flags&Cloned == 0 || n.Start >= end) {
			if end = max(end, n.End); !yield(n) {
				return
			}
		}
	}
}

// IsNeverDrawn reports whether the element n is never drawn, though a policy may keep it.
func (n *Node) IsNeverDrawn() bool {
	switch n.Name {
	case names.Desc, names.Defs, names.Metadata, names.Symbol, names.Annotation:
		return n.NS != names.InHTML
	}
	return n.Name == names.Datalist
}
