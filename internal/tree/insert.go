package tree

import (
	"slices"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/limits"
)

// newNode is the only maker of nodes, so none escapes the budget. The node
// has the span of the current token.
func (b *Builder) newNode(kind Kind) (ID, *Node) {
	b.budget.ChargeNode(b.tok.Start)
	id := len(b.Nodes)
	if id == cap(b.Nodes) {
		b.Nodes = grown(b, b.Nodes)
	}
	b.Nodes = b.Nodes[:id+1]
	n := &b.Nodes[id]
	*n = Node{}
	n.Kind, n.Span, n.Outer = kind, b.tok.Span, b.tok.End
	return ID(id), n
}

// place inserts a node at https://html.spec.whatwg.org/#appropriate-place-for-inserting-a-node.
// A template's contents are its children here.
func (b *Builder) place(id ID, target *entry) {
	if b.gap {
		b.Nodes[id].Flags |= AfterGap
		b.gap = false
	}
	if !b.foster || !target.name.In(names.Foster) {
		b.Insert(target.id, 0, id)
		return
	}
	if n := &b.Nodes[id]; n.Span == b.tok.Span {
		b.report(Fostered)
	}
	if e := &b.stack.entries[b.stack.tableScope()]; e.name == names.Table {
		b.Insert(b.Nodes[e.id].Parent, e.id, id)
	} else {
		b.Insert(e.id, 0, id)
	}
}

func (b *Builder) current() *entry { return b.stack.top() }

// insertLeaf inserts an element for the current tag without opening it.
func (b *Builder) insertLeaf(ns names.Namespace) ID {
	id, n := b.newNode(Element)
	n.Name, n.NS, n.Attrs = b.tok.name, ns, b.tok.attrs
	b.place(id, b.current())
	return id
}

// insertElement opens an HTML element for the current tag.
func (b *Builder) insertElement() ID {
	if b.tok.selfClosing {
		b.report(NotVoid)
	}
	id := b.insertLeaf(names.InHTML)
	b.push(id)
	return id
}

// insertImplied opens an HTML element that has no tag in the source.
func (b *Builder) insertImplied(name names.Name) ID {
	id, n := b.newNode(Element)
	n.Name, n.Flags, n.End = name, Implied, n.Start
	b.place(id, b.current())
	b.push(id)
	return id
}

func (b *Builder) insertVoid() result {
	b.insertLeaf(names.InHTML)
	return done
}

// insertRawText is https://html.spec.whatwg.org/#parsing-elements-that-contain-only-text.
func (b *Builder) insertRawText() result {
	if b.tok.selfClosing && b.opts.SelfClosing && !b.hasEndTag() {
		b.report(SelfClosed)
		b.skipNewline = false
		return b.insertVoid()
	}
	b.insertElement()
	b.rawText = true
	b.originalMode, b.mode = b.mode, inText
	return done
}

// hasEndTag reports whether the raw text that the current tag starts would ever end.
func (b *Builder) hasEndTag() bool {
	if slices.Contains(b.endless, b.tok.name) {
		return false
	}
	rest := b.Source[b.tok.End:]
	if rawTextLength(rest, b.tok.name.String()) < len(rest) {
		return true
	}
	b.endless = append(b.endless, b.tok.name)
	return false
}

func rawContext(name names.Name) decode.Context {
	switch name {
	case names.Title, names.Textarea:
		return decode.ForeignText
	case names.Script:
		return decode.Script
	}
	return decode.Style
}

func (b *Builder) insertText() result {
	if b.plaintext {
		return b.insertTextAs(decode.Style)
	}
	return b.insertTextAs(decode.BodyText)
}

func (b *Builder) insertTextAs(ctx decode.Context) result {
	id, n := b.newNode(Text)
	n.Context = ctx
	if b.tok.literal || b.tok.cdata {
		n.Context = decode.Comment
		if b.tok.literal {
			n.Kind = Literal
		}
	}
	b.place(id, b.current())
	return done
}

