package diag

import (
	"cmp"
	"slices"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// A Span is a range of bytes in the source.
type Span struct{ Start, End int32 }

// A Note is a finding in short form. Words, lines and columns are made at the
// end, for those that are kept.
type Note struct {
	Span
	// Tag is the offset of the element's start tag.
	Tag int32
	Subject
	Detail
}

// A Subject is what a finding is about.
type Subject struct {
	Cause              *Cause
	Element, Attribute names.Name
	NS                 names.Namespace
	// Partial says that the finding is on a part of the attribute's value.
	Partial bool
	Outcome Outcome
}

// An Outcome is what became of the whole element, if that is more than the cause's action says.
type Outcome uint8

// The outcomes.
const (
	// Shown means that the markup became text, in escape mode.
	Shown Outcome = iota + 1
	Unwrapped
	Dropped
)

// A Detail is what a finding adds to its cause.
type Detail struct {
	// X fills in {x}.
	X string
	// Label and Quoted explain the span: decodes to "javascript:go()".
	Label, Quoted string
	Host          string
}

// Rule returns the rule that c breaks.
func (c *Cause) Rule() *Rule { return &Rules[c.rule] }

// A Recorder collects the notes of one call. A nil Recorder records nothing.
type Recorder struct {
	max   int
	muted *RuleSet
	// bySeverity holds up to max of each severity, since which ones stay is
	// known only at the end.
	bySeverity [Error + 1][]Note
	count      int
	order      []*Note
}

// Reset empties r, which will keep up to limit notes.
func (r *Recorder) Reset(limit int, muted *RuleSet) {
	for i := range r.bySeverity {
		clear(r.bySeverity[i])
		r.bySeverity[i] = r.bySeverity[i][:0]
	}
	r.max, r.muted, r.count = limit, muted, 0
}

// Size returns roughly how many bytes r holds on to.
func (r *Recorder) Size() int {
	return 100 * (cap(r.bySeverity[Info]) + cap(r.bySeverity[Warning]) + cap(r.bySeverity[Error]))
}

// Wants reports whether notes of a cause count.
func (r *Recorder) Wants(c *Cause) bool { return r != nil && !r.muted[c.rule] }

// Add counts a note of a cause that r wants. It returns the note to fill in,
// or nil if there is no room for it.
func (r *Recorder) Add(c *Cause) *Note {
	r.count++
	list := &r.bySeverity[c.Rule().Severity]
	if len(*list) == r.max {
		return nil
	}
	*list = append(*list, Note{Subject: Subject{Cause: c}})
	return &(*list)[len(*list)-1]
}

// Notes returns up to limit of the most severe notes, in the order of the
// source, and the number of the others.
func (r *Recorder) Notes(limit int) (notes []*Note, omitted int) {
	r.order = r.order[:0]
	for severity := Error; severity >= Info; severity-- {
		list := r.bySeverity[severity]
		for i := range min(len(list), limit-len(r.order)) {
			r.order = append(r.order, &list[i])
		}
	}
	slices.SortStableFunc(r.order, func(x, y *Note) int { return cmp.Compare(x.Start, y.Start) })
	omitted = r.count - len(r.order)
	// A tag inside one that is shown as text is read twice.
	return slices.CompactFunc(r.order, func(x, y *Note) bool {
		return (x.Outcome == Shown || x.Cause == MarkupEscaped || x.Cause == DuplicateAttr) && x.Cause == y.Cause && x.Span == y.Span
	}), omitted
}
