package judge

import (
	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// checkStyling reports the layout and the style sheets below root that reach the page.
func (s *Site) checkStyling(root *html.Node, fs *Failures) {
	w := stylingWalk{fs: fs, scopes: map[string]*scope{}}
	boxed := s.Document || s.PaintContained
	w.children(root, surroundings{font: rootFont, boxed: boxed})
	for _, sheet := range w.sheets {
		isScope := func(name string) bool { return w.scopes[ascii.Lower(name)].holds(name, sheet.position) }
		if s.Document {
			isScope = nil
		}
		if why := sheetFault(sheet.Node, isScope); why != "" {
			fs.Add(Inert, "<style> %s", why)
		}
	}
	if !boxed && isInline(s.Context) && leavesBidiOpen(root) {
		fs.Add(Contained, "it leaves a bidi control open, which reorders the text that follows it")
	}
}

// A stylingWalk visits the elements of one output.
type stylingWalk struct {
	fs       *Failures
	position int // counts the elements so far
	// scopes has each ".class" and "#id", in lower case as quirks mode matches them.
	scopes map[string]*scope
	sheets []sheet
}

// surroundings are what an element has from its ancestors.
type surroundings struct {
	font font
	// boxed says that one has paint containment, and clipped that one is an svg that clips.
	boxed, clipped bool
	// restyled says that the parent's style sets its display.
	restyled bool
	// annotation says that one is a ruby annotation, which stands above its line.
	annotation bool
}

type sheet struct {
	*html.Node
	position int
}

// A scope is the first element that has some class or id.
type scope struct {
	name       string
	start, end int // positions; end is zero until the walk has left it
	// sealed says that it is a box or is in one, and that nothing outside it has the name.
	sealed bool
}

// holds reports whether a sheet at position may take s, spelled as name, for its scope.
func (s *scope) holds(name string, position int) bool {
	return s != nil && s.sealed && s.name == name && s.start < position && position <= s.end
}

func (w *stylingWalk) children(parent *html.Node, around surroundings) {
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode {
			w.element(n, around)
		}
	}
}

func (w *stylingWalk) element(n *html.Node, around surroundings) {
	w.position++
	if isHTML(n, "style") {
		w.sheets = append(w.sheets, sheet{n, w.position})
	}
	if !around.boxed && !around.clipped {
		e := newElement(n)
		f := around.font.inherit(e.style)
		if what, why := e.leavesFlow(f, around); what != "" {
			w.fs.Add(Contained, "%.40q on %s %s, with no paint containment around it", what, tag(n.Data), why)
		}
		if around.annotation && (e.isTall() || f.size > around.font.size) {
			w.fs.Add(Contained, "%s in a ruby annotation rises over the page, with no paint containment around it", tag(n.Data))
		}
		around = surroundings{f, e.containsPaint(), e.isClippingSVG(), e.style.of("display", "all") != nil, around.annotation || e.isAnnotation()}
	}
	opened := w.openScopes(n, around.boxed)
	w.children(n, around)
	for _, s := range opened {
		s.end = w.position
	}
}

// openScopes notes the classes and the id of n, and returns the scopes that start there.
func (w *stylingWalk) openScopes(n *html.Node, boxed bool) []*scope {
	var names []string
	if id, ok := attr(n, "id"); ok {
		names = append(names, "#"+id)
	}
	classes, _ := attr(n, "class")
	for _, class := range ascii.Fields(classes) {
		names = append(names, "."+class)
	}
	var opened []*scope
	for _, name := range names {
		if first := w.scopes[ascii.Lower(name)]; first == nil {
			opened = append(opened, &scope{name: name, start: w.position, sealed: boxed})
			w.scopes[ascii.Lower(name)] = opened[len(opened)-1]
		} else if first.end != 0 {
			first.sealed = false
		}
	}
	return opened
}
