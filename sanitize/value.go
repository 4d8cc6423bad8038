package sanitize

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// allowedValue returns what to write for the attribute in hand under a rule of ours.
func (p *pass) allowedValue(rule *verdict.Attribute, value string) (string, bool) {
	kind, use := floor.KindOf(p.el.NS, p.el.Name, p.at.Name)
	var ok bool
	if kind == floor.Classes && rule.FiltersClasses() {
		value, ok = p.filterClasses(rule, value)
	} else {
		value, ok = p.vet(kind, use, value)
	}
	if !ok {
		return "", false
	}
	judged := value
	if !rule.Free() {
		judged = p.unprefixed(kind, value)
	}
	if !rule.Allows(judged) {
		p.noteRemoved(&valueNotAllowed)
		return "", false
	}
	if p.hook != nil && kind.HoldsURL() {
		return p.rewriteURLs(kind, use, value, viaHook)
	}
	return value, true
}

// vet holds the attribute in hand to the floor and the URL rules, and returns
// its value in the form that is written. It reports why if it refuses.
func (p *pass) vet(kind floor.Kind, use urlcheck.Use, value string) (string, bool) {
	if name := p.at.Name; p.enforces(floor.Attribute(name, p.name(name))) {
		p.noteRemoved(&attributeForbidden)
		return "", false
	}
	if p.lint {
		p.noteReferences(decode.Attribute, p.at.Value)
		p.notes.cursor = valueCursor{}
	}
	switch kind {
	case floor.Plain, floor.Classes:
		return value, true
	case floor.ID:
		return p.prefixed(value), true
	case floor.IDRefs:
		if p.idPrefix == "" {
			return value, true
		}
		// A label names one id, which may hold a space.
		if p.at.Name == names.For && p.el.Name != names.Output {
			return p.prefixed(value), true
		}
		out, _ := p.filterTokens(value, func(id string, _ int) (string, bool) { return p.withPrefix(id), true })
		p.noteIfPrefixed(value, out)
		return out, true
	case floor.Declarations:
		return p.filterStyle(value)
	case floor.Paint:
		return p.filterPaint(value)
	}
	return p.filterURLs(kind, use, value, 0)
}

func (p *pass) noteIfChanged(c *cause, before, after string) {
	if p.lint && before != after {
		p.noteWith(c, p.at.Value, extra{label: "becomes", quoted: after})
	}
}

func (p *pass) noteIfPrefixed(before, after string) {
	if p.lint && before != after {
		c := &referencePrefixed
		if p.at.Name == names.ID || p.at.Name == names.NameAttr {
			c = &idPrefixed
		}
		p.noteWith(c, p.at.Value, extra{x: p.idPrefix})
	}
}

func (p *pass) withPrefix(id string) string {
	if id == "" || strings.HasPrefix(id, p.idPrefix) {
		return id
	}
	return p.idPrefix + id
}

// unprefixed returns a value without the id prefixes that we put in it. A
// policy's rules are written for that form, and must answer alike when our
// own output comes back.
func (p *pass) unprefixed(kind floor.Kind, value string) string {
	if p.idPrefix == "" {
		return value
	}
	switch kind {
	case floor.ID:
		return strings.TrimPrefix(value, p.idPrefix)
	case floor.IDRefs:
		value, _ = p.filterTokens(value, func(id string, _ int) (string, bool) { return strings.TrimPrefix(id, p.idPrefix), true })
	case floor.URL, floor.LocalURL:
		if id, ok := strings.CutPrefix(value, "#"+p.idPrefix); ok {
			return "#" + id
		}
	case floor.Paint:
		if id, ok := strings.CutPrefix(value, "url(#"+p.idPrefix); ok {
			return "url(#" + id
		}
	}
	return value
}

func (p *pass) prefixed(id string) string {
	out := p.withPrefix(id)
	p.noteIfPrefixed(id, out)
	return out
}

// isTarget reports whether the document has the id. A link to any other, such
// as "#top", is meant for the page around it.
func (p *pass) isTarget(id string) bool {
	if p.trial {
		return false // The tree is not whole yet.
	}
	if p.targets == nil {
		p.targets = p.findTargets()
	}
	return p.targets[id]
}

func (p *pass) findTargets() map[string]bool {
	var found []*tree.Attr
	for i := range p.doc.Attrs {
		if a := &p.doc.Attrs[i]; a.Name == names.ID {
			found = append(found, a)
		}
	}
	end := int32(0)
	for i := range p.doc.Nodes {
		// Clones come after the element that they repeat.
		if n := &p.doc.Nodes[i]; n.Name == names.A && n.Start >= end {
			if end = n.End; p.doc.Find(n, names.NameAttr) != nil {
				found = append(found, p.doc.Find(n, names.NameAttr))
			}
		}
	}
	targets := make(map[string]bool, len(found))
	for _, a := range found {
		targets[p.doc.Value(a)] = true
	}
	return targets
}

func isSpaceRune(r rune) bool { return r < 0x80 && isSpace(byte(r)) }

// filterTokens maps each token of a list, which f is given with its offset.
// It returns value itself if no token changed, and whether any is left.
func (p *pass) filterTokens(value string, f func(token string, offset int) (string, bool)) (string, bool) {
	out, changed := p.scratch[:0], false
	for i := 0; i < len(value); i++ {
		start := i
		for i < len(value) && !isSpace(value[i]) {
			i++
		}
		if i == start {
			continue
		}
		token, ok := f(value[start:i], start)
		if changed = changed || !ok || token != value[start:i]; !ok {
			continue
		}
		if len(out) > 0 {
			out = append(out, ' ')
		}
		out = append(out, token...)
	}
	if p.scratch = out; changed {
		value = string(out)
	}
	return value, len(out) > 0
}

func (p *pass) filterClasses(rule *verdict.Attribute, value string) (string, bool) {
	first, offset, refused := "", 0, 0
	out, ok := p.filterTokens(value, func(class string, at int) (string, bool) {
		if rule.AllowsClass(class) {
			return class, true
		}
		if refused++; refused == 1 {
			first, offset = class, at
		}
		return "", false
	})
	if !ok {
		p.noteWith(&classesRemoved, p.at.Span, extra{x: first})
	} else if refused > 0 && p.lint {
		p.notes.cursor = valueCursor{}
		p.noteWith(&classRemoved, p.spanInValue(offset, offset+len(first)), extra{x: first})
	}
	return out, ok
}
