// Package verdict asks bluemonday which elements and attributes a policy
// allows. bluemonday answers only by sanitizing a string, at a microsecond or
// more a question, so each distinct question is asked once.
//
// [Compiled] is for policies of ours, where we know what an answer can depend
// on. [Opaque] is for a user's own bluemonday policy, where we do not.
package verdict

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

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

// A Compiled is a policy as a bluemonday policy, and its answers so far. The
// questions are bounded by the size of the policy, so nothing is evicted, and
// an answer is read with one atomic load.
type Compiled struct {
	judge *bluemonday.Policy
	data  map[string]policy.Element
	// named holds each element that a rule names, by its key.
	named map[string]*Element
	// known holds the same elements by number, where they have one.
	known [3][names.Known]*Element
	// unnamed stands for every other element.
	unnamed Element
	// patterns are those of data, compiled.
	patterns map[string]*regexp.Regexp
}

// Compile compiles p, which must be valid and must not change afterwards.
func Compile(p *policy.Policy) *Compiled {
	c := &Compiled{
		// Unlike NewPolicy, the zero policy has no opinions of its own.
		judge:    new(bluemonday.Policy).AllowElements(),
		data:     make(map[string]policy.Element, len(p.Elements)),
		named:    make(map[string]*Element, len(p.Elements)+len(p.Drop)),
		patterns: make(map[string]*regexp.Regexp),
	}
	c.unnamed.owner, c.unnamed.key = c, unnamed
	var members [3][]string
	for key, e := range p.Elements {
		key = ascii.Lower(key)
		c.data[key] = e
		if ns, name := names.Split(key); name != "*" {
			members[ns] = append(members[ns], key)
			c.named[key] = &Element{owner: c, key: key}
		}
	}
	allowed := slices.Concat(members[:]...)
	c.judge.AllowNoAttrs().OnElements(allowed...)
	c.judge.SkipElementsContent(dropped)
	for _, key := range p.Drop {
		key = ascii.Lower(key)
		// One name stands for all, since bluemonday would read some, such as plaintext, as raw text.
		c.named[key] = &Element{owner: c, key: dropped}
	}
	for key, e := range c.data {
		on := []string{key}
		if ns, name := names.Split(key); name == "*" {
			on = members[ns]
		}
		c.allowAttributes(e, key == policy.AllElements, on)
	}
	for _, key := range allowed {
		c.named[key].gather()
	}
	for key, e := range c.named {
		ns, text := names.Split(key)
		if name := names.Lookup(text); name != names.None {
			c.known[ns][name] = e
		}
	}
	c.askAhead()
	return c
}

// These stand for classes of names. No valid rule has one.
const (
	unnamed = "un#named"
	dropped = "drop#ped"
)

func (c *Compiled) allowAttributes(e policy.Element, globally bool, on []string) {
	allow := func(name string, pattern *regexp.Regexp) {
		if rule := c.judge.AllowAttrs(name).Matching(pattern); globally {
			rule.Globally()
		} else {
			rule.OnElements(on...)
		}
	}
	for name, a := range e.Attributes {
		if len(a.Values) > 0 {
			quoted := make([]string, len(a.Values))
			for i, v := range a.Values {
				quoted[i] = regexp.QuoteMeta(v)
			}
			allow(name, c.pattern("(?i)"+strings.Join(quoted, "|")))
		}
		if a.Pattern != "" {
			allow(name, c.pattern(a.Pattern))
		} else if len(a.Values) == 0 {
			allow(name, nil)
		}
	}
	if len(e.Classes) > 0 {
		allow(filteredClass, nil)
	}
}

// filteredClass stands for a class attribute that holds only listed names.
const filteredClass = "class#listed"

// memo spares each new Sanitizer the compiling of the presets' patterns.
var memo struct {
	sync.Mutex
	patterns map[string]*regexp.Regexp
}

func (c *Compiled) pattern(source string) *regexp.Regexp {
	memo.Lock()
	defer memo.Unlock()
	re := memo.patterns[source]
	if re == nil {
		if memo.patterns == nil || len(memo.patterns) >= 256 {
			memo.patterns = make(map[string]*regexp.Regexp)
		}
		re = regexp.MustCompile(policy.Attribute{Pattern: source}.Anchored())
		memo.patterns[source] = re
	}
	c.patterns[source] = re
	return re
}

// Element returns the rules for an element. text is its name.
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

// askAhead asks, in one batch, all that does not depend on a document: about
// each element, with an attribute that no rule names and a sample for each rule.
// Most of a lone question's cost is in asking at all.
func (c *Compiled) askAhead() {
	elements := slices.AppendSeq([]*Element{&c.unnamed}, maps.Values(c.named))
	var text, tag []byte
	var attrs []Attr
	for _, e := range elements {
		attrs = append(attrs[:0], Attr{Name: unnamed})
		for a, value := range e.samples {
			attrs = append(attrs, Attr{a.name, value})
		}
		tag = appendTag(tag[:0], e.key, attrs)
		text = appendLongQuestion(text, e.key, tag)
	}
	r := newReader(c.judge.Sanitize(string(text)))
	for _, e := range elements {
		answer := r.next(true)
		kept := answer.Attrs
		take := func(name string) bool {
			ok := len(kept) > 0 && kept[0].Name == name
			if ok {
				kept = kept[1:]
			}
			return ok
		}
		if e.Fate = answer.Fate; take(unnamed) {
			e.unnamed = &Attribute{element: e, name: unnamed}
		}
		for a := range e.samples {
			store(&a.answers[0], take(a.name))
		}
	}
}

// gather collects the rules that apply to an allowed element.
func (e *Element) gather() {
	c := e.owner
	keys := []string{policy.AllElements, e.key}
	if ns, _ := names.Split(e.key); ns != names.InHTML {
		keys = slices.Insert(keys, 1, names.Key(ns, "*"))
	}
	forced := make(map[string]string)
	for _, key := range keys {
		data := c.data[key]
		for name, a := range data.Attributes {
			e.attribute(ascii.Lower(name)).add(a, c.patterns[a.Pattern])
		}
		for name, value := range data.Force {
			forced[ascii.Lower(name)] = value
		}
		e.classes.add(data.Classes)
		for _, name := range data.Require {
			e.Require = append(e.Require, ascii.Lower(name))
		}
	}
	if e.classes.any() && e.known[names.Class] == 0 {
		e.attribute("class").name = filteredClass
	}
	for name, value := range forced {
		e.Force = append(e.Force, Attr{name, value})
	}
	slices.SortFunc(e.Force, func(a, b Attr) int { return strings.Compare(a.Name, b.Name) })
	// The longest prefix is tried first.
	slices.SortFunc(e.prefixed, func(a, b *Attribute) int { return len(b.name) - len(a.name) })
}
