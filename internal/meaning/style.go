package meaning

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// Emphasis is a set of the ways in which text is set apart.
type Emphasis uint8

// The emphases.
const (
	Bold Emphasis = 1 << iota
	Italic
	Underline
	Struck
	Superscript
	Subscript

	emphases = iota
)

// spellings holds, for each emphasis, a declaration and the elements that say it.
var spellings = [emphases]struct {
	property, value string
	elements        []names.Name
}{
	{"font-weight", "bold", []names.Name{names.B, names.Strong}},
	{"font-style", "italic", []names.Name{names.I, names.Em}},
	{"text-decoration", "underline", []names.Name{names.U}},
	{"text-decoration", "line-through", []names.Name{names.S, names.Del, names.Strike}},
	{"vertical-align", "super", []names.Name{names.Sup}},
	{"vertical-align", "sub", []names.Name{names.Sub}},
}

// byElement holds the emphasis that a browser gives each HTML element.
var byElement = func() (all [names.Known]Emphasis) {
	for i, s := range spellings {
		for _, name := range s.elements {
			all[name] = 1 << i
		}
	}
	for _, name := range []names.Name{names.H1, names.H2, names.H3, names.H4, names.H5, names.H6, names.Th} {
		all[name] = Bold
	}
	all[names.A] = Underline
	return all
}()

func emphasisOf(n *tree.Node) Emphasis {
	if name := n.HTMLName(); name < names.Known {
		return byElement[name]
	}
	return 0
}

// A Style is what a style attribute says of its element's meaning, as opposed to its look.
type Style struct {
	// On is what it sets, and Off what it takes back.
	On, Off Emphasis
	// Hidden says that nothing of the element is seen.
	Hidden bool
	// outOfSight says that it is too small or too far off to be seen. It is read only for findings.
	outOfSight bool
	// align is an index of alignments.
	align uint8
}

var alignments = [...]string{"", "left", "center", "right", "justify"}

var initials, initialsForFindings = css.InitialsOf("ftvdo"), css.InitialsOf("ftvdolh")

func readStyle(attribute string, findings bool) (s Style) {
	mayHide, wanted := false, initials
	if findings {
		wanted = initialsForFindings
	}
	for property, value := range css.Glance(attribute, wanted) {
		switch property {
		case "font-weight":
			bold := strings.HasPrefix(value, "bold") || len(value) == 3 && value >= "600" && value <= "999"
			s.set(Bold, bold, value == "normal" || len(value) == 3 && value >= "100" && value < "500")
		case "font-style":
			s.set(Italic, value == "italic" || strings.HasPrefix(value, "oblique"), value == "normal")
		case "font":
			s.set(Bold, strings.HasPrefix(value, "bold ") || strings.HasPrefix(value, "italic bold "), false)
			s.set(Italic, strings.HasPrefix(value, "italic ") || strings.HasPrefix(value, "bold italic "), false)
		case "text-decoration", "text-decoration-line":
			s.set(Underline, strings.Contains(value, "underline"), value == "none")
			s.set(Struck, strings.Contains(value, "line-through"), value == "none")
		case "vertical-align":
			s.set(Superscript, value == "super", false)
			s.set(Subscript, value == "sub", false)
		case "text-align":
			s.align = uint8(max(0, slices.Index(alignments[:], value)))
		case "left", "top", "text-indent":
			digits, negative := strings.CutPrefix(value, "-")
			s.outOfSight = s.outOfSight || findings && negative && len(digits)-len(strings.TrimLeft(digits, "0123456789")) > 2
		case "font-size", "height":
			s.outOfSight = s.outOfSight || findings && (value == "1px" || value == "1pt") && (property != "height" || strings.Contains(attribute, "overflow"))
		case "display", "visibility", "opacity", "overflow":
			mayHide = mayHide || value == "none" || value == "hidden" || value == "collapse" || value == "clip" || property == "opacity"
		}
	}
	s.Hidden = mayHide && css.Hides(attribute)
	return s
}

func (s *Style) set(e Emphasis, on, off bool) {
	if on {
		s.On, s.Off = s.On|e, s.Off&^e
	} else if off {
		s.On, s.Off = s.On&^e, s.Off|e
	}
}

// A styleCache holds recent styles, since mail and pasted text repeat a few many times.
type styleCache struct {
	slots [128]struct {
		source string
		style  Style
	}
	used bool
}

func (c *styleCache) read(doc *tree.Document, a *tree.Attr, findings bool) Style {
	if a.Value.IsMade() || a.Value.Start == a.Value.End {
		return readStyle(doc.Value(a), findings)
	}
	source := doc.Source[a.Value.Start:a.Value.End]
	slot := &c.slots[(len(source)*7+int(source[len(source)/2]))%len(c.slots)]
	if slot.source != source {
		slot.source, slot.style, c.used = source, readStyle(doc.Value(a), findings), true
	}
	return slot.style
}
