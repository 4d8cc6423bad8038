package policy

import (
	"errors"
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// An Error says what is wrong with a policy, and where.
type Error struct {
	// File and Line are set for a policy that was read from a file.
	File string
	Line int
	// Path leads to the rule at fault by the keys of a policy file, and ends
	// with the item if that is in a list.
	Path  []string
	Cause string
}

func (e *Error) Error() string {
	place := "policy"
	switch {
	case e.File != "" && e.Line > 0:
		place = fmt.Sprintf("%s:%d", e.File, e.Line)
	case e.File != "":
		place = e.File
	case e.Line > 0:
		place = fmt.Sprintf("policy, line %d", e.Line)
	}
	return place + ": " + e.detail()
}

// detail returns the message without the file and line.
func (e *Error) detail() string {
	if len(e.Path) == 0 {
		return e.Cause
	}
	return pathString(e.Path) + ": " + e.Cause
}

// pathString quotes a key that would not show, or that a terminal would obey.
func pathString(path []string) string {
	keys := slices.Clone(path)
	for i, key := range keys {
		keys[i] = textpos.Clip(key, 140)
		if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }) {
			keys[i] = strconv.Quote(keys[i])
		}
	}
	return strings.Join(keys, ".")
}

// A checker keeps the first fault.
type checker struct {
	err *Error
	// sorted makes that the same fault on every run, at the cost of sorting each map.
	sorted bool
	// patterns are those already parsed. Many attributes share one.
	patterns map[string]bool
}

// each visits a map, in the order of its keys if c asks for that.
func each[V any](c *checker, m map[string]V, visit func(string, V)) {
	if c.sorted {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			visit(key, m[key])
		}
		return
	}
	for key, v := range m {
		visit(key, v)
	}
}

func (c *checker) fail(cause string, path ...string) {
	if c.err == nil {
		c.err = &Error{Path: slices.Clone(path), Cause: cause} // The copy keeps callers' paths off the heap.
	}
}

func (c *checker) forbid(rule floor.Rule, path ...string) {
	if rule != 0 {
		c.fail("the safety floor forbids this: it "+rule.String(), path...)
	}
}

// Validate returns an *[Error] for the first rule that is malformed or that
// the safety floor forbids.
func (p *Policy) Validate() error {
	if p.firstFault(false) == nil {
		return nil
	}
	return p.firstFault(true)
}

func (p *Policy) firstFault(sorted bool) *Error {
	c := &checker{sorted: sorted, patterns: make(map[string]bool)}
	if p.bluemonday != nil && len(p.Elements)+len(p.Drop)+len(p.Styles) > 0 {
		c.fail("a policy from bluemonday cannot have elements, drop or styles of its own: add them to the bluemonday policy")
	}
	lowered := distinct(c, p.Elements, "elements")
	allowed := func(key string) bool {
		_, ok := p.Elements[key]
		return ok || lowered[key]
	}
	each(c, p.Elements, c.element)
	if allowed("iframe") && len(p.Iframes.Hosts) == 0 {
		c.fail("the safety floor allows iframes only from named hosts: set iframes.hosts", "elements", "iframe")
	}
	for _, key := range p.Drop {
		c.elementName(key, "drop", key)
		if allowed(ascii.Lower(key)) || ascii.Lower(key) == "iframe" && len(p.Iframes.Hosts) > 0 {
			c.fail("is both allowed and dropped", "drop", key)
		}
	}
	c.styles(p.Styles)
	c.urls(p.URLs, p.bluemonday != nil)
	c.iframes(p.Iframes)
	c.transforms(p)
	if !floor.IsIDPrefix(p.IDPrefix) {
		c.fail("must be a letter, then letters, digits, - and _", "id-prefix")
	}
	for _, f := range limitFields(&p.Limits) {
		if *f.value < 0 || *f.value > limits.Max {
			c.fail(fmt.Sprintf("is out of range: use 1 to %d, or 0 for the default", limits.Max), "limits", f.key)
		}
	}
	return c.err
}

