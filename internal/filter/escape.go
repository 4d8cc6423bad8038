package filter

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// An Escaper serves escape mode. It judges while the tree is built, since markup
// that is shown as text must not shape the tree.
type Escaper struct {
	Filter *Filter
	Doc    *tree.Builder
	Lint   *lint.Linter
	// Sheets says that style sheets are kept.
	Sheets bool
	// open holds, for each start tag with no end tag yet, whether it became
	// text, so that the end tag can share its fate.
	open map[names.Name][]bool
}

// IsLiteral says whether markup is shown as the text that
// was typed. It implements [tree.LiteralJudge].
func (e *Escaper) IsLiteral(n *tree.Node) bool {
	var literal bool
	switch {
	case n.Kind != tree.Element:
		literal = n.Kind != tree.Doctype || e.Doc.Fragment || !e.Doc.InHead()
	case !e.Doc.Fragment && (n.Name == names.HTML || n.Name == names.Head || n.Name == names.Body):
	case e.Doc.Source[n.Start+1] == '/':
		starts := e.open[n.Name]
		literal = len(starts) == 0 || starts[len(starts)-1]
		if len(starts) > 0 {
			e.open[n.Name] = starts[:len(starts)-1]
			return literal // Its start tag has the finding.
		}
	default:
		literal = !e.keepsTag(n)
		if n.NS != names.InHTML || !n.Name.In(names.Void) && (literal || !n.Name.In(names.RawText)) {
			if e.open == nil {
				e.open = make(map[names.Name][]bool)
			}
			e.open[n.Name] = append(e.open[n.Name], literal)
		}
	}
	if literal {
		e.Lint.Shown(n)
	}
	return literal
}

func (e *Escaper) keepsTag(n *tree.Node) bool {
	switch {
	case n.NS != names.InHTML:
	case !e.Doc.Fragment && e.Doc.InHead() && (n.Name == names.Title || e.Doc.IsUTF8Charset(n)):
		return true
	case box.IsBox(&e.Doc.Document, n), e.Sheets && (n.Name == names.Style || n.Name == names.HsHtml || n.Name == names.HsBody):
		return true
	case n.Name == names.HTML || n.Name == names.Head || n.Name == names.Body:
		return false
	case n.Name.In(names.TablePart) && !e.Doc.InTable():
		return false // The parser would ignore it.
	case n.Name == names.Tbody || n.Name == names.Tr || n.Name == names.Colgroup:
		return true
	}
	return !e.readsAsProse(n) && e.Filter.Keeps(n)
}

// readsAsProse reports whether a tag holds a word that is no attribute, as "<b and c>" does.
func (e *Escaper) readsAsProse(n *tree.Node) bool {
	attrs := e.Doc.AttrsOf(n)
	for i := range attrs {
		if a := &attrs[i]; !e.Doc.HasValue(a) && !standsAlone(e.Doc.Name(a.Name)) {
			return true
		}
	}
	return false
}

// standsAlone reports whether people write the attribute without a value.
func standsAlone(name string) bool {
	switch name {
	case "allowfullscreen", "alt", "async", "autofocus", "autoplay", "border", "checked", "class", "compact",
		"contenteditable", "controls", "crossorigin", "default", "defer", "disabled", "download", "hidden", "href", "inert",
		"ismap", "itemscope", "loop", "multiple", "muted", "noshade", "novalidate", "nowrap", "open", "playsinline",
		"readonly", "required", "reversed", "sandbox", "selected", "style", "title":
		return true
	}
	return strings.HasPrefix(name, "data-") || strings.HasPrefix(name, "aria-")
}
