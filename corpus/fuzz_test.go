package corpus_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

func FuzzDefaultSanitizer(f *testing.F) {
	corpus.Fuzz(f, sanitize.HTML)
}

// FuzzWeak fails, so it runs only in the process that the next test starts.
func FuzzWeak(f *testing.F) {
	if os.Getenv("FUZZ_WEAK") == "" {
		f.Skip("run by TestFuzzFailsWithTheShrunkInput")
	}
	weak, ctx := bbcode(), f.Context()
	corpus.Fuzz(f, func(s string) (string, error) { return weak(ctx, s) }, "[url=https://a.test/]a[/url]")
}

func TestFuzzFailsWithTheShrunkInput(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^FuzzWeak$")
	cmd.Env = append(os.Environ(), "FUZZ_WEAK=1")
	out, err := cmd.CombinedOutput()
	if err == nil || !strings.Contains(string(out), "not inert: ") || !strings.Contains(string(out), `to keep it: corpus.Case{Input: "[url=`) {
		t.Errorf("%v\n%.3000s", err, out)
	}
}
