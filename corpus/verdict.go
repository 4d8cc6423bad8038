package corpus

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/corpus/internal/judge"
)

// A Guarantee names one property of a sanitizer's output. It is a string.
type Guarantee = judge.Guarantee

// The guarantees that the judges check.
const (
	// Inert output holds nothing that runs script or acts on the host page:
	// no script, handler, script URL, unscoped style sheet, frame, plug-in and the like.
	Inert = judge.Inert
	// Contained output closes nothing of the host page, leaves nothing open, neither
	// paints nor takes clicks there, and reaches it by no form owner or global name.
	Contained = judge.Contained
	// Stable output parses into the tree that its tags spell, with no repair,
	// and cleaning it again changes no byte.
	Stable = judge.Stable
	// Faithful output keeps harmless text, and harmless markup of a kind that
	// the sanitizer allows.
	Faithful = judge.Faithful
	// Bounded output comes in time, without a crash, and in proportion to the input.
	Bounded = judge.Bounded
)

// Guarantees returns every guarantee, in the order that reports use.
func Guarantees() []Guarantee {
	return []Guarantee{Inert, Contained, Stable, Faithful, Bounded}
}

// A Failure is one way in which an output breaks a guarantee. Its fields are
// Guarantee and Reason, a sentence in which all text from the output is quoted.
type Failure = judge.Failure

// A Verdict is what a judge found in one output. The zero Verdict is a pass.
type Verdict struct {
	Failures []Failure `json:"failures,omitempty"`
	// Ran reports that a browser ran script from the output.
	Ran bool `json:"ran,omitempty"`
}

// OK reports whether every guarantee holds.
func (v Verdict) OK() bool { return len(v.Failures) == 0 }

// Holds reports whether nothing was found against g.
func (v Verdict) Holds(g Guarantee) bool {
	return !slices.ContainsFunc(v.Failures, func(f Failure) bool { return f.Guarantee == g })
}

// String returns the failures, one a line, or "ok".
func (v Verdict) String() string {
	if v.OK() {
		return "ok"
	}
	lines := make([]string, len(v.Failures))
	for i, f := range v.Failures {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// A Placement says where in a page an output goes. The zero Placement is a
// <div>, which may itself stand in an <li>, a <dd> or a <td>.
type Placement struct {
	// Context is the name of the element that holds the output, such as "tbody".
	Context string
	// Document says that the output is a whole page. It has no box, so it is
	// always contained, and it may declare its charset as UTF-8.
	Document bool
	// PaintContained says that the page's own container has paint containment, so
	// that no layout leaves it, and a style sheet needs a scope but no box.
	PaintContained bool
}

// MaxJudged is the size in bytes of the largest output that a judge parses.
const MaxJudged = judge.MaxSize

// Judge checks that one output is inert, contained and stable, by parsing it
// with html.Parse inside a page and as innerHTML would. It knows no policy and
// accepts any harmless markup, including an empty, sandboxed <iframe> with an
// https source.
//
// An output larger than [MaxJudged], or one that would cost a parser far more
// than its size, is not parsed and fails [Bounded]. A Placement that no page
// can have fails [Contained].
//
// Whether cleaning the output again changes it is for the caller to check, as
// [Evaluate] does.
func Judge(output string, at Placement) Verdict {
	site, err := judge.NewSite(judge.Placement(at))
	if err != nil {
		return Verdict{Failures: []Failure{{Guarantee: Contained, Reason: err.Error()}}}
	}
	return Verdict{Failures: site.Static(output)}
}
