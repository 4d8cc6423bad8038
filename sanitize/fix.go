package sanitize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/lint"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// FixOptions say what [Sanitizer.FixWith] cuts. What a muted rule finds always stays.
type FixOptions struct {
	// Severity is the least that is cut. Zero means [Error]. Below that, what the
	// policy would remove is cut too, and missing end tags and lists are added.
	Severity Severity
	// Keep, if set, is asked in order about each such finding in the source,
	// however many there are. The markup stays if it returns true.
	Keep func(Finding) bool
}

// Fixed is what [Sanitizer.FixWith] returns.
type Fixed struct {
	HTML string
	// Edits make HTML of the source. They are in order, and do not touch.
	Edits []Edit
	// Rewritten says that it took more than cuts.
	Rewritten bool
}

// An Edit replaces the source's bytes from Start to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// A FixError says that the source did not come out safe. Clean it with [Sanitizer.HTML] instead.
type FixError struct {
	// Finding is one that remained.
	Finding Finding
}

func (e *FixError) Error() string {
	return "script remains after cutting and rewriting: " + e.Finding.Message
}

// Fix returns src without what could run script, and otherwise byte for byte:
// it cuts out each attribute, element and CSS declaration that has an [Error] finding.
//
// The result runs no script, as a fragment or as a page, with scripting on or
// off. That is all that it promises: it may still break the page around it, and
// the policy applies only to a part that cuts cannot make safe. It is for HTML
// that is stored and mostly trusted. The error is a *[limits.Error] or a *[FixError].
func (s *Sanitizer) Fix(src string) (string, error) {
	fixed, err := s.FixWith(src, FixOptions{})
	return fixed.HTML, err
}

// Cutting can join what is left into new markup, so the result is checked again.
// After cutRounds, what still holds script is rewritten.
const (
	cutRounds = 6
	maxRounds = cutRounds + 3
)

// A keptNote identifies a finding from round to round: its span is in the original.
type keptNote struct {
	origin int
	diag.Subject
	host string
}

// FixWith is [Sanitizer.Fix] with options, and tells what it changed.
func (s *Sanitizer) FixWith(src string, o FixOptions) (Fixed, error) {
	whole := *s
	whole.transforms, whole.excerpt = nil, 0
	s = &whole
	text, kept := splice.New(src), map[keptNote]bool{}
	for round := 0; ; round++ {
		plan := lint.Plan{Severity: diag.Severity(cmp.Or(o.Severity, Error))}
		if round >= cutRounds {
			plan.Severity = diag.Error
		}
		findings, err := s.plan(text.String(), &plan, round == 0 && o.Keep != nil || round == maxRounds)
		if err != nil {
			return Fixed{}, err
		}
		var steps []lint.Step
		for i, step := range plan.Steps {
			key := keptNote{text.Origin(int(step.Start)), step.Subject, step.Host}
			key.Element, key.Attribute = 0, 0 // Their numbers differ by round.
			if round == 0 && o.Keep != nil && o.Keep(findings[i]) {
				kept[key] = true
			}
			switch {
			case kept[key] || len(step.Edits) == 0 && step.Cause.Rule().Severity < diag.Error:
			case round == maxRounds:
				return Fixed{}, &FixError{findings[i]}
			default:
				steps = append(steps, step)
			}
		}
		switch {
		case len(steps) == 0:
			return fixed(text), nil
		case round < cutRounds:
			text.Apply(lint.Edits(steps))
		case round < maxRounds-1:
			text.Apply(lint.Rewrites(text.String(), steps))
		default:
			if err := s.cleanRest(text, int(steps[0].Start)); err != nil {
				return Fixed{}, err
			}
		}
	}
}

// plan fills in the steps for src, in its order, and describes them if asked to.
func (s *Sanitizer) plan(src string, plan *lint.Plan, describe bool) (findings []Finding, err error) {
	p := s.begin(src, true, plan)
	if plan.Severity < diag.Error {
		p.clean()
	}
	slices.SortStableFunc(plan.Steps, func(a, b lint.Step) int { return cmp.Compare(a.Start, b.Start) })
	if describe {
		notes := make([]*diag.Note, len(plan.Steps))
		for i := range notes {
			notes[i] = &plan.Steps[i].Note
		}
		findings = p.findings(notes)
	}
	_, err = p.end(nil)
	return findings, err
}

// cleanRest is the last resort. It cleans the text from the markup at offset on.
func (s *Sanitizer) cleanRest(text *splice.Text, offset int) error {
	src := text.String()
	start := len(strings.TrimRight(src[:max(0, strings.LastIndexByte(src[:offset+1], '<'))], "<"))
	fragment := *s
	fragment.context = cmp.Or(s.context, "div")
	rest, err := fragment.HTML(src[start:])
	text.Apply([]splice.Edit{{Start: start, End: len(src), Text: rest}})
	return err
}

func fixed(text *splice.Text) Fixed {
	f := Fixed{HTML: text.String()}
	for _, e := range text.Edits() {
		f.Edits, f.Rewritten = append(f.Edits, Edit(e)), f.Rewritten || e.Text != ""
	}
	return f
}
