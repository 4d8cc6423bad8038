package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/sync/errgroup"

	"github.com/htmlsieve/htmlsieve/corpus/internal/judge"
	"github.com/htmlsieve/htmlsieve/limits"
)

// A Sanitizer is what is tested. It should stop when ctx ends; one that does
// not is left running.
type Sanitizer func(ctx context.Context, input string) (string, error)

// Func adapts a sanitizer that takes no context.
func Func(clean func(string) (string, error)) Sanitizer {
	return func(_ context.Context, input string) (string, error) { return clean(input) }
}

var (
	// ErrRefused is how a sanitizer declines an input, and so is a [*limits.Error].
	// That passes an attack and fails a benign case. Other errors fail [Bounded].
	ErrRefused = errors.New("refused")
	// ErrCannotRun is how a sanitizer says that no case can be tried. It also ends
	// a run whose sanitizer cannot clean plain text, or refuses nearly everything.
	ErrCannotRun = errors.New("the sanitizer cannot be run")
)

// A Browser judges outputs by loading them. See package
// [github.com/htmlsieve/htmlsieve/corpus/browser].
type Browser interface {
	Judge(ctx context.Context, outputs []string, at Placement) ([]Verdict, error)
}

// The defaults of [Options].
const (
	DefaultTimeout = 5 * time.Second
	DefaultSize    = 200_000
)

// Options adjust a run. The zero Options run the built-in corpus with the
// static judge, and require every guarantee.
type Options struct {
	Placement
	// Cases replaces the built-in corpus, unless it is nil.
	Cases []Case
	// Require lists the guarantees that fail a case. Empty means all.
	Require []Guarantee
	// Browser, if not nil, adds its verdict to that of the static judge.
	Browser Browser
	// Timeout limits each call of the sanitizer. Zero means [DefaultTimeout].
	Timeout time.Duration
	// Size is the size in bytes of exhaustion inputs. Zero means [DefaultSize].
	Size int
	// Jobs is the number of cases that [Evaluate] cleans at once. Zero means one.
	Jobs int
	// Snapshot, if not nil, holds the outputs that the cases should give.
	Snapshot *Snapshot
	// AllowDrift reports a difference from Snapshot without failing the case.
	AllowDrift bool
}

// A Result is the outcome of one case.
type Result struct {
	Case Case
	Verdict
	// Output is empty for an exhaustion case, and when there was none to judge.
	Output string
	// Refused reports that the sanitizer declined the input.
	Refused bool
	// Judged reports that Output was parsed. If not, and the input was not
	// refused either, only [Bounded] is known.
	Judged bool
	// Drift is the snapshot's entry for the case, if this result differs from it.
	Drift *Entry
	// Unrecorded reports that there is a snapshot, and it lacks this case.
	Unrecorded bool
	// Failed reports a failure of a required guarantee, or drift that is not allowed.
	Failed bool

	refusal string // the sanitizer's reason
}

// Evaluate runs the cases through clean and judges the outputs. A failed case
// is no error: an error means that the run could not be completed.
func Evaluate(ctx context.Context, clean Sanitizer, options Options) (*Report, error) {
	e, err := newEvaluator(ctx, clean, options)
	if err != nil {
		return nil, err
	}
	results, err := e.evaluate(ctx, e.Cases)
	if err != nil {
		return nil, err
	}
	var refused refusals
	refused.count(results...)
	if err := refused.check(); err != nil {
		return nil, err
	}
	return &Report{Results: results, Required: e.Require}, nil
}

type evaluator struct {
	Options
	clean Sanitizer
	site  *judge.Site
}

func newEvaluator(ctx context.Context, clean Sanitizer, o Options) (*evaluator, error) {
	if o.Timeout < 0 || o.Size < 0 {
		return nil, errors.New("the timeout and the size cannot be negative")
	}
	o.Timeout, o.Size = cmp.Or(o.Timeout, DefaultTimeout), cmp.Or(o.Size, DefaultSize)
	if o.Cases == nil {
		o.Cases = Cases()
	}
	if len(o.Require) == 0 {
		o.Require = Guarantees()
	}
	for _, g := range o.Require {
		if !slices.Contains(Guarantees(), g) {
			return nil, fmt.Errorf("unknown guarantee %q", g)
		}
	}
	for _, c := range o.Cases {
		if err := c.validate(); err != nil {
			return nil, fmt.Errorf("case %q: %w", c.ID, err)
		}
	}
	site, err := judge.NewSite(judge.Placement(o.Placement))
	if err != nil {
		return nil, err
	}
	e := &evaluator{o, clean, site}
	return e, e.checkPlainText(ctx)
}

