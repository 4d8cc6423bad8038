package corpus

import "testing"

// Run tests clean against the built-in corpus with the static judge. Each case
// is a subtest named by its id, so "go test -run 'TestX/svg/'" runs one class.
func Run(t *testing.T, clean func(string) (string, error)) {
	t.Helper()
	Options{}.Run(t, clean)
}

// Run is [Run] with options. A failure of a guarantee that is not required is logged.
func (o Options) Run(t *testing.T, clean func(string) (string, error)) {
	t.Helper()
	e, err := newEvaluator(t.Context(), Func(clean), o)
	if err != nil {
		t.Fatal(err)
	}
	evaluate := func(t *testing.T, cases []Case) []Result {
		results, err := e.evaluate(t.Context(), cases)
		if err != nil {
			t.Fatal(err)
		}
		return results
	}
	// A browser is quick only in batches. Without one, a case runs only if -run selects it.
	var batch []Result
	if e.Browser != nil {
		batch = evaluate(t, e.Cases)
	}
	var refused refusals
	for i, c := range e.Cases {
		t.Run(c.ID, func(t *testing.T) {
			var r Result
			if batch != nil {
				r = batch[i]
			} else {
				r = evaluate(t, []Case{c})[0]
			}
			refused.count(r)
			if r.Failed {
				t.Error(r.details(nil))
			} else if !r.OK() || r.Drift != nil {
				t.Log(r.details(nil))
			}
		})
	}
	if err := refused.check(); err != nil {
		t.Error(err)
	}
}
