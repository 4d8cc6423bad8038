package sanitize

import (
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// failures returns the cases of the corpus that fail under a policy that
// allows everything, with the given rules of the floor waived.
func failures(t *testing.T, waived floor.Rule) []string {
	p := everything()
	p.AllowStyles("position", "top", "left", "z-index").MatchingHandler(func(string) bool { return true }).Globally()
	s := mustNew(t, Config{Policy: policy.FromBluemonday(p)})
	s.waived = waived
	// Other cases ask what a policy of ours gives, such as prefixed ids.
	var cases []corpus.Case
	for _, c := range corpus.Cases() {
		if c.Generate == nil && !c.Benign() && c.Class != "clobbering" {
			cases = append(cases, c)
		}
	}
	report, err := corpus.Evaluate(t.Context(), corpus.Func(s.HTML), corpus.Options{Cases: cases})
	if err != nil {
		t.Fatal(err)
	}
	var failed []string
	for _, r := range report.Results {
		if r.Failed {
			failed = append(failed, r.Case.ID)
		}
	}
	return failed
}

func TestEachRuleOfTheFloorIsNeeded(t *testing.T) {
	if failed := failures(t, 0); len(failed) > 0 {
		t.Fatalf("with the whole floor, these fail: %v", failed)
	}
	for rule := floor.Script; rule <= floor.Last; rule <<= 1 {
		failed := failures(t, rule)
		if t.Logf("rule %#x: %d cases fail", uint32(rule), len(failed)); len(failed) == 0 {
			t.Errorf("no case needs rule %#x (it %s)", uint32(rule), rule)
		}
	}
}

func TestScriptIsAnError(t *testing.T) {
	for _, preset := range policy.Presets() {
		s := mustNew(t, Config{Policy: mustPreset(t, preset)})
		for _, c := range corpus.Cases() {
			switch r, _ := s.Lint(c.Input); {
			case c.Runs && c.After == "" && r.Worst() != Error:
				t.Errorf("%s: %s runs script, and has no error", preset, c.ID)
			case c.Benign() && !strings.Contains(c.Input, "<script") && r.Worst() == Error:
				t.Errorf("%s: %s is harmless, and has an error", preset, c.ID)
			}
		}
	}
}
