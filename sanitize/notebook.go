package sanitize

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
)

// A notebook holds findings in short form. Words, lines and columns are made
// at the end, for those that are kept.
type notebook struct {
	// bySeverity holds up to the cap of each severity, since which ones stay
	// is known only at the end.
	bySeverity [Error + 1][]note
	// count is the number of findings so far, muted ones included.
	count, muted int
	// losses is the number of them above Info.
	losses int
	cursor valueCursor
	order  []*note
}

type note struct {
	cause *cause
	tree.Span
	element, attribute names.Name
	ns                 names.Namespace
	// partial says that the finding is on one URL of several.
	partial bool
	// shown says that the markup at fault became text, in escape mode.
	shown bool
	extra
}

// extra is what a finding adds to its cause.
type extra struct {
	// x fills in {x}.
	x string
	// label and quoted make the detail: decodes to "javascript:go()".
	label, quoted string
	host          string
}

func (b *notebook) size() int {
	return 100 * (cap(b.bySeverity[Info]) + cap(b.bySeverity[Warning]) + cap(b.bySeverity[Error]))
}

func (b *notebook) reset() {
	if b.count > 0 {
		for i := range b.bySeverity {
			clear(b.bySeverity[i])
			b.bySeverity[i] = b.bySeverity[i][:0]
		}
		b.count, b.muted, b.losses = 0, 0, 0
	}
}

// note records a finding on the element and attribute in hand, if findings are wanted.
func (p *pass) note(c *cause, span tree.Span) {
	if p.lint {
		p.noteWith(c, span, extra{})
	}
}

func (p *pass) noteWith(c *cause, span tree.Span, x extra) {
	if !p.lint {
		return
	}
	b := &p.notes
	if rules[c.rule].Severity > Info {
		b.losses++
	}
	if b.count++; p.muted[c.rule] {
		b.muted++
		return
	}
	list := &b.bySeverity[rules[c.rule].Severity]
	if len(*list) == p.maxFindings {
		return
	}
	n := note{cause: c, Span: span, shown: p.escaping.showing, extra: x}
	if p.el != nil {
		n.element, n.ns = p.el.Name, p.el.NS
	}
	if p.at != nil {
		n.attribute = p.at.Name
		n.partial = c.action == removedAttr && span != p.at.Span && span != p.at.Value
	}
	*list = append(*list, n)
}

// result turns the notes into findings.
func (p *pass) result() Result {
	b := &p.notes
	room := p.maxFindings
	broken := p.budget.Err()
	if broken != nil && !p.muted[limitRule(broken.Limit)] {
		room--
	} else {
		broken = nil
	}
	b.order = b.order[:0]
	for severity := Error; severity >= Info; severity-- {
		list := b.bySeverity[severity]
		for i := range min(len(list), room-len(b.order)) {
			b.order = append(b.order, &list[i])
		}
	}
	slices.SortStableFunc(b.order, func(x, y *note) int { return cmp.Compare(x.Start, y.Start) })
	r := Result{Omitted: b.count - b.muted - len(b.order)}
	if p.escape {
		// A tag inside one that is shown as text is read twice.
		b.order = slices.CompactFunc(b.order, func(x, y *note) bool { return x.cause == y.cause && x.Span == y.Span })
	}
	r.Findings = p.findings()
	if broken != nil {
		i, _ := slices.BinarySearchFunc(r.Findings, broken.Offset+1, func(f Finding, at int) int { return cmp.Compare(f.Start, at) })
		r.Findings = slices.Insert(r.Findings, i, limitFinding(broken))
	}
	return r
}

func limitRule(k limits.Kind) ruleID { return ruleLimitInput + ruleID(k-limits.InputBytes) }

func limitFinding(e *limits.Error) Finding {
	return Finding{
		Rule: rules[limitRule(e.Limit)].Name, Severity: Error, Start: e.Offset, End: e.Offset,
		Line: e.Line, Column: e.Column, EndLine: e.Line, EndColumn: e.Column,
		Message: e.Limit.String() + " limit of " + strconv.Itoa(e.Value) + " exceeded", Action: "refused the input",
	}
}

