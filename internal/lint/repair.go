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
	tree.CutOffTag:          diag.CutOffTag,
	tree.CutOffComment:      diag.CutOffComment,
	tree.DuplicateAttribute: diag.DuplicateAttr,
	tree.ShownAsText:        diag.MarkupEscaped,
}

// Repaired reports what the parser mended. It implements [tree.Reporter].
func (l *Linter) Repaired(kind tree.Repair, at *tree.Node) {
	place := Place{Element: at}
	var x diag.Detail
	switch kind {
	case tree.DuplicateAttribute:
		place = Place{Attr: &tree.Attr{Name: at.Name, Span: at.Span}}
	case tree.ShownAsText:
		l.findThreats(Place{Element: at, shown: true})
	case tree.CutOffTag:
		// The page that follows would finish the tag.
		l.findThreats(place)
	case tree.StrayTag, tree.IgnoredTag, tree.DocumentTag:
		// A page may give the tag a place, or add its attributes to the page's body.
		l.findThreats(place)
		fallthrough
	case tree.ReplacedTag, tree.Misnested, tree.Fostered:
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
