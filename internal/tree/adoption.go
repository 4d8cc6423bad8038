package tree

import (
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// adoptionAgency closes the formatting element with the name:
// https://html.spec.whatwg.org/#adoption-agency-algorithm.
func (b *Builder) adoptionAgency(name names.Name) result {
	if cur := b.current(); cur.name == name && b.Nodes[cur.id].Flags&listed == 0 {
		b.pop()
		return done
	}
	for round := 0; round < 8 && b.budget.OK(); round++ {
		i := b.findFormatting(name)
		if i < 0 {
			return b.anyOtherEndTag()
		}
		at := b.Nodes[b.formatting[i].id].open - 1
		if at >= 0 && at < b.stack.scope() {
			return b.ignore()
		}
		if round == 0 && (at != b.stack.len()-1 || b.tok.kind == startTag) {
			b.report(Misnested)
		}
		if at < b.current().special && at >= 0 {
			b.adopt(at)
			continue
		}
		if b.unlist(i); at >= 0 {
			b.closeAt(at)
		}
		break
	}
	return done
}

// adopt moves the first special element above the formatting element at index
// at out of it, and reopens the formatting inside.
func (b *Builder) adopt(at int32) {
	formattingID := b.stack.entries[at].id
	furthest := at + 1
	for b.stack.entries[furthest].special != furthest {
		furthest++
	}
	b.lift(furthest)
	block := b.pop()
	above := len(b.lifted)
	b.lifted = append(b.lifted, 0, block) // The 0 is the place of the new formatting element.

	last, bookmark := block, ID(0)
	for count := 1; b.stack.len() > at+1 && b.budget.OK(); count++ {
		id := b.pop()
		if b.Nodes[id].Flags&listed == 0 {
			continue
		}
		i := b.indexOfListed(id)
		if count > 3 {
			b.unlist(i)
			continue
		}
		id = b.cloneListed(i)
		if last == block {
			bookmark = id
		}
		b.lifted = append(b.lifted, id)
		b.Detach(last)
		b.Insert(id, 0, last)
		last = id
	}
	if !b.budget.OK() {
		b.lifted = b.lifted[:0]
		return
	}
	b.pop()
	b.Detach(last)
	b.place(last, b.current())

	i := b.indexOfListed(formattingID)
	clone := b.cloneListed(i)
	b.moveChildren(block, clone)
	b.Insert(block, 0, clone)
	if bookmark != 0 {
		f := b.formatting[i]
		b.formatting = slices.Delete(b.formatting, i, i+1)
		b.formatting = slices.Insert(b.formatting, b.indexOfListed(bookmark)+1, f)
	}
	b.lifted[above] = clone
	b.lower()
}

// closeActiveLink closes the link that a new <a> would be inside.
func (b *Builder) closeActiveLink() {
	i := b.findFormatting(names.A)
	if i < 0 {
		return
	}
	id := b.formatting[i].id
	if open := b.Nodes[id].open; open == 0 || open > b.stack.scope() {
		b.adoptionAgency(names.A)
	} else {
		b.report(Misnested)
	}
	if b.Nodes[id].Flags&listed != 0 {
		b.unlist(b.indexOfListed(id))
	}
	b.removeOpen(id)
}
