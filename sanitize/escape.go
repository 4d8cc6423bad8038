package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// escapeState lets an end tag share the fate of its start tag.
type escapeState struct {
	// open holds, for each start tag with no end tag yet, whether it became text.
	open map[names.Name][]bool
	// showing says that the findings in hand are on markup that becomes text.
	showing bool
}

// IsLiteral says, in escape mode, whether markup is shown as the text that
// was typed. It implements [tree.LiteralJudge].
func (p *pass) IsLiteral(n *tree.Node) bool {
	e := &p.escaping
	p.el, p.at = n, nil
	var literal bool
	switch {
	case n.Kind != tree.Element:
		literal = n.Kind != tree.Doctype || p.context != "" || !p.doc.InHead()
	case p.context == "" && (n.Name == names.HTML || n.Name == names.Head || n.Name == names.Body):
	case p.doc.Source[n.Start+1] == '/':
		starts := e.open[n.Name]
		if literal = len(starts) == 0 || starts[len(starts)-1]; len(starts) > 0 {
			e.open[n.Name] = starts[:len(starts)-1]
			return literal // Its start tag has the finding.
		}
	default:
		literal = !p.keepsTag(n)
		if n.NS != names.InHTML || !n.Name.In(names.Void) && (literal || !n.Name.In(names.RawText)) {
			if e.open == nil {
				e.open = make(map[names.Name][]bool)
			}
			e.open[n.Name] = append(e.open[n.Name], literal)
		}
		if literal {
			p.noteShownThreats()
		}
	}
	if literal {
		p.note(&markupEscaped, n.Span)
	}
	return literal
}

func (p *pass) noteShownThreats() {
	p.escaping.showing = true
	p.noteThreats()
	p.escaping.showing = false
}

func (p *pass) keepsTag(n *tree.Node) bool {
	switch {
	case n.NS != names.InHTML:
	case p.context == "" && p.doc.InHead() && (n.Name == names.Title || p.isOurCharset(n)):
		return true
	case n.Name == names.HTML || n.Name == names.Head || n.Name == names.Body:
		return false
	case n.Name.In(names.TablePart) && !p.doc.InTable():
		return false // The parser would ignore it.
	case n.Name == names.Tbody || n.Name == names.Tr || n.Name == names.Colgroup:
		return true
	}
	return !p.readsAsProse(n) && p.wouldKeep(n)
}

// readsAsProse reports whether a tag holds a word that is no attribute, as "<b and c>" does.
func (p *pass) readsAsProse(n *tree.Node) bool {
	attrs := p.doc.AttrsOf(n)
	for i := range attrs {
		if a := &attrs[i]; !p.doc.HasValue(a) && !standsAlone(p.name(a.Name)) {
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
