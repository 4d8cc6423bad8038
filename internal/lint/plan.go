package lint

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// A Plan collects the findings of a document with the edits of its source that remove their causes.
type Plan struct {
	// Severity is the least that is wanted.
	Severity diag.Severity
	Steps    []Step
}

// A Step is a finding and its edits, if there are any.
type Step struct {
	diag.Note
	Edits []splice.Edit
}

func (p *Plan) add(doc *tree.Document, c *diag.Cause, at Place, span tree.Span) *diag.Note {
	if c.Rule().Severity < p.Severity {
		return nil
	}
	p.Steps = append(p.Steps, Step{diag.Note{Subject: diag.Subject{Cause: c}}, edits(doc, c, at, span)})
	return &p.Steps[len(p.Steps)-1].Note
}

func cut(span tree.Span) []splice.Edit {
	return []splice.Edit{{Start: int(span.Start), End: int(span.End)}}
}

func insert(at int32, text string) splice.Edit {
	return splice.Edit{Start: int(at), End: int(at), Text: text}
}

func edits(doc *tree.Document, c *diag.Cause, at Place, span tree.Span) []splice.Edit {
	n, a := at.Element, at.Attr
	switch c.Remedy {
	case diag.CutSpan:
		switch {
		case a != nil:
			return cutAttr(doc.Source, a)
		case c == diag.HiddenScript && n.Kind == tree.Text && doc.Nodes[n.Parent].HTMLName().In(names.RawText):
			return cutElement(doc, &doc.Nodes[n.Parent])
		}
		return cut(n.Span)
	case diag.CutAttr, diag.CutDeclaration:
		if at.InSheet && span != a.Value {
			return cut(span)
		} else if at.InSheet {
			return nil
		}
		return cutFromValue(doc.Source, c.Remedy, a, span)
	case diag.CutTags:
		return cutTags(doc, n)
	case diag.CutElement:
		return cutElement(doc, n)
	case diag.AddEndTag:
		return []splice.Edit{insert(int32(len(doc.Source)), "</"+doc.Name(n.Name)+">")}
	case diag.AddList:
		return addList(doc, n)
	}
	return nil
}

// cutAttr cuts an attribute with the space before it, unless that must keep its neighbours apart.
func cutAttr(src string, a *tree.Attr) []splice.Edit {
	before, after := src[:a.Start], src[a.End:]
	start := len(strings.TrimRight(before, ascii.Whitespace))
	endsTag := strings.HasPrefix(after, ">")
	switch space := before[start:]; {
	case space == "" && endsTag:
		start = len(strings.TrimSuffix(before, "/"))
	case space == "":
	case after != "" && !endsTag && !ascii.IsSpace(after[0]) && (after[0] != '/' || endsInBareValue(before[:start])):
		start = len(before)
	case !strings.Contains(space, "\n"):
		start = len(before) - 1
	}
	return []splice.Edit{{Start: start, End: int(a.End)}}
}

// endsInBareValue reports whether a slash after s would become part of a value.
func endsInBareValue(s string) bool {
	i := strings.LastIndexAny(s, "\"'<=")
	return i >= 0 && s[i] == '='
}

// cutFromValue cuts one item of a list with its separator, or the attribute if it holds no other.
func cutFromValue(src string, remedy diag.Remedy, a *tree.Attr, item tree.Span) []splice.Edit {
	if item == a.Span || item == a.Value {
		return cutAttr(src, a)
	}
	before, after := src[a.Value.Start:item.Start], src[item.End:a.Value.End]
	separator := " "
	switch {
	case remedy == diag.CutDeclaration:
		separator = ";"
	case a.Name == names.Srcset || a.Name == names.Imagesrcset:
		separator = ","
		descriptors, _, _ := strings.Cut(after, ",")
		after = after[len(descriptors):]
	}
	filler := ascii.Whitespace + separator
	if strings.TrimRight(before, filler) == "" && strings.TrimLeft(after, filler) == "" {
		return cutAttr(src, a)
	}
	rest, more := strings.CutPrefix(strings.TrimLeft(after, ascii.Whitespace), separator)
	switch {
	case before == "":
		after = strings.TrimLeft(rest, ascii.Whitespace)
	case more:
		before, after = strings.TrimRight(before, ascii.Whitespace), rest
	default:
		before = strings.TrimSuffix(strings.TrimRight(before, ascii.Whitespace), separator)
	}
	return cut(tree.Span{Start: a.Value.Start + int32(len(before)), End: a.Value.End - int32(len(after))})
}

// cutElement cuts an element with its content. One that is never closed holds
// the rest of the document only by accident, so that stays unless it is code.
func cutElement(doc *tree.Document, n *tree.Node) []splice.Edit {
	end := doc.EndTag(n)
	isCode := n.Name == names.Style || n.Name == names.Script && doc.Find(n, names.Src) == nil
	if end.Start == end.End && !isCode {
		return cut(n.Span)
	}
	return cut(tree.Span{Start: n.Start, End: max(n.End, n.Outer)})
}

func cutTags(doc *tree.Document, n *tree.Node) []splice.Edit {
	both := append(cut(n.Span), cut(doc.EndTag(n))...)
	both = slices.DeleteFunc(both, func(e splice.Edit) bool { return e.Start == e.End })
	for i, e := range both {
		if src := doc.Source; n.SeparatesWords() && e.Start > 0 && e.End < len(src) && !ascii.IsSpace(src[e.Start-1]) && !ascii.IsSpace(src[e.End]) {
			both[i].Text = " "
		}
	}
	return both
}

// addList puts a list around an item and those that follow it.
func addList(doc *tree.Document, n *tree.Node) []splice.Edit {
	list, end := "dl", n.Outer
	if n.Name == names.Li {
		list = "ul"
	}
	for id := n.Next; id != 0; id = doc.Nodes[id].Next {
		next := &doc.Nodes[id]
		if next.Name == n.Name || list == "dl" && (next.Name == names.Dd || next.Name == names.Dt) {
			end = next.Outer
		} else if next.Kind != tree.Text || ascii.Trim(doc.Raw(next.Span)) != "" {
			break
		}
	}
	return []splice.Edit{insert(n.Start, "<"+list+">"), insert(end, "</"+list+">")}
}

// Edits returns the edits of steps that are in the order of the source.
func Edits(steps []Step) []splice.Edit {
	var edits, endTags []splice.Edit
	for _, step := range steps {
		if step.Cause.Remedy == diag.AddEndTag {
			endTags = append(endTags, step.Edits...)
		} else {
			edits = append(edits, step.Edits...)
		}
	}
	// Which elements stay open is known only once the other edits are made.
	if len(edits) > 0 {
		return edits
	}
	slices.Reverse(endTags)
	return endTags
}

// Rewrites is Edits for a source in which each cut brings out more script.
// No "<" is left to start a tag with what follows a cut, and no duplicate to
// take the place of an attribute.
func Rewrites(src string, steps []Step) []splice.Edit {
	var edits []splice.Edit
	lastTag := int32(-1)
	for _, step := range steps {
		for _, e := range step.Edits {
			if start := len(strings.TrimRight(src[:e.Start], "<")); step.Attribute == names.None {
				e.Start, e.Text = start, strings.Repeat("&lt;", e.Start-start)
			}
			edits = append(edits, e)
		}
		if step.Attribute != names.None && step.Tag >= 0 && step.Tag != lastTag {
			lastTag = step.Tag
			for a := range tree.Duplicates(src, int(step.Tag)) {
				edits = append(edits, cutAttr(src, &a)...)
			}
		}
	}
	return edits
}
