package infer

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/stylesheet"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A kind is a kind of rule. One comes after those that it depends on.
type kind uint8

const (
	frameHost kind = iota
	elementName
	attributeName
	attributeValue
	className
	styleSheets
	styleProperty
	urlScheme
	dataType
)

// A need is a rule that some markup needs.
type need struct {
	kind kind
	// media says that it takes the URL rules for media, and not those for links.
	media bool
	risk  risk
	// element is a key of a policy's elements. value is an attributeValue, or the pattern of an attributeName.
	element, name, value string
}

// A sighting is a need in one record, and the presets that lack it.
type sighting struct {
	need
	lacks presetSet
}

const (
	maxSightings = 10_000 // in one record
	maxNameBytes = 128
)

// A survey finds what one record at a time needs.
type survey struct {
	limits limits.Limits
	doc    *tree.Builder
	css    css.Scanner
	values verdict.Values
	sheet  stylesheet.Builder
	// ownClasses says that the text has a style sheet, with which any policy keeps its classes.
	ownClasses bool

	found []sighting
	index map[need]int
	// cut says that some record had more than maxSightings.
	cut bool
}

func newSurvey(l limits.Limits) *survey {
	return &survey{limits: l, doc: tree.NewBuilder(), index: map[need]int{}}
}

// take returns what the record needs, and starts on the next.
func (s *survey) take() []sighting {
	for _, f := range s.found {
		delete(s.index, f.need)
	}
	found := slices.Clone(s.found)
	s.found = s.found[:0]
	return found
}

func (s *survey) add(n need, lacks presetSet) {
	switch i, ok := s.index[n]; {
	case ok:
		s.found[i].lacks |= lacks
	case lacks == 0 || len(n.name)+len(n.value) > maxNameBytes:
	case strings.Contains(n.name, "*"): // A file would read it as a wildcard.
	case len(s.found) == maxSightings:
		s.cut = true
	default:
		s.index[n], s.found = len(s.found), append(s.found, sighting{n, lacks})
	}
}

// read adds what a text of the record needs. As in an audit, a whole page is read as one.
func (s *survey) read(text string) error {
	options := tree.Options{Context: "div"}
	if input.IsPage(text) {
		options.Context = ""
	}
	var account budget.Budget
	account.Reset(s.limits, text)
	defer s.doc.Release()
	if account.OK() {
		s.doc.Build(text, options, &account)
	}
	if !account.OK() {
		return account.Err()
	}
	s.sheets()
	for id, leave := s.doc.Step(tree.Root, true); id != tree.Root; {
		n := &s.doc.Nodes[id]
		enter := !leave && n.Kind == tree.Element
		if enter {
			s.element(n)
		}
		id, leave = s.doc.Step(id, enter && !floor.HidesContent(n.Name))
	}
	return nil
}

// sheets adds what the style sheets of the text need.
func (s *survey) sheets() {
	s.sheet.Start(stylesheet.Config{Doc: &s.doc.Document, Block: func(dst []byte, in *css.Scanner, _ lint.Place, _ *lint.Linter) []byte {
		if s.declarations(func(url css.URLFunc) iter.Seq[css.Declaration] { return in.List(true, url) }, harmless) {
			return append(dst, ';') // A rule with an empty block would not count.
		}
		return dst
	}})
	s.sheet.Read(func(n *tree.Node) bool { return floor.HidesContent(n.Name) })
	if s.ownClasses = s.sheet.HasRules(); s.ownClasses {
		s.add(need{kind: styleSheets}, lacking(func(p *preset) bool { return p.StyleSheets }))
	}
}

// An element is one whose attributes are being read.
type element struct {
	ns        names.Namespace
	name      names.Name
	text, key string
	risk      risk
}

// frameAttributes come with an iframe's host.
var frameAttributes = words("src title width height allowfullscreen loading sandbox")

func (s *survey) element(n *tree.Node) {
	e := element{ns: n.NS, name: n.Name, text: s.doc.Name(n.Name)}
	e.key = names.Key(e.ns, e.text)
	attrs, isFrame := s.doc.AttrsOf(n), n.HTMLName() == names.Iframe
	switch ns, _ := names.Split(e.text); {
	case floor.Element(e.ns, e.name, e.text) != 0, isFrame && !s.frame(n):
		return
	case ns != names.InHTML, e.ns == names.InHTML && e.name.In(names.Foreign):
		return // No key names an HTML element that is called "svg:path" or "path".
	case e.name == names.Head, len(attrs) == 0 && (e.name == names.HTML || e.name == names.Body):
		return // Every policy keeps the frame of a page.
	}
	lacks := lacking(func(p *preset) bool { return p.verdicts.Element(e.ns, e.name, e.text).Fate == verdict.Keep })
	e.risk = elementRisk(e.key, lacks)
	if !isFrame {
		s.add(need{kind: elementName, element: e.key, risk: e.risk}, lacks)
	}
	for i := range attrs {
		if name := s.doc.Name(attrs[i].Name); !isFrame {
			s.attribute(&e, &attrs[i], name)
		} else if !frameAttributes[name] {
			s.add(need{kind: elementName, element: e.key, risk: e.risk}, s.attribute(&e, &attrs[i], name))
		}
	}
}

