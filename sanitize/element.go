package sanitize

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/escape"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/limits"
)

// judge holds an element to the floor and the policy. If it is kept, p.tag
// holds its attributes.
func (p *pass) judge(n *tree.Node) verdict.Fate {
	p.el, p.tag, p.tagAttrs = n, p.tag[:0], 0
	text := p.name(n.Name)
	if rule := floor.Element(n.NS, n.Name, text); p.enforces(rule) {
		fate := p.fateOfUnkept(n)
		p.noteForbidden(rule, fate)
		return fate
	}

	var fate verdict.Fate
	losses := p.notes.losses
	if p.opaque != nil {
		fate = p.judgeOpaque(n)
	} else {
		fate = p.judgeCompiled(n, p.compiled.Element(n.NS, n.Name, text))
	}
	p.at = nil
	if fate == verdict.Keep {
		if p.tagAttrs > p.limits.Attributes && !p.trial {
			p.budget.Fail(limits.Attributes, int(n.Start))
		}
		return fate
	}

	p.tag = p.tag[:0]
	switch {
	case n.NS == names.InHTML && (n.Name == names.Tbody || n.Name == names.Tr || n.Name == names.Colgroup) &&
		fate != verdict.Drop && !p.trial && p.out.top().state&partsOnly != 0:
		// The table is kept, and a parser would put this element back.
		p.noteAllRemoved()
		return verdict.Keep
	case fate == emptied && n.Name == names.Iframe:
		p.noteActiveElement()
		p.note(&elementDropped, n.Span)
		return verdict.Drop
	case fate == verdict.Drop || floor.HidesContent(n.Name):
		p.noteUnkept(&elementDropped)
		return verdict.Drop
	case fate == emptied && p.notes.losses != losses && (n.Name == names.A || n.Name == names.Img):
		// The findings on its attributes say it all.
	case fate == emptied:
		p.note(&elementEmptied, n.Span)
	default:
		p.noteUnkept(&elementUnwrapped)
	}
	return verdict.Unwrap
}

// wouldKeep judges an element with no finding and no call of the hook.
func (p *pass) wouldKeep(n *tree.Node) bool {
	lint := p.silence()
	p.trial = true
	fate := p.judge(n)
	p.lint, p.trial = lint, false
	return fate == verdict.Keep
}

// emptied is the fate of an allowed element that lacks an attribute that it
// needs. Its attributes have been reported.
const emptied = verdict.Keep + 1

// fateOfUnkept says whether the content of an element that is not written goes with it.
func (p *pass) fateOfUnkept(n *tree.Node) verdict.Fate {
	if floor.HidesContent(n.Name) || n.First != 0 && p.policyDrops(n) {
		return verdict.Drop
	}
	return verdict.Unwrap
}

func (p *pass) policyDrops(n *tree.Node) bool {
	text := p.name(n.Name)
	if p.opaque == nil {
		return p.compiled.Element(n.NS, n.Name, text).Fate == verdict.Drop
	}
	return floor.IsName(text) && p.opaque.Bare(&p.asking.batch, n.Name, text) == verdict.Drop
}

// A tally is what the kept attributes of an element add up to.
type tally struct {
	required, link, source bool
}

func (p *pass) judgeCompiled(n *tree.Node, e *verdict.Element) verdict.Fate {
	if e.Fate != verdict.Keep {
		return e.Fate
	}
	t := tally{required: len(e.Require) == 0}
	attrs := p.doc.AttrsOf(n)
	for i := range attrs {
		p.at = &attrs[i]
		text := p.name(p.at.Name)
		if _, forced := valueOf(e.Force, text); !forced && (n.Name != names.Iframe || p.at.Name != names.Sandbox) {
			p.judgeAttribute(&t, e, text)
		}
	}
	for _, forced := range e.Force {
		p.force(&t, e, forced)
	}
	switch {
	case n.Name == names.Iframe && n.NS == names.InHTML:
		return p.finishFrame(t.required && t.source, "")
	case !t.required:
		return emptied
	}
	return verdict.Keep
}

// judgeAttribute keeps or removes the attribute in hand.
func (p *pass) judgeAttribute(t *tally, e *verdict.Element, name string) {
	if rule := e.Attribute(p.at.Name, name); rule == nil {
		p.noteRemoved(&attributeNotAllowed)
	} else if value, ok := p.allowedValue(rule, p.doc.Value(p.at)); ok {
		p.keep(t, e, name, value)
	}
}

// keep writes the attribute in hand.
func (p *pass) keep(t *tally, e *verdict.Element, name, value string) {
	p.writeAttr(name, value)
	t.required = t.required || slices.Contains(e.Require, "*") || slices.Contains(e.Require, name)
	t.link = t.link || name == "href" || name == "xlink:href"
	t.source = t.source || name == "src"
}

func (p *pass) writeAttr(name, value string) {
	if p.el.NS != names.InHTML {
		name = names.AttributeSpelling(p.el.NS, name)
	}
	p.tag = escape.Attribute(p.tag, name, value)
	p.tagAttrs++
}

// force writes a forced attribute. It goes last, wherever the source had it.
func (p *pass) force(t *tally, e *verdict.Element, forced verdict.Attr) {
	p.at = nil
	for i, attrs := 0, p.doc.AttrsOf(p.el); i < len(attrs) && p.at == nil; i++ {
		if p.name(attrs[i].Name) == forced.Name {
			p.at = &attrs[i]
		}
	}
	isLink := p.el.Name == names.A || p.el.Name == names.Area
	if isLink && !t.link && (forced.Name == "rel" || forced.Name == "target") {
		if p.at != nil {
			p.judgeAttribute(t, e, forced.Name)
		}
		return
	}
	if p.at == nil {
		p.writeAttr(forced.Name, forced.Value)
		return
	}

	rule, given, value := e.Attribute(p.at.Name, forced.Name), p.doc.Value(p.at), forced.Value
	if rule != nil && (p.at.Name == names.Rel || p.at.Name == names.Class) {
		// The rule judges the rest alone, or it could refuse our own output.
		own := strings.FieldsFunc(forced.Value, isSpaceRune)
		others := slices.DeleteFunc(strings.FieldsFunc(given, isSpaceRune), func(token string) bool { return slices.Contains(own, token) })
		rest := strings.Join(others, " ")
		lint := p.silence()
		if rest, ok := p.allowedValue(rule, rest); ok && rest != "" {
			value = strings.TrimSuffix(rest+" "+value, " ")
		}
		p.lint = lint
	}
	p.noteForced(given, value)
	p.keep(t, e, forced.Name, value)
}

// finishFrame forces the sandbox of an iframe. asked is the sandbox that an
// opaque policy kept.
func (p *pass) finishFrame(hasSource bool, asked string) verdict.Fate {
	if !hasSource && p.enforces(floor.Frame) {
		return emptied
	}
	if !p.enforces(floor.Sandbox) {
		return verdict.Keep
	}
	sandbox := p.sandbox
	if !p.namesHosts {
		// The frame could be of the page's own origin, where script must not run.
		sandbox, _ = p.filterTokens(asked, func(token string, _ int) (string, bool) {
			return token, floor.SandboxToken(token) && token != "allow-same-origin"
		})
	}
	if p.at = p.doc.Find(p.el, names.Sandbox); p.at != nil {
		p.noteForced(p.doc.Value(p.at), sandbox)
	}
	p.writeAttr("sandbox", sandbox)
	return verdict.Keep
}
