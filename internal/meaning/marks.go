package meaning

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// Text without its tags can say something else: 10<sup>6</sup> is not 106. The
// marks that people type in plain text take their place.

// maxSteps bounds the search for the text at the edge of an element.
const maxSteps = 16

var ordinalEndings = strings.Fields("st nd rd th er re ère ème º ª")

// MarkAll puts marks in the whole tree, for plain text.
func (k *Keeper) MarkAll() {
	// Inner elements come first, so that none takes the marks of another for its text.
	for id := tree.ID(len(k.doc.Nodes)) - 1; id > tree.Root; id-- {
		if n := &k.doc.Nodes[id]; n.Kind == tree.Element && n.NS == names.InHTML && n.Flags&tree.Unwrapped == 0 {
			s := k.StyleOf(n)
			k.mark(id, emphasisOf(n)&^s.Off|s.On, true)
		}
	}
}

// mark marks an element. Unless always is set, as it is not for HTML, that is
// only a ruby reading, and what would join two numbers into another.
func (k *Keeper) mark(id tree.ID, e Emphasis, always bool) {
	n := k.doc.Nodes[id]
	if e&(Struck|Superscript|Subscript) == 0 && n.Name != names.Rt {
		return
	}
	first, last := k.edge(n.First, id, true), k.edge(n.Last, id, false)
	if first == 0 || last == 0 {
		return
	}
	text := strings.TrimSpace(k.head(first))
	start, _ := utf8.DecodeRuneInString(text)
	before := k.lastRune(k.edge(n.Prev, n.Parent, false))
	after, _ := utf8.DecodeRuneInString(k.head(k.edge(n.Next, n.Parent, true)))
	joinsNumbers := unicode.IsDigit(before) && unicode.IsDigit(start)

	var open, end string
	switch {
	case n.Name == names.Rt:
		if k.doc.Nodes[k.neighbour(&n, false)].Name != names.Rp {
			open, end = "(", ")"
		}
	case e&Struck != 0:
		if always || joinsNumbers || unicode.IsDigit(k.lastRune(last)) && unicode.IsDigit(after) {
			open, end = "~~", "~~"
		}
	case n.Name.In(names.Block) || !always && !joinsNumbers:
	case e&Superscript != 0:
		isValue := isAlphanumeric(start) || strings.ContainsRune("+-−(", start)
		if isValue && (!unicode.IsDigit(before) || !slices.Contains(ordinalEndings, text)) {
			open = "^"
		}
	case joinsNumbers || unicode.IsLetter(before) && unicode.IsLetter(start):
		open = "_" // H2O needs none.
	}
	isWord := strings.TrimFunc(text, unicode.IsLetter) == ""
	if open != "" && end == "" && (first != last || !isOneTerm(text) && !isWord || after < utf8.RuneSelf && isAlphanumeric(after)) {
		open, end = open+"(", ")"
	}
	if open != "" {
		k.doc.Insert(k.doc.Nodes[first].Parent, first, k.doc.NewText(open, n.Span))
	}
	if end != "" {
		k.doc.Insert(k.doc.Nodes[last].Parent, k.doc.Nodes[last].Next, k.doc.NewText(end, n.Span))
	}
}

// edge returns the first or the last text that is not blank, from a child of top on, or 0.
func (k *Keeper) edge(id, top tree.ID, forward bool) tree.ID {
	for steps := 0; id != 0 && steps < maxSteps; steps++ {
		n := &k.doc.Nodes[id]
		if n.IsText() && !k.isBlank(n) {
			return id
		}
		inner := n.Last
		if forward {
			inner = n.First
		}
		if inner != 0 && !n.Name.In(names.RawText) {
			id = inner
			continue
		}
		for id = next(n, forward); id == 0 && n.Parent != top; id = next(n, forward) {
			n = &k.doc.Nodes[n.Parent]
		}
	}
	return 0
}

// neighbour returns the nearest sibling on one side of n, past white space.
func (k *Keeper) neighbour(n *tree.Node, forward bool) tree.ID {
	id := next(n, forward)
	if n = &k.doc.Nodes[id]; k.isBlank(n) {
		return next(n, forward)
	}
	return id
}

func next(n *tree.Node, forward bool) tree.ID {
	if forward {
		return n.Next
	}
	return n.Prev
}

// edgeBytes is how much of a text is read, since nested elements share it.
const edgeBytes = 64

// head returns the start of a text.
func (k *Keeper) head(id tree.ID) string {
	if id == 0 {
		return ""
	}
	n := k.doc.Nodes[id]
	n.End = min(n.End, n.Start+edgeBytes)
	text := k.doc.Text(&n)
	return text[:min(len(text), edgeBytes)]
}

func (k *Keeper) lastRune(id tree.ID) rune {
	if id == 0 {
		return 0
	}
	n := k.doc.Nodes[id]
	n.Start = max(n.Start, n.End-edgeBytes)
	r, _ := utf8.DecodeLastRuneInString(k.doc.Text(&n))
	return r
}

func (k *Keeper) isBlank(n *tree.Node) bool {
	return n.Kind == tree.Text && n.End-n.Start <= edgeBytes && ascii.Trim(k.doc.RawText(n)) == ""
}
