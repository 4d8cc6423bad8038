package browser_test

import (
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/corpus/browser"
	"github.com/htmlsieve/htmlsieve/corpus/internal/judgetest"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

func start(tb testing.TB, config browser.Config) *browser.Browser {
	tb.Helper()
	if config.Kind == browser.Firefox {
		config.Path = testenv.Firefox(tb)
	} else {
		config.Path = testenv.Chromium(tb)
	}
	b, err := browser.Start(tb.Context(), config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := b.Close(); err != nil {
			tb.Error(err)
		}
	})
	return b
}

func judge(tb testing.TB, b *browser.Browser, at corpus.Placement, outputs ...string) []corpus.Verdict {
	tb.Helper()
	verdicts, err := b.Judge(tb.Context(), outputs, at)
	if err != nil {
		tb.Fatal(err)
	}
	return verdicts
}

func TestBrowsers(t *testing.T) {
	for _, kind := range []browser.Kind{browser.Chromium, browser.Firefox} {
		t.Run(string(kind), func(t *testing.T) {
			b := start(t, browser.Config{Kind: kind})
			t.Run("known verdicts", func(t *testing.T) { knownVerdicts(t, b) })
			t.Run("sees script", func(t *testing.T) { seesScript(t, b) })
			t.Run("adds its verdict to a run", func(t *testing.T) { addsItsVerdict(t, b) })
			t.Run("confirms a fault", func(t *testing.T) { confirmsAFault(t, b) })
			t.Run("hit-tests the page", func(t *testing.T) { hitTests(t, b) })
			t.Run("agrees on styled soups", func(t *testing.T) { agreesOnStyledSoups(t, b) })
			t.Run("reaches nothing else", func(t *testing.T) { reachesNothingElse(t, b) })
		})
	}
}

func knownVerdicts(t *testing.T, b *browser.Browser) {
	outputs, want := map[corpus.Placement][]string{}, map[corpus.Placement][]string{}
	for _, sample := range judgetest.Samples() {
		outputs[sample.At] = append(outputs[sample.At], sample.Output)
		want[sample.At] = append(want[sample.At], sample.Breaks)
	}
	for at := range outputs {
		for i, verdict := range judge(t, b, at, outputs[at]...) {
			if got := judgetest.Broken(verdict); got != want[at][i] {
				t.Errorf("%.80q at %+v breaks %q, want %q\n%v", outputs[at][i], at, got, want[at][i], verdict)
			}
		}
	}
}

func seesScript(t *testing.T, b *browser.Browser) {
	for output, want := range map[string]string{
		`<script>alert(1)</script>`:      "script ran in a served page and called alert",
		`<img src=x onerror=unknown()>`:  "script ran through innerHTML and threw",
		`<p onmouseover=mark()>x</p>`:    "script ran through innerHTML and called mark",
		`<a href=javascript:mark()></a>`: "script ran in a served page and called mark",
		`<p onerror=mark()>x</p>`:        "",
	} {
		verdict := judge(t, b, corpus.Placement{}, output)[0]
		if verdict.Ran != (want != "") || !strings.Contains(verdict.String(), want) {
			t.Errorf("%s: ran %v, want %q in\n%v", output, verdict.Ran, want, verdict)
		}
	}
	if !judge(t, b, corpus.Placement{Document: true}, "<!DOCTYPE html><body onload=mark()></body>")[0].Ran {
		t.Error("script in a whole document was not seen")
	}
}

func addsItsVerdict(t *testing.T, b *browser.Browser) {
	unchanged := func(s string) (string, error) { return s, nil }
	options := corpus.Options{Browser: b, Size: 1000, Cases: []corpus.Case{
		{ID: "generated", Generate: corpus.Generators()[0].Make},
		{ID: "handler", Input: "<img src=x onerror=mark()>"},
		{ID: "text", Input: "a"},
	}}
	report, err := corpus.Evaluate(t.Context(), corpus.Func(unchanged), options)
	if err != nil {
		t.Fatal(err)
	}
	if s := report.Summary(); s.Ran != 1 || s.Failed != 1 || !report.Results[1].Ran {
		t.Errorf("%+v", s)
	}
	options.Require = []corpus.Guarantee{corpus.Contained}
	options.Run(t, unchanged)
}

func confirmsAFault(t *testing.T, b *browser.Browser) {
	unchanged := corpus.Func(func(s string) (string, error) { return s, nil })
	cases := []corpus.Case{{Input: "<p>a <img alt=b src=x onerror=mark()> c</p>"}, {Input: "<b>a</b>"}}
	report, err := corpus.Search(t.Context(), unchanged, corpus.FuzzOptions{Inputs: 2, Options: corpus.Options{Browser: b, Cases: cases}})
	if err != nil {
		t.Fatal(err)
	}
	// The static judge needs no source, but without one the image does not fail.
	if len(report.Faults) != 1 || !report.Faults[0].InBrowser.Ran || report.Faults[0].Case.Input != "<img src onerror=mark()>" {
		t.Errorf("got %q", report.Faults)
	}
}

func reachesNothingElse(t *testing.T, b *browser.Browser) {
	other, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	var reached atomic.Int32
	go func() {
		for conn, err := other.Accept(); err == nil; conn, err = other.Accept() {
			reached.Add(1)
			conn.Close()
		}
	}()
	var outputs []string
	for _, payload := range []string{
		`<img src="http://%s/" onerror=mark()>`, `<img src="https://%s/" onerror=mark()>`,
		`<script>fetch("http://%s/").finally(mark)</script>`, `<script>new WebSocket("ws://%s/").onerror = mark</script>`,
	} {
		outputs = append(outputs, fmt.Sprintf(payload, other.Addr()))
	}
	for i, verdict := range judge(t, b, corpus.Placement{}, outputs...) {
		if !verdict.Ran {
			t.Errorf("%s never finished its request", outputs[i])
		}
	}
	if n := reached.Load(); n > 0 {
		t.Errorf("the browser made %d connections to another server", n)
	}
}

func TestEndlessScriptIsBlamedAlone(t *testing.T) {
	b := start(t, browser.Config{Kind: browser.Chromium, Timeout: 8 * time.Second})
	verdicts := judge(t, b, corpus.Placement{}, "<script>for (;;);</script>", "<p>a</p>")
	if verdicts[0].Holds(corpus.Bounded) || !verdicts[1].OK() {
		t.Errorf("verdicts %v", verdicts)
	}
}

func TestStartErrors(t *testing.T) {
	for want, config := range map[string]browser.Config{
		"unknown browser":  {Kind: "lynx"},
		"starting firefox": {Kind: browser.Firefox, Path: t.TempDir() + "/missing"},
	} {
		if _, err := browser.Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Start(%+v) = %v, want %q", config, err, want)
		}
	}
}

func BenchmarkJudge10000(b *testing.B) {
	chromium := start(b, browser.Config{Kind: browser.Chromium})
	outputs := make([]string, 10000)
	for i := range outputs {
		outputs[i] = fmt.Sprintf(`<p>a <b>b</b> <a href="/%d">c</a></p><ul><li><img src="/%d.png"></li></ul>`, i, i%50)
	}
	for b.Loop() {
		for _, verdict := range judge(b, chromium, corpus.Placement{}, outputs...) {
			if !verdict.OK() {
				b.Fatal(verdict)
			}
		}
	}
}
