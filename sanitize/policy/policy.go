// Package policy says what a sanitizer keeps. A [Policy] is plain data: start
// from a preset, a file or a bluemonday policy, and add or subtract.
//
// No policy can allow what the safety floor forbids, such as script; one that
// tries fails [Policy.Validate].
package policy

import (
	"maps"
	"slices"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// The keys of [Policy.Elements] that hold rules for many elements. They allow no element.
const (
	AllElements = "*"
	AllSVG      = "svg:*"
	AllMathML   = "math:*"
)

// CustomProperties in [Policy.Styles] allows every custom property, such as "--brand".
const CustomProperties = "--*"

// A Policy lists what is allowed. The zero Policy allows only text.
// Names may be in any letter case.
type Policy struct {
	// Elements are the allowed elements. SVG and MathML names have a prefix:
	// "p", "svg:path", "math:mi". Any other element is unwrapped: its tags go
	// and its content stays. The rules of an element and those under
	// [AllElements] add up: what either allows is allowed.
	Elements map[string]Element
	// Drop lists elements that are removed with their content.
	Drop []string
	// Styles lists the CSS properties allowed in a style attribute, on
	// elements that allow that attribute.
	Styles []string
	// StyleSheets keeps the rules of style elements, rewritten to match only
	// this content. They may set the same properties as a div's style attribute.
	StyleSheets bool
	URLs        URLs
	Iframes     Iframes
	// IDPrefix goes before each id, and each name that would become a global
	// variable of the page. References inside the document follow.
	IDPrefix string
	// Transform reshapes content before the rules judge it.
	Transform Transforms
	// Limits apply where the sanitizer's own are zero.
	Limits limits.Limits

	bluemonday *bluemonday.Policy
}

// An Element holds the rules for one allowed element.
type Element struct {
	// Attributes are the allowed attributes. A name that ends in "*", such as
	// "data-*", stands for all that start so.
	Attributes map[string]Attribute
	// Classes are the allowed class names; others are filtered out one by one.
	// A name may end in "*". A rule for "class" in Attributes takes their place.
	Classes []string
	// Force sets attributes. "rel" adds to an allowed rel, and on a link
	// "rel" and "target" are set only beside an href.
	Force map[string]string
	// Require unwraps the element unless it keeps one of these attributes;
	// "*" is any.
	Require []string
}

// An Attribute limits an attribute's value. The zero Attribute allows any.
// With both fields set, a value may satisfy either.
type Attribute struct {
	// Values are matched in any letter case.
	Values []string
	// Pattern is a regular expression in Go's syntax that must match the whole value.
	Pattern string
}

// URLs holds the rules for every attribute that holds a URL, and for url() in CSS.
type URLs struct {
	// Base, if set, is the absolute URL that relative ones are resolved
	// against. Links to "#id" stay as they are.
	Base string
	// Link is for URLs that are followed, Media for those that load with the page.
	Link, Media urlcheck.Rules
	// BlockRemoteImages overrules Media and [Iframes]: see [Policy.BlockRemoteImages].
	BlockRemoteImages bool
}

// Iframes allows empty, sandboxed iframes that show https pages of named hosts.
type Iframes struct {
	// Hosts are names or "*.example.com". Without any, no iframe is allowed.
	// Never list the host of your own pages. [AnyHost] allows all others too.
	Hosts []string
	// Sandbox is what every iframe is granted. Nil means [DefaultSandbox].
	Sandbox []string
}

// NamedHosts returns Hosts without [AnyHost].
func (f Iframes) NamedHosts() []string { return without(slices.Clone(f.Hosts), []string{AnyHost}) }

// AnyHost in [Iframes.Hosts] allows an iframe from any https host. One of
// your own would then run its script as your page, so [ExternalLinks.OwnHosts]
// are refused, and without those only a named host is granted allow-same-origin.
const AnyHost = "*"

// DefaultSandbox returns the grants that common video and map embeds need.
func DefaultSandbox() []string {
	return []string{"allow-scripts", "allow-same-origin", "allow-popups", "allow-presentation"}
}

// FromBluemonday returns a Policy that leaves elements, attributes and styles
// to p, callbacks included. p must not change afterwards.
//
// Elements, Drop and Styles must stay empty. The other fields may be set, and
// then apply on top of p. URL rules apply once they have Schemes or Relative.
func FromBluemonday(p *bluemonday.Policy) *Policy {
	if p == nil {
		p = bluemonday.StrictPolicy()
	}
	// A zero bluemonday.Policy sets itself up on first use, which must not race.
	p.Sanitize("x")
	return &Policy{bluemonday: p}
}

// Bluemonday returns the policy that was given to [FromBluemonday], or nil.
func (p *Policy) Bluemonday() *bluemonday.Policy { return p.bluemonday }

// Clone returns a copy of p that shares nothing with it but a bluemonday policy.
func (p *Policy) Clone() *Policy {
	c := *p
	c.Elements = make(map[string]Element, len(p.Elements))
	for name, e := range p.Elements {
		e.Attributes = maps.Clone(e.Attributes)
		for name, a := range e.Attributes {
			a.Values = slices.Clone(a.Values)
			e.Attributes[name] = a
		}
		e.Classes, e.Force, e.Require = slices.Clone(e.Classes), maps.Clone(e.Force), slices.Clone(e.Require)
		c.Elements[name] = e
	}
	for _, list := range []*[]string{
		&c.Drop, &c.Styles, &c.Iframes.Hosts, &c.Iframes.Sandbox,
		&c.URLs.Link.Schemes, &c.URLs.Link.DenySchemes, &c.URLs.Link.AllowHosts, &c.URLs.Link.DenyHosts, &c.URLs.Link.DataTypes,
		&c.URLs.Media.Schemes, &c.URLs.Media.DenySchemes, &c.URLs.Media.AllowHosts, &c.URLs.Media.DenyHosts, &c.URLs.Media.DataTypes,
	} {
		*list = slices.Clone(*list)
	}
	c.Transform = p.Transform.clone()
	return &c
}

// Anchored returns Pattern as an expression that matches only whole values.
func (a Attribute) Anchored() string { return `^(?:` + a.Pattern + `)$` }
