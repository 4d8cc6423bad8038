package lint

import (
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
)

// A reading is the source as one parser builds it. Script can hide from the
// sanitizer's own: in a noscript element, and around a frameset.
type reading struct {
	*Linter
	doc *tree.Document
	// repaired is set if this parser mends anything.
	repaired *bool
}

// Source reports the script in a built document, before any stage changes it.
func (l *Linter) Source(bounds limits.Limits) {
	own := reading{Linter: l, doc: l.doc}
	var noscripts []*tree.Node
	for n := range l.doc.Elements {
		own.findThreats(Place{Element: n})
		if n.Name == names.Noscript && n.NS == names.InHTML && n.First != 0 {
			noscripts = append(noscripts, n)
		}
	}
	l.findHiddenScript()
	if len(noscripts) == 0 && !l.hasFrameset {
		return
	}

	// Other readings have budgets of their own, so that Lint refuses no more than HTML does.
	src, context := l.doc.Source, tree.Options{Context: "div", NoScripting: true}
	var account budget.Budget
	account.Reset(bounds, src)
	spills := false
	for _, n := range noscripts {
		text := l.doc.Nodes[n.First].Span
		context.Start = int(text.Start)
		spills = l.read(src[:text.End], context, &account) || spills
		if !account.OK() {
			own.threat(diag.UnreadNoscript, Place{Element: n}, extent(diag.UnreadNoscript, n), diag.Detail{})
		}
	}
	for _, opts := range []tree.Options{{Context: "div", NoScripting: true}, {Context: "div"}, {NoScripting: true}, {}} {
		// A page and a fragment differ only in whether a frameset counts.
		isOwnShape := l.doc.Fragment == (opts.Context != "")
		if opts.NoScripting && spills && (isOwnShape || l.hasFrameset) || !opts.NoScripting && !isOwnShape && l.hasFrameset {
			account.Reset(bounds, src)
			if l.read(src, opts, &account); !account.OK() {
				// What lies past the limit was not checked, so it cannot be called safe.
				l.Note(diag.Unread, Place{}, tree.Span{Start: int32(account.Err().Offset), End: int32(len(src))})
			}
		}
	}
}

// read reports the script that another parser finds. It returns whether that
// parser could end in another state than it began in.
func (l *Linter) read(src string, opts tree.Options, account *budget.Budget) (spills bool) {
	if l.other == nil {
		l.other = tree.NewBuilder()
	}
	r := reading{l, &l.other.Document, &spills}
	opts.Reporter = r
	l.other.Build(src, opts, account)
	for n := range r.doc.Elements {
		r.findThreats(Place{Element: n})
	}
	spills = spills || l.other.LeftOpen()
	l.other.Release()
	return spills
}

// Repaired implements [tree.Reporter].
func (r reading) Repaired(kind tree.Repair, at *tree.Node) {
	*r.repaired = *r.repaired || kind != tree.DuplicateAttribute
	if makesNoNode(kind) {
		r.findThreats(Place{Element: at})
	}
}

// makesNoNode reports whether a tag with this repair is missing from the tree.
// A page may give it a place, add its attributes to the page's body, or finish it.
func makesNoNode(kind tree.Repair) bool {
	return kind == tree.StrayTag || kind == tree.IgnoredTag || kind == tree.DocumentTag || kind == tree.CutOffTag
}

// translate returns a place in terms of the Linter's own document, which numbers names differently.
func (r reading) translate(at Place) Place {
	own, n := r.Linter.doc, *at.Element
	n.Name, n.Attrs, n.First, n.Next = own.Names.Intern(r.doc.Name(n.Name)), tree.Span{}, 0, 0
	at.Element = &n
	if at.Attr != nil {
		at.Attr = &tree.Attr{Name: own.Names.Intern(r.doc.Name(at.Attr.Name)), Span: at.Attr.Span, Value: at.Attr.Value}
	}
	return at
}
