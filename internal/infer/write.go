package infer

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// maxRuleBytes leaves room for the notes, and for the user's own rules.
const maxRuleBytes = policy.MaxFileBytes * 3 / 4

const header = `## Inferred from %s. Each rule says how many need it.
## A line that starts with one # is only suggested: read why before you remove the #.
## Classes take on the page's own styles, so read those too.
`

// write sets the file and its notes.
func (r *Result) write(t *tally, minRecords int) {
	index := nearest(func(i int) []rule { rules, _ := t.rules(i, minRecords); return rules })
	base := &presets()[index]
	rules, rare := t.rules(index, minRecords)
	fit := len(rules)
	body := render(base, rules)
	for len(body) > maxRuleBytes {
		fit = min(fit*19/20, int(int64(fit)*maxRuleBytes/int64(len(body))))
		body = render(base, rules[:fit])
	}

	note := func(n int, noun, format string) {
		if n > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf(format, report.Count(n, noun)))
		}
	}
	note(r.Unreadable, "input", "not covered: %s that could not be read")
	note(r.Refused, "record", "not covered: %s that a limit refused")
	note(r.guessed, "record", "the encoding of %s is unknown and was guessed: name it with --encoding")
	note(rare, "rule", "left out: %s that too few records need")
	note(len(rules)-fit, "rule", "left out: %s, the rarest, for which a policy file has no room")
	if t.cut {
		r.Notes = append(r.Notes, "there were too many distinct names to count: rare ones are left out, and counts may be too low")
	}
	r.YAML = fmt.Appendf(nil, header, report.Count(r.Records, "record"))
	for _, note := range r.Notes {
		r.YAML = fmt.Appendf(r.YAML, "## Note: %s.\n", note)
	}
	r.YAML = fmt.Appendf(r.YAML, "version: %d\nextends: %s\n%s", policy.FileVersion, base.name, body)
}

// isValid reports whether a policy can hold the name, which is the content's.
func (n need) isValid() bool {
	var p policy.Policy
	switch n.kind {
	case frameHost:
		p.Iframes.Hosts = []string{n.name}
	case attributeValue:
		p.Allow(policy.Element{Attributes: map[string]policy.Attribute{n.name: {Values: []string{n.value}}}}, "p")
	case className:
		p.Allow(policy.Element{Classes: []string{n.name}}, "p")
	case styleProperty:
		p.Styles = []string{n.name}
	case dataType:
		p.URLs.Media.DataTypes = []string{n.name}
	default:
		return true
	}
	return p.Validate() == nil
}

// path returns the lines that lead to the rule, without their indentation.
func (n need) path() []string {
	use := urlcheck.Link
	if n.media {
		use = urlcheck.Media
	}
	switch n.kind {
	case frameHost:
		return []string{"iframes:", "hosts:", item(n.name)}
	case elementName:
		return []string{"elements:", key(n.element)}
	case attributeName:
		return []string{"elements:", key(n.element), "attributes:", key(n.name)}
	case attributeValue:
		return []string{"elements:", key(n.element), "attributes:", key(n.name), item(n.value)}
	case className:
		return []string{"elements:", key(n.element), "classes:", item(n.name)}
	case styleSheets:
		return []string{"style-sheets: true"}
	case styleProperty:
		return []string{"styles:", item(n.name)}
	case urlScheme:
		if n.name == "" {
			return []string{"urls:", key(use.String()), "relative: true"}
		}
		return []string{"urls:", key(use.String()), "schemes:", item(n.name)}
	}
	return []string{"urls:", key(use.String()), "data-types:", item(n.name)}
}

var plain = regexp.MustCompile(`^[A-Za-z_][\w./+-]*$`)

// quote makes text of any name. Go's escapes are a subset of YAML's, and leave nothing that a terminal obeys.
func quote(s string) string {
	if plain.MatchString(s) && !strings.EqualFold(s, "null") {
		return s
	}
	return strconv.Quote(s)
}

func key(s string) string  { return quote(s) + ":" }
func item(s string) string { return "- " + quote(s) }

// A line is one of the file, with those that are indented under it. One that
// only leads to others changes nothing, so that a suggestion can be taken by itself.
type line struct {
	comment, pattern string
	suggested        bool
	under            map[string]*line
}

// at returns the line at the path, which it adds if need be.
func (l *line) at(path ...string) *line {
	for _, text := range path {
		if l.under[text] == nil {
			if l.under == nil {
				l.under = map[string]*line{}
			}
			l.under[text] = new(line)
		}
		l = l.under[text]
	}
	return l
}

