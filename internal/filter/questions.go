package filter

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
)

// A user's bluemonday policy is asked with real values: about all of a
// document's tags at once, before the walk, which then reads the answers.

// questions are those that one document has put to a user's policy.
type questions struct {
	batch verdict.Batch
	// tags holds a question for each start tag, at the index of its first attribute.
	tags []tagQuestion
	// attrs are the attributes of all questions.
	attrs        []verdict.Attr
	declarations map[declarationKey]verdict.Ticket
	// styles are the distinct style attributes, and tickets those of their declarations.
	styles  []styleQuestion
	tickets []verdict.Ticket
	byStyle map[styleKey]int32
	// styleWeight is how much of [verdict.StyleAllowance] is spent.
	styleWeight int
}

type tagQuestion struct {
	ticket verdict.Ticket
	// start and end are a range of questions.attrs.
	start, end int32
	// style is one more than an index of questions.styles, or 0.
	style int32
	// element is the name that was asked about. A transform may rename one clone and not another.
	element names.Name
}

type styleQuestion struct {
	// start and end are a range of questions.tickets.
	start, end int
	// refused says that the policy kept none of its declarations.
	refused bool
}

type declarationKey struct {
	element         names.Name
	property, value string
}

func (q *questions) size() int {
	return q.batch.Size() + 20*cap(q.tags) + 40*(cap(q.attrs)+cap(q.styles))
}

func (q *questions) reset() {
	q.batch.Reset()
	clear(q.attrs)
	q.tags, q.attrs, q.styles, q.tickets = q.tags[:0], q.attrs[:0], q.styles[:0], q.tickets[:0]
	q.declarations, q.byStyle, q.styleWeight = emptied(q.declarations), emptied(q.byStyle), 0
}

func (f *Filter) answer(t verdict.Ticket) verdict.Answer { return f.user.Answer(&f.questions.batch, t) }

func (f *Filter) bare(name names.Name) verdict.Fate {
	return f.user.Bare(&f.questions.batch, name, f.doc.Name(name))
}

// AskAhead puts the questions on a whole document to a user's policy, if there is one.
func (f *Filter) AskAhead() {
	if f.user == nil {
		return
	}
	q := &f.questions
	q.tags = slices.Grow(q.tags, len(f.doc.Attrs))[:len(f.doc.Attrs)]
	clear(q.tags)
	// If this guess is wrong, the walk asks about the parts one by one.
	worthAsking := [...]bool{names.InSVG: f.bare(names.SVG) == verdict.Keep, names.InMathML: f.bare(names.Math) == verdict.Keep}
	for n := range f.doc.Elements {
		bare := n.Attrs.Start == n.Attrs.End
		if bare && n.Name < names.Known || n.Flags&(tree.Own|tree.Unwrapped|tree.Dropped) != 0 || n.IsForeignPart() && !worthAsking[n.NS] || floor.Element(n.NS, n.Name, f.doc.Name(n.Name)) != 0 {
			continue
		}
		tag := f.askAboutTag(n)
		if style := f.doc.Find(n, names.Style); style != nil {
			tag.style = f.askAboutStyle(n, style)
		}
		if !bare {
			q.tags[n.Attrs.Start] = tag
		}
	}
	for i := range q.styles {
		s := &q.styles[i]
		s.refused = !slices.ContainsFunc(q.tickets[s.start:s.end], f.keptStyle)
	}
}

