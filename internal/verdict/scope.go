package verdict

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// A scope is the rules under one key of a policy's elements.
type scope struct {
	// tag is the element that bluemonday has these rules for.
	tag   string
	fate  Fate
	rules map[string]*Rule
	// prefixed are the rules whose name ends in "*", the longest first.
	prefixed []*Rule
	// classes is the rule for one word of a class list, if there is a list.
	classes *Rule
	// named holds the known names that have a rule, and free those that
	// bluemonday allows with any value.
	named, free nameSet
	force       []Attr
	require     []string
}

// A Rule is an attribute, or a word of a class list, that bluemonday can be asked about.
type Rule struct {
	tag string
	// name is the attribute's, or a prefix and "*", which bluemonday takes for a name.
	name string
	// anyValue says that the answer cannot depend on the value, and allowed is then that answer.
	anyValue, allowed bool
}

type nameSet [(names.Known + 63) / 64]uint64

func (s *nameSet) add(n names.Name)      { s[n/64] |= 1 << (n % 64) }
func (s *nameSet) has(n names.Name) bool { return s[n/64]>>(n%64)&1 != 0 }

// classSlots are the attributes that each hold one word of a class list, so
// that one tag can ask about several.
var classSlots = strings.Fields("c#0 c#1 c#2 c#3 c#4 c#5 c#6 c#7")

func newScope(judge *bluemonday.Policy, key string, e policy.Element) *scope {
	s := &scope{tag: key, rules: make(map[string]*Rule, len(e.Attributes))}
	if key == policy.AllElements {
		s.tag = everyElement
	}
	judge.AllowNoAttrs().OnElements(s.tag)
	for name, a := range e.Attributes {
		r := &Rule{tag: s.tag, name: ascii.Lower(name), anyValue: len(a.Values) == 0 && a.Pattern == ""}
		s.rules[r.name] = r
		if strings.HasSuffix(name, "*") {
			s.prefixed = append(s.prefixed, r)
		}
		if r.anyValue {
			judge.AllowAttrs(r.name).OnElements(s.tag)
		} else if a.Pattern != "" {
			judge.AllowAttrs(r.name).Matching(compilePattern(a.Pattern)).OnElements(s.tag)
		}
		for list := range alternatives(a.Values, regexp.QuoteMeta) {
			judge.AllowAttrs(r.name).Matching(compilePattern("(?i)" + list)).OnElements(s.tag)
		}
	}
	slices.SortFunc(s.prefixed, func(a, b *Rule) int { return len(b.name) - len(a.name) })
	for list := range alternatives(e.Classes, classPattern) {
		s.classes = &Rule{tag: s.tag, name: classSlots[0]}
		judge.AllowAttrs(classSlots...).Matching(compilePattern(list)).OnElements(s.tag)
	}
	for name, value := range e.Force {
		s.force = append(s.force, Attr{ascii.Lower(name), value})
	}
	for _, name := range e.Require {
		s.require = append(s.require, ascii.Lower(name))
	}
	return s
}

// accept takes bluemonday's answer on the element and its attributes of any value.
func (s *scope) accept(answer Answer) {
	s.fate = answer.Fate
	for _, a := range answer.Attrs {
		s.rules[a.Name].allowed = true
	}
	for text, r := range s.rules {
		if name := names.Lookup(text); name != names.None {
			s.named.add(name)
			if r.allowed {
				s.free.add(name)
			}
		}
	}
}

func classPattern(class string) string {
	if prefix, ok := strings.CutSuffix(class, "*"); ok {
		return regexp.QuoteMeta(prefix) + ".*"
	}
	return regexp.QuoteMeta(class)
}

// alternatives yields patterns that together match a list. Sorted, its words
// share their prefixes; in parts, no list is too large for package regexp.
func alternatives(list []string, pattern func(string) string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for words := range slices.Chunk(slices.Sorted(slices.Values(list)), 512) {
			for i, word := range words {
				words[i] = pattern(word)
			}
			if !yield(strings.Join(words, "|")) {
				return
			}
		}
	}
}

// patterns spares each new Sanitizer the compiling of the presets' patterns.
var patterns struct {
	sync.Mutex
	compiled map[string]*regexp.Regexp
}

func compilePattern(source string) *regexp.Regexp {
	patterns.Lock()
	defer patterns.Unlock()
	re := patterns.compiled[source]
	if re == nil {
		if patterns.compiled == nil || len(patterns.compiled) >= 256 {
			patterns.compiled = make(map[string]*regexp.Regexp)
		}
		re = regexp.MustCompile(policy.Attribute{Pattern: source}.Anchored())
		patterns.compiled[source] = re
	}
	return re
}
