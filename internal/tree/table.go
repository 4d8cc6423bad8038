package tree

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// clearTo is "clear the stack back to" a table, table body or row context.
func (b *Builder) clearTo(of ...names.Name) {
	b.closeAbove(max(b.stack.last(of...), b.stack.index(names.Template)))
}

// isIgnoredInTable reports whether the token is an end tag that every table
// mode ignores, once it has handled its own.
func (t *token) isIgnoredInTable() bool {
	return t.kind == endTag && (t.name.In(names.TablePart) || t.name == names.Body || t.name == names.HTML)
}

// inTable is https://html.spec.whatwg.org/#parsing-main-intable.
func (b *Builder) inTable() result {
	switch t := &b.tok; {
	case t.kind == textToken && (b.current().name.In(names.Foster) || b.current().name == names.Template || b.atTableContext()):
		// Only an ignored "</>", or markup that is shown as text, can join more text to this.
		if skipSpace(b.Source[:t.End], int(t.Start)) == int(t.End) && b.opts.Literal == nil && !strings.HasPrefix(b.Source[t.End:], "</>") {
			b.insertText()
			b.Nodes[len(b.Nodes)-1].Flags |= Blank
			return done
		}
		b.originalMode = b.mode
		return b.reprocessIn(inTableText)
	case t.kind == commentToken, t.kind == doctypeToken, t.kind == endOfFile, t.isEnd(names.Template):
		return b.inBody()
	case t.kind == startTag && t.name.In(names.TablePart):
		return b.startTablePart()
	case t.isStart(names.Table), t.isEnd(names.Table):
		i := b.stack.inTableScope(names.Table)
		if i == 0 {
			return b.ignoreStray(b.stack.tableScope())
		}
		if t.kind == endTag {
			b.closeAt(i)
		} else {
			b.closeAbove(i - 1)
		}
		b.resetMode()
		return t.kind == endTag
	case t.isIgnoredInTable():
		return b.ignoreStray(b.stack.tableScope())
	case t.isStart(names.Style), t.isStart(names.Script), t.isStart(names.Template):
		return b.startHeadContent()
	case t.isStart(names.Input) && b.tokenAttrIs(names.Type, "hidden"):
		return b.insertVoid()
	case t.isStart(names.Form):
		if b.form != 0 || b.stack.hasTemplate() {
			return b.ignore()
		}
		b.form = b.insertLeaf(names.InHTML)
		return done
	}
	return b.fosterInBody()
}

// atTableContext reports whether nothing is open in a fragment of a table.
// Whitespace is then no fault, as in the table itself.
func (b *Builder) atTableContext() bool {
	return b.Fragment && b.stack.len() == 1 && len(b.formatting) == 0
}

func (b *Builder) fosterInBody() result {
	b.foster = true
	r := b.inBody()
	b.foster = false
	return r
}

func (b *Builder) startTablePart() result {
	b.clearTo(names.Table)
	switch b.tok.name {
	case names.Caption:
		b.pushMarker()
		b.mode = inCaption
	case names.Colgroup:
		b.mode = inColumnGroup
	case names.Col:
		b.insertImplied(names.Colgroup)
		return b.reprocessIn(inColumnGroup)
	case names.Td, names.Th, names.Tr:
		b.insertImplied(names.Tbody)
		return b.reprocessIn(inTableBody)
	default:
		b.mode = inTableBody
	}
	b.insertElement()
	return done
}

// inTableText is https://html.spec.whatwg.org/#parsing-main-intabletext.
func (b *Builder) inTableText() result {
	if b.tok.kind == textToken {
		if !b.textIsAllNUL() {
			b.pending = append(b.pending, b.tok)
		}
		return done
	}
	next, blank := b.tok, true
	for _, b.tok = range b.pending {
		blank = blank && b.isBlank()
	}
	for _, b.tok = range b.pending {
		switch {
		case !b.budget.OK():
		case blank:
			b.insertText()
		default:
			b.fosterInBody()
		}
	}
	b.tok, b.pending = next, b.pending[:0]
	return b.reprocessIn(b.originalMode)
}