// askAboutTag asks about the tag of n, with the values that would be written.
// The style attribute is asked about apart, one declaration at a time.
func (f *Filter) askAboutTag(n *tree.Node) tagQuestion {
	q, at := &f.questions, &site{Place: lint.Place{Element: n}, dryRun: true}
	tag := tagQuestion{start: int32(len(q.attrs)), element: n.Name}
	holdsURL := false
	attrs := f.doc.AttrsOf(n)
	for i := range attrs {
		at.Attr = &attrs[i]
		kind, use := floor.KindOf(n.NS, n.Name, at.Attr.Name)
		// The application's own URL is asked about only for what the policy adds to it.
		if at.Attr.Name == names.Style || at.Attr.Name == names.Class && f.ClassPrefix != "" || f.isOwn(at) && !kind.HoldsURL() {
			continue
		}
		if value, ok := f.checkAttrValue(at, kind, use, f.doc.Value(at.Attr)); ok {
			value = f.unprefixed(kind, value)
			if at.Attr.Name == names.Rel && isSetByPolicy(n, "rel") {
				value, _ = f.filterTokens(value, func(token string, _ int) (string, bool) { return token, !posesAsRel(token) })
			}
			q.attrs = append(q.attrs, verdict.Attr{Name: f.doc.Name(at.Attr.Name), Value: value})
			holdsURL = holdsURL || kind.HoldsURL()
		}
	}
	tag.end = int32(len(q.attrs))
	tag.ticket = f.user.Ask(&q.batch, n.Name, f.doc.Name(n.Name), q.attrs[tag.start:], holdsURL)
	return tag
}

// posesAsRel reports whether bluemonday would take a token for one that it
// must add, as it does "xnofollowx".
func posesAsRel(token string) bool {
	return slices.ContainsFunc([]string{"nofollow", "noreferrer", "noopener"}, func(rel string) bool {
		return token != rel && strings.Contains(token, rel)
	})
}

// askAboutStyle asks about the declarations of a style attribute, and returns
// one more than its index in questions.styles.
func (f *Filter) askAboutStyle(n *tree.Node, a *tree.Attr) int32 {
	q, at := &f.questions, &site{Place: lint.Place{Element: n, Attr: a}, dryRun: true}
	key := styleKey{element: n.Name, style: f.doc.Value(a)}
	if i, ok := q.byStyle[key]; ok {
		return i
	}
	start := len(q.tickets)
	for d := range f.css.Declarations(key.style, func(raw string) (string, bool) { u, err := f.styleURL(at, raw, false); return u.String(), err == nil }) {
		if f.checkDeclaration(n, d) == nil {
			q.tickets = append(q.tickets, f.askAboutDeclaration(n, d))
		}
	}
	if q.byStyle == nil {
		q.byStyle = make(map[styleKey]int32)
	}
	q.styles = append(q.styles, styleQuestion{start: start, end: len(q.tickets)})
	q.byStyle[key] = int32(len(q.styles))
	return int32(len(q.styles))
}

// tooCostly is the ticket of a declaration that is not asked about.
const tooCostly verdict.Ticket = -1

func (f *Filter) askAboutDeclaration(n *tree.Node, d css.Declaration) verdict.Ticket {
	q, key := &f.questions, declarationKey{n.Name, d.Property, d.Value}
	if ticket, ok := q.declarations[key]; ok {
		return ticket
	}
	weight, ok := verdict.DeclarationWeight(d.Property, d.Value)
	if !ok || q.styleWeight+weight > verdict.StyleAllowance {
		return tooCostly
	}
	if q.declarations == nil {
		q.declarations = make(map[declarationKey]verdict.Ticket)
	}
	style := []verdict.Attr{{Name: "style", Value: d.Property + ": " + d.Value}}
	ticket := f.user.Ask(&q.batch, n.Name, f.doc.Name(n.Name), style, strings.Contains(d.Value, "url("))
	q.declarations[key], q.styleWeight = ticket, q.styleWeight+weight
	return ticket
}

func (f *Filter) keptStyle(t verdict.Ticket) bool {
	if t == tooCostly {
		return false
	}
	kept := f.answer(t).Attrs
	return len(kept) > 0 && kept[0].Name == "style"
}

func (f *Filter) judgeDeclarationByUserPolicy(n *tree.Node, d css.Declaration) *diag.Cause {
	switch ticket := f.askAboutDeclaration(n, d); {
	case ticket == tooCostly:
		return diag.StyleTooCostly
	case !f.keptStyle(ticket):
		return diag.StyleNotAllowed
	}
	return nil
}
