package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

var repairCauses = [...]*cause{
	tree.StrayTag:           &strayTag,
	tree.IgnoredTag:         &ignoredTag,
	tree.DocumentTag:        &documentTag,
	tree.ReplacedTag:        &replacedTag,
	tree.LeftOpen:           &leftOpen,
	tree.ClosedByOther:      &closedByOther,
	tree.Misnested:          &misnested,
	tree.Fostered:           &fostered,
	tree.NotVoid:            &notVoid,
	tree.CutOffTag:          &cutOffTag,
	tree.CutOffComment:      &cutOffComment,
	tree.DuplicateAttribute: &duplicateAttr,
	tree.ShownAsText:        &markupEscaped,
}

// Repaired reports what the parser mended. It implements [tree.Reporter].
func (p *pass) Repaired(kind tree.Repair, at *tree.Node) {
	p.el, p.at = at, nil
	var x extra
	switch kind {
	case tree.DuplicateAttribute:
		p.el, p.at = nil, &tree.Attr{Name: at.Name}
	case tree.ShownAsText:
		p.noteShownThreats()
	case tree.CutOffTag:
		// The page that follows would finish the tag.
		p.noteThreats()
	case tree.StrayTag, tree.IgnoredTag, tree.DocumentTag:
		// A page may give the tag a place, or add its attributes to the page's body.
		p.noteThreats()
		fallthrough
	case tree.ReplacedTag, tree.Misnested, tree.Fostered:
		x.x = p.describeToken(at)
	}
	c, span := repairCauses[kind], at.Span
	switch {
	case kind == tree.StrayTag && at.Name.In(names.TablePart):
		c = &strayTablePart
	case kind == tree.ReplacedTag && at.Name == names.P:
		c = &emptyParagraph
	case at.Kind == tree.Text:
		span.Start = span.End - int32(len(strings.TrimLeftFunc(p.doc.Source[span.Start:span.End], isSpaceRune)))
	}
	p.noteWith(c, span, x)
}

func (p *pass) describeToken(n *tree.Node) string {
	switch {
	case n.Kind == tree.Text:
		return "text"
	case n.Kind == tree.Doctype:
		return "a doctype"
	case n.Kind == tree.Comment:
		return "</>"
	case p.doc.Source[n.Start+1] == '/':
		return "</" + p.name(n.Name) + ">"
	}
	return "<" + p.name(n.Name) + ">"
}

// noteUnkept reports an element that the policy does not keep.
func (p *pass) noteUnkept(c *cause) {
	if !p.lint {
		return
	}
	p.noteThreats()
	if c == &elementUnwrapped && p.el.NS != names.InHTML && !isForeignPart(p.el) {
		c = &foreignUnwrapped
	}
	p.note(c, p.el.Span)
}

// noteForbidden reports an element that the floor does not keep.
func (p *pass) noteForbidden(rule floor.Rule, fate verdict.Fate) {
	if !p.lint || p.noteThreats() {
		return
	}
	n, c := p.el, &forbiddenDropped
	switch {
	case rule == floor.Script:
		c = &dataBlock
	case p.context == "" && p.declaresCharset(n):
		c = &charsetMoved
	case n.Name == names.Title, n.Name == names.Meta && !p.isRefresh():
		c = &metadata
	case fate == verdict.Unwrap && n.First != 0:
		c = &forbiddenUnwrapped
	}
	p.noteWith(c, n.Span, extra{x: rule.String()})
}

// noteRemoved reports that the attribute in hand is removed: as a threat if it is one.
func (p *pass) noteRemoved(c *cause) {
	if p.lint && !p.noteAttributeThreat() {
		p.note(c, p.at.Span)
	}
}

// noteForced reports a forced value that does more than add to the given one.
func (p *pass) noteForced(given, value string) {
	if !p.lint || given == value || strings.HasPrefix(value, given+" ") {
		return
	}
	p.noteWith(&attributeForced, p.at.Span, extra{label: "becomes", quoted: value})
}

func (p *pass) noteAllRemoved() {
	attrs := p.doc.AttrsOf(p.el)
	for i := range attrs {
		p.at = &attrs[i]
		p.noteRemoved(&attributeNotAllowed)
	}
	p.at = nil
}

func (p *pass) noteDeclaration(c *cause, d css.Declaration) {
	if p.lint {
		p.noteWith(c, p.spanInValue(d.Start, d.End), extra{x: d.Property})
	}
}