func (p *pass) findings() []Finding {
	findings := make([]Finding, len(p.notes.order))
	cursor := textpos.New(p.doc.Source)
	// All words share one allocation, and none pins the source.
	var words strings.Builder
	words.Grow(64 * len(findings))
	var previous *note
	for i, n := range p.notes.order {
		f, rule := &findings[i], &rules[n.cause.rule]
		if previous != nil && n.cause == previous.cause && n.element == previous.element && n.ns == previous.ns &&
			n.attribute == previous.attribute && n.partial == previous.partial && n.shown == previous.shown && n.extra == previous.extra {
			*f = findings[i-1]
		} else {
			f.Rule, f.Severity = rule.Name, rule.Severity
			p.describe(f, n, &words)
		}
		repeated := previous != nil && n.Span == previous.Span
		previous = n
		f.Start, f.End = int(n.Start), int(n.End)
		f.Line, f.Column = cursor.Advance(f.Start)
		if repeated {
			f.EndLine, f.EndColumn = findings[i-1].EndLine, findings[i-1].EndColumn
			continue
		}
		// Spans overlap only where a tag has findings both on it and in it.
		end := cursor
		f.EndLine, f.EndColumn = end.Advance(f.End)
	}
	return findings
}

func (p *pass) describe(f *Finding, n *note, words *strings.Builder) {
	since := func(start int) string { return words.String()[start:] }
	own := func(s string) string {
		start := words.Len()
		words.WriteString(textpos.Clip(s, maxQuoted))
		return since(start)
	}
	name := func(n names.Name) string {
		if n < names.Known {
			return n.String()
		}
		return own(p.name(n))
	}
	f.Element = names.ElementSpelling(n.ns, name(n.element))
	f.Attribute = names.AttributeSpelling(n.ns, name(n.attribute))
	fill := func(template string) string {
		start, rest := words.Len(), template
		for i := strings.IndexByte(rest, '{'); i >= 0; i = strings.IndexByte(rest, '{') {
			words.WriteString(rest[:i])
			switch rest[i+1] {
			case 'e':
				words.WriteString(f.Element)
			case 'a':
				words.WriteString(f.Attribute)
			default:
				words.WriteString(textpos.Clip(n.x, maxQuoted))
			}
			rest = rest[i+len("{e}"):]
		}
		if len(rest) == len(template) {
			return template
		}
		words.WriteString(rest)
		return since(start)
	}
	action := n.cause.action
	if n.shown {
		action = markupEscaped.action
	} else if n.partial {
		action = "removed this URL from {a}"
	}
	f.Message, f.Action = fill(n.cause.message), fill(action)
	if n.label != "" {
		f.Detail = n.label + " " + strconv.Quote(own(n.quoted))
	}
	f.Host = strings.Clone(n.host)
}

// maxQuoted is the most of the input that a finding repeats.
const maxQuoted = 80

// A valueCursor pairs an offset in the decoded value of the attribute in hand
// with the offset in its source. It only moves forward.
type valueCursor struct{ decoded, raw int }

// spanInValue returns the source of a part of the decoded value in hand.
func (p *pass) spanInValue(start, end int) tree.Span {
	if !p.lint || !p.doc.ValidUTF8 {
		return p.at.Value
	}
	return tree.Span{Start: p.advanceInValue(start), End: p.advanceInValue(end)}
}

func (p *pass) advanceInValue(offset int) int32 {
	raw, c := p.doc.Raw(p.at.Value), &p.notes.cursor
	for c.decoded < offset && c.raw < len(raw) {
		from, to := 1, 1
		switch raw[c.raw] {
		case '&':
			if ref, ok := decode.At(decode.Attribute, raw, c.raw); ok {
				from, to = len(ref.Raw), len(ref.Text())
			}
		case '\r':
			if strings.HasPrefix(raw[c.raw:], "\r\n") {
				from = 2
			}
		case 0:
			to = utf8.RuneLen(utf8.RuneError)
		}
		c.raw, c.decoded = c.raw+from, c.decoded+to
	}
	return p.at.Value.Start + int32(c.raw)
}
