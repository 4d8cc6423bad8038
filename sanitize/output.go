package sanitize

import (
	"bytes"
	"slices"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/escape"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
)

// browserDepth is the deepest that output nests under any limit. Chromium
// flattens a tree at 512, and the page around the output needs room.
const browserDepth = 448

// An output is the serializer: https://html.spec.whatwg.org/#serialising-html-fragments.
type output struct {
	buf []byte
	// stack holds the open elements. The first is the context, which never closes.
	stack    []opened
	doc      *tree.Builder
	budget   *budget.Budget
	maxDepth int
	nodes    int
	// preEnd and textEnd are where the last <pre> tag and the last text end in buf.
	preEnd, textEnd int
	// word says that the line so far ends in a word, and gap that a tag which
	// kept it apart from the next is gone.
	word, gap bool
}

type opened struct {
	// owner is the node that opened it, or 0 for an element that we added.
	owner tree.ID
	name  names.Name
	state state
	ns    names.Namespace
}

// is reports whether o is the HTML element with the name.
func (o *opened) is(name names.Name) bool { return o.name == name && o.ns == names.InHTML }

func (o *opened) in(g names.Group) bool { return o.name.In(g) && o.ns == names.InHTML }

func (o *output) reset(b *budget.Budget, doc *tree.Builder, context string) {
	root := opened{owner: tree.Root, name: names.Lookup(context)}
	root.state = stateIn(0, root.ns, root.name)
	*o = output{
		buf: slices.Grow(o.buf, len(doc.Source)), stack: append(o.stack[:0], root), doc: doc, budget: b,
		maxDepth: min(b.Limits.Depth, browserDepth), preEnd: -1, textEnd: -1,
	}
}

func (o *output) top() *opened { return &o.stack[len(o.stack)-1] }

// room returns how many more elements can be opened.
func (o *output) room() int { return o.maxDepth + 1 - len(o.stack) }

// check holds the output to the limits, so that it is accepted as input again.
func (o *output) check(offset int32) {
	if len(o.buf) > o.budget.Limits.OutputBytes {
		o.budget.Fail(limits.OutputBytes, int(offset))
	} else if o.nodes > o.budget.Limits.Nodes {
		o.budget.Fail(limits.Nodes, int(offset))
	}
}

func (o *output) appendName(ns names.Namespace, name names.Name) {
	text := o.doc.Names.String(name)
	if ns != names.InHTML {
		text = names.ElementSpelling(ns, text)
	}
	o.buf = append(o.buf, text...)
}

// open writes a start tag with attrs, and opens the element unless it is void.
func (o *output) open(owner tree.ID, n *tree.Node, attrs []byte) {
	e := opened{owner: owner, name: n.Name, ns: n.NS, state: stateIn(o.top().state, n.NS, n.Name)}
	if owner == 0 {
		e.state |= synthetic
	}
	if e.in(names.Block) {
		o.word, o.gap = false, false
	} else if o.gap {
		o.fillGap()
	}
	o.nodes++
	o.buf = append(o.buf, '<')
	o.appendName(e.ns, e.name)
	o.buf = append(append(o.buf, attrs...), '>')
	if e.in(names.Void) {
		return
	}
	if e.is(names.Pre) || e.is(names.Listing) {
		o.preEnd = len(o.buf)
	}
	o.stack = append(o.stack, e)
}

func (o *output) close() {
	e := o.top()
	o.buf = append(o.buf, '<', '/')
	o.appendName(e.ns, e.name)
	o.buf = append(o.buf, '>')
	if e.in(names.Block) {
		o.word = false
	}
	o.stack = o.stack[:len(o.stack)-1]
}

func (o *output) closeAbove(i int) {
	for len(o.stack) > i+1 {
		o.close()
	}
}

// closeOwned closes the element that a node opened, and reports whether there is one.
func (o *output) closeOwned(id tree.ID) bool {
	i := len(o.stack) - 1
	for o.stack[i].owner == 0 {
		i--
	}
	if o.stack[i].owner != id {
		return false
	}
	o.closeAbove(i - 1)
	return true
}

// keepApart makes up for the tag of an element that is not written, if that kept words apart.
func (o *output) keepApart(n *tree.Node) {
	if separatesWords(n) {
		o.gap = true
	}
}

func separatesWords(n *tree.Node) bool {
	if n.NS == names.InHTML {
		return n.Name.In(names.Block | names.Box)
	}
	return n.Name == names.Text || n.Name == names.Foreignobject || n.Name == names.Mtd
}

func (o *output) leaveUnwrapped(n *tree.Node) {
	o.keepApart(n)
	// A cell that we added for an unwrapped one ends where that did.
	if top := o.top(); top.owner == 0 && top.is(names.Td) && n.Name.In(names.TablePart) {
		o.close()
	}
}

// parts reports whether c does the work of a gap: in a pre, only a newline does.
func (o *output) parts(c byte) bool { return c == '\n' || isSpace(c) && o.top().state&inPre == 0 }

func (o *output) fillGap() {
	if o.gap = false; !o.word {
		return
	}
	o.beginText()
	if o.top().state&inPre != 0 {
		o.buf = append(o.buf, '\n')
	} else {
		o.buf = append(o.buf, ' ')
	}
	o.word, o.textEnd = false, len(o.buf)
}

func (o *output) beginText() {
	if len(o.buf) != o.textEnd {
		o.nodes++
	}
}

// text writes a text node. It returns scratch, which it may have used.
func (o *output) text(n *tree.Node, scratch []byte) []byte {
	raw := o.doc.Raw(n.Span)
	if o.gap && !o.parts(raw[0]) {
		o.fillGap()
	}
	o.gap = false
	o.beginText()
	start, plain := len(o.buf), escape.Plain(raw)
	o.buf = append(o.buf, raw[:plain]...)
	if plain < len(raw) {
		scratch = decode.Append(scratch[:0], n.Context, raw[plain:])
		o.buf = escape.Text(o.buf, scratch)
	}
	if o.textEnd = len(o.buf); o.textEnd == start {
		return scratch
	}
	// A parser drops a newline after <pre>, and a byte order mark at the start.
	if start == o.preEnd && o.buf[start] == '\n' {
		o.buf = slices.Insert(o.buf, start, '\n')
	} else if start == 0 && bytes.HasPrefix(o.buf, []byte(textpos.BOM)) {
		o.buf = slices.Replace(o.buf, 0, len(textpos.BOM), []byte("&#xFEFF;")...)
	}
	o.word, o.textEnd = !o.parts(o.buf[len(o.buf)-1]), len(o.buf)
	return scratch
}
