package verdict

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// An Element is the verdict on one element, and the rules for its attributes.
type Element struct {
	Fate Fate
	// Force is sorted by name.
	Force   []Attr
	Require []string

	owner *Compiled
	key   string
	// known holds, for a name, one more than its index in rules.
	known    [names.Known]uint16
	rules    []*Attribute
	other    map[string]*Attribute
	prefixed []*Attribute
	// unnamed stands for every other attribute, if those are allowed.
	unnamed *Attribute
	classes classList
}

// attribute returns the rule with the name, and makes it if there is none.
func (e *Element) attribute(text string) *Attribute {
	name := names.Lookup(text)
	if i := e.known[name]; i != 0 {
		return e.rules[i-1]
	}
	if a := e.other[text]; a != nil {
		return a
	}
	a := &Attribute{element: e, name: text}
	if name != names.None {
		e.rules = append(e.rules, a)
		e.known[name] = uint16(len(e.rules))
		return a
	}
	if e.other == nil {
		e.other = make(map[string]*Attribute)
	}
	if e.other[text] = a; strings.HasSuffix(text, "*") {
		e.prefixed = append(e.prefixed, a)
	}
	return a
}

// Attribute returns the rule for an attribute, or nil if no value is allowed.
// text is its name.
func (e *Element) Attribute(name names.Name, text string) *Attribute {
	if name < names.Known {
		if i := e.known[name]; i != 0 {
			return e.rules[i-1]
		}
	} else if a := e.other[text]; a != nil {
		return a
	}
	for _, a := range e.prefixed {
		if strings.HasPrefix(text, a.name[:len(a.name)-1]) {
			return a
		}
	}
	return e.unnamed
}

// An Attribute is the verdict on one attribute of one element.
type Attribute struct {
	element *Element
	name    string
	// free says that some rule allows any value.
	free     bool
	values   []string
	patterns []*regexp.Regexp
	matched  [4]atomic.Pointer[string]
	// answers holds a Fate, or 0, for values that match a rule and for those that do not.
	answers [2]atomic.Uint32
}

func (a *Attribute) add(rule policy.Attribute, pattern *regexp.Regexp) {
	a.values = append(a.values, rule.Values...)
	if rule.Pattern != "" {
		a.patterns = append(a.patterns, pattern)
	} else if len(rule.Values) == 0 {
		a.free = true
	}
}

// Free reports whether the verdict is the same for every value.
func (a *Attribute) Free() bool { return a.free || len(a.values)+len(a.patterns) == 0 }

// Allows reports whether the attribute may have the value. bluemonday is
// asked about the first value of each class, and its answer stands for all.
func (a *Attribute) Allows(value string) bool {
	answer := &a.answers[0]
	if !a.Free() && !a.matches(value) {
		answer = &a.answers[1]
	}
	if answer.Load() == 0 {
		a.ask(value, answer)
	}
	return Fate(answer.Load()) == Keep
}

func (a *Attribute) matches(value string) bool {
	for _, v := range a.values {
		if strings.EqualFold(v, value) {
			return true
		}
	}
	// Sizes and spans repeat a few short values, so the first that match are kept.
	for i := range a.matched {
		if known := a.matched[i].Load(); known == nil {
			break
		} else if *known == value {
			return true
		}
	}
	if !slices.ContainsFunc(a.patterns, func(re *regexp.Regexp) bool { return re.MatchString(value) }) {
		return false
	}
	for i := 0; i < len(a.matched) && len(value) <= 8; i++ {
		if a.matched[i].Load() == nil {
			a.matched[i].Store(new(strings.Clone(value)))
			break
		}
	}
	return true
}

func (a *Attribute) ask(value string, answer *atomic.Uint32) {
	if a.Free() {
		value = ""
	}
	question := appendTag(nil, a.element.key, []Attr{{a.name, value}})
	r := newReader(a.element.owner.judge.Sanitize(string(question)))
	store(answer, len(r.next(false).Attrs) > 0)
}

func store(answer *atomic.Uint32, kept bool) {
	if kept {
		answer.Store(uint32(Keep))
	} else {
		answer.Store(uint32(Drop))
	}
}

// samples yields each rule for which a value that matches is known, and that value.
func (e *Element) samples(yield func(*Attribute, string) bool) {
	for _, a := range e.rules {
		if len(a.values) > 0 && !yield(a, a.values[0]) || len(a.values) == 0 && a.Free() && !yield(a, "") {
			return
		}
	}
}

// FiltersClasses reports whether the value must first be cut down to the
// names that AllowsClass accepts.
func (a *Attribute) FiltersClasses() bool { return a.name == filteredClass }

// AllowsClass reports whether a class name is listed for the element.
func (a *Attribute) AllowsClass(class string) bool {
	list := &a.element.classes
	return list.exact[class] || slices.ContainsFunc(list.prefixes, func(p string) bool { return strings.HasPrefix(class, p) })
}

type classList struct {
	exact    map[string]bool
	prefixes []string
}

func (l *classList) any() bool { return len(l.exact)+len(l.prefixes) > 0 }

func (l *classList) add(classes []string) {
	for _, class := range classes {
		if prefix, ok := strings.CutSuffix(class, "*"); ok {
			l.prefixes = append(l.prefixes, prefix)
			continue
		}
		if l.exact == nil {
			l.exact = make(map[string]bool, len(classes))
		}
		l.exact[class] = true
	}
}
