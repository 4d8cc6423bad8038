package tree

import "github.com/htmlsieve/htmlsieve/internal/names"

func (b *Builder) startTemplate() result {
	b.insertElement()
	b.pushMarker()
	b.templates = append(b.templates, inTemplate)
	b.framesetOK, b.mode = false, inTemplate
	return done
}

func (b *Builder) endTemplate() result {
	if !b.stack.hasTemplate() {
		return b.ignore()
	}
	b.closeAt(b.stack.index(names.Template))
	b.clearToMarker()
	b.templates = b.templates[:len(b.templates)-1]
	b.resetMode()
	return done
}

// inTemplate is https://html.spec.whatwg.org/#parsing-main-intemplate.
func (b *Builder) inTemplate() result {
	t := &b.tok
	switch {
	case t.kind == endOfFile:
		if !b.stack.hasTemplate() {
			return b.stop()
		}
		b.reportAt(LeftOpen, b.Nodes[b.stack.entries[b.stack.index(names.Template)].id])
		b.endTemplate()
		return reprocess
	case t.kind == endTag && t.name != names.Template:
		return b.ignore()
	case t.kind != startTag, t.name.In(names.HeadContent):
		return b.inBody()
	}
	next := inBody
	switch {
	case t.name == names.Col:
		next = inColumnGroup
	case t.name == names.Tr:
		next = inTableBody
	case t.name.In(names.Cell):
		next = inRow
	case t.name.In(names.TablePart):
		next = inTable
	}
	b.templates[len(b.templates)-1] = next
	return b.reprocessIn(next)
}
