package lint

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

var repairCauses = [...]*diag.Cause{
	tree.StrayTag:           diag.StrayTag,
	tree.IgnoredTag:         diag.IgnoredTag,
	tree.DocumentTag:        diag.DocumentTag,
	tree.ReplacedTag:        diag.ReplacedTag,
	tree.LeftOpen:           diag.LeftOpen,
	tree.ClosedByOther:      diag.ClosedByOther,
	tree.Misnested:          diag.Misnested,
	tree.Fostered:           diag.Fostered,
	tree.NotVoid:            diag.NotVoid,
	tree.SelfClosed:         diag.SelfClosed,
	tree.CutOffTag:          diag.CutOffTag,
	tree.CutOffComment:      diag.CutOffComment,
	tree.DuplicateAttribute: diag.DuplicateAttr,
	tree.ShownAsText:        diag.MarkupEscaped,
}

// Repaired reports what the parser mended. It implements [tree.Reporter].
func (l *Linter) Repaired(kind tree.Repair, at *tree.Node) {
	place := Place{Element: at}
	var x diag.Detail
	if makesNoNode(kind) || kind == tree.ShownAsText {
		reading{Linter: l, doc: l.doc}.findThreats(Place{Element: at, shown: kind == tree.ShownAsText})
	}
	if kind == tree.DocumentTag && (at.Name == names.HTML || at.Name == names.Body) {
		l.hostAttributes(at)
	}
	switch kind {
	case tree.DuplicateAttribute:
		place = Place{Attr: &tree.Attr{Name: at.Name, Span: at.Span}}
	case tree.StrayTag, tree.IgnoredTag, tree.DocumentTag, tree.ReplacedTag, tree.Misnested, tree.Fostered:
		x.X = l.describeToken(at)
	}
	c, span := repairCauses[kind], at.Span
	switch {
	case kind == tree.StrayTag && at.Name.In(names.TablePart):
		c = diag.StrayTablePart
	case kind == tree.ReplacedTag && at.Name == names.P:
		c = diag.EmptyParagraph
	case at.Kind == tree.Text:
		span.Start = span.End - int32(len(strings.TrimLeftFunc(l.doc.Source[span.Start:span.End], ascii.IsSpace[rune])))
	}
	l.NoteWith(c, place, span, x)
}

func (l *Linter) describeToken(n *tree.Node) string {
	switch {
	case n.Kind == tree.Text:
		return "text"
	case n.Kind == tree.Doctype:
		return "a doctype"
	case n.Kind == tree.Comment:
		return "</>"
	case l.doc.Source[n.Start+1] == '/':
		return "</" + l.doc.Name(n.Name) + ">"
	}
	return "<" + l.doc.Name(n.Name) + ">"
}

// Shown reports markup that escape mode shows as text.
func (l *Linter) Shown(n *tree.Node) {
	if l != nil {
		l.Repaired(tree.ShownAsText, n)
	}
}

// hostAttributes reports the attributes of an html or body tag in a fragment,
// but for those that any sound page has and that change nothing to be seen.
func (l *Linter) hostAttributes(n *tree.Node) {
	attrs := l.doc.AttrsOf(n)
	for i := range attrs {
		if name := l.doc.Name(attrs[i].Name); name != "lang" && name != "xml:lang" && !strings.HasPrefix(name, "xmlns") {
			l.Removed(diag.HostAttribute, Place{Element: n, Attr: &attrs[i]})
		}
	}
}
