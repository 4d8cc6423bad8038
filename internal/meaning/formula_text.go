package meaning

import (
	"bytes"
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
	for previous := len(dst); id != 0; id = f.Nodes[id].Next {
		start := len(dst)
		if dst = f.appendNode(dst, id, depth); len(dst) == start {
			continue
		}
		if wouldJoin(dst[previous:start], dst[start:]) {
			dst = slices.Insert(dst, start, ' ')
		}
		previous = start
	}
	return dst
}

// wouldJoin reports whether two terms would read as another, as 3 and 1/2 do.
func wouldJoin(left, right []byte) bool {
	last, _ := utf8.DecodeLastRune(left)
	first, _ := utf8.DecodeRune(right)
	return isAlphanumeric(last) && isAlphanumeric(first) &&
		(unicode.IsDigit(last) && unicode.IsDigit(first) || bytes.ContainsAny(left, "/^_√") || bytes.ContainsRune(right, '/'))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// operators stand before the second and the third child.
var operators = map[names.Name][2]string{
	names.Msup: {"^"}, names.Msub: {"_"}, names.Msubsup: {"_", "^"}, names.Munder: {"_"}, names.Munderover: {"_", "^"}, names.Mfrac: {"/"}, names.Mroot: {"^(1/"},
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
		if count > 0 || n.Name == names.Mfrac || bytes.ContainsAny(dst[start:], "+-−/^√") {
			dst = group(dst, start)
		}
		count++
	}
	if n.Name == names.Mroot && count > 1 {
		dst = append(dst, ')')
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

// isOneTerm reports whether text is one number or character, or is in brackets.
func isOneTerm(text string) bool {
	inner, opens := strings.CutPrefix(text, "(")
	return opens && strings.IndexAny(inner, "()") == len(inner)-1 || utf8.RuneCountInString(text[:min(len(text), 8)]) <= 1 ||
		strings.Trim(strings.TrimLeft(text, "+-−"), "0123456789.") == ""
}
