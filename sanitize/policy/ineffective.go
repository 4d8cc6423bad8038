package policy

import (
	"fmt"
	"maps"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// An ineffectiveRule is well formed, but another rule, or the lack of one, leaves it
// without effect. Edits leave such rules behind harmlessly. In a file one is a
// mistake, so Parse refuses it and YAML does not write it.
type ineffectiveRule struct {
	path  []string
	cause string
	// unless is the key by which a file can show that it means this. YAML
	// writes that key. Without one, remove takes the rule out of the policy.
	unless []string
	remove func()
}

// ineffectiveRules takes a valid policy with keys in lower case.
func (p *Policy) ineffectiveRules() (rules []ineffectiveRule) {
	styled := false
	shared := p.sharedValues()
	for _, key := range slices.Sorted(maps.Keys(p.Elements)) {
		rules = append(rules, p.ineffectiveInElement(key, shared)...)
		styled = styled || p.Elements[key].mentions("style")
	}
	if len(p.Styles) > 0 && !styled && !p.StyleSheets {
		rules = append(rules, ineffectiveRule{
			path: []string{"styles"}, remove: func() { p.Styles = nil },
			cause: `no element allows the style attribute: add it under elements, to "*" for all`,
		})
	}
	for use, r := range [...]*urlcheck.Rules{urlcheck.Link: &p.URLs.Link, urlcheck.Media: &p.URLs.Media} {
		at := func(key ...string) []string { return append([]string{"urls", urlcheck.Use(use).String()}, key...) }
		switch data := containsFold(r.Schemes, "data"); {
		case data && len(r.DataTypes) == 0:
			rules = append(rules, ineffectiveRule{path: at("schemes", "data"), unless: at("data-types"), cause: "needs data-types, such as [image/png]"})
		case !data && len(r.DataTypes) > 0:
			rules = append(rules, ineffectiveRule{path: at("data-types"), remove: func() { r.DataTypes = nil }, cause: `needs "data" in schemes`})
		}
	}
	return append(rules, p.ineffectiveTransforms()...)
}

func (p *Policy) ineffectiveInElement(key string, shared valueSets) (rules []ineffectiveRule) {
	e := p.Elements[key]
	at := func(more ...string) []string { return append([]string{"elements", key}, more...) }
	if isWildcard(key) && e.isEmpty() {
		rules = append(rules, ineffectiveRule{
			path: at(), remove: func() { delete(p.Elements, key) },
			cause: "allows no element, and only holds rules for those that are listed by name",
		})
	}
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		rule := ineffectiveRule{unless: p.lacks(key, name)}
		if wide := p.overriddenBy(key, name, shared); wide != "" {
			rule.cause = fmt.Sprintf("limits nothing, as %q allows more: list %s for %s under remove.attributes too", wide, name, key)
			rule.unless, rule.remove = nil, func() { delete(e.Attributes, name) }
		} else if rule.unless != nil {
			rule.cause = "would always be removed: set " + pathString(rule.unless)
		} else {
			continue
		}
		rule.path = at("attributes", name)
		rules = append(rules, rule)
	}
	for _, k := range append(widerKeys(key), key) {
		if _, ok := p.Elements[k].Attributes["class"]; ok && len(e.Classes) > 0 {
			rules = append(rules, ineffectiveRule{
				path:   at("classes"),
				cause:  fmt.Sprintf("filters nothing, as %q lists class under attributes: give one or the other", k),
				remove: func() { e := p.Elements[key]; e.Classes = nil; p.Elements[key] = e },
			})
			break
		}
	}
	// An iframe has attributes that no rule names.
	usable := func(name string) bool { return name == "*" || key == "iframe" || p.mentions(key, ascii.Lower(name)) }
	if len(e.Require) > 0 && !slices.ContainsFunc(e.Require, usable) {
		rules = append(rules, ineffectiveRule{
			path: at("require"), remove: func() { delete(p.Elements, key) },
			cause: "names no attribute that is allowed here, so the element would never be kept",
		})
	}
	return rules
}

// valueSets holds the listed values of attributes in lower case, by key and attribute.
type valueSets map[[2]string]map[string]bool

// sharedValues returns the values under the keys that hold rules for many elements.
func (p *Policy) sharedValues() valueSets {
	sets := make(valueSets)
	for _, wide := range wildcards {
		for name, a := range p.Elements[wide].Attributes {
			sets[[2]string{wide, name}] = lowerSet(a.Values)
		}
	}
	return sets
}

// overriddenBy returns a wider key that allows all that the attribute's limits do, and more.
func (p *Policy) overriddenBy(key, attribute string, shared valueSets) string {
	own := p.Elements[key].Attributes[attribute]
	for _, wide := range widerKeys(key) {
		values, ok := shared[[2]string{wide, attribute}]
		if !ok || own.isFree() {
			continue
		}
		unshared := func(value string) bool { return !values[ascii.Lower(value)] }
		if p.Elements[wide].Attributes[attribute].isFree() ||
			own.Pattern == "" && !slices.ContainsFunc(own.Values, unshared) && len(lowerSet(own.Values)) < len(values) {
			return wide
		}
	}
	return ""
}

// lacks returns the path of the setting without which no value of the attribute is allowed, if it is unset.
func (p *Policy) lacks(key, attribute string) []string {
	ns, element := names.Split(key)
	kind, use := floor.KindOf(ns, names.Lookup(element), names.Lookup(attribute))
	rules := p.URLs.Link
	if use == urlcheck.Media {
		rules = p.URLs.Media
	}
	switch {
	case kind == floor.Declarations && len(p.Styles) == 0:
		return []string{"styles"}
	case kind.HoldsURL() && kind != floor.LocalURL && use != urlcheck.Embed && len(rules.Schemes) == 0 && !rules.Relative:
		return []string{"urls", use.String(), "schemes"}
	}
	return nil
}