// set gives the line a rule. Of two, the harmless one wins, or else the first.
func (l *line) set(risk risk, comment string) {
	if l.comment != "" && (!l.suggested || risk != harmless) {
		return
	}
	l.comment, l.suggested = comment, risk != harmless
	if l.suggested {
		l.comment += ": " + reasons[risk]
	}
}

func (l *line) writeUnder(out *bytes.Buffer, indent string, suggested bool) {
	byName := func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Trim(a, `- ":`), strings.Trim(b, `- ":`)), cmp.Compare(a, b))
	}
	for _, text := range slices.SortedFunc(maps.Keys(l.under), byName) {
		child := l.under[text]
		out.WriteString(indent)
		if suggested || child.suggested {
			out.WriteString("# ")
		}
		out.WriteString(text)
		if len(child.under) == 0 && strings.HasSuffix(text, ":") {
			out.WriteString(" {" + child.pattern + "}")
		}
		if child.comment != "" {
			out.WriteString("  # " + child.comment)
		}
		out.WriteByte('\n')
		child.writeUnder(out, indent+"  ", suggested || child.suggested)
	}
}

// render returns the rules as the keys of a file that extends base.
func render(base *preset, rules []rule) []byte {
	var root line
	hasHost := slices.ContainsFunc(rules, func(r rule) bool { return r.kind == frameHost })
	hasSheets := slices.ContainsFunc(rules, func(r rule) bool { return r.kind == styleSheets })
	styled := 0
	for _, r := range rules {
		if r.need == styleAttribute {
			styled = r.records
		}
	}
	for _, r := range rules {
		records := report.Count(r.records, "record")
		switch {
		case r.risk == activeValue:
			continue
		case r.element == "iframe" && !hasHost:
			continue
		case r.need == styleAttribute: // It is refused without a property, and so comes with them.
			continue
		case r.kind == styleProperty && len(base.Styles) == 0 && (styled > 0 || !hasSheets):
			root.at(styleAttribute.path()...).set(r.risk.inherited(), report.Count(max(styled, r.records), "record"))
		case r.kind == dataType && !slices.Contains(base.urlRules(r.need).Schemes, "data"):
			root.add(base, need{kind: urlScheme, media: r.media, name: "data", risk: r.risk}, records)
		case r.risk == harmless && r.kind <= attributeName:
			root.borrow(base, r.need)
		}
		root.add(base, r.need, records)
	}
	for _, r := range rules {
		if r.risk != activeValue {
			continue
		}
		if l, records := root.at(r.path()...), report.Count(r.records, "record"); l.pattern != "" {
			l.comment += "; " + records + " with other values would need {}: " + reasons[r.risk]
		} else {
			l.set(r.risk, records)
		}
	}
	var out bytes.Buffer
	root.writeUnder(&out, "", false)
	return out.Bytes()
}

// add adds a rule and, where its list replaces that of the preset, the preset's items.
func (l *line) add(base *preset, n need, comment string) {
	path := n.path()
	l.at(path...).set(n.risk, comment)
	var inherited []string
	list := l.at(path[:len(path)-1]...)
	switch n.kind {
	case attributeName:
		// Of two patterns for one attribute, the longer includes the other.
		if at, pattern := l.at(path...), "pattern: '"+n.value+"'"; n.value != "" && len(pattern) > len(at.pattern) {
			at.pattern = pattern
		}
	case urlScheme:
		if n.name != "" {
			inherited = base.urlRules(n).Schemes
		}
	case dataType:
		inherited = base.urlRules(n).DataTypes
	case attributeValue:
		inherited = base.Elements[n.element].Attributes[n.name].Values
		// With no value under it, the attribute's line would allow any.
		list.suggested = n.risk != harmless && len(inherited) == 0 && (list.suggested || len(list.under) == 1)
	}
	for _, name := range inherited {
		list.at(item(name)).set(harmless, "from "+base.name)
	}
}

// borrow adds what goes with an element or an attribute in the presets that have it.
func (l *line) borrow(base *preset, n need) {
	required := base.Elements[n.element].Require
	for _, p := range presets() {
		e := p.Elements[n.element]
		switch {
		case n.kind == elementName:
			for name, value := range e.Force {
				l.at("elements:", key(n.element), "force:", key(name)+" "+quote(value)).set(harmless, "from "+p.name)
			}
		case slices.Contains(e.Require, n.name) && len(required) > 0 && !slices.Contains(required, n.name):
			for _, name := range e.Require {
				l.at("elements:", key(n.element), "require:", item(name)).set(harmless, "from "+p.name)
			}
		}
	}
}
