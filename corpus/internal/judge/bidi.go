package judge

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// isInline reports whether text of the page may follow a context element on its line.
func isInline(context string) bool {
	apart := context == "bdi" || context == "option" || context == "optgroup"
	return !apart && !slices.Contains(blockElements, context) && !slices.Contains(tableElements, context) &&
		!slices.Contains(replacedElements, context)
}

// leavesBidiOpen reports whether an embedding, override or isolate is open at the
// end of root: https://www.unicode.org/reports/tr9/#Explicit_Levels_and_Directions.
func leavesBidiOpen(root *html.Node) bool {
	var b bidiStack
	b.children(root)
	return len(b.open) > 0
}

const (
	embeddings = "\u202a\u202b\u202d\u202e"
	isolates   = "\u2066\u2067\u2068"
	pdf, pdi   = '\u202c', '\u2069'
)

type bidiStack struct {
	open     []bool // whether each is an isolate
	isolates int
}

func (b *bidiStack) children(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch n.Type {
		case html.TextNode:
			b.read(n.Data)
		case html.ElementNode:
			b.element(n)
		}
	}
}

func (b *bidiStack) element(n *html.Node) {
	e := newElement(n)
	restyled := e.style.of("display", "all", "float", "position") != nil || hasAttr(n, "hidden")
	switch {
	case !restyled && (isHTML(n, "br", "table") || n.Data != "button" && isHTML(n, blockElements...)):
		*b = bidiStack{} // The paragraph ends.
	case !restyled && (n.Namespace != "" || isHTML(n, "button", "template", "rp") || e.isReplaced()):
		// Its text is not in the line.
	case restyled || isHTML(n, "rt", "dialog", "datalist", "title", "style"):
		// Its text may be in the line or not, so it may open a control but closes none.
		var inner bidiStack
		inner.children(n)
		b.open, b.isolates = append(b.open, inner.open...), b.isolates+inner.isolates
	case isHTML(n, "bdi", "bdo", "output") || hasAttr(n, "dir"):
		// Browsers isolate it with these same controls, which its text can take or close.
		b.read("\u2068")
		b.children(n)
		b.read(string(pdi))
	default:
		b.children(n)
	}
}

func (b *bidiStack) read(text string) {
	for _, r := range text {
		last := len(b.open) - 1
		switch {
		case r < '\u202a':
		case strings.ContainsRune(embeddings, r):
			b.open = append(b.open, false)
		case strings.ContainsRune(isolates, r):
			b.open = append(b.open, true)
			b.isolates++
		case r == pdf && last >= 0 && !b.open[last]:
			b.open = b.open[:last]
		case r == pdi && b.isolates > 0:
			for !b.open[last] {
				last--
			}
			b.open = b.open[:last]
			b.isolates--
		}
	}
}
