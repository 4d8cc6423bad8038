package report

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// A cover is what [Matcher.covers] has found. It counts entries apart from
// errors, so that a warning never uses up the entry of an error beside it.
type cover struct {
	seen map[known]int
	// These are of the latest text.
	outline *outline
	claimed map[claim]bool
}

// A claim is a place in a text, and the rule of an entry that may be for it.
type claim struct {
	mark
	rule string
}

// covers reports whether a version 1 entry, of any rule, marks the source that a
// finding lies in. That release reported a whole attribute or tag where later
// ones report its parts, or name another rule.
func (m *Matcher) covers(src string, f *sanitize.Finding) bool {
	c := &m.cover
	if m.baseline.rules[m.record] == nil {
		return false
	} else if c.seen == nil {
		c.seen = map[known]int{}
	}
	if c.outline == nil || c.outline.src != src {
		c.outline, c.claimed = newOutline(src), map[claim]bool{}
	}
	own := mark{span{f.Start, f.End}, f.Element, f.Attribute}
	return m.claim(claim{own, f.Rule}) || slices.ContainsFunc(c.outline.around(own), func(at mark) bool {
		return slices.ContainsFunc(m.baseline.rules[m.record], func(rule string) bool { return m.claim(claim{at, rule}) })
	})
}

// claim uses up an entry once for a place, so that a further copy of that source is new.
func (m *Matcher) claim(at claim) bool {
	c := &m.cover
	claimed, tried := c.claimed[at]
	if !tried {
		f := sanitize.Finding{Rule: at.rule, Element: at.element, Attribute: at.attribute, Start: at.start, End: at.end}
		claimed = m.take(c.seen, known{m.record, at.rule, fingerprint(c.outline.src, &f)})
		c.claimed[at] = claimed
	}
	return claimed
}

type span struct{ start, end int }

// A mark is what a finding points at.
type mark struct {
	span
	element, attribute string
}

// An outline is the start tags and the attributes of a text, in order.
type outline struct {
	src              string
	tags, attributes []part
}

// A part reaches over its span. Its core is a start tag without the sheet that follows, or an attribute's value.
type part struct {
	span
	core span
	name string
}

var attributeSyntax = regexp.MustCompile(`[^\s/>][^\s/>=]*(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?`)

func newOutline(src string) *outline {
	o, z := &outline{src: src}, html.NewTokenizer(strings.NewReader(src))
	inSheet := false
	for at, kind := (span{}), z.Next(); kind != html.ErrorToken; kind = z.Next() {
		at = span{at.end, at.end + len(z.Raw())}
		if inSheet && kind == html.TextToken {
			o.tags[len(o.tags)-1].end = at.end
		}
		if inSheet = false; kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		name, _ := z.TagName()
		if inSheet = string(name) == "style"; string(name) == "noscript" {
			z.NextIsNotRawText()
		}
		o.tags = append(o.tags, part{at, at, string(name)})
		from := min(at.start+len("<")+len(name), at.end)
		for _, m := range attributeSyntax.FindAllStringSubmatchIndex(src[from:at.end], -1) {
			value := span{from + max(m[0], m[2], m[4], m[6]), from + max(m[0], m[3], m[5], m[7])}
			o.attributes = append(o.attributes, part{span: span{from + m[0], from + m[1]}, core: value})
		}
	}
	return o
}

// around returns what version 1 may have marked in place of own, from the inside out.
func (o *outline) around(own mark) []mark {
	marks := []mark{own}
	tag, ok := holder(o.tags, own.span)
	if !ok {
		return marks
	} else if strings.EqualFold(tag.name, own.element) {
		tag.name = own.element // SVG has capitals
	}
	if a, ok := holder(o.attributes, own.span); ok {
		marks = append(marks, mark{a.core, tag.name, own.attribute}, mark{a.span, tag.name, own.attribute})
	}
	return append(marks, mark{tag.core, tag.name, ""})
}

func holder(parts []part, s span) (part, bool) {
	i := sort.Search(len(parts), func(i int) bool { return parts[i].end > s.start })
	if i == len(parts) || s.start < parts[i].start || s.end > parts[i].end {
		return part{}, false
	}
	return parts[i], true
}
