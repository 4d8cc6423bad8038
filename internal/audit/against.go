package audit

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// AgainstRule stands in a finding's place for a record that another policy cleans differently.
const AgainstRule = "against"

const maxDifferences = 100

// Against is the comparison with another policy.
type Against struct {
	Policy    string   `json:"policy"`
	Different int      `json:"different"`
	Examples  []string `json:"examples"`
	// These are ordered by what is lost.
	Elements   []*Difference `json:"elements"`
	Attributes []*Difference `json:"attributes"`

	all differences
}

// A Difference is what the other policy does to an element or attribute in all records.
type Difference struct {
	Name    string `json:"name"`
	Records int    `json:"records"`
	Lost    int    `json:"lost"`
	Gained  int    `json:"gained"`
	// Changed counts attributes that stay with another value.
	Changed int `json:"changed"`
}

type markupName struct {
	name        string
	isAttribute bool
}

type differences map[markupName]*Difference

func (all differences) of(name markupName) *Difference {
	if all[name] == nil {
		all[name] = &Difference{Name: name.name}
	}
	return all[name]
}

// compare adds what differs between two cleaned forms of a text.
func (all differences) compare(cleaned, other string) {
	type markup struct {
		markupName
		value string
	}
	balance := map[markup]int{}
	count := func(text string, n int) {
		for z := html.NewTokenizer(strings.NewReader(text)); z.Next() != html.ErrorToken; {
			if t := z.Token(); t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken {
				balance[markup{markupName{t.Data, false}, ""}] += n
				for _, a := range t.Attr {
					balance[markup{markupName{a.Key, true}, a.Val}] += n
				}
			}
		}
	}
	count(cleaned, -1)
	count(other, 1)
	for m, n := range balance {
		if n != 0 {
			d := all.of(m.markupName)
			d.Lost, d.Gained = d.Lost+max(0, -n), d.Gained+max(0, n)
		}
	}
}

func (s *Summary) addDifferences(record differences, name string) {
	a := s.Against
	if a.Different++; len(a.Examples) < maxDifferences {
		a.Examples = append(a.Examples, clip(name))
	}
	for key, d := range record {
		if len(a.all) == maxNames && a.all[key] == nil {
			s.Uncounted++
			continue
		}
		sum, changed := a.all.of(key), 0
		if key.isAttribute {
			changed = min(d.Lost, d.Gained)
		}
		sum.Records++
		sum.Lost, sum.Gained, sum.Changed = sum.Lost+d.Lost-changed, sum.Gained+d.Gained-changed, sum.Changed+changed
	}
}

func (all differences) sorted(attributes bool) []*Difference {
	list := []*Difference{}
	for key, d := range all {
		if key.isAttribute == attributes {
			list = append(list, d)
		}
	}
	slices.SortFunc(list, func(a, b *Difference) int {
		return cmp.Or(b.Lost-a.Lost, b.Gained-a.Gained, b.Changed-a.Changed, cmp.Compare(a.Name, b.Name))
	})
	return list
}
