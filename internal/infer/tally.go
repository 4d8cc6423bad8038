package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// maxNeeds bounds a tally. It is several times what a policy file can hold.
const maxNeeds = 50_000

// A tally counts the records that need each rule.
type tally struct {
	// counts is keyed by a need's widest form.
	counts  map[need]*count
	records int
	// cut says that rare needs were forgotten, so that a count may be too low.
	cut bool
}

// A count has a rule for each preset.
type count struct {
	rules []rule
	// last is the record that was counted last, and for which presets.
	last    int
	counted presetSet
}

// A rule is a need, widened as far as its sightings differ, and the number of records that have it.
type rule struct {
	need
	records int
}

// widest returns the one rule that can stand for n and its like: on every
// element, and for a class such as wp-image-12, with any number.
func widest(n need) need {
	// What only risky elements have stays under them.
	if isShared(n) && n.risk != insideRisky {
		n.element = policy.AllElements
	}
	if stem := strings.TrimRight(n.name, "0123456789"); n.kind == className && stem != n.name &&
		strings.HasSuffix(stem, "-") && strings.Contains(strings.Trim(stem, "-"), "-") {
		n.name = stem + "*"
	}
	return n
}

// owned returns n with strings that do not keep a record in memory.
func owned(n need) need {
	n.element, n.name, n.value = strings.Clone(n.element), strings.Clone(n.name), strings.Clone(n.value)
	return n
}

// add counts one record.
func (t *tally) add(sightings []sighting) {
	t.records++
	for _, s := range sightings {
		wide := widest(s.need)
		c := t.counts[wide]
		if c == nil {
			c = &count{rules: make([]rule, len(presets()))}
			t.counts[owned(wide)] = c
		}
		if c.last != t.records {
			c.last, c.counted = t.records, 0
		}
		for i := range c.rules {
			r := &c.rules[i]
			if !s.lacks.has(i) {
				continue
			} else if r.records == 0 {
				r.need = owned(s.need)
			}
			if r.element != s.element {
				r.element = policy.AllElements
			}
			if r.name != s.name && r.name != wide.name {
				r.name = wide.name
			}
			if !c.counted.has(i) {
				r.records++
			}
		}
		c.counted |= s.lacks
	}
	if len(t.counts) > maxNeeds {
		t.forgetRare()
	}
}

// forgetRare drops half of the needs or more, so that a flood of names cannot keep out those that come later.
func (t *tally) forgetRare() {
	// The first preset allows nothing, so its count is of all records.
	records := make([]int, 0, len(t.counts))
	for _, c := range t.counts {
		records = append(records, c.rules[0].records)
	}
	slices.Sort(records)
	maps.DeleteFunc(t.counts, func(_ need, c *count) bool { return c.rules[0].records <= records[len(records)/2] })
	t.cut = true
}

// rules returns what a preset lacks, the most needed first, and the number of those that too few records need.
func (t *tally) rules(preset, minRecords int) (rules []rule, rare int) {
	for _, c := range t.counts {
		switch r := c.rules[preset]; {
		case r.records == 0 || !r.isValid():
		case r.records < minRecords:
			rare++
		default:
			rules = append(rules, r)
		}
	}
	slices.SortFunc(rules, func(a, b rule) int {
		return cmp.Or(b.records-a.records, cmp.Compare(a.kind, b.kind), cmp.Compare(a.risk, b.risk), slices.Compare(a.path(), b.path()))
	})
	return rules, rare
}
