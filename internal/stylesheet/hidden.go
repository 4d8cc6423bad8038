package stylesheet

import (
	"bytes"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// visibility is what the rules for a wide screen say of which elements show.
// No selector is matched, so an element that may show is taken to.
type visibility struct {
	// hidden holds the selectors, such as ".a" and "p#b", that a rule hides.
	hidden map[string]bool
	// shown holds the classes and ids, such as ".a", at the end of any other rule on display.
	shown map[string]bool
}

func (v *visibility) noteHidden(selectors, block []byte) {
	if !bytes.Contains(block, []byte("display")) && !bytes.Contains(block, []byte("visibility")) {
		return
	}
	if v.hidden == nil {
		v.hidden, v.shown = map[string]bool{}, map[string]bool{}
	}
	hides := css.Hides(string(block))
	for selector := range strings.SplitSeq(strings.ReplaceAll(string(selectors), scopeMark, ""), ",") {
		if last := strings.LastIndexAny(selector, ".#"); hides {
			v.hidden[selector] = true
		} else if last >= 0 {
			name, _, _ := strings.Cut(selector[last:], ":")
			v.shown[name] = true
		}
	}
}

// Hides reports whether a rule for just a class or the id of n hides it on a wide screen.
func (b *Builder) Hides(n *tree.Node) bool {
	if len(b.hidden) == 0 {
		return false
	}
	var selectors []string
	if a := b.Doc.Find(n, names.ID); a != nil {
		selectors = append(selectors, "#"+prefixed(b.IDPrefix, b.Doc.Value(a)))
	}
	if a := b.Doc.Find(n, names.Class); a != nil {
		for _, class := range ascii.Fields(b.Doc.Value(a)) {
			selectors = append(selectors, "."+prefixed(ClassPrefix, class))
		}
	}
	return slices.ContainsFunc(selectors, func(s string) bool { return b.hidden[s] || n.Name < names.Known && b.hidden[n.Name.String()+s] }) &&
		!slices.ContainsFunc(selectors, func(s string) bool { return b.shown[s] }) &&
		!strings.Contains(b.Doc.Keyword(n, names.Style), "display")
}
