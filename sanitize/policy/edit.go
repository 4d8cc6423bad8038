package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// Allow allows the elements, and adds the rules of e to theirs. A rule for an
// attribute replaces an earlier one. It returns p.
func (p *Policy) Allow(e Element, elements ...string) *Policy {
	if p.Elements == nil {
		p.Elements = make(map[string]Element)
	}
	for _, name := range elements {
		name = names.Lower(name)
		have := p.Elements[name]
		have.Attributes = merged(have.Attributes, e.Attributes)
		have.Force = merged(have.Force, e.Force)
		have.Classes = union(have.Classes, e.Classes)
		if e.Require != nil {
			have.Require = slices.Clone(e.Require)
		}
		p.Elements[name] = have
	}
	p.Drop = without(p.Drop, elements)
	return p
}

// AllowElements allows the elements with no rules of their own. It returns p.
func (p *Policy) AllowElements(elements ...string) *Policy { return p.Allow(Element{}, elements...) }

// Unwrap disallows the elements and keeps their content. It returns p.
func (p *Policy) Unwrap(elements ...string) *Policy {
	deleteKeys(p.Elements, elements)
	p.Drop = without(p.Drop, elements)
	return p
}

// DropElements disallows the elements and their content. It returns p.
func (p *Policy) DropElements(elements ...string) *Policy {
	p.Drop = append(p.Unwrap(elements...).Drop, elements...)
	return p
}

// RemoveAttributes takes away the rules that allow or force the attributes on
// one key of Elements. With [AllElements] it takes them from every key.
// It returns p.
func (p *Policy) RemoveAttributes(element string, attributes ...string) *Policy {
	for name, e := range p.Elements {
		if element != AllElements && !strings.EqualFold(name, element) {
			continue
		}
		deleteKeys(e.Attributes, attributes)
		deleteKeys(e.Force, attributes)
		if containsFold(attributes, "class") {
			e.Classes = nil
		}
		p.Elements[name] = e
	}
	return p
}

// BlockRemoteImages allows only images and other media that come with the
// document, as cid: or data: URLs, so that showing it contacts no server.
// It returns p.
func (p *Policy) BlockRemoteImages() *Policy {
	media := &p.URLs.Media
	if p.bluemonday != nil && len(media.Schemes) == 0 {
		media.Schemes, media.DataTypes = []string{"cid", "data"}, rasterTypes()
	}
	media.Relative = false
	media.Schemes = slices.DeleteFunc(media.Schemes, func(s string) bool { return !containsFold([]string{"cid", "data"}, s) })
	return p
}

func containsFold(list []string, s string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, s) })
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(list, func(s string) bool { return containsFold(unwanted, s) })
}

func deleteKeys[V any](m map[string]V, keys []string) {
	maps.DeleteFunc(m, func(key string, _ V) bool { return containsFold(keys, key) })
}

func union(list, more []string) []string {
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}

func merged[V any](m, more map[string]V) map[string]V {
	if m == nil && len(more) > 0 {
		m = make(map[string]V, len(more))
	}
	for key, v := range more {
		m[names.Lower(key)] = v
	}
	return m
}
