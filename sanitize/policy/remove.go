package policy

import (
	"maps"
	"slices"
)

// takeAll removes the attributes from the keys that key covers.
func (p *Policy) takeAll(key string, attributes map[string]bool) {
	for name, e := range p.covered(key) {
		maps.DeleteFunc(e.Attributes, func(attribute string, _ Attribute) bool { return attributes[attribute] })
		maps.DeleteFunc(e.Force, func(attribute, _ string) bool { return attributes[attribute] })
		if attributes["class"] {
			p.take(name, "class")
		}
	}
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

// exemptions holds, for each attribute, the keys that it was removed from and
// that a wider key must not give it back to.
type exemptions map[string]map[string]bool

func (x exemptions) add(key string, attributes map[string]bool) {
	for attribute := range attributes {
		if x[attribute] == nil {
			x[attribute] = make(map[string]bool)
		}
		x[attribute][key] = true
	}
}

// moveDown moves the wider keys' rules for each attribute to the elements that
// are not exempt. That multiplies them, so it stops when spend refuses the size of a copy.
func (p *Policy) moveDown(exempt exemptions, spend func(size int) bool) {
	// The elements, by their narrowest wider key.
	groups := make(map[string][]string)
	for key := range p.Elements {
		if !isWildcard(key) {
			group := widerKeys(key)[0]
			groups[group] = append(groups[group], key)
		}
	}
	for _, wide := range wildcards {
		for attribute, keys := range exempt {
			if !coversAnother(wide, keys) {
				continue
			}
			shared := p.take(wide, attribute)
			if shared.isEmpty() {
				continue
			}
			a := shared.Attributes[attribute]
			size := sizeOf(attribute, a.Pattern, shared.Force[attribute]) + sizeOf(a.Values...) + sizeOf(shared.Classes...)
			for group, elements := range groups {
				if !covers(wide, group) || group != wide && keys[group] {
					continue
				}
				for _, element := range elements {
					if !spend(size) {
						return
					}
					if !keys[element] {
						p.inherit(element, wide, attribute, shared)
					}
				}
			}
		}
	}
}

func coversAnother(wide string, keys map[string]bool) bool {
	for key := range keys {
		if key != wide && covers(wide, key) {
			return true
		}
	}
	return false
}

// inherit adds to an element the rules that wide had for an attribute.
func (p *Policy) inherit(element, wide, attribute string, shared Element) {
	own, hasOwn := p.Elements[element].Attributes[attribute]
	if a, ok := shared.Attributes[attribute]; ok && hasOwn {
		shared.Attributes = map[string]Attribute{attribute: own.or(a)}
	}
	if len(shared.Force) > 0 && p.forcedBelow(wide, element, attribute) {
		shared.Force = nil
	}
	p.addRules(element, shared)
}

// forcedBelow reports whether a key narrower than wide forces the attribute on an element.
func (p *Policy) forcedBelow(wide, element, attribute string) bool {
	return slices.ContainsFunc(append(widerKeys(element), element), func(key string) bool {
		_, forced := p.Elements[key].Force[attribute]
		return forced && !covers(key, wide)
	})
}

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
