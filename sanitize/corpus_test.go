package sanitize

import (
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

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
