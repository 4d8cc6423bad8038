package policy

import (
	"iter"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
)

// wildcards are the keys that hold rules for many elements, the widest last.
var wildcards = [...]string{AllSVG, AllMathML, AllElements}

func isWildcard(key string) bool {
	_, name := names.Split(key)
	return name == "*"
}

// covers reports whether the rules under one key of Elements apply wherever those under another do.
func covers(wide, narrow string) bool {
	return wide == narrow || isWildcard(wide) && strings.HasPrefix(narrow, strings.TrimSuffix(wide, "*"))
}

// covered yields the entries of Elements that key covers. All keys are in lower case.
func (p *Policy) covered(key string) iter.Seq2[string, Element] {
	return func(yield func(string, Element) bool) {
		if !isWildcard(key) {
			if e, ok := p.Elements[key]; ok {
				yield(key, e)
			}
			return
		}
		for name, e := range p.Elements {
			if covers(key, name) && !yield(name, e) {
				return
			}
		}
	}
}

// widerKeys returns the other keys that cover key, the narrowest first.
func widerKeys(key string) []string {
	switch ns, name := names.Split(key); {
	case key == AllElements:
		return nil
	case ns == names.InHTML || name == "*":
		return []string{AllElements}
	default:
		return []string{names.Key(ns, "*"), AllElements}
	}
}

// lowerKeys puts the keys of a policy that was written as a literal into the
// letter case that edits look them up in. Two that differ only in case are left for Validate.
func (p *Policy) lowerKeys() {
	lowerKeys(p.Elements)
	for _, e := range p.Elements {
		e.lowerKeys()
	}
}

func (e Element) lowerKeys() {
	lowerKeys(e.Attributes)
	lowerKeys(e.Force)
}

func lowerKeys[V any](m map[string]V) {
	for key, v := range m {
		lower := ascii.Lower(key)
		if lower == key {
			continue
		}
		if _, taken := m[lower]; !taken {
			delete(m, key)
			m[lower] = v
		}
	}
}

// lists reports whether a rule of e allows or forces the attribute by its full name.
func (e Element) lists(attribute string) bool {
	_, allowed := e.Attributes[attribute]
	_, forced := e.Force[attribute]
	return allowed || forced || attribute == "class" && len(e.Classes) > 0
}

// prefixRule returns the name of a rule of e, such as "data-*", that allows the attribute, or "".
func (e Element) prefixRule(attribute string) string {
	// The name is short, and the rules may be many.
	rule := make([]byte, 0, 64)
	for i := range len(attribute) {
		rule = append(rule[:i], attribute[i], '*')
		if _, ok := e.Attributes[string(rule)]; ok {
			return string(rule)
		}
	}
	return ""
}

// mentions reports whether a rule of e allows or forces the attribute.
func (e Element) mentions(attribute string) bool {
	return e.lists(attribute) || e.prefixRule(attribute) != ""
}

// mentions reports whether a rule under key, or under a wider one, allows or forces the attribute.
func (p *Policy) mentions(key, attribute string) bool {
	return slices.ContainsFunc(append(widerKeys(key), key), func(k string) bool { return p.Elements[k].mentions(attribute) })
}

func (e Element) isEmpty() bool {
	return len(e.Attributes)+len(e.Classes)+len(e.Force)+len(e.Require) == 0
}

func (a Attribute) isFree() bool { return len(a.Values) == 0 && a.Pattern == "" }