func (b *Builder) insertComment() result { return b.appendComment(b.current().id) }

func (b *Builder) appendComment(parent ID) result {
	id, _ := b.newNode(Comment)
	b.Insert(parent, 0, id)
	return done
}

func (b *Builder) push(id ID) {
	if len(b.stack.entries) >= b.maxOpen {
		b.budget.Fail(limits.Depth, int(b.tok.Start))
	}
	b.stack.push(id, &b.Nodes[id])
	b.noteCurrent()
}

func (b *Builder) pop() ID {
	id := b.stack.pop(b.Nodes)
	n := &b.Nodes[id]
	n.Outer = max(n.End, b.tok.Start)
	if b.tok.isEnd(n.Name) {
		n.Outer = b.tok.End
	}
	b.noteCurrent()
	return id
}

func (b *Builder) noteCurrent() {
	if b.stack.len() > 1 {
		b.stack.foreign = b.current().name == names.None
	} else {
		b.stack.foreign = b.Fragment && b.context.NS != names.InHTML
	}
}

// closeAbove closes the elements above index i, none of them by its own end tag.
func (b *Builder) closeAbove(i int32) {
	for b.stack.len() > i+1 {
		// A formatting element that is still listed will be reopened.
		if n := &b.Nodes[b.pop()]; b.opts.Reporter != nil && n.Flags&listed == 0 && needsEndTag(n) {
			b.reportAt(ClosedByOther, *n)
		}
	}
}

// closeAt closes the element at index i and all above it. That includes
// generating implied end tags.
func (b *Builder) closeAt(i int32) {
	if b.stack.len() > i+1 {
		b.closeAbove(i)
	}
	b.pop()
}

func needsEndTag(n *Node) bool {
	return n.NS != names.InHTML ||
		!n.Name.In(names.ImpliedEnd|names.TablePart) && n.Name != names.HTML && n.Name != names.Body
}

// generateImpliedEndTags is https://html.spec.whatwg.org/#generate-implied-end-tags.
func (b *Builder) generateImpliedEndTags(except names.Name) {
	for name := b.current().name; name.In(names.ImpliedEnd) && name != except; name = b.current().name {
		b.pop()
	}
}

// closeP closes any p element in button scope.
func (b *Builder) closeP() bool {
	i := b.stack.index(names.P)
	if i == 0 || i < b.stack.buttonScope() {
		return false
	}
	b.closeAt(i)
	return true
}

// lift takes the entries above index i off the stack into b.lifted, last
// first, so that an entry below them can change.
func (b *Builder) lift(i int32) {
	b.budget.ChargeReconstruction(liftCost*int(b.stack.len()-i), b.tok.Start)
	for b.stack.len() > i+1 {
		b.lifted = append(b.lifted, b.pop())
	}
}

// lower puts the lifted entries back.
func (b *Builder) lower() {
	for i := len(b.lifted) - 1; i >= 0; i-- {
		b.push(b.lifted[i])
	}
	b.lifted = b.lifted[:0]
}

// removeOpen takes an element off the stack, wherever it is.
func (b *Builder) removeOpen(id ID) {
	if open := b.Nodes[id].open; open != 0 {
		b.lift(open - 1)
		b.pop()
		b.lower()
	}
}

// stop is https://html.spec.whatwg.org/#stop-parsing.
func (b *Builder) stop() result {
	for _, e := range b.stack.entries {
		b.Nodes[e.id].Outer = b.tok.End
	}
	if b.opts.Reporter == nil {
		return done
	}
	kind := ClosedByOther
	if b.Fragment {
		kind = LeftOpen
	}
	for _, e := range b.stack.entries {
		if n := &b.Nodes[e.id]; n.Flags&listed == 0 && needsEndTag(n) {
			b.reportAt(kind, *n)
		}
	}
	for _, f := range b.formatting {
		if f.id != 0 {
			b.reportAt(kind, b.Nodes[f.id])
		}
	}
	return done
}
