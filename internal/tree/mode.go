package tree

import "github.com/htmlsieve/htmlsieve/internal/names"

// mode is https://html.spec.whatwg.org/#insertion-mode.
type mode uint8

const (
	initial mode = iota
	beforeHTML
	beforeHead
	inHead
	inHeadNoscript
	afterHead
	inBody
	inText
	inTable
	inTableText
	inCaption
	inColumnGroup
	inTableBody
	inRow
	inCell
	inTemplate
	afterBody
	inFrameset
	afterFrameset
	afterAfterBody
	afterAfterFrameset
)

// A result says whether the token is used up.
type result bool

const (
	done      result = true
	reprocess result = false
)

var modes = [...]func(*Builder) result{
	initial:            (*Builder).initial,
	beforeHTML:         (*Builder).beforeHTML,
	beforeHead:         (*Builder).beforeHead,
	inHead:             (*Builder).inHead,
	inHeadNoscript:     (*Builder).inHeadNoscript,
	afterHead:          (*Builder).afterHead,
	inBody:             (*Builder).inBody,
	inText:             (*Builder).inText,
	inTable:            (*Builder).inTable,
	inTableText:        (*Builder).inTableText,
	inCaption:          (*Builder).inCaption,
	inColumnGroup:      (*Builder).inColumnGroup,
	inTableBody:        (*Builder).inTableBody,
	inRow:              (*Builder).inRow,
	inCell:             (*Builder).inCell,
	inTemplate:         (*Builder).inTemplate,
	afterBody:          (*Builder).afterBody,
	inFrameset:         (*Builder).inFrameset,
	afterFrameset:      (*Builder).afterFrameset,
	afterAfterBody:     (*Builder).afterAfterBody,
	afterAfterFrameset: (*Builder).afterAfterFrameset,
}

// dispatch is https://html.spec.whatwg.org/#tree-construction-dispatcher.
func (b *Builder) dispatch() result {
	if b.stack.foreign && b.tokenIsForeign() && b.inForeignContent() == done {
		return done
	}
	if b.mode == inBody {
		return b.inBody()
	}
	return modes[b.mode](b)
}

// reprocessIn switches to m and hands it the token.
func (b *Builder) reprocessIn(m mode) result {
	b.mode = m
	return reprocess
}

// resetMode is https://html.spec.whatwg.org/#reset-the-insertion-mode-appropriately.
func (b *Builder) resetMode() {
	i := b.stack.last(names.Td, names.Th, names.Tr, names.Tbody, names.Thead, names.Tfoot, names.Caption,
		names.Colgroup, names.Table, names.Template, names.Head, names.Body, names.Frameset)
	name := b.stack.entries[i].name
	if i == 0 && b.Fragment {
		if name = b.context.Name; !b.contextIs(name) {
			name = names.Body
		}
	}
	switch {
	case name.In(names.Cell) && i > 0:
		b.mode = inCell
	case name == names.Tr:
		b.mode = inRow
	case name.In(names.TableSection):
		b.mode = inTableBody
	case name == names.Caption:
		b.mode = inCaption
	case name == names.Colgroup:
		b.mode = inColumnGroup
	case name == names.Table:
		b.mode = inTable
	case name == names.Template:
		b.mode = b.templates[len(b.templates)-1]
	case name == names.Head && i > 0:
		b.mode = inHead
	case name == names.Frameset:
		b.mode = inFrameset
	case name == names.HTML && b.head == 0:
		b.mode = beforeHead
	case name == names.HTML:
		b.mode = afterHead
	default:
		b.mode = inBody
	}
}
