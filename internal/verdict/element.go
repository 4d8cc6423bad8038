package verdict

import (
	"slices"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// An Element is the verdict on one element, and the rules that apply to it.
type Element struct {
	Fate Fate
	// Require is as in the policy.
	Require []string

	// scopes are those of all elements, of the namespace and of this one, where there are any.
	scopes      []*scope
	named, free nameSet
	// hasPrefixes and hasClasses say whether any scope has such rules.
	hasPrefixes, hasClasses bool
	// force is merged when it is first needed, or loading would cost elements times shared rules.
	force     []Attr
	forceOnce sync.Once
}

func newElement(fate Fate, scopes []*scope) *Element {
	e := &Element{Fate: fate, scopes: slices.DeleteFunc(scopes, func(s *scope) bool { return s == nil })}
	for _, s := range e.scopes {
		for i := range e.named {
			e.named[i] |= s.named[i]
			e.free[i] |= s.free[i]
		}
		e.Require = s.require // Only the element's own scope, the last, has any.
		e.hasPrefixes, e.hasClasses = e.hasPrefixes || len(s.prefixed) > 0, e.hasClasses || s.classes != nil
	}
	return e
}

// Force returns the attributes that the policy sets, sorted by name.
func (e *Element) Force() []Attr {
	e.forceOnce.Do(func() {
		for _, s := range slices.Backward(e.scopes) {
			e.force = append(e.force, s.force...)
		}
		slices.SortStableFunc(e.force, func(a, b Attr) int { return strings.Compare(a.Name, b.Name) })
		e.force = slices.CompactFunc(e.force, func(a, b Attr) bool { return a.Name == b.Name })
	})
	return e.force
}

// An Attribute is what decides about one attribute of one element.
type Attribute struct {
	// Kind is zero if no rule names the attribute.
	Kind AttributeKind
	// rules are those that bluemonday must be asked about. Any of them may allow a value.
	rules [3]*Rule
}

// An AttributeKind says what the verdict on an attribute depends on.
type AttributeKind uint8

// The kinds.
const (
	// AnyValue means that bluemonday allows the attribute whatever its value.
	AnyValue AttributeKind = iota + 1
	// ByValue means that it is asked about the value.
	ByValue
	// ByWord means that it is asked about each word of a class list.
	ByWord
)

// Attribute returns what decides about an attribute. text is its name.
func (e *Element) Attribute(name names.Name, text string) Attribute {
	switch {
	case name >= names.Known:
	case e.free.has(name):
		return Attribute{Kind: AnyValue}
	case !e.named.has(name) && !e.hasPrefixes && (name != names.Class || !e.hasClasses):
		return Attribute{}
	}
	return e.findAttribute(text)
}

// findAttribute prefers a rule with the very name to a class list, and that to the longest prefix.
func (e *Element) findAttribute(text string) Attribute {
	if a := e.rulesNamed(text); a.Kind != 0 {
		return a
	}
	if text == "class" && e.hasClasses {
		a := Attribute{Kind: ByWord}
		for i, s := range e.scopes {
			a.rules[i] = s.classes
		}
		return a
	}
	longest := ""
	for _, s := range e.scopes {
		i := slices.IndexFunc(s.prefixed, func(r *Rule) bool { return strings.HasPrefix(text, r.name[:len(r.name)-1]) })
		if i >= 0 && len(s.prefixed[i].name) > len(longest) {
			longest = s.prefixed[i].name
		}
	}
	if longest == "" {
		return Attribute{}
	}
	return e.rulesNamed(longest)
}

func (e *Element) rulesNamed(name string) (a Attribute) {
	for i, s := range e.scopes {
		switch r := s.rules[name]; {
		case r == nil:
		case r.allowed:
			return Attribute{Kind: AnyValue}
		case !r.anyValue:
			a.Kind, a.rules[i] = ByValue, r
		}
	}
	return a
}
