package corpus

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/htmlsieve/htmlsieve/internal/soup"
)

// FuzzOptions adjust a search for faults. The zero FuzzOptions search until the
// context ends.
type FuzzOptions struct {
	// Options apply as in a run, apart from those for exhaustion cases and
	// snapshots. Cases are seeds, beside the built-in corpus: payloads are put
	// into them, so let them show any syntax that your pipeline expands. Nothing
	// tests [Faithful]. A Browser confirms each fault, and also loads each output
	// that the static judge passes.
	Options
	// Against, if not nil, makes a fault of each way in which its output differs.
	Against Sanitizer

	// The other fields are for [Search] alone.

	// Seed chooses the series of inputs.
	Seed uint64
	// For and Inputs end the search after that long, or that many. Zero is no limit.
	For    time.Duration
	Inputs int
	// Progress, if not nil, is called about once a second, or more often.
	Progress func(inputs, faults int)
}

// Search makes inputs from a grammar, from the built-in cases and from seeds,
// and judges what clean makes of them. Inputs that fail in the same way are one
// [Fault]. The end of ctx ends the search, and is no error once an input was judged.
func Search(ctx context.Context, clean Sanitizer, options FuzzOptions) (*FuzzReport, error) {
	s, err := newSearch(ctx, clean, options)
	if err != nil {
		return nil, err
	}
	// A fault that is found at the last moment still gets time to shrink.
	searching, shrinking := ctx, ctx
	if s.For > 0 {
		var stopSearching, stopShrinking context.CancelFunc
		searching, stopSearching = context.WithTimeout(ctx, s.For)
		defer stopSearching()
		shrinking, stopShrinking = context.WithTimeout(ctx, s.For+DefaultTimeout)
		defer stopShrinking()
	}
	report := &FuzzReport{Seed: s.Seed}
	var refused refusals
	limit := cmp.Or(s.Inputs, math.MaxInt)
	for size := max(1, s.Jobs); searching.Err() == nil && report.Inputs < limit; {
		began := time.Now()
		inputs := make([]string, min(size, limit-report.Inputs))
		for i := range inputs {
			inputs[i] = s.mutator.Input(s.Seed, report.Inputs+i)
		}
		trials, err := s.tryAll(searching, inputs)
		if err != nil {
			return nil, err
		}
		if size < maxBatch && time.Since(began) < time.Second {
			size *= 2
		}
		for _, t := range trials {
			refused.count(t.Result)
			s.record(shrinking, report, t)
		}
		report.Inputs, report.Refused = refused.inputs, refused.refused
		if s.Progress != nil {
			s.Progress(report.Inputs, len(report.Faults))
		}
	}
	if report.Inputs == 0 {
		return nil, errors.New("the search ended before any input was judged")
	}
	if err := refused.check(); err != nil && len(report.Faults) == 0 {
		return nil, err
	}
	return report, nil
}

// maxBatch is the number of inputs past which a batch gains nothing, even in a browser.
const maxBatch = 512

type search struct {
	FuzzOptions
	subject, other *evaluator // other is nil without Against
	mutator        soup.Mutator
}

func newSearch(ctx context.Context, clean Sanitizer, o FuzzOptions) (*search, error) {
	if o.For < 0 || o.Inputs < 0 {
		return nil, errors.New("the time and the number of inputs cannot be negative")
	}
	s := &search{FuzzOptions: o}
	for _, c := range Cases() {
		if c.Generate == nil {
			s.mutator.Attacks = append(s.mutator.Attacks, c.Input)
		}
	}
	for _, c := range o.Cases {
		if c.Generate == nil {
			// A case is stored as JSON, which has no other bytes.
			s.mutator.Seeds = append(s.mutator.Seeds, strings.ToValidUTF8(c.Input, "\uFFFD"))
		}
	}
	var err error
	s.subject, err = newEvaluator(ctx, clean, o.Options)
	if err == nil && o.Against != nil {
		s.other, err = newEvaluator(ctx, o.Against, o.Options)
	}
	return s, err
}

// A trial is what became of one input.
type trial struct {
	Result
	other Result // that of Against
	// browsed reports that the failures are a browser's.
	browsed bool
}

func (s *search) try(ctx context.Context, input string) (t *trial, err error) {
	t = new(trial)
	t.Result, err = s.subject.try(ctx, Case{Input: input})
	if err == nil && s.other != nil {
		t.other, err = s.other.try(ctx, Case{Input: input})
	}
	// What the end of ctx cut short would look like a hang.
	return t, cmp.Or(ctx.Err(), err)
}

