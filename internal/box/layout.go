package box

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/serialize"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// A Layout watches what is written for the first element that needs the box.
type Layout struct {
	// Styled says that the policy allows styles, and so is for content with a layout of its own.
	Styled bool
	// enlarger is the last element that enlarged the font, and enlargedAt its depth from 1.
	enlarger   tree.ID
	enlargedAt int
}

// Leaves reports whether an element, as it is about to be written, could leave the normal flow.
func (l *Layout) Leaves(out *serialize.Writer, id tree.ID, n *tree.Node, attrs []verdict.Attr) bool {
	enlarged := l.enlargedAt != 0 && out.IsOpen(l.enlarger, l.enlargedAt)
	// The box of a formula holds only the ink of its text.
	if n.NS == names.InMathML && enlarged || n.NS != names.InMathML && out.InMath() {
		return true
	}
	switch n.HTMLName() {
	case names.Li:
		if enlarged {
			return true // Its marker would be wider than the list's indent.
		}
	case names.Font:
		if size, _ := verdict.Find(attrs, "size"); !strings.ContainsAny(size, "+056789") {
			break
		}
		fallthrough
	case names.Big, names.H1, names.H2, names.H3:
		if enlarged {
			return true
		}
		l.enlarger, l.enlargedAt, enlarged = id, out.Depth()+1, true
	}
	for _, a := range attrs {
		if a.Name != "style" {
			if AttrLeaves(n, a.Name, a.Value, l.Styled) {
				return true
			}
			continue
		}
		for property, value := range css.Glance(a.Value, css.AnyInitial) {
			switch reach := css.ReachOf(property, value); {
			case IsClipped(n):
			case reach == css.OutOfFlow, reach == css.Enlarges && (enlarged || n.NS == names.InMathML),
				out.InAnnotation() && (property == "font" || property == "font-size" || property == "display"):
				return true
			case reach == css.Enlarges:
				l.enlarger, l.enlargedAt, enlarged = id, out.Depth()+1, true
			}
		}
	}
	return false
}

// IsClipped reports whether n is a part of an svg element, which clips it.
func IsClipped(n *tree.Node) bool { return n.NS == names.InSVG && n.Name != names.SVG }

// wide is more pixels than a column of text has.
const wide = 1000

// AttrLeaves reports whether an attribute other than style could take an
// element out of the normal flow. Unless the policy is styled, an ordinary width
// is left to the page, as the natural width of an image must be.
func AttrLeaves(n *tree.Node, name, value string, styled bool) bool {
	switch n.NS {
	case names.InMathML:
		switch name {
		case "width", "height", "depth":
			return true
		case "voffset", "lspace", "rspace", "mathsize", "minsize", "linethickness", "scriptlevel":
			return value != "0"
		}
		return false
	case names.InSVG:
		if n.Name != names.SVG {
			return false
		} else if name == "transform" || name == "filter" || name == "overflow" && value != "hidden" {
			return true
		}
	}
	switch name {
	case "start", "value":
		return (n.Name == names.Ol || n.Name == names.Li) && len(value) > len("9999")
	case "align":
		// It floats these, and a float hangs over what follows.
		floats := n.Name == names.Img || n.Name == names.Table || n.Name == names.Iframe || n.Name == names.Input
		return floats && (strings.EqualFold(value, "left") || strings.EqualFold(value, "right"))
	case "width", "hspace", "cellpadding", "cellspacing", "border":
		size := 0
		for _, c := range []byte(ascii.Trim(value)) {
			if c-'0' >= 10 || size > wide {
				break
			}
			size = 10*size + int(c-'0')
		}
		return size > wide || size > 100 && (styled || strings.HasSuffix(value, "%"))
	}
	return false
}
