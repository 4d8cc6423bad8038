// Package verdict asks bluemonday which elements, attributes and values a policy
// allows. bluemonday answers only by sanitizing a string, at a microsecond a
// question, so answers are cached.
//
// [Compiled] is for policies of ours, where we know what an answer can depend
// on. [UserPolicy] is for a user's own bluemonday policy, where we do not.
package verdict

import (
	"bytes"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// Fate is what becomes of an element.
type Fate uint8

// The fates.
const (
	// Unwrap removes the tags and keeps the content.
	Unwrap Fate = iota + 1
	// Drop removes the content too.
	Drop
	Keep
)

// A Compiled is one of our policies as a bluemonday policy, with its answers.
// Those that do not depend on a value are asked for in one batch at the start.
type Compiled struct {
	judge *bluemonday.Policy
	// named holds each element that the policy names, by its key, and known
	// those whose name has a number. unnamed stands for every other.
	named   map[string]*Element
	known   [3][names.Known]*Element
	unnamed Element
	values  valueCache
}

// These stand for classes of names. No valid rule has one.
const (
	unnamed = "un#named"
	// bluemonday would read some dropped elements, such as plaintext, as raw text.
	dropped = "drop#ped"
	// everyElement carries the rules of [policy.AllElements], whose key is no tag name.
	everyElement = "all:*"
)

// Compile compiles p, which must be valid and must not change afterwards.
func Compile(p *policy.Policy) *Compiled {
	// Unlike NewPolicy, the zero policy has no opinions of its own.
	return compile(p, new(bluemonday.Policy).AllowElements())
}

// compile adds the rules of p to judge. The rules under each key stay apart,
// so that the cost is their sum, and not elements times shared rules.
func compile(p *policy.Policy, judge *bluemonday.Policy) *Compiled {
	c := &Compiled{judge: judge, named: make(map[string]*Element, len(p.Elements)+len(p.Drop))}
	c.values.seed = maphash.MakeSeed()
	judge.SkipElementsContent(dropped)
	scopes := make(map[string]*scope, len(p.Elements))
	for key, rules := range p.Elements {
		key = ascii.Lower(key)
		scopes[key] = newScope(judge, key, rules)
	}
	c.unnamed.Fate = c.askAboutNames(scopes)
	for key, own := range scopes {
		ns, name := names.Split(key)
		if name == "*" {
			continue
		}
		applicable := []*scope{scopes[policy.AllElements], nil, own}
		if ns != names.InHTML {
			applicable[1] = scopes[names.Key(ns, "*")]
		}
		c.add(key, newElement(own.fate, applicable))
	}
	drop := &Element{Fate: c.ask(dropped).Fate}
	for _, key := range p.Drop {
		c.add(ascii.Lower(key), drop)
	}
	return c
}

func (c *Compiled) add(key string, e *Element) {
	c.named[key] = e
	if ns, text := names.Split(key); names.Lookup(text) != names.None {
		c.known[ns][names.Lookup(text)] = e
	}
}

func (c *Compiled) ask(element string) Answer {
	r := put(c.judge, append(appendTag(nil, element, nil), content...), new(bytes.Buffer))
	return r.next(false)
}

// askAboutNames asks about each element, with the attributes that may have any
// value. It returns the fate of an element that no rule names.
func (c *Compiled) askAboutNames(scopes map[string]*scope) Fate {
	order := slices.Collect(maps.Values(scopes))
	var text, tag []byte
	var attrs []Attr
	for _, s := range order {
		attrs = attrs[:0]
		for name, r := range s.rules {
			if r.anyValue {
				attrs = append(attrs, Attr{Name: name})
			}
		}
		tag = appendTag(tag[:0], s.tag, attrs)
		text = appendLongQuestion(text, s.tag, tag)
	}
	r := put(c.judge, text, new(bytes.Buffer))
	for _, s := range order {
		s.accept(r.next(true))
	}
	return c.ask(unnamed).Fate
}

// Element returns the verdict on an element. text is its name.
func (c *Compiled) Element(ns names.Namespace, name names.Name, text string) *Element {
	var e *Element
	if name < names.Known {
		e = c.known[ns][name]
	} else if keyNS, _ := names.Split(text); keyNS == names.InHTML { // An HTML element can be called "svg:path" too.
		e = c.named[names.Key(ns, text)]
	}
	if e == nil {
		return &c.unnamed
	}
	return e
}