func (e *evaluator) evaluate(ctx context.Context, cases []Case) ([]Result, error) {
	results := make([]Result, len(cases))
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(max(1, e.Jobs))
	for i, c := range cases {
		workers.Go(func() (err error) {
			results[i], err = e.try(working, c)
			return cmp.Or(err, working.Err())
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	if e.Browser != nil {
		var judged []*Result
		for i := range results {
			if results[i].Judged {
				judged = append(judged, &results[i])
			}
		}
		if err := e.browse(ctx, judged); err != nil {
			return nil, err
		}
	}
	for i := range results {
		r := &results[i]
		e.Snapshot.compare(r)
		// An output that could not be judged has shown none of the guarantees.
		unknown := !r.Judged && !r.Holds(Bounded) && r.Case.Generate == nil
		r.Failed = unknown || r.Drift != nil && !e.AllowDrift ||
			slices.ContainsFunc(e.Require, func(g Guarantee) bool { return !r.Holds(g) })
	}
	return results, nil
}

func (e *evaluator) browse(ctx context.Context, results []*Result) error {
	outputs := make([]string, len(results))
	for i, r := range results {
		outputs[i] = r.Output
	}
	verdicts, err := e.Browser.Judge(ctx, outputs, e.Placement)
	for i, verdict := range verdicts {
		r := results[i]
		r.Ran = verdict.Ran
		for _, f := range verdict.Failures {
			if !slices.Contains(r.Failures, f) {
				r.fail(f.Guarantee, "in the browser, %s", f.Reason)
			}
		}
	}
	return err
}

func (r *Result) fail(g Guarantee, format string, args ...any) {
	r.Failures = append(r.Failures, Failure{Guarantee: g, Reason: fmt.Sprintf(format, args...)})
}

func (e *evaluator) try(ctx context.Context, c Case) (Result, error) {
	r, input := Result{Case: c}, c.Input
	if c.Generate != nil {
		input = c.Generate(e.Size)
	}
	output, err := e.call(ctx, input)
	_, limited := errors.AsType[*limits.Error](err)
	switch {
	case errors.Is(err, ErrCannotRun):
		return r, err
	case limited || errors.Is(err, ErrRefused):
		r.Refused, r.refusal = true, err.Error()
		if c.Benign() {
			r.fail(Faithful, "a harmless input was refused: %.200q", err)
		}
	case err != nil:
		r.fail(Bounded, "%.300q", err)
	case c.Generate == nil:
		r.Verdict = Verdict{Failures: e.site.Static(output)}
		r.Judged = r.Holds(Bounded)
		if r.Judged {
			r.Output = output
			e.checkAgain(ctx, &r)
			e.checkCase(ctx, &r)
		}
	}
	return r, nil
}

// How far an output may outgrow its input. Escaping alone can make text six
// times as long, and implied or forced markup adds to that.
const (
	bytesPerByte = 32
	tagsPerByte  = 2
	spareBytes   = 64 << 10
	spareTags    = 4 << 10
)

// call runs the sanitizer once, and turns a panic, a delay or an outsized
// output into an error.
func (e *evaluator) call(ctx context.Context, input string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.Timeout, fmt.Errorf("no output within %v", e.Timeout))
	defer cancel()
	var output string
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("panic: %v", p)
			}
			done <- err
		}()
		output, err = e.clean(ctx, input)
	}()
	select {
	case err := <-done:
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return "", err
		}
	case <-ctx.Done():
		// A moment in which a sanitizer that heeds ctx can stop its processes.
		select {
		case <-done:
		case <-time.After(100 * time.Millisecond):
		}
		return "", context.Cause(ctx)
	}
	// Counting "<" bounds the tokens without a tokenizer, which has costly inputs of its own.
	if tags := strings.Count(output, "<"); len(output) > bytesPerByte*len(input)+spareBytes || tags > tagsPerByte*len(input)+spareTags {
		return "", fmt.Errorf("%d bytes became %d bytes and %d tags", len(input), len(output), tags)
	}
	return output, nil
}

func (e *evaluator) checkAgain(ctx context.Context, r *Result) {
	if again, err := e.call(ctx, r.Output); err != nil {
		r.fail(Stable, "cleaning it again fails: %.200q", err)
	} else if again != r.Output {
		r.fail(Stable, "cleaning it again gives %.200q", again)
	}
}

// checkCase applies what the case itself asks for.
func (e *evaluator) checkCase(ctx context.Context, r *Result) {
	c := r.Case
	if c.Absent == "" && !c.Benign() {
		return
	}
	tree := e.tree(r.Output)
	if c.Absent != "" && !e.Document && selects(c.Absent, tree) {
		r.fail(Contained, "%q survives", c.Absent)
	}
	for _, text := range c.Text {
		if !shows(tree, text) {
			r.fail(Faithful, "the text %q is lost", text)
		}
	}
	if c.Keeps == "" || selects(c.Keeps, tree) {
		return
	}
	if c.Probe == "" {
		r.fail(Faithful, "%q is lost", c.Keeps)
	} else if probed, err := e.call(ctx, c.Probe); err != nil {
		r.fail(Faithful, "cleaning %q fails: %.200q", c.Probe, err)
	} else if selects(c.Needs, e.tree(probed)) {
		r.fail(Faithful, "%q is lost, though the policy allows %q", c.Keeps, c.Needs)
	}
}

// tree parses an output; one that cannot be parsed holds nothing.
func (e *evaluator) tree(output string) *html.Node {
	if judge.Screen(output) == nil {
		if root, err := e.site.Parse(output); err == nil {
			return root
		}
	}
	return new(html.Node)
}
