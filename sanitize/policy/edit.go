package policy

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// Allow allows the elements, and adds the rules of e to theirs. A rule for an
// attribute replaces an earlier one under the same key. It returns p.
func (p *Policy) Allow(e Element, elements ...string) *Policy {
	lowerKeys(p.Elements)
	for key := range lowerSet(elements) {
		p.Elements[key].lowerKeys()
	}
	return p.allow(e, elements...)
}

// allow is Allow for a policy whose keys are in lower case.
func (p *Policy) allow(e Element, elements ...string) *Policy {
	for _, name := range elements {
		p.addRules(ascii.Lower(name), e)
	}
	p.Drop = without(p.Drop, elements)
	return p
}

func (p *Policy) addRules(key string, e Element) {
	if p.Elements == nil {
		p.Elements = make(map[string]Element)
	}
	have := p.Elements[key]
	have.Attributes = merged(have.Attributes, e.Attributes)
	have.Force = merged(have.Force, e.Force)
	have.Classes = union(have.Classes, e.Classes)
	if e.Require != nil {
		have.Require = slices.Clone(e.Require)
	}
	p.Elements[key] = have
}

// AllowElements allows the elements with no rules of their own. It returns p.
func (p *Policy) AllowElements(elements ...string) *Policy { return p.Allow(Element{}, elements...) }

// Unwrap disallows the elements and keeps their content. [AllElements],
// [AllSVG] and [AllMathML] stand for every allowed element of their kind.
// It returns p.
func (p *Policy) Unwrap(elements ...string) *Policy {
	lowerKeys(p.Elements)
	unwanted := lowerSet(elements)
	for key := range strings.FieldsSeq(neverShown) {
		_, allowed := p.Elements[key]
		if allowed && slices.ContainsFunc(widerKeys(key), func(wide string) bool { return unwanted[wide] }) {
			p.Drop = append(p.Drop, key)
		}
	}
	for name := range unwanted {
		for key := range p.covered(name) {
			delete(p.Elements, key)
		}
	}
	if p.bluemonday == nil && (containsFold(elements, "iframe") || slices.Contains(elements, AllElements)) {
		p.Iframes.Hosts = nil
	}
	p.Drop = without(p.Drop, elements)
	return p
}

// DropElements disallows the elements and their content. It returns p.
func (p *Policy) DropElements(elements ...string) *Policy {
	p.Unwrap(elements...)
	p.Drop = append(p.Drop, elements...)
	return p
}

// RemoveAttributes takes away the rules that allow or force the attributes on
// an element, or on all that a key such as [AllElements] covers. A rule with a
// prefix goes only by its own name, "data-*".
//
// If a wider key allows an attribute, its rule moves to each other element
// that is allowed now, so allow elements first. It returns p.
func (p *Policy) RemoveAttributes(element string, attributes ...string) *Policy {
	p.lowerKeys()
	key, unwanted := ascii.Lower(element), lowerSet(attributes)
	exempt := make(exemptions)
	exempt.add(key, unwanted)
	p.takeAll(key, unwanted)
	p.moveDown(exempt, func(int) bool { return true })
	return p
}

// BlockRemoteImages allows only images and other media that come with the
// document, as cid: or data: URLs, and no iframes, so that showing it contacts
// no server. URLs that a hook writes are not affected. It returns p.
func (p *Policy) BlockRemoteImages() *Policy {
	p.URLs.BlockRemoteImages, p.Iframes.Hosts = true, nil
	return p.Unwrap("iframe")
}

func containsFold(list []string, s string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, s) })
}

func setOf(list []string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, s := range list {
		set[s] = true
	}
	return set
}

func lowerSet(list []string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, s := range list {
		set[ascii.Lower(s)] = true
	}
	return set
}

func without(list, unwanted []string) []string {
	set := lowerSet(unwanted)
	return slices.DeleteFunc(list, func(s string) bool { return set[ascii.Lower(s)] })
}

func union(list, more []string) []string {
	if len(more) == 0 {
		return list
	}
	have := setOf(list)
	for _, s := range more {
		if !have[s] {
			have[s], list = true, append(list, s)
		}
	}
	return list
}

func merged[V any](m, more map[string]V) map[string]V {
	if m == nil && len(more) > 0 {
		m = make(map[string]V, len(more))
	}
	for key, v := range more {
		m[ascii.Lower(key)] = v
	}
	return m
}
