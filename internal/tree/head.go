package tree

import "github.com/htmlsieve/htmlsieve/internal/names"

// initial is https://html.spec.whatwg.org/#the-initial-insertion-mode.
func (b *Builder) initial() result {
	switch t := &b.tok; {
	case t.kind == textToken && b.takeSpace(nil):
		return done
	case t.kind == commentToken:
		return b.appendComment(Root)
	case t.kind == doctypeToken:
		id, _ := b.newNode(Doctype)
		b.Insert(Root, 0, id)
		b.quirks = parseDoctype(b.Raw(t.Span)).isQuirky()
		b.noteMode()
		b.mode = beforeHTML
		return done
	}
	b.quirks, b.Quirks = true, true
	return b.reprocessIn(beforeHTML)
}

// isEarlyEndTag reports whether the token is an end tag that is ignored before the body.
func (t *token) isEarlyEndTag() bool {
	return t.kind == endTag && t.name != names.Body && t.name != names.HTML && t.name != names.Br
}

// beforeHTML is https://html.spec.whatwg.org/#the-before-html-insertion-mode.
func (b *Builder) beforeHTML() result {
	t := &b.tok
	switch {
	case t.kind == textToken && b.takeSpace(nil):
		return done
	case t.kind == commentToken:
		return b.appendComment(Root)
	case t.kind == doctypeToken, t.isEarlyEndTag() && t.name != names.Head:
		return b.ignore()
	}
	id, n := b.newNode(Element)
	n.Name = names.HTML
	b.Insert(Root, 0, id)
	b.push(id)
	if t.isStart(names.HTML) {
		n.Attrs = t.attrs
		b.mode = beforeHead
		return done
	}
	n.Flags, n.End = Implied, n.Start
	return b.reprocessIn(beforeHead)
}

// beforeHead is https://html.spec.whatwg.org/#the-before-head-insertion-mode.
func (b *Builder) beforeHead() result {
	switch t := &b.tok; {
	case t.kind == textToken && b.takeSpace(nil):
		return done
	case t.kind == commentToken, t.kind == doctypeToken, t.isStart(names.HTML):
		return b.inBody()
	case t.isStart(names.Head):
		b.head = b.insertElement()
		b.mode = inHead
		return done
	case t.isEarlyEndTag() && t.name != names.Head:
		return b.ignore()
	}
	b.head = b.insertImplied(names.Head)
	return b.reprocessIn(inHead)
}

// inHead is https://html.spec.whatwg.org/#parsing-main-inhead.
func (b *Builder) inHead() result {
	switch t := &b.tok; {
	case t.kind == textToken && b.takeSpace((*Builder).insertText):
		return done
	case t.kind == commentToken, t.kind == doctypeToken, t.isStart(names.HTML):
		return b.inBody()
	case t.isStart(names.Noscript) && b.opts.NoScripting:
		b.insertElement()
		b.mode = inHeadNoscript
		return done
	case t.kind == startTag && (t.name.In(names.HeadContent) || t.name == names.Noscript):
		return b.startHeadContent()
	case t.isEnd(names.Head):
		b.pop()
		b.mode = afterHead
		return done
	case t.isEnd(names.Template):
		return b.endTemplate()
	case t.isStart(names.Head), t.isEarlyEndTag():
		return b.ignore()
	}
	b.pop()
	return b.reprocessIn(afterHead)
}

// startHeadContent holds the rules of the head that other modes borrow.
func (b *Builder) startHeadContent() result {
	switch name := b.tok.name; {
	case name == names.Template:
		return b.startTemplate()
	case name.In(names.Void):
		if name == names.Base && b.Base == 0 && find(b.tokenAttrs(), names.Href) != nil && !b.stack.hasTemplate() {
			b.Base = ID(len(b.Nodes))
		}
		return b.insertVoid()
	}
	return b.insertRawText()
}

// inHeadNoscript is https://html.spec.whatwg.org/#parsing-main-inheadnoscript.
func (b *Builder) inHeadNoscript() result {
	t := &b.tok
	switch {
	case t.kind == textToken && b.takeSpace((*Builder).insertText):
		return done
	case t.kind == commentToken, t.kind == doctypeToken, t.isStart(names.HTML):
		return b.inBody()
	case t.isEnd(names.Noscript):
		b.pop()
		b.mode = inHead
		return done
	case t.kind == endTag && t.name != names.Br:
		return b.ignore()
	case t.kind == startTag:
		switch t.name {
		case names.Basefont, names.Bgsound, names.Link, names.Meta, names.Noframes, names.Style:
			return b.startHeadContent()
		case names.Head, names.Noscript:
			return b.ignore()
		}
	}
	b.pop()
	return b.reprocessIn(inHead)
}

// afterHead is https://html.spec.whatwg.org/#the-after-head-insertion-mode.
func (b *Builder) afterHead() result {
	switch t := &b.tok; {
	case t.kind == textToken && b.takeSpace((*Builder).insertText):
		return done
	case t.kind == commentToken, t.kind == doctypeToken, t.isStart(names.HTML), t.isEnd(names.Template):
		return b.inBody()
	case t.isStart(names.Body):
		b.insertElement()
		b.framesetOK, b.mode = false, inBody
		return done
	case t.isStart(names.Frameset):
		b.insertElement()
		b.mode = inFrameset
		return done
	case t.kind == startTag && t.name.In(names.HeadContent):
		b.push(b.head)
		b.startHeadContent()
		b.removeOpen(b.head)
		return done
	case t.isStart(names.Head), t.isEarlyEndTag():
		return b.ignore()
	}
	b.insertImplied(names.Body)
	return b.reprocessIn(inBody)
}

// inText is https://html.spec.whatwg.org/#parsing-main-incdata.
func (b *Builder) inText() result {
	switch b.tok.kind {
	case textToken:
		return b.insertTextAs(rawContext(b.current().name))
	case endOfFile:
		b.reportAt(LeftOpen, b.Nodes[b.pop()])
		return b.reprocessIn(b.originalMode)
	}
	b.pop()
	b.mode = b.originalMode
	return done
}