// distinct returns, in lower case, the keys that are not.
func distinct[V any](c *checker, m map[string]V, path ...string) (lowered map[string]bool) {
	each(c, m, func(key string, _ V) {
		lower := ascii.Lower(key)
		if lower == key {
			return
		}
		if _, twice := m[lower]; twice || lowered[lower] {
			c.fail("is listed twice, in different letter case", append(path, lower)...)
		}
		if lowered == nil {
			lowered = make(map[string]bool)
		}
		lowered[lower] = true
	})
	return lowered
}

func (c *checker) elementName(key string, path ...string) {
	switch ns, text := names.Split(key); {
	case !floor.IsName(text):
		c.fail("is not an element name", path...)
	case ns == names.InHTML && names.Lookup(text).In(names.Foreign):
		c.fail(fmt.Sprintf("is not an HTML element: write svg:%s or math:%[1]s", text), path...)
	}
}

func (c *checker) element(key string, e Element) {
	ns, text := names.Split(key)
	name := names.Lookup(text)
	if text != "*" {
		c.elementName(key, "elements", key)
		c.forbid(floor.Element(ns, name, text), "elements", key)
	} else if len(e.Require) > 0 {
		c.fail("applies to single elements only", "elements", key, "require")
	}
	distinct(c, e.Attributes, "elements", key, "attributes")
	distinct(c, e.Force, "elements", key, "force")
	each(c, e.Attributes, func(attr string, a Attribute) {
		if attr == "*" {
			c.fail(`is too wide: name each attribute, or a prefix such as "data-*"`, "elements", key, "attributes", attr)
		} else if ascii.Lower(attr) == "sandbox" && name == names.Iframe {
			c.fail("is set by iframes.sandbox", "elements", key, "attributes", attr)
		}
		c.attributeName(ns, strings.TrimSuffix(attr, "*"), "elements", key, "attributes", attr)
		c.attribute(a, "elements", key, "attributes", attr)
	})
	each(c, e.Force, func(attr, value string) {
		path := []string{"elements", key, "force", attr}
		c.attributeName(ns, attr, path...)
		id := names.Lookup(ascii.Lower(attr))
		switch kind, _ := floor.KindOf(ns, name, id); {
		case id == names.Sandbox:
			c.fail("is set by iframes.sandbox", path...)
		case kind != floor.Plain && kind != floor.Classes, text == "*" && (id == names.NameAttr || isPaint(id)):
			c.fail("an id, a URL or CSS cannot be forced", path...)
		case isNotText(value):
			c.fail("is not text", path...)
		case id == names.Rel && (value == "" || strings.ContainsFunc(value, isOddSpace)):
			c.fail(fmt.Sprintf("must be words with plain spaces between them, not %+q", value), path...)
		}
	})
	for _, class := range e.Classes {
		if class == "" || isNotText(class) || strings.ContainsFunc(class, unicode.IsSpace) || strings.Contains(strings.TrimSuffix(class, "*"), "*") {
			c.fail(`must be one class name, which may end in "*"`, "elements", key, "classes", class)
		}
	}
	for _, attr := range e.Require {
		if attr != "*" {
			c.attributeName(ns, attr, "elements", key, "require", attr)
		}
	}
}

func (c *checker) attribute(a Attribute, path ...string) {
	if a.Pattern != "" && !c.patterns[a.Pattern] {
		c.patterns[a.Pattern] = true
		// An open \Q is valid alone, and swallows the anchor.
		for _, pattern := range []string{a.Pattern, a.Anchored()} {
			if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
				c.fail(err.Error(), append(path, "pattern")...)
			}
		}
	}
	if slices.ContainsFunc(a.Values, isNotText) {
		c.fail("is not text", append(path, "values")...)
	}
}

func isNotText(s string) bool { return !utf8.ValidString(s) || strings.Contains(s, "\x00") }

