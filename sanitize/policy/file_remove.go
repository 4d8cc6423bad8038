package policy

import (
	"fmt"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/floor"
)

// readRemove refuses to remove what is not there: a misspelt name would leave the real one allowed.
func (p *Policy) readRemove(v value) exemptions {
	// Items may overlap, so nothing is removed until all have been looked up.
	attributes, classes := make(map[string]map[string]bool), make(map[string]map[string]bool)
	var elements, styles []string
	sharedClasses := make(map[string]map[string]bool)
	for _, wide := range wildcards {
		sharedClasses[wide] = setOf(p.Elements[wide].Classes)
	}
	v.fields(
		field{"attributes", byElement(func(key string, v value) {
			attributes[key] = lowerSet(v.removals(p.attributeFinder(key)))
		})},
		field{"classes", byElement(func(key string, v value) {
			classes[key] = setOf(v.removals(p.classFinder(key, sharedClasses)))
		})},
		field{"elements", func(v value) {
			has := lowerSet(p.Drop)
			for key := range p.Elements {
				has[key] = true
				for _, wide := range widerKeys(key) {
					has[wide] = true
				}
			}
			has["iframe"] = has["iframe"] || len(p.Iframes.Hosts) > 0
			elements = v.removals(func(item value) bool { return has[ascii.Lower(item.text())] })
		}},
		field{"styles", func(v value) {
			has := lowerSet(p.Styles)
			styles = v.removals(func(item value) bool { return has[ascii.Lower(item.text())] })
		}},
	)
	exempt := make(exemptions)
	for key, unwanted := range attributes {
		p.takeAll(key, unwanted)
		exempt.add(key, unwanted)
	}
	for key, unwanted := range classes {
		for name, e := range p.covered(key) {
			e.Classes = slices.DeleteFunc(e.Classes, func(class string) bool { return unwanted[class] })
			p.Elements[name] = e
		}
	}
	p.Unwrap(elements...)
	p.Styles = without(p.Styles, styles)
	return exempt
}

func byElement(read func(key string, v value)) func(value) {
	return func(v value) {
		v.pairs(func(key string, v value) {
			if v.node == nil {
				v.fail("lists nothing to remove")
			}
			read(ascii.Lower(key), v)
		})
	}
}

// removals returns a list of names, each of which must be found.
func (v value) removals(found func(item value) bool) (list []string) {
	v.items(func(item value) {
		if !found(item) {
			item.fail("is not in the policy that this one extends")
		}
		list = append(list, item.text())
	})
	return list
}

// attributeFinder returns a test of whether an attribute can be removed from key.
func (p *Policy) attributeFinder(key string) func(item value) bool {
	// own gathers the rules under key, if it covers anything.
	var applying []Element
	var own Element
	for _, e := range p.covered(key) {
		own.Attributes, own.Force = merged(own.Attributes, e.Attributes), merged(own.Force, e.Force)
		own.Classes = append(own.Classes, e.Classes...)
		applying = append(applying[:0], own)
	}
	if len(applying) > 0 {
		for _, wide := range widerKeys(key) {
			applying = append(applying, p.Elements[wide])
		}
	}
	return func(item value) bool {
		name := ascii.Lower(item.text())
		if slices.ContainsFunc(applying, func(e Element) bool { return e.lists(name) }) {
			return true
		}
		for _, e := range applying {
			if floor.IsName(name) && e.prefixRule(name) != "" {
				item.fail(fmt.Sprintf("is allowed by the rule %q, which can only be removed whole", e.prefixRule(name)))
			}
		}
		return false
	}
}

// classFinder returns a test of whether a class can be removed from key. shared holds the classes of each wildcard.
func (p *Policy) classFinder(key string, shared map[string]map[string]bool) func(item value) bool {
	var listed []string
	for _, e := range p.covered(key) {
		listed = append(listed, e.Classes...)
	}
	own, wider := setOf(listed), widerKeys(key)
	return func(item value) bool {
		for _, wide := range wider {
			if shared[wide][item.text()] {
				item.fail(fmt.Sprintf("is allowed by %q: remove it there, and list it where it is needed", wide))
			}
		}
		return own[item.text()]
	}
}
