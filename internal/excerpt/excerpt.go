// Package excerpt shortens a text, or a tree by its text, to a number of visible characters.
package excerpt

import (
	"cmp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

const ellipsis = "…"

// maxBytes returns the most that is read for a number of characters. One can
// be of any length, so those that are absurdly long count for several.
func maxBytes(limit int) int { return 32*limit + 256 }

// cutAt returns where text must end for it and an ellipsis to have at most
// limit characters, or -1 if all of it fits. That is after a word, or in a
// script without spaces after any character; or inside a word that is all there is.
func cutAt(text string, limit int) int {
	if len(text) <= limit {
		return -1
	}
	rest, state := text[:textpos.RuneStart(text, min(len(text), maxBytes(limit)))], -1
	offset, atCharacter, atWord := 0, 0, 0
	for count, previous := 0, ' '; rest != ""; count++ {
		var character string
		character, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		r, _ := utf8.DecodeRuneInString(character)
		if count == limit {
			break
		}
		if !unicode.IsSpace(previous) {
			atCharacter = offset
			if unicode.IsSpace(r) || textpos.IsUnspaced(r) || textpos.IsUnspaced(previous) {
				atWord = offset
			}
		}
		offset, previous = offset+len(character), r
	}
	if offset == len(text) {
		return -1
	}
	return cmp.Or(atWord, atCharacter)
}

// Text shortens text in place, and reports whether it had to.
func Text(text []byte, limit int) ([]byte, bool) {
	end := cutAt(string(text[:min(len(text), maxBytes(limit)+utf8.UTFMax)]), limit)
	if end < 0 {
		return text, false
	}
	return append(text[:end], ellipsis...), true
}

// A piece is a text node, and where it starts in the visible text.
type piece struct {
	id    tree.ID
	start int
}

// Tree ends the content of top at the cut, and returns the text in which that
// is, or nil if all of it fits. The content of an unseen element does not count.
func Tree(doc *tree.Document, top tree.ID, limit int, unseen func(*tree.Node) bool) *tree.Node {
	visible, pieces := gather(doc, top, maxBytes(limit), unseen)
	end := cutAt(visible, limit)
	if end < 0 {
		return nil
	}
	last := pieces[max(0, sort.Search(len(pieces), func(i int) bool { return pieces[i].start >= end })-1)]

	// Whitespace was collapsed, so the place in the node is found by what else comes before it.
	text, length := doc.AppendText(nil, &doc.Nodes[last.id]), 0
	for left := end - last.start - strings.Count(visible[last.start:end], " "); left > 0; length++ {
		if !ascii.IsSpace(text[length]) {
			left--
		}
	}
	old := doc.Nodes[last.id]
	id := doc.NewText(string(text[:length])+ellipsis, old.Span)
	doc.Nodes[id].Flags = old.Flags & tree.AfterGap
	doc.Insert(old.Parent, last.id, id)
	for at := id; at != top; at = doc.Nodes[at].Parent {
		doc.Nodes[at].Next, doc.Nodes[doc.Nodes[at].Parent].Last = 0, at
	}
	return &doc.Nodes[id]
}

// gather returns the start of the visible text, in which one space stands for
// any whitespace and for the edge of a block.
func gather(doc *tree.Document, top tree.ID, size int, unseen func(*tree.Node) bool) (string, []piece) {
	var visible, text []byte
	var pieces []piece
	space := false
	for id, leave := doc.Step(top, true); id != top && len(visible) <= size; {
		n := &doc.Nodes[id]
		isElement := n.Kind == tree.Element
		space = space || isElement && n.SeparatesWords() || !leave && n.Flags&tree.AfterGap != 0
		if n.IsText() {
			text = doc.AppendText(text[:0], n)
			for _, c := range text {
				if ascii.IsSpace(c) {
					space = true
					continue
				}
				if space && len(visible) > 0 {
					visible = append(visible, ' ')
				}
				if len(pieces) == 0 || pieces[len(pieces)-1].id != id {
					pieces = append(pieces, piece{id, len(visible)})
				}
				visible, space = append(visible, c), false
			}
		}
		id, leave = doc.Step(id, isElement && !leave && !unseen(n))
	}
	return string(visible), pieces
}
