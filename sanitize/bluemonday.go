package sanitize

import (
	"net/url"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// A user's bluemonday policy is asked with real values: about all of a
// document's tags at once, before the walk, which then reads the answers.

// styleAllowance is the time, in microseconds by [css.AskCost], that one
// document's distinct declarations may cost bluemonday. It does not grow with
// the input, so whatever fits fits again when the output comes back.
const styleAllowance = 200_000

type askState struct {
	batch verdict.Batch
	// asked holds a question for each start tag, at the index of its first attribute.
	asked []askedTag
	// attrs are the attributes of all questions.
	attrs        []verdict.Attr
	declarations map[declarationKey]verdict.Ticket
	// styles are the distinct style attributes, and tickets those of their declarations.
	styles    []askedStyle
	tickets   []verdict.Ticket
	byStyle   map[styleKey]int32
	styleCost int
	gathering bool
}

type askedTag struct {
	ticket     verdict.Ticket
	start, end int32
	style      int32
	set        bool
}

type askedStyle struct {
	start, end int
	// refused says that the policy kept none of its declarations.
	refused bool
}

type declarationKey struct {
	element         names.Name
	property, value string
}

func (a *askState) size() int {
	return a.batch.Size() + 20*cap(a.asked) + 40*(cap(a.attrs)+cap(a.styles))
}

func (a *askState) reset() {
	a.batch.Reset()
	clear(a.attrs)
	a.styles, a.tickets, a.byStyle = a.styles[:0], a.tickets[:0], nil
	a.asked, a.attrs, a.declarations, a.styleCost = a.asked[:0], a.attrs[:0], nil, 0
}

func (p *pass) answer(t verdict.Ticket) verdict.Answer { return p.opaque.Answer(&p.asking.batch, t) }

func (p *pass) askAboutAll() {
	a, lint := &p.asking, p.silence()
	a.asked = slices.Grow(a.asked, len(p.doc.Attrs))[:len(p.doc.Attrs)]
	clear(a.asked)
	a.gathering, p.trial = true, true
	for i := int(tree.Root) + 1; i < len(p.doc.Nodes); i++ {
		n := &p.doc.Nodes[i]
		if n.Kind != tree.Element || n.Attrs.Start == n.Attrs.End && n.Name < names.Known {
			continue
		}
		if isForeignPart(n) && !p.mayKeepForeign(n.NS) {
			continue
		}
		if n.Attrs.Start < n.Attrs.End && a.asked[n.Attrs.Start].set || p.enforces(floor.Element(n.NS, n.Name, p.name(n.Name))) {
			continue
		}
		if p.el = n; n.Attrs.Start == n.Attrs.End {
			p.askAbout(n)
			continue
		}
		q := p.askAbout(n)
		if p.at = p.doc.Find(n, names.Style); p.at != nil {
			q.style = p.askAboutStyle()
		}
		a.asked[n.Attrs.Start] = q
	}
	a.gathering, p.trial, p.lint = false, false, lint
	for i := range a.styles {
		s := &a.styles[i]
		s.refused = !slices.ContainsFunc(a.tickets[s.start:s.end], p.keptStyle)
	}
}

// mayKeepForeign guesses whether the parts of svg or math elements are worth
// asking about ahead. If it guesses wrong, the walk asks about them one by one.
func (p *pass) mayKeepForeign(ns names.Namespace) bool {
	root := names.SVG
	if ns == names.InMathML {
		root = names.Math
	}
	return p.opaque.Bare(&p.asking.batch, root, root.String()) == verdict.Keep
}

// askAboutStyle asks about the declarations of the style attribute in hand,
// and returns one more than its index in styles.
func (p *pass) askAboutStyle() int32 {
	a := &p.asking
	key := styleKey{p.el.Name, p.doc.Source[p.at.Value.Start:p.at.Value.End]}
	if i, ok := a.byStyle[key]; ok {
		return i
	}
	start := len(a.tickets)
	p.styling.onlyLocal = false
	for d := range p.css.Declarations(p.doc.Value(p.at), p.cssURL) {
		p.judgeDeclaration(d)
	}
	if a.byStyle == nil {
		a.byStyle = make(map[styleKey]int32)
	}
	a.styles = append(a.styles, askedStyle{start: start, end: len(a.tickets)})
	a.byStyle[key] = int32(len(a.styles))
	return int32(len(a.styles))
}

func (p *pass) keptStyle(t verdict.Ticket) bool {
	kept := p.answer(t).Attrs
	return len(kept) > 0 && kept[0].Name == "style"
}

// askAbout asks about the tag of n, with the values that would be written.
// The style attribute is asked about apart, one declaration at a time.
func (p *pass) askAbout(n *tree.Node) askedTag {
	a, lint := &p.asking, p.silence()
	q := askedTag{start: int32(len(a.attrs)), set: true}
	holdsURL := false
	attrs := p.doc.AttrsOf(n)
	for i := range attrs {
		if p.at = &attrs[i]; p.at.Name == names.Style {
			continue
		}
		kind, use := floor.KindOf(n.NS, n.Name, p.at.Name)
		if value, ok := p.vet(kind, use, p.doc.Value(p.at)); ok {
			value = p.unprefixed(kind, value)
			if p.at.Name == names.Rel && isSetByPolicy(n, "rel") {
				value, _ = p.filterTokens(value, func(token string, _ int) (string, bool) { return token, !posesAsRel(token) })
			}
			a.attrs = append(a.attrs, verdict.Attr{Name: p.name(p.at.Name), Value: value})
			holdsURL = holdsURL || kind.HoldsURL()
		}
	}
	q.end, p.lint = int32(len(a.attrs)), lint
	q.ticket = p.opaque.Ask(&a.batch, n.Name, p.name(n.Name), a.attrs[q.start:], holdsURL)
	return q
}

// posesAsRel reports whether bluemonday would take a token for one that it
// must add, as it does "xnofollowx".
func posesAsRel(token string) bool {
	return slices.ContainsFunc([]string{"nofollow", "noreferrer", "noopener"}, func(rel string) bool {
		return token != rel && strings.Contains(token, rel)
	})
}

// tooCostly is the ticket of a declaration that is not asked about.
const tooCostly verdict.Ticket = -1

func (p *pass) askAboutDeclaration(d css.Declaration) *cause {
	a := &p.asking
	key := declarationKey{p.el.Name, d.Property, d.Value}
	ticket, ok := a.declarations[key]
	if !ok {
		if a.styleCost > styleAllowance {
			return &styleTooCostly
		}
		cost, ok := css.AskCost(d.Property, d.Value)
		if a.styleCost, ticket = a.styleCost+cost, tooCostly; ok {
			question := []verdict.Attr{{Name: "style", Value: d.Property + ": " + d.Value}}
			ticket = p.opaque.Ask(&a.batch, p.el.Name, p.name(p.el.Name), question, strings.Contains(d.Value, "url("))
		}
		if a.declarations == nil {
			a.declarations = make(map[declarationKey]verdict.Ticket)
		}
		a.declarations[key] = ticket
	}
	switch {
	case ticket == tooCostly:
		return &styleTooCostly
	case a.gathering:
		a.tickets = append(a.tickets, ticket)
		return &styleNotAllowed
	case !p.keptStyle(ticket):
		return &styleNotAllowed
	}
	return nil
}

func (p *pass) judgeOpaque(n *tree.Node) verdict.Fate {
	a := &p.asking
	if n.Attrs.Start == n.Attrs.End && n.Name != names.Iframe {
		return p.opaque.Bare(&a.batch, n.Name, p.name(n.Name))
	}
	var q askedTag
	if n.Attrs.Start < n.Attrs.End && int(n.Attrs.Start) < len(a.asked) {
		q = a.asked[n.Attrs.Start]
	}
	if !q.set {
		q = p.askAbout(n)
	}
	answer := p.answer(q.ticket)
	var style *tree.Attr
	if q.style == 0 || !a.styles[q.style-1].refused {
		style = p.doc.Find(n, names.Style)
	}
	if answer.Fate == verdict.Drop || answer.Fate == verdict.Unwrap && !p.keepsStyle(style) {
		if answer.Fate == verdict.Unwrap && p.lint && p.noteRefusedURLs(n) {
			return emptied
		}
		return answer.Fate
	}

	// bluemonday keeps the order of attributes, but for those that it can set.
	kept, next := answer.Attrs, q.start
	hasSource, stripped := false, true
	attrs := p.doc.AttrsOf(n)
	for i := range attrs {
		p.at = &attrs[i]
		name := p.name(p.at.Name)
		for len(kept) > 0 && isSetByPolicy(n, kept[0].Name) {
			kept = kept[1:]
		}
		var value string
		ok := false
		switch asked := next < q.end && a.attrs[next].Name == name; {
		case !asked:
			// This is the style attribute, or one that vet refuses, and now says why.
			if p.at == style || p.lint {
				kind, use := floor.KindOf(n.NS, n.Name, p.at.Name)
				value, ok = p.vet(kind, use, p.doc.Value(p.at))
				ok = ok && p.at == style
			}
		case isSetByPolicy(n, name):
			p.noteSet(answer, name)
			next++
		case len(kept) > 0 && kept[0].Name == name:
			value, ok = p.acceptAnswer(a.attrs[next].Value, kept[0].Value)
			kept, next = kept[1:], next+1
		default:
			p.noteRefusedByPolicy()
			next++
		}
		if ok {
			p.writeAttr(name, value)
			hasSource, stripped = hasSource || name == "src", stripped && p.at == style
		}
	}
	if stripped {
		if answer = p.askStripped(n, answer); answer.Fate != verdict.Keep && p.tagAttrs == 0 {
			return emptied
		}
	}
	if n.Name == names.Iframe {
		sandbox, _ := valueOf(answer.Attrs, "sandbox")
		return p.finishFrame(hasSource, sandbox)
	}
	for _, name := range settable {
		if value, ok := valueOf(answer.Attrs, name); ok && isSetByPolicy(n, name) {
			if asked, _ := valueOf(a.attrs[q.start:q.end], name); asked == "" {
				value = strings.TrimLeft(value, " ") // bluemonday adds to an empty rel with a space.
			}
			p.writeAttr(name, value)
		}
	}
	return verdict.Keep
}

// noteSet reports what the policy made of the settable attribute in hand.
func (p *pass) noteSet(answer verdict.Answer, name string) {
	switch set, ok := valueOf(answer.Attrs, name); {
	case name == "sandbox": // finishFrame answers for it.
	case ok:
		p.noteForced(p.doc.Value(p.at), set)
	default:
		p.noteRemoved(&attributeNotAllowed)
	}
}

// noteRefusedByPolicy reports the attribute in hand. bluemonday does not say
// whether the name or the value was at fault.
func (p *pass) noteRefusedByPolicy() {
	if verdict.ChecksURL(p.el.Name, p.at.Name) {
		p.noteRemoved(&urlOrAttributeRefused)
	} else {
		p.noteRemoved(&attributeNotAllowed)
	}
}

// noteRefusedURLs reports the URL of a link or image that the policy unwraps,
// which is the likely reason, and whether it has one.
func (p *pass) noteRefusedURLs(n *tree.Node) bool {
	attrs := p.doc.AttrsOf(n)
	if n.Name != names.A && n.Name != names.Img || !slices.ContainsFunc(attrs, func(a tree.Attr) bool { return verdict.ChecksURL(n.Name, a.Name) }) {
		return false
	}
	for i := range attrs {
		p.at = &attrs[i]
		p.noteRefusedByPolicy()
	}
	return true
}

// settable are the attributes that bluemonday can add. Where it puts them
// depends on which the tag had, so they are written last, in this order.
var settable = [...]string{"rel", "target", "crossorigin"}

func isSetByPolicy(n *tree.Node, name string) bool {
	switch n.Name {
	case names.A, names.Area, names.Base, names.Link:
		return name == "rel" || name == "target" || name == "crossorigin"
	case names.Iframe:
		return name == "sandbox"
	}
	return name == "crossorigin"
}

func valueOf(attrs []verdict.Attr, name string) (string, bool) {
	for i := range attrs {
		if attrs[i].Name == name {
			return attrs[i].Value, true
		}
	}
	return "", false
}

// askStripped returns the answer on an element with no attribute left but
// its style and settable ones, which is how the policy will see it when the output comes back.
func (p *pass) askStripped(n *tree.Node, first verdict.Answer) verdict.Answer {
	if len(first.Attrs) == 0 {
		return first
	}
	var left []verdict.Attr
	for _, a := range first.Attrs {
		if isSetByPolicy(n, a.Name) {
			left = append(left, a)
		}
	}
	return p.answer(p.opaque.Ask(&p.asking.batch, n.Name, p.name(n.Name), left, false))
}

// keepsStyle reports whether any of a style attribute is kept, which keeps an
// element that the policy unwraps when it is bare.
func (p *pass) keepsStyle(style *tree.Attr) bool {
	if style == nil {
		return false
	}
	lint, trial := p.silence(), p.trial
	p.at, p.trial = style, true
	_, ok := p.filterStyle(p.doc.Value(style))
	p.lint, p.trial = lint, trial
	return ok
}

// acceptAnswer returns what to write for the attribute in hand, which the
// policy kept, and may have rewritten.
func (p *pass) acceptAnswer(asked, answered string) (string, bool) {
	kind, use := floor.KindOf(p.el.NS, p.el.Name, p.at.Name)
	value := asked
	if p.lint || kind != floor.Plain && p.idPrefix != "" {
		value, _ = p.vet(kind, use, p.doc.Value(p.at))
	}
	if !kind.HoldsURL() {
		return value, true
	}
	if asWritten(asked, answered) != asked {
		p.note(&urlRewritten, p.at.Value)
		value = answered
	} else if p.hook == nil && verdict.ChecksURL(p.el.Name, p.at.Name) {
		return value, true
	}
	return p.rewriteURLs(kind, use, value, viaPolicy|viaHook)
}

// asWritten returns ours if theirs is only net/url's spelling of it.
func asWritten(ours, theirs string) string {
	if ours != theirs {
		if u, err := url.Parse(ours); err != nil || u.String() != theirs {
			return theirs
		}
	}
	return ours
}
