package policy

import (
	"fmt"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/urlcheck"
)

var presets = [...]struct {
	name string
	make func() *Policy
}{{"strict", Strict}, {"basic", Basic}, {"ugc", UGC}, {"rich", Rich}, {"email", Email}}

// Presets returns the names that [Preset] knows.
func Presets() []string {
	var all []string
	for _, p := range presets {
		all = append(all, p.name)
	}
	return all
}

// Preset returns a new copy of the preset with the name, in any letter case.
func Preset(name string) (*Policy, error) {
	for _, p := range presets {
		if strings.EqualFold(p.name, name) {
			return p.make(), nil
		}
	}
	return nil, &Error{Cause: fmt.Sprintf("unknown preset %q: use %s", name, strings.Join(Presets(), ", "))}
}

const defaultIDPrefix = "user-content-"

// neverShown are elements whose text a browser does not show, so that unwrapping them would add noise.
const neverShown = "datalist svg:defs svg:desc svg:metadata svg:symbol svg:title math:annotation"

// Strict allows no markup.
func Strict() *Policy { return &Policy{Drop: words(neverShown), IDPrefix: defaultIDPrefix} }

// Basic allows inline formatting, paragraphs, links, lists, quotes and code.
func Basic() *Policy {
	p := Strict()
	p.URLs.Link = urlcheck.Rules{Schemes: words("http https mailto tel"), Relative: true}
	p.allow(Element{}, words("b strong i em u s strike del ins mark small sub sup abbr cite q code kbd samp var pre br p blockquote ul ol li dl dt dd")...)
	p.attributes("*", Attribute{}, "title lang")
	p.attributes("*", oneOf("ltr rtl auto"), "dir")
	p.allow(Element{Require: words("*"), Force: map[string]string{"rel": "nofollow"}}, "a")
	p.attributes("a", Attribute{}, "href")
	p.attributes("blockquote q del ins", Attribute{}, "cite")
	p.attributes("ol", integer(), "start")
	p.attributes("ol", Attribute{}, "reversed")
	p.attributes("li", integer(), "value")
	p.attributes("ol ul li", oneOf("1 a i circle disc square"), "type")
	return p.allow(Element{Classes: words("language-*")}, "code", "pre")
}

// UGC is the default. It allows what people write in posts and comments: [Basic]
// with headings, sections, tables and images.
func UGC() *Policy { return ugcPreset().Clone() }

var ugcPreset = sync.OnceValue(buildUGC)

func buildUGC() *Policy {
	p := Basic()
	p.URLs.Media = urlcheck.Rules{Schemes: words("http https data"), Relative: true, DataTypes: rasterTypes()}
	p.allow(Element{}, words(`html body article aside section div span h1 h2 h3 h4 h5 h6 hgroup hr wbr figure figcaption details
		summary acronym dfn tt time bdi bdo ruby rp rt caption picture`)...)
	p.attributes("*", Attribute{}, "id")
	p.attributes("a", Attribute{}, "name")
	p.attributes("details", Attribute{}, "open")
	p.attributes("time del ins", Attribute{Pattern: `[\w :.,+-]+`}, "datetime")
	p.attributes("meter", number(), "value min max low high optimum")
	p.attributes("progress", number(), "value max")

	p.allow(Element{Require: words("*")}, "img", "map", "area")
	p.allow(Element{Require: words("srcset")}, "source")
	p.attributes("img", Attribute{}, "src alt usemap")
	p.attributes("img source", Attribute{}, "srcset sizes")
	p.attributes("source", Attribute{}, "media type")
	p.attributes("img", oneOf("left right top texttop middle absmiddle baseline bottom absbottom"), "align")
	p.attributes("map", Attribute{}, "name")
	p.attributes("area", Attribute{}, "href alt rel")
	p.attributes("area", Attribute{Pattern: `[\d\s,.-]+`}, "coords")
	p.attributes("area", oneOf("default circle rect poly"), "shape")
	p.allow(Element{Force: map[string]string{"rel": "nofollow"}}, "area")

	p.attributes("img source table col colgroup td th", length(), "width height")
	p.attributes("table", Attribute{}, "summary")
	p.attributes("col colgroup", integer(), "span")
	p.attributes("td th", integer(), "colspan rowspan")
	p.attributes("td th", Attribute{}, "abbr headers nowrap")
	p.attributes("td th", oneOf("row col rowgroup colgroup"), "scope")
	p.attributes("col colgroup thead tbody tfoot tr td th", oneOf("left right center justify char"), "align")
	p.attributes("p div h1 h2 h3 h4 h5 h6", oneOf("left right center justify"), "align")
	p.attributes("col colgroup thead tbody tfoot tr td th", oneOf("top middle bottom baseline"), "valign")
	return p
}

func words(s string) []string { return strings.Fields(s) }

func rasterTypes() []string {
	return words("image/png image/jpeg image/jpg image/gif image/webp image/avif image/bmp image/apng")
}

func oneOf(values string) Attribute { return Attribute{Values: words(values)} }
func integer() Attribute            { return Attribute{Pattern: `-?\d+`} }
func number() Attribute             { return Attribute{Pattern: `[-+]?\d*\.?\d+([eE][-+]?\d+)?`} }
func length() Attribute             { return Attribute{Pattern: `\d+(\.\d+)?(%|px)?`} }

// attributes allows each of the attributes on each of the elements.
func (p *Policy) attributes(elements string, rule Attribute, attributes string) {
	e := Element{Attributes: make(map[string]Attribute)}
	for _, name := range words(attributes) {
		e.Attributes[name] = rule
	}
	p.allow(e, words(elements)...)
}