// tryAll returns a trial for each input, or for those done before ctx ended.
func (s *search) tryAll(ctx context.Context, inputs []string) ([]*trial, error) {
	trials, errs := make([]*trial, len(inputs)), make([]error, len(inputs))
	var workers errgroup.Group
	workers.SetLimit(max(1, s.Jobs))
	for i, input := range inputs {
		workers.Go(func() error {
			trials[i], errs[i] = s.try(ctx, input)
			return errs[i]
		})
	}
	err := workers.Wait()
	if err != nil {
		trials = trials[:slices.IndexFunc(errs, func(err error) bool { return err != nil })]
	}
	if s.Browser != nil {
		if browseErr := s.browsePassed(ctx, trials...); browseErr != nil {
			trials, err = nil, browseErr
		}
	}
	if ctx.Err() != nil {
		return trials, nil //nolint:nilerr // the search is over, and these trials are whole
	}
	return trials, err
}

// browsePassed has the browser judge the outputs in which the static judge found
// nothing. Any other would need a page to itself.
func (s *search) browsePassed(ctx context.Context, trials ...*trial) error {
	var passed []*Result
	for _, t := range trials {
		if t.OK() && t.Output != "" {
			t.browsed, passed = true, append(passed, &t.Result)
		}
	}
	return s.subject.browse(ctx, passed)
}

// symptoms returns what is wrong in a trial: the failures of the gravest
// guarantee that fails, since the others mostly follow from it, and the differences.
func (s *search) symptoms(t *trial) []symptom {
	var found []symptom
	for _, g := range Guarantees() {
		// An output that could not be judged has shown none of the guarantees.
		if t.Holds(g) || t.Judged && !slices.Contains(s.subject.Require, g) {
			continue
		}
		for _, f := range t.Failures {
			if f.Guarantee == g {
				found = append(found, symptomOf(f))
			}
		}
		break
	}
	if s.other != nil {
		found = append(found, differences(t.Result, t.other)...)
	}
	return found
}

// record counts a trial towards the faults that it shows, and returns them. It
// shrinks and adds those that are new.
func (s *search) record(ctx context.Context, report *FuzzReport, t *trial) []*Fault {
	var counted []*Fault
	for _, found := range s.symptoms(t) {
		fault := report.byKind[found.kind]
		if fault == nil {
			fault = report.add(found.kind, s.newFault(ctx, t, found))
		}
		if !slices.Contains(counted, fault) {
			fault.Inputs++
			counted = append(counted, fault)
		}
	}
	return counted
}

// newFault shrinks a trial and has the browser confirm it, as far as ctx leaves time.
func (s *search) newFault(ctx context.Context, t *trial, found symptom) *Fault {
	// A handler with no payload is shorter, but would prove nothing.
	hasCall := func(output string) bool { return strings.Contains(output, soup.Call) }
	needsCall := found.guarantee == Inert && hasCall(t.Output)
	f := s.shrink(ctx, t, found, func(output string) bool { return !needsCall || hasCall(output) })
	if s.Browser == nil || f.Other != nil || !f.Judged {
		return f
	}
	f.InBrowser = s.load(ctx, f.Output)
	if !needsCall || f.InBrowser == nil || f.InBrowser.Ran {
		return f
	}
	// The static judge needs less than a browser does, such as an image with no source.
	var lastRun *Verdict
	runs := func(output string) bool {
		if !hasCall(output) {
			return false
		}
		v := s.load(ctx, output)
		if v == nil || !v.Ran {
			return false
		}
		lastRun = v
		return true
	}
	if runs(t.Output) {
		f = s.shrink(ctx, t, found, runs)
		f.InBrowser = lastRun
	}
	return f
}

// load returns the browser's verdict on one output, or nil if it gives none. The
// fault stands without it.
func (s *search) load(ctx context.Context, output string) *Verdict {
	verdicts, err := s.Browser.Judge(ctx, []string{output}, s.Placement)
	if err != nil {
		return nil
	}
	return &verdicts[0]
}

// shrink cuts the input of t down for as long as it has the same kind of symptom,
// and accept takes its output.
func (s *search) shrink(ctx context.Context, t *trial, want symptom, accept func(output string) bool) *Fault {
	tried := map[string]bool{}
	soup.Shrink(t.Case.Input, func(input string) bool {
		if ctx.Err() != nil || tried[input] {
			return false
		}
		tried[input] = true
		next, err := s.try(ctx, input)
		if err == nil && t.browsed && want.guarantee != "" {
			err = s.browsePassed(ctx, next)
		}
		found := s.symptoms(next)
		i := slices.IndexFunc(found, func(other symptom) bool { return other.kind == want.kind })
		if err != nil || i < 0 || !accept(next.Output) {
			return false
		}
		t, want = next, found[i]
		return true
	})
	f := &Fault{Result: t.Result}
	f.Case, f.Failed = Case{Class: "fuzz", Why: want.text, Input: t.Case.Input}.named("fuzz"), true
	f.guarantee = want.guarantee
	if want.guarantee == "" {
		f.Other = &t.other
	}
	return f
}
