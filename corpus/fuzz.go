package corpus

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Fuzz makes f search for inputs on which clean is not inert, contained, stable
// or bounded. Under "go test -fuzz", the fuzzing engine steers [Search]'s
// mutations by coverage. Plain "go test" tries a few thousand fixed inputs.
//
// Each seed is a sample of a syntax that clean expands, such as "[user=12]".
func Fuzz(f *testing.F, clean func(string) (string, error), seeds ...string) {
	f.Helper()
	var o FuzzOptions
	for _, seed := range seeds {
		o.Cases = append(o.Cases, Case{Input: seed})
	}
	o.Fuzz(f, clean)
}

// Fuzz is [Fuzz] with options.
func (o FuzzOptions) Fuzz(f *testing.F, clean func(string) (string, error)) {
	f.Helper()
	s, err := newSearch(f.Context(), Func(clean), o)
	if err != nil {
		f.Fatal(err)
	}
	const starts, variants = 256, 16
	inputs := make([]string, len(s.mutator.Seeds)+starts)
	for n := range inputs {
		inputs[n] = s.mutator.Input(0, n)
		f.Add(inputs[n], uint64(n))
	}
	var refused refusals
	for _, input := range inputs {
		t, err := s.try(f.Context(), input)
		if err != nil {
			f.Fatal(err)
		}
		refused.count(t.Result)
	}
	if err := refused.check(); err != nil {
		f.Fatal(err)
	}
	report := new(FuzzReport)
	f.Fuzz(func(t *testing.T, input string, seed uint64) {
		inputs := []string{strings.ToValidUTF8(input, "\uFFFD")}
		r := rand.New(rand.NewPCG(seed, 0))
		for range variants {
			inputs = append(inputs, s.mutator.Vary(r, inputs[0]))
		}
		trials, err := s.tryAll(t.Context(), inputs)
		if err != nil {
			t.Fatal(err)
		}
		// A known fault is not shrunk again, but fails again: the engine runs a
		// failing input many times, to minimize it.
		var shown []*Fault
		for _, trial := range trials {
			for _, fault := range s.record(t.Context(), report, trial) {
				if !slices.Contains(shown, fault) {
					shown = append(shown, fault)
				}
			}
		}
		for _, fault := range shown {
			t.Errorf("%v\nto keep it: corpus.Case{Input: %q}", fault, fault.Case.Input)
		}
	})
}
