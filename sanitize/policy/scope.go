package policy

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
)

func isWildcard(key string) bool {
	_, name := names.Split(key)
	return name == "*"
}

// covers reports whether the rules under one key of Elements apply wherever those under another do.
func covers(wide, narrow string) bool {
	wide = ascii.Lower(wide)
	ns, _ := names.Split(narrow)
	return wide == AllElements || wide == names.Key(ns, "*") || wide == ascii.Lower(narrow)
}

// widerKeys returns the other keys that cover key, the narrowest first.
func widerKeys(key string) []string {
	return slices.DeleteFunc([]string{AllSVG, AllMathML, AllElements}, func(wide string) bool {
		return wide == key || !covers(wide, key)
	})
}

// lowerKeys puts the keys of a policy that was written as a literal into the
// letter case that edits look them up in. Two that differ only in case are left for Validate.
func (p *Policy) lowerKeys() {
	lowerKeys(p.Elements)
	for _, e := range p.Elements {
		lowerKeys(e.Attributes)
		lowerKeys(e.Force)
	}
}

func lowerKeys[V any](m map[string]V) {
	for key, v := range m {
		if _, taken := m[ascii.Lower(key)]; !taken {
			delete(m, key)
			m[ascii.Lower(key)] = v
		}
	}
}

// rule returns the rule of e that names an attribute, in full or by a prefix.
func (e Element) rule(attribute string) (Attribute, bool) {
	if a, ok := e.Attributes[attribute]; ok {
		return a, true
	}
	for name, a := range e.Attributes {
		if prefix, ok := strings.CutSuffix(name, "*"); ok && strings.HasPrefix(attribute, prefix) {
			return a, true
		}
	}
	return Attribute{}, false
}

// mentions reports whether a rule of e allows or forces the attribute.
func (e Element) mentions(attribute string) bool {
	_, allowed := e.rule(attribute)
	_, forced := e.Force[attribute]
	return allowed || forced || attribute == "class" && len(e.Classes) > 0
}

// mentions reports whether a rule under key, or under a wider one, allows or forces the attribute.
func (p *Policy) mentions(key, attribute string) bool {
	return slices.ContainsFunc(append(widerKeys(key), key), func(k string) bool { return p.Elements[k].mentions(attribute) })
}

func (e Element) isEmpty() bool {
	return len(e.Attributes)+len(e.Classes)+len(e.Force)+len(e.Require) == 0
}

// take removes the rules for one attribute from a key, and returns them.
func (p *Policy) take(key, attribute string) (taken Element) {
	e := p.Elements[key]
	if a, ok := e.Attributes[attribute]; ok {
		taken.Attributes = map[string]Attribute{attribute: a}
	}
	if value, ok := e.Force[attribute]; ok {
		taken.Force = map[string]string{attribute: value}
	}
	delete(e.Attributes, attribute)
	delete(e.Force, attribute)
	if attribute == "class" && len(e.Classes) > 0 {
		taken.Classes, e.Classes = e.Classes, nil
		p.Elements[key] = e
	}
	return taken
}

// exempt hands the wider keys' rules for an attribute down to each element
// that they cover, except to those under key.
func (p *Policy) exempt(key, attribute string) {
	for _, wide := range widerKeys(key) {
		shared := p.take(wide, attribute)
		if shared.isEmpty() {
			continue
		}
		for name, e := range p.Elements {
			if isWildcard(name) || !covers(wide, name) || covers(key, name) {
				continue
			}
			if a, ok := shared.Attributes[attribute]; ok {
				if own, ok := e.Attributes[attribute]; ok {
					a = own.or(a)
				}
				e.Attributes = merged(e.Attributes, map[string]Attribute{attribute: a})
			}
			if !p.forcedBelow(wide, name, attribute) {
				e.Force = merged(e.Force, shared.Force)
			}
			e.Classes = union(e.Classes, shared.Classes)
			p.Elements[name] = e
		}
	}
}

// forcedBelow reports whether a key narrower than wide forces the attribute on an element.
func (p *Policy) forcedBelow(wide, element, attribute string) bool {
	return slices.ContainsFunc(append(widerKeys(element), element), func(key string) bool {
		_, forced := p.Elements[key].Force[attribute]
		return forced && !covers(key, wide)
	})
}

func (a Attribute) isFree() bool { return len(a.Values) == 0 && a.Pattern == "" }

// or returns a rule that allows what either allows.
func (a Attribute) or(b Attribute) Attribute {
	if a.isFree() || b.isFree() {
		return Attribute{}
	}
	either := Attribute{Values: union(slices.Clone(a.Values), b.Values), Pattern: a.Pattern + b.Pattern}
	if a.Pattern != "" && b.Pattern != "" {
		either.Pattern = "(?:" + a.Pattern + ")|(?:" + b.Pattern + ")"
	}
	return either
}
