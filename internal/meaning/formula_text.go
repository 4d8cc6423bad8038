package meaning

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// maxFormulaDepth bounds the recursion. Below it a formula is only its characters.
const maxFormulaDepth = 32

// A formula writes MathML as one line, such as "x^2+(a+b)/c".
type formula struct{ *tree.Document }

// appendRow appends a node and those that follow it.
func (f formula) appendRow(dst []byte, id tree.ID, depth int) []byte {
	for ; id != 0; id = f.Nodes[id].Next {
		dst = f.appendNode(dst, id, depth)
	}
	return dst
}

// operators stand before the second and the third child.
var operators = map[names.Name][2]string{
	names.Msup: {"^"}, names.Msub: {"_"}, names.Msubsup: {"_", "^"}, names.Munder: {"_"}, names.Munderover: {"_", "^"}, names.Mfrac: {"/"}, names.Mroot: {"^1/"},
}

func (f formula) appendNode(dst []byte, id tree.ID, depth int) []byte {
	n := &f.Nodes[id]
	switch {
	case n.IsText():
		if parent := &f.Nodes[n.Parent]; parent.Name == names.Mtext || !parent.Name.IsMathText() && ascii.Trim(f.RawText(n)) != "" {
			return f.AppendText(dst, n)
		}
		return append(dst, strings.TrimFunc(f.Text(n), func(r rune) bool { return ascii.IsSpace(r) || '\u2061' <= r && r <= '\u2064' })...)
	case !isDrawn(n):
		return dst
	case depth > maxFormulaDepth:
		return f.appendFlat(dst, id)
	case n.Name == names.Msqrt:
		return group(f.appendRow(append(dst, "√"...), n.First, depth+1), len(dst)+len("√"))
	case n.SeparatesWords() || n.Name == names.Mspace:
		return append(f.appendRow(append(dst, ' '), n.First, depth+1), ' ')
	}
	between, ok := operators[n.Name]
	if !ok {
		return f.appendRow(dst, n.First, depth+1)
	}
	count := 0
	for child := n.First; child != 0; child = f.Nodes[child].Next {
		if f.Nodes[child].Kind != tree.Element {
			dst = f.appendNode(dst, child, depth+1)
			continue
		}
		if 0 < count && count <= len(between) {
			dst = append(dst, between[count-1]...)
		}
		start := len(dst)
		dst = f.appendNode(dst, child, depth+1)
		if count > 0 || n.Name == names.Mfrac || n.Name == names.Mroot {
			dst = group(dst, start)
		}
		count++
	}
	return dst
}

func isDrawn(n *tree.Node) bool {
	return n.Kind == tree.Element && n.Flags&tree.Dropped == 0 && !n.IsNeverDrawn() && !floor.HidesContent(n.Name) && n.Name != names.Mphantom
}

func (f formula) appendFlat(dst []byte, top tree.ID) []byte {
	for id, leave := f.Step(top, true); id != top; id, leave = f.Step(id, !leave && isDrawn(&f.Nodes[id])) {
		if f.Nodes[id].IsText() {
			dst = f.AppendText(dst, &f.Nodes[id])
		}
	}
	return dst
}

// group puts brackets around text from start, unless it is one term.
func group(text []byte, start int) []byte {
	if isOneTerm(string(text[start:])) {
		return text
	}
	return append(slices.Insert(text, start, '('), ')')
}

// isOneTerm reports whether text is one number, word or sign.
func isOneTerm(text string) bool {
	return utf8.RuneCountInString(text[:min(len(text), 8)]) <= 1 ||
		!strings.ContainsFunc(strings.TrimLeft(text, "-−"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' })
}
