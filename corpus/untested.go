package corpus

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Refusing an attack passes it, and so does an empty output. The checks of this
// file keep a sanitizer that does nothing else from passing a run.

// checkPlainText fails unless the sanitizer cleans the simplest inputs.
func (e *evaluator) checkPlainText(ctx context.Context) error {
	const word = "Plain"
	holdsText := len(e.site.Static(word)) == 0 // A <tbody> does not.
	for _, input := range []string{word + " text", word + " <b>text</b>"} {
		output, err := e.call(ctx, input)
		if err == nil && holdsText && !strings.Contains(output, word) {
			err = fmt.Errorf("it gives %.200q", output)
		}
		if errors.Is(err, ErrCannotRun) || ctx.Err() != nil {
			return err
		}
		if err != nil {
			return fmt.Errorf("%w: it cannot clean %q: %s", ErrCannotRun, input, err.Error())
		}
	}
	return nil
}

// refusals counts the refused inputs of a run. Exhaustion cases are there to be
// refused, and do not count.
type refusals struct {
	inputs, refused int
	last            string
}

func (r *refusals) count(results ...Result) {
	for _, result := range results {
		if result.Case.Generate != nil {
			continue
		}
		r.inputs++
		if result.Refused {
			r.refused++
			r.last = result.refusal
		}
	}
}

// check fails if nine inputs in ten were refused. A few chosen cases may all be.
func (r *refusals) check() error {
	if r.inputs < 10 || 10*r.refused < 9*r.inputs {
		return nil
	}
	return fmt.Errorf("%w: it refused %d of %d inputs, so almost nothing was tested; the last: %s", ErrCannotRun, r.refused, r.inputs, r.last)
}
