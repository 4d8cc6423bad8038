package message

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/escape"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
)

const separator = "<br>"

// join returns the HTML of several parts as one source. What a part leaves open is closed, or it would take in the next.
func join(parts []string, l limits.Limits) (string, error) {
	src := strings.Join(parts, separator)
	if len(parts) < 2 {
		return src, nil
	}
	var account budget.Budget
	account.Reset(l, src)
	doc, start := tree.NewBuilder(), 0
	var edits []splice.Edit
	for _, part := range parts[:len(parts)-1] {
		end := start + len(part)
		c := closer{doc: doc, end: end, cut: end}
		// The separator's "<" is read too: whatever holds it is open.
		doc.Build(src[:end+1], tree.Options{Context: "div", Start: start, SelfClosing: true, Reporter: &c}, &account)
		if !account.OK() {
			return "", account.Err()
		}
		edits = append(append(edits, c.edits...), c.ending())
		doc.Release()
		start = end + len(separator)
	}
	return splice.Apply(src, edits), nil
}

// A closer works out the edits that keep a part to itself.
type closer struct {
	doc *tree.Builder
	// end is that of the part, and cut the start of any tag, comment or doctype that it ends in.
	end, cut int
	// edits are those before the ending.
	edits []splice.Edit
	// reopened are the closed formatting elements that a parser would open again.
	reopened []names.Name
}

// Repaired notes what the tree does not show.
func (c *closer) Repaired(kind tree.Repair, at *tree.Node) {
	start, end := int(at.Start), int(at.End)
	switch {
	case end > c.end && at.Kind != tree.Text:
		c.cut = min(c.cut, start)
	case kind == tree.SelfClosed && at.Name == names.Plaintext,
		(kind == tree.IgnoredTag || kind == tree.StrayTag || kind == tree.DocumentTag) && (at.Name == names.Frameset || at.Name == names.Form):
		// No end tag undoes these: a frameset hides the rest of a document, and a misplaced </form> leaves its form open for good.
		c.edits = append(c.edits, splice.Edit{Start: start, End: end, Text: comment(c.doc.Source[start:end])})
	case kind == tree.SelfClosed: // only as long as no end tag follows
		c.edits = append(c.edits, splice.Edit{Start: end, End: end, Text: c.endTag(at.Name)})
	case kind == tree.LeftOpen && at.Name.In(names.Formatting) && int(at.Outer) <= c.end:
		c.reopened = append(c.reopened, at.Name)
	}
}

func (c *closer) endTag(name names.Name) string { return "</" + c.doc.Name(name) + ">" }

// ending returns the edit of the part's end.
func (c *closer) ending() splice.Edit {
	src, start := c.doc.Source[:c.end], c.cut
	var out []byte
	nodes := c.doc.Nodes[tree.Root+1:]
	// Without their misplaced end tags forms do not nest, so only the outermost is open.
	form := slices.IndexFunc(nodes, func(n tree.Node) bool { return n.HTMLName() == names.Form && int(n.Outer) > c.end })
	for i, n := range slices.Backward(nodes) {
		switch {
		case int(n.Outer) <= c.end:
		case n.Kind == tree.Text && int(n.Start) <= c.end && strings.HasSuffix(src[:n.Start], "<![CDATA["):
			out = append(out, "]]>"...)
		case n.Kind != tree.Element, n.HTMLName() == names.Form && i != form:
		case n.HTMLName() == names.Plaintext:
			start, out = int(n.Start), slices.Concat([]byte("<pre>"), escape.Text(nil, src[n.End:]), out, []byte("</pre>"))
		case n.HTMLName() == names.Script && strings.Contains(src[n.End:], "<!--"):
			out = append(out, "--></script>"...)
		default:
			out = append(out, c.endTag(n.Name)...)
		}
	}
	for _, name := range slices.Backward(c.reopened) {
		out = append(out, c.endTag(name)...)
	}
	if rest := src[c.cut:]; rest != "" {
		out = append(out, comment(rest)...)
	}
	return splice.Edit{Start: start, End: c.end, Text: string(out)}
}

// comment returns markup as a comment, which does nothing, and which a diff still shows.
func comment(markup string) string {
	return "<!--" + strings.ReplaceAll(strings.TrimPrefix(markup, "<!--"), ">", "&gt;") + "-->"
}