// isOddSpace reports whether r looks like a space, but separates no tokens in HTML.
func isOddSpace(r rune) bool { return r >= utf8.RuneSelf && unicode.IsSpace(r) }

func isPaint(attribute names.Name) bool {
	kind, _ := floor.KindOf(names.InSVG, names.SVG, attribute)
	return kind == floor.Paint
}

func (c *checker) attributeName(ns names.Namespace, name string, path ...string) {
	if name = ascii.Lower(name); !floor.IsName(name) {
		c.fail("is not an attribute name", path...)
	}
	c.forbid(floor.Attribute(ns, names.Lookup(name), name), path...)
}

func (c *checker) styles(properties []string) {
	var scanner css.Scanner
	for _, property := range properties {
		if property != CustomProperties && !floor.IsName(ascii.Lower(strings.TrimLeft(property, "-"))) || strings.ContainsAny(property, ":.") {
			c.fail("is not a CSS property", "styles", property)
		} else if _, problem := scanner.Value(ascii.Lower(property), "none", nil); problem == css.Script {
			c.forbid(floor.Script, "styles", property)
		}
	}
}

var ruleKeys = [...][2]string{
	{"Schemes", "schemes"}, {"DenySchemes", "deny-schemes"}, {"AllowHosts", "allow-hosts"}, {"DenyHosts", "deny-hosts"},
	{"DataTypes", "data-types"}, {"DataBytes", "data-bytes"},
}

func (c *checker) urls(u URLs, fromBluemonday bool) {
	if u.Base != "" {
		if _, ok := floor.ParseBase(u.Base); !ok {
			c.fail("must be an absolute URL such as https://example.com/", "urls", "base")
		}
	}
	for use, rules := range [...]urlcheck.Rules{urlcheck.Link: u.Link, urlcheck.Media: u.Media} {
		use := urlcheck.Use(use)
		if fromBluemonday && len(rules.Schemes) == 0 && !rules.Relative &&
			(len(rules.DenySchemes)+len(rules.AllowHosts)+len(rules.DenyHosts)+len(rules.DataTypes) > 0 || rules.DataBytes != 0) {
			c.fail("must be set too: without it, URLs are left to bluemonday and the other rules would not apply", "urls", use.String(), "schemes")
		}
		_, err := rules.Compile()
		if bad, ok := errors.AsType[*urlcheck.RuleError](err); ok {
			for _, key := range ruleKeys {
				if key[0] == bad.Field {
					c.fail("must be "+bad.Want, "urls", use.String(), key[1], bad.Value)
				}
			}
			c.fail(bad.Error(), "urls", use.String())
		}
		for _, scheme := range rules.Schemes {
			if floor.ForbidsScheme(ascii.Lower(scheme)) {
				c.forbid(floor.ScriptURL, "urls", use.String(), "schemes", scheme)
			}
		}
		for _, mediaType := range rules.DataTypes {
			if floor.ForbidsData(ascii.Lower(mediaType), use) {
				c.fail("the safety floor allows only images, audio and video in data: URLs, and no SVG in links",
					"urls", use.String(), "data-types", mediaType)
			}
		}
	}
}

func (c *checker) iframes(f Iframes) {
	_, err := urlcheck.Rules{AllowHosts: f.NamedHosts()}.Compile()
	if bad, ok := errors.AsType[*urlcheck.RuleError](err); ok {
		c.fail("must be "+bad.Want, "iframes", "hosts", bad.Value)
	}
	for _, token := range f.Sandbox {
		if strings.HasPrefix(ascii.Lower(token), "allow-top-navigation") {
			c.fail("the safety floor forbids this: it lets the frame navigate the page", "iframes", "sandbox", token)
		} else if !floor.SandboxToken(ascii.Lower(token)) {
			c.fail("is not a sandbox token", "iframes", "sandbox", token)
		}
	}
}