// inCaption is https://html.spec.whatwg.org/#parsing-main-incaption.
func (b *Builder) inCaption() result {
	switch t := &b.tok; {
	case t.isEnd(names.Caption), t.isEnd(names.Table), t.kind == startTag && t.name.In(names.TablePart):
		i := b.stack.inTableScope(names.Caption)
		if i == 0 {
			return b.ignoreStray(b.stack.tableScope())
		}
		b.closeAt(i)
		b.clearToMarker()
		b.mode = inTable
		return result(t.isEnd(names.Caption))
	case t.isIgnoredInTable():
		return b.ignore()
	}
	return b.inBody()
}

// inColumnGroup is https://html.spec.whatwg.org/#parsing-main-incolgroup.
func (b *Builder) inColumnGroup() result {
	t := &b.tok
	switch {
	case t.kind == textToken && b.takeSpace((*Builder).insertText):
		return done
	case t.kind == commentToken, t.kind == doctypeToken, t.kind == endOfFile, t.isStart(names.HTML), t.name == names.Template:
		return b.inBody()
	case t.isStart(names.Col):
		return b.insertVoid()
	case t.kind == textToken && b.current().name != names.Colgroup:
		return b.keepOnlySpace((*Builder).insertText)
	case t.isEnd(names.Col), b.current().name != names.Colgroup:
		return b.ignore()
	}
	b.pop()
	b.mode = inTable
	return result(t.isEnd(names.Colgroup))
}

// inTableBody is https://html.spec.whatwg.org/#parsing-main-intbody.
func (b *Builder) inTableBody() result {
	t := &b.tok
	var i int32
	switch {
	case t.isStart(names.Tr):
		b.clearTo(names.Tbody, names.Tfoot, names.Thead)
		b.insertElement()
		b.mode = inRow
		return done
	case t.kind == startTag && t.name.In(names.Cell):
		b.clearTo(names.Tbody, names.Tfoot, names.Thead)
		b.insertImplied(names.Tr)
		return b.reprocessIn(inRow)
	case t.kind == endTag && t.name.In(names.TableSection):
		i = b.stack.inTableScope(t.name)
	case t.kind == startTag && t.name.In(names.TablePart), t.isEnd(names.Table):
		i = b.stack.inTableScope(names.Tbody, names.Tfoot, names.Thead)
	default:
		return b.inTable()
	}
	if i == 0 {
		return b.ignoreStray(b.stack.tableScope())
	}
	b.closeAt(i)
	b.mode = inTable
	return result(t.kind == endTag && t.name != names.Table)
}

// inRow is https://html.spec.whatwg.org/#parsing-main-intr.
func (b *Builder) inRow() result {
	t := &b.tok
	switch {
	case t.kind == startTag && t.name.In(names.Cell):
		b.clearTo(names.Tr)
		b.insertElement()
		b.pushMarker()
		b.mode = inCell
		return done
	case t.kind == endTag && t.name.In(names.TableSection):
		if b.stack.inTableScope(t.name) == 0 {
			return b.ignoreStray(b.stack.tableScope())
		}
	case t.isEnd(names.Tr), t.isEnd(names.Table), t.kind == startTag && t.name.In(names.TablePart):
	default:
		return b.inTable()
	}
	i := b.stack.inTableScope(names.Tr)
	if i == 0 {
		return b.ignoreStray(b.stack.tableScope())
	}
	b.closeAt(i)
	b.mode = inTableBody
	return result(t.isEnd(names.Tr))
}

// inCell is https://html.spec.whatwg.org/#parsing-main-intd.
func (b *Builder) inCell() result {
	t := &b.tok
	switch {
	case t.kind == endTag && t.name.In(names.Cell|names.Foster):
		if b.stack.inTableScope(t.name) == 0 {
			return b.ignoreStray(b.stack.tableScope())
		}
	case t.kind == startTag && t.name.In(names.TablePart):
	case t.isIgnoredInTable():
		return b.ignore()
	default:
		return b.inBody()
	}
	b.closeAt(b.stack.last(names.Td, names.Th))
	b.clearToMarker()
	b.mode = inRow
	return result(t.kind == endTag && t.name.In(names.Cell))
}
