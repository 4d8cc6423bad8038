package infer

import (
	"slices"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A preset is one in the form that gives the sanitizer's verdicts.
type preset struct {
	name string
	*policy.Policy
	verdicts *verdict.Compiled
	urls     [urlcheck.Embed]*urlcheck.Checker
	styles   map[string]bool
	// size counts its elements, attributes and CSS properties.
	size int
}

// standIn is allowed with no rules of its own, and so shows what any element would keep once it is allowed.
const standIn = "stand-in"

var presets = sync.OnceValue(func() (all []preset) {
	for _, name := range policy.Presets() {
		rules, _ := policy.Preset(name) // A preset exists, and compiles.
		p := preset{name: name, Policy: rules, styles: setOf(rules.Styles...), size: len(rules.Styles)}
		p.verdicts = verdict.Compile(rules.Clone().AllowElements(standIn, "svg:"+standIn, "math:"+standIn))
		p.urls[urlcheck.Link], _ = rules.URLs.Link.Compile()
		p.urls[urlcheck.Media], _ = rules.URLs.Media.Compile()
		for _, e := range rules.Elements {
			p.size += 1 + len(e.Attributes)
		}
		all = append(all, p)
	}
	return all
})

// attribute returns the rule for an attribute, as if its element were allowed.
func (p *preset) attribute(e *element, name names.Name, text string) verdict.Attribute {
	v := p.verdicts.Element(e.ns, e.name, e.text)
	if v.Fate != verdict.Keep {
		v = p.verdicts.Element(e.ns, names.Known, standIn)
	}
	return v.Attribute(name, text)
}

func (p *preset) urlRules(n need) urlcheck.Rules {
	if n.media {
		return p.URLs.Media
	}
	return p.URLs.Link
}

// A presetSet has a bit for each index of presets.
type presetSet uint8

func (s presetSet) has(i int) bool { return s>>i&1 != 0 }

func (s presetSet) isAll() bool { return s == 1<<len(presets())-1 }

// lacking returns the presets that do not keep something.
func lacking(keeps func(*preset) bool) (s presetSet) {
	all := presets()
	for i := range all {
		if !keeps(&all[i]) {
			s |= 1 << i
		}
	}
	return s
}

// widthCost is how many rules of a preset weigh as much as one in the file.
// Without it, one coloured word would be reason to allow all of SVG.
const widthCost = 20

// nearest returns the index of the preset that the rules add least to.
func nearest(rulesFor func(int) []rule) (best int) {
	least := -1
	for i, p := range presets() {
		rules, distance := rulesFor(i), p.size
		// On a preset with no rules for links, or for media, the file would have to spell out those of a wider one.
		if slices.ContainsFunc(rules, func(r rule) bool { return len(p.urlRules(r.need).Schemes) == 0 }) {
			continue
		}
		for _, r := range rules {
			if r.risk == harmless {
				distance += widthCost
			}
		}
		if least < 0 || distance < least {
			best, least = i, distance
		}
	}
	return best
}

func setOf(list ...string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, s := range list {
		set[s] = true
	}
	return set
}