// frame adds the host of an iframe, and reports whether a policy could keep it.
func (s *survey) frame(n *tree.Node) bool {
	src := s.doc.Find(n, names.Src)
	if src == nil {
		return false
	}
	u, err := urlcheck.Parse(s.doc.Value(src))
	if err != nil || !floor.FrameURL(u) || u.HasUserinfo() {
		return false
	}
	s.add(need{kind: frameHost, name: u.Host(), risk: embeds}, lacking(func(*preset) bool { return false }))
	return true
}

// attribute adds what an attribute needs, and returns the presets that lack a rule for it on the element.
func (s *survey) attribute(e *element, a *tree.Attr, name string) (lacks presetSet) {
	if floor.Attribute(e.ns, a.Name, name) != 0 || floor.OpensPopover(a.Name) {
		return 0
	}
	value := s.doc.Value(a)
	holds, use := floor.KindOf(e.ns, e.name, a.Name)
	check := func(word string) presetSet {
		return lacking(func(p *preset) bool {
			rule := p.attribute(e, a.Name, name)
			return rule.Kind == verdict.AnyValue || rule.Kind != 0 && p.verdicts.Allows(&s.values, &rule, word)
		})
	}
	n := need{kind: attributeName, element: e.key, name: name, media: holds.HoldsURL() && use == urlcheck.Media}
	switch {
	case holds == floor.Classes && s.ownClasses:
		return 0
	case holds == floor.Classes:
		for class := range strings.FieldsFuncSeq(value, ascii.IsSpace[rune]) {
			without := check(class)
			s.add(need{kind: className, element: e.key, name: class, risk: cmp.Or(e.risk.inherited(), classRisk(class, without))}, without)
			lacks |= without
		}
		return lacks
	case holds == floor.Declarations:
		list := func(url css.URLFunc) iter.Seq[css.Declaration] { return s.css.Declarations(value, url) }
		if s.declarations(list, e.risk.inherited()) {
			s.add(styleAttribute, check(value))
		}
		return 0
	case keywords[name] != nil:
		if name == "rel" { // The presets force this word, and judge the rest.
			value = strings.Join(slices.DeleteFunc(ascii.Fields(value), func(word string) bool { return word == "nofollow" }), " ")
		}
		if value == "" && name != "contenteditable" { // There it means true.
			return 0
		}
		n.kind, n.value = attributeValue, ascii.Lower(value)
	}
	lacks = check(value)
	n.risk = cmp.Or(e.risk.inherited(), attributeRisk(n, holds, lacks))
	if e.risk == harmless && holds == floor.Plain && lacks != 0 && isCustom(name) {
		n.value, n.risk = customRule(e.key, name, value)
	}
	if holds.HoldsURL() && !s.urls(value, holds, use, n.risk.inherited()) {
		return 0
	}
	s.add(n, lacks)
	return lacks
}

// styleAttribute is allowed on every element or on none, as CSS properties are.
var styleAttribute = need{kind: attributeName, element: policy.AllElements, name: "style"}

// declarations adds what a list of them needs, and reports whether a policy could keep any.
func (s *survey) declarations(list func(css.URLFunc) iter.Seq[css.Declaration], inherited risk) (kept bool) {
	var urls []string
	for d := range list(func(raw string) (string, bool) { urls = append(urls, raw); return raw, true }) {
		ok := d.Problem == css.None
		lacks := lacking(func(p *preset) bool { return p.styles[d.Property] })
		n := need{kind: styleProperty, name: d.Property, risk: cmp.Or(propertyRisk(d.Property, lacks), inherited)}
		for _, raw := range urls {
			ok = ok && (strings.HasPrefix(raw, "#") || s.url(raw, urlcheck.Media, n.risk.inherited()))
		}
		if urls = urls[:0]; ok {
			s.add(n, lacks)
			kept = true
		}
	}
	return kept
}

// urls adds what the URLs of an attribute need, and reports whether a policy could keep any.
func (s *survey) urls(value string, holds floor.Kind, use urlcheck.Use, inherited risk) (ok bool) {
	switch holds {
	case floor.LocalURL:
		return strings.HasPrefix(value, "#")
	case floor.Srcset:
		for candidate := range urlcheck.Srcset(value) {
			ok = s.url(candidate.URL, use, inherited) || ok
		}
	case floor.URLList:
		for raw := range strings.FieldsFuncSeq(value, ascii.IsSpace[rune]) {
			ok = s.url(raw, use, inherited) || ok
		}
	default:
		ok = s.url(value, use, inherited)
	}
	return ok
}

func (s *survey) url(raw string, use urlcheck.Use, inherited risk) bool {
	u, err := floor.ResolveURL(urlcheck.URL{}, raw)
	if err != nil || use == urlcheck.Embed || u.HasUserinfo() || floor.ForbidsScheme(u.Scheme()) {
		return false
	}
	n := need{kind: urlScheme, name: u.Scheme(), media: use == urlcheck.Media, risk: inherited}
	if n.name == "data" {
		if floor.ForbidsDataURL(u, use) {
			return false
		}
		data, _ := u.Data()
		n.kind, n.name = dataType, data.MediaType
	}
	lacks := lacking(func(p *preset) bool { return p.urls[use].Check(u) == nil })
	if lacks.isAll() {
		n.risk = unusualURL
	}
	s.add(n, lacks)
	return true
}
