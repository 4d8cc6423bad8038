package tree

import "github.com/htmlsieve/htmlsieve/internal/names"

// afterBody is https://html.spec.whatwg.org/#parsing-main-afterbody.
func (b *Builder) afterBody() result {
	switch t := &b.tok; {
	case t.kind == commentToken:
		return b.appendComment(b.stack.entries[0].id)
	case t.isEnd(names.HTML):
		if !b.Fragment {
			b.mode = afterAfterBody
		}
		return done
	}
	return b.afterAfterBody()
}

// afterAfterBody is https://html.spec.whatwg.org/#the-after-after-body-insertion-mode.
func (b *Builder) afterAfterBody() result {
	switch t := &b.tok; {
	case t.kind == textToken && b.takeSpace((*Builder).inBody):
		return done
	case t.kind == commentToken:
		return b.appendComment(Root)
	case t.kind == doctypeToken, t.kind == endOfFile, t.isStart(names.HTML):
		return b.inBody()
	}
	return b.reprocessIn(inBody)
}

// inFrameset is https://html.spec.whatwg.org/#parsing-main-inframeset.
func (b *Builder) inFrameset() result {
	switch t := &b.tok; {
	case t.isStart(names.Frameset):
		b.insertElement()
		return done
	case t.isEnd(names.Frameset) && b.stack.len() > 1:
		if b.pop(); !b.Fragment && b.current().name != names.Frameset {
			b.mode = afterFrameset
		}
		return done
	case t.isStart(names.Frame):
		return b.insertVoid()
	case t.isEnd(names.HTML):
		return b.ignore()
	}
	return b.afterFrameset()
}

// afterFrameset is https://html.spec.whatwg.org/#parsing-main-afterframeset.
func (b *Builder) afterFrameset() result {
	switch t := &b.tok; {
	case t.kind == textToken:
		return b.keepOnlySpace((*Builder).insertText)
	case t.kind == commentToken:
		return b.insertComment()
	case t.isEnd(names.HTML):
		b.mode = afterAfterFrameset
		return done
	}
	return b.afterAfterFrameset()
}

// afterAfterFrameset is https://html.spec.whatwg.org/#the-after-after-frameset-insertion-mode.
func (b *Builder) afterAfterFrameset() result {
	switch t := &b.tok; {
	case t.kind == textToken:
		return b.keepOnlySpace((*Builder).inBody)
	case t.kind == commentToken:
		return b.appendComment(Root)
	case t.kind == endOfFile, t.isStart(names.HTML), t.isStart(names.Noframes):
		return b.inBody()
	}
	return b.ignore()
}

// keepOnlySpace hands the whitespace of the current text to use, and ignores the rest.
func (b *Builder) keepOnlySpace(use func(*Builder) result) result {
	if !b.isBlank() {
		b.ignore()
	}
	for b.budget.OK() && !b.takeSpace(use) {
		b.tok.Start++
	}
	return done
}
