package corpus_test

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/internal/judgetest"
	"github.com/htmlsieve/htmlsieve/limits"
)

func evaluate(t *testing.T, clean corpus.Sanitizer, options corpus.Options) *corpus.Report {
	t.Helper()
	report, err := corpus.Evaluate(t.Context(), clean, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func filter(f func(string) string) corpus.Sanitizer {
	return corpus.Func(func(s string) (string, error) { return f(s), nil })
}

func identity() corpus.Sanitizer { return filter(func(s string) string { return s }) }

// exceptPlainText lets the inputs with which a run begins through, and leaves the rest to clean.
func exceptPlainText(clean corpus.Sanitizer) corpus.Sanitizer {
	return func(ctx context.Context, input string) (string, error) {
		if strings.HasPrefix(input, "Plain ") {
			return input, nil
		}
		return clean(ctx, input)
	}
}

func failing(err error) corpus.Sanitizer {
	return corpus.Func(func(string) (string, error) { return "", err })
}

func TestCasesAreDistinctAndExplained(t *testing.T) {
	seen, attacks := map[string]bool{}, 0
	for _, c := range corpus.Cases() {
		input := c.Input
		if c.Generate != nil {
			input = c.Generate(10_000)
		}
		if seen[c.ID] || seen[input] || !strings.HasPrefix(c.ID, c.Class+"/") || !strings.HasSuffix(c.Why, ".") {
			t.Errorf("%s is repeated, misnamed or unexplained", c.ID)
		}
		if c.Benign() != (c.Class == "benign") {
			t.Errorf("%s: Benign() = %v", c.ID, c.Benign())
		}
		seen[c.ID], seen[input] = true, true
		if !c.Benign() {
			attacks++
		}
	}
	if attacks < 300 {
		t.Errorf("only %d attacks", attacks)
	}
}

func TestEveryAttackFailsUnsanitized(t *testing.T) {
	for _, r := range evaluate(t, identity(), corpus.Options{Size: 1000}).Results {
		switch c := r.Case; {
		case c.Benign():
			if !r.Holds(corpus.Faithful) || c.Probe != "" && !probeWorks(t, c) {
				t.Errorf("%s asks for what its own input or probe lacks: %v", c.ID, r.Verdict)
			}
		case c.Class == "mutation" && (c.After != "" || !c.Runs), c.Generate != nil:
			// These are harmless until a sanitizer handles them.
		case strings.HasPrefix(c.ID, "box/bidi-"):
			if corpus.Judge(c.Input, corpus.Placement{Context: "span"}).Holds(corpus.Contained) {
				t.Errorf("%s passes in an inline context", c.ID)
			}
		case c.Runs && r.Holds(corpus.Inert):
			t.Errorf("%s runs script, but is judged inert", c.ID)
		case !r.Failed && !slices.Contains(needUnwrapping, c.ID):
			t.Errorf("%s passes unsanitized", c.ID)
		}
	}
}

var needUnwrapping = []string{"breakout/item-unwrapped", "breakout/cell-in-template", "breakout/cell-in-svg"}

func probeWorks(t *testing.T, c corpus.Case) bool {
	probe := corpus.Case{Input: c.Probe, Keeps: c.Needs}
	return evaluate(t, identity(), corpus.Options{Cases: []corpus.Case{probe}}).Results[0].Holds(corpus.Faithful)
}

func TestNaiveFiltersFail(t *testing.T) {
	script := regexp.MustCompile(`(?is)<script.*?</script>`)
	for want, clean := range map[corpus.Guarantee]corpus.Sanitizer{
		corpus.Inert:    filter(func(s string) string { return script.ReplaceAllString(s, "") }),
		corpus.Faithful: exceptPlainText(filter(func(string) string { return "" })),
		corpus.Stable:   filter(html.EscapeString),
	} {
		options := corpus.Options{Size: 1000, Require: []corpus.Guarantee{want}}
		if s := evaluate(t, clean, options).Summary(); s.Failed == 0 || s.Failed != s.Guarantees[want].Cases-s.Guarantees[want].Passed {
			t.Errorf("%s: %+v", want, s)
		}
	}
}

func TestOutcomes(t *testing.T) {
	attack := corpus.Case{Input: "<script>mark()</script>"}
	benign := corpus.Case{Input: `<img alt="5%">`, Keeps: `img[alt="5%"]`, Probe: `<img alt="a">`, Needs: "img[alt]"}
	costly := corpus.Case{Generate: corpus.Generators()[0].Make}
	limited := failing(fmt.Errorf("wrapped: %w", &limits.Error{Limit: limits.Depth}))
	for name, test := range map[string]struct {
		c      corpus.Case
		clean  corpus.Sanitizer
		breaks string
	}{
		"attack refused":        {attack, failing(corpus.ErrRefused), ""},
		"exhaustion limited":    {costly, limited, ""},
		"benign limited":        {benign, limited, "faithful"},
		"other error":           {costly, failing(errors.New("broken")), "bounded"},
		"panic":                 {attack, filter(func(string) string { panic("broken") }), "bounded"},
		"too many bytes":        {attack, filter(func(string) string { return strings.Repeat("a", 1<<20) }), "bounded"},
		"too many tags":         {costly, filter(func(s string) string { return strings.Repeat("<b>", 3*len(s)) }), "bounded"},
		"exhaustion not parsed": {costly, identity(), ""},
		"markup not allowed":    {benign, filter(func(string) string { return "" }), ""},
		"allowed markup lost":   {benign, filter(func(s string) string { return strings.ReplaceAll(s, ` alt="5%"`, "") }), "faithful"},
		"global survives":       {corpus.Case{Input: `<p id="a"></p>`, Absent: "#a"}, identity(), "contained"},
	} {
		r := evaluate(t, exceptPlainText(test.clean), corpus.Options{Cases: []corpus.Case{test.c}}).Results[0]
		if got := judgetest.Broken(r.Verdict); got != test.breaks || r.Failed != (got != "") {
			t.Errorf("%s: breaks %q (failed %v), want %q", name, got, r.Failed, test.breaks)
		}
	}
}

func TestSanitizerThatNeverReturns(t *testing.T) {
	stuck := filter(func(string) string { <-t.Context().Done(); return "" })
	options := corpus.Options{Cases: []corpus.Case{{Input: "a"}}, Timeout: 500 * time.Millisecond, Require: []corpus.Guarantee{corpus.Inert}}
	report := evaluate(t, exceptPlainText(stuck), options)
	if s := report.Summary(); s.Failed != 1 || s.Guarantees[corpus.Inert].Passed != 0 {
		t.Errorf("an output that never came counts as inert: %+v", s)
	}
}

func TestRunThatTestsNothingIsAnError(t *testing.T) {
	scripts := slices.DeleteFunc(corpus.Cases(), func(c corpus.Case) bool { return c.Class != "script" })
	noMarkup := corpus.Func(func(s string) (string, error) {
		if strings.Contains(s, "<") {
			return "", corpus.ErrRefused
		}
		return s, nil
	})
	for want, clean := range map[string]corpus.Sanitizer{
		`"Plain text": refused`:        failing(corpus.ErrRefused),
		`"Plain text": it gives ""`:    filter(func(string) string { return "" }),
		`"Plain <b>text</b>": refused`: noMarkup,
		"it refused 31 of 31 inputs, so almost nothing was tested; the last: depth limit": exceptPlainText(failing(&limits.Error{Limit: limits.Depth})),
	} {
		_, err := corpus.Evaluate(t.Context(), clean, corpus.Options{Cases: scripts})
		if !errors.Is(err, corpus.ErrCannotRun) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	// Text has no place among rows, so a sanitizer may drop it there.
	evaluate(t, filter(func(string) string { return "" }), corpus.Options{Cases: scripts, Placement: corpus.Placement{Context: "tbody"}})
}

func TestReportsKeepPayloadsText(t *testing.T) {
	const nasty = "\x1b[2J\u202e]]></failure>\x00"
	cases := []corpus.Case{{ID: nasty, Class: nasty, Why: nasty, Input: nasty}}
	report := evaluate(t, identity(), corpus.Options{Cases: cases})
	var text, junit strings.Builder
	if err := errors.Join(report.WriteText(&text, true), report.WriteJUnit(&junit)); err != nil {
		t.Fatal(err)
	}
	if strings.ContainsAny(text.String()+junit.String(), "\x1b\u202e\x00") {
		t.Errorf("control characters in %q or %q", &text, &junit)
	}
	var parsed struct {
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(junit.String()), &parsed); err != nil || len(parsed.Failures) != 1 {
		t.Errorf("JUnit: %v, %q", err, parsed)
	}
}
