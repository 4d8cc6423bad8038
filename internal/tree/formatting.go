package tree

import (
	"hash/maphash"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// What the reconstruction limit is charged, in units of one repeated byte.
const (
	// cloneCost is charged for a clone, on top of the bytes of its start tag.
	cloneCost = 48
	// liftCost is charged for each entry that moves in the stack.
	liftCost = 2
	// searchStride is how many entries of the list one unit pays to look at.
	searchStride = 4
	// freeSearch is how far a start tag looks for nothing. Even well-nested
	// markup searches the open elements, and output must never be refused for that.
	freeSearch = 448
)

// A formatted is an entry of https://html.spec.whatwg.org/#list-of-active-formatting-elements.
// The zero value is a marker.
type formatted struct {
	id   ID
	name names.Name
	// digest stands for the attributes in any order. It is 0 until needed.
	digest uint64
}

// The seed is secret, so two sets of attributes cannot be made to collide.
var digestSeed = maphash.MakeSeed()

func (b *Builder) digest(f *formatted) {
	if f.digest == 0 {
		f.digest = 1
		attrs := b.AttrsOf(&b.Nodes[f.id])
		for i := range attrs {
			f.digest += maphash.Comparable(digestSeed, [2]uint64{uint64(attrs[i].Name), maphash.String(digestSeed, b.Value(&attrs[i]))})
		}
	}
}

// chargeSearch charges a search of the list from its end down to index i.
func (b *Builder) chargeSearch(i int) {
	if n := (len(b.formatting) - i) / searchStride; n > 0 {
		b.budget.ChargeReconstruction(n, b.tok.Start)
	}
}

// pushFormatting adds an element to the list, which by the Noah's Ark clause
// holds at most three that are alike.
func (b *Builder) pushFormatting(id ID) {
	f := formatted{id: id, name: b.Nodes[id].Name}
	i, alike := len(b.formatting)-1, 0
	for ; b.listed[f.name] >= 3 && i >= 0 && b.formatting[i].id != 0; i-- {
		other := &b.formatting[i]
		if other.name != f.name {
			continue
		}
		if other.digest == 0 || f.digest == 0 {
			b.digest(other)
			b.digest(&f)
		}
		if other.digest == f.digest {
			if alike++; alike == 3 {
				b.unlist(i)
				break
			}
		}
	}
	b.chargeSearch(i + 1 + freeSearch)
	b.Nodes[id].Flags |= listed
	b.listed[f.name]++
	b.formatting = append(b.formatting, f)
}

func (b *Builder) pushMarker() {
	b.formatting = append(b.formatting, formatted{})
	b.listed[names.None]++
}

func (b *Builder) unlist(i int) {
	b.Nodes[b.formatting[i].id].Flags &^= listed
	b.listed[b.formatting[i].name]--
	if i == len(b.formatting)-1 {
		b.formatting = b.formatting[:i]
	} else {
		b.formatting = slices.Delete(b.formatting, i, i+1)
	}
}

// clearToMarker is https://html.spec.whatwg.org/#clear-the-list-of-active-formatting-elements-up-to-the-last-marker.
func (b *Builder) clearToMarker() {
	for i := len(b.formatting) - 1; i >= 0; i-- {
		id := b.formatting[i].id
		if b.unlist(i); id == 0 {
			return
		}
		b.reportAt(ClosedByOther, b.Nodes[id])
	}
}

// findFormatting returns the index of the last entry with the name after the last marker, or -1.
func (b *Builder) findFormatting(name names.Name) int {
	if b.listed[name] == 0 {
		return -1
	}
	i := len(b.formatting) - 1
	for i >= 0 && b.formatting[i].id != 0 && b.formatting[i].name != name {
		i--
	}
	if b.tok.kind == startTag {
		b.chargeSearch(i + 1 + freeSearch)
	} else {
		b.chargeSearch(i)
	}
	if i >= 0 && b.formatting[i].id == 0 {
		return -1
	}
	return i
}

// indexOfListed returns the index of an element that is in the list.
func (b *Builder) indexOfListed(id ID) int {
	i := len(b.formatting) - 1
	for b.formatting[i].id != id {
		i--
	}
	b.chargeSearch(i)
	return i
}

// cloneListed replaces entry i of the list with a new element for the same tag.
func (b *Builder) cloneListed(i int) ID {
	oldID := b.formatting[i].id
	tag := b.Nodes[oldID].Span
	b.budget.ChargeReconstruction(cloneCost+int(tag.End-tag.Start), b.tok.Start)
	id, n := b.newNode(Element)
	old := &b.Nodes[oldID]
	n.Name, n.Span, n.Attrs, n.Flags = old.Name, tag, old.Attrs, Cloned|listed
	old.Flags = old.Flags&^listed | Cloned
	b.formatting[i].id = id
	return id
}

func (b *Builder) isOpenOrMarker(i int) bool {
	id := b.formatting[i].id
	return id == 0 || b.Nodes[id].open != 0
}

// reconstruct is https://html.spec.whatwg.org/#reconstruct-the-active-formatting-elements.
func (b *Builder) reconstruct() {
	i := len(b.formatting)
	for i > 0 && !b.isOpenOrMarker(i-1) {
		i--
	}
	for ; i < len(b.formatting) && b.budget.OK(); i++ {
		id := b.cloneListed(i)
		b.place(id, b.current())
		b.push(id)
	}
}
