package corpus_test

import (
	"context"
	"errors"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func search(t *testing.T, clean corpus.Sanitizer, options corpus.FuzzOptions) *corpus.FuzzReport {
	t.Helper()
	report, err := corpus.Search(t.Context(), clean, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// then cleans, and replaces in the output each match of pattern by what with makes of its groups.
func then(pattern string, with func(groups []string) string) corpus.Sanitizer {
	re := regexp.MustCompile(pattern)
	return corpus.Func(func(s string) (string, error) {
		out, err := sanitize.HTML(s)
		return re.ReplaceAllStringFunc(out, func(match string) string { return with(re.FindStringSubmatch(match)) }), err
	})
}

func bbcode() corpus.Sanitizer {
	return then(`\[url=([^\]<]*)\]([^<]*?)\[/url\]`, func(m []string) string {
		return `<a href="` + m[1] + `" rel="nofollow">` + m[2] + "</a>"
	})
}

// unless cleans only the inputs that do not match pattern.
func unless(pattern string) corpus.Sanitizer {
	harmless := regexp.MustCompile(pattern)
	return corpus.Func(func(s string) (string, error) {
		if harmless.MatchString(s) {
			return s, nil
		}
		return sanitize.HTML(s)
	})
}

func TestSearchFindsWhatTheFixedCasesMiss(t *testing.T) {
	for name, weak := range map[string]struct {
		clean  corpus.Sanitizer
		seed   string
		breaks corpus.Guarantee
		shrunk string // a pattern for the whole input
	}{
		"BBCode after cleaning": {
			clean: bbcode(), breaks: corpus.Inert, shrunk: `\[url=.{0,16}mark\(\).?\]\[/url\]`,
		},
		"a shortcode of its own": {
			clean: then(`\{% thumb ([^<%]+) %\}`, func(m []string) string { return `<img src="/thumbs/` + m[1] + `.jpg">` }),
			seed:  "Look: {% thumb cat12 %}", breaks: corpus.Inert, shrunk: `\{% thumb .{0,16}mark\(\).? %\}`,
		},
		"tracking links unwrapped after cleaning": {
			clean: then(`href="https://track\.test/\?to=([^"&]*)"`, func(m []string) string {
				target, _ := url.QueryUnescape(m[1])
				return `href="` + html.EscapeString(target) + `"`
			}),
			seed: `<a href="https://track.test/?to=https%3A%2F%2Fa.test">a</a>`, breaks: corpus.Inert,
			shrunk: `<a href="?https://track\.test/\?to=.{0,26}`,
		},
		"a highlighter that decodes code": {
			clean:  then(`<kbd>([^<]*)</kbd>`, func(m []string) string { return "<kbd>" + html.UnescapeString(m[1]) + "</kbd>" }),
			breaks: corpus.Inert, shrunk: `<kbd>.{0,40}mark\(\).{0,8}`,
		},
		"a shortcut for one harmless element": {
			clean: unless(`^<(abbr|time|mark|sub|sup)\b[^<>]*>[^<>]*$`), breaks: corpus.Inert, shrunk: `<\w+ \w+="?.{0,12}mark\(\)"?>`,
		},
		"mentions linked inside attributes": {
			clean: then(`(title="[^"]*)@(\w+)`, func(m []string) string {
				return m[1] + `<a href="/u/` + m[2] + `">@` + m[2] + "</a>"
			}),
			breaks: corpus.Stable, shrunk: `<\w+ title=["']?@\w+["']?>`,
		},
		"a crash on an empty address": {
			clean:  then(`<blockquote cite="([^"#]*)#`, func(m []string) string { return `<blockquote cite="` + m[1][:1] + m[1][1:] + "#" }),
			seed:   `<blockquote cite="/a#b">`,
			breaks: corpus.Bounded, shrunk: `<blockquote cite="?#"?>`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if s := evaluate(t, weak.clean, corpus.Options{Size: 20_000, Timeout: time.Minute}).Summary(); s.Failed > 0 {
				t.Fatalf("%d fixed cases fail already", s.Failed)
			}
			options := corpus.FuzzOptions{Seed: 1, Inputs: 100_000}
			if weak.seed != "" {
				options.Cases = []corpus.Case{{Input: weak.seed}}
			}
			options.Require = []corpus.Guarantee{weak.breaks}
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			options.Progress = func(_, faults int) {
				if faults > 0 {
					stop()
				}
			}
			report, err := corpus.Search(ctx, weak.clean, options)
			if err != nil || len(report.Faults) == 0 {
				t.Fatalf("got %+v, %v", report, err)
			}
			f := report.Faults[0]
			t.Logf("after %d inputs:\n%v", report.Inputs, f)
			if f.Holds(weak.breaks) || !regexp.MustCompile(`(?is)^`+weak.shrunk+`$`).MatchString(f.Case.Input) {
				t.Errorf("want an input like %s that is not %s", weak.shrunk, weak.breaks)
			}
		})
	}
}

func TestSearchFoldsFaultsAndWritesCasesThatFailAgain(t *testing.T) {
	report := search(t, identity(), corpus.FuzzOptions{Inputs: 1500, Options: corpus.Options{Jobs: 3}})
	var file strings.Builder
	path := filepath.Join(t.TempDir(), "found.jsonl")
	if err := errors.Join(report.WriteCases(&file), os.WriteFile(path, []byte(file.String()), 0o600)); err != nil {
		t.Fatal(err)
	}
	cases, err := corpus.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if n := len(report.Faults); n < 10 || n > 60 || evaluate(t, identity(), corpus.Options{Cases: cases}).Summary().Failed != n {
		t.Errorf("%d faults, of which not all fail again:\n%s", n, &file)
	}
	handlers := slices.DeleteFunc(report.Faults, func(f *corpus.Fault) bool { return !strings.Contains(f.Case.Why, "event handler") })
	if len(handlers) != 1 || handlers[0].Inputs < 100 {
		t.Errorf("handlers make these faults: %v", handlers)
	}
}

func TestSameSeedGivesSameInputs(t *testing.T) {
	inputs := func(seed uint64) (all []string) {
		record := filter(func(s string) string { all = append(all, s); return "Plain" })
		if report := search(t, record, corpus.FuzzOptions{Seed: seed, Inputs: 300}); report.Inputs != 300 {
			t.Errorf("%d inputs", report.Inputs)
		}
		return all
	}
	if !slices.Equal(inputs(7), inputs(7)) || slices.Equal(inputs(7), inputs(8)) {
		t.Error("the inputs do not follow the seed")
	}
}

func TestSearchAgainstAnotherPolicy(t *testing.T) {
	p := policy.UGC()
	delete(p.Elements, "kbd")
	p.IDPrefix = "other-"
	other, err := sanitize.New(sanitize.Config{Policy: p})
	if err != nil {
		t.Fatal(err)
	}
	options := corpus.FuzzOptions{Inputs: 5000, Against: corpus.Func(other.HTML)}
	var text strings.Builder
	if err := search(t, corpus.Func(sanitize.HTML), options).WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"input:  <kbd>\n    output: <kbd></kbd>\n    other:  \n    differs: only this one writes <kbd>\n", `differs: in the value of "id"`,
	} {
		if strings.Count(text.String(), want) != 1 {
			t.Errorf("want %q once in\n%s", want, &text)
		}
	}
}

func TestSearchThatTestsNothingIsAnError(t *testing.T) {
	for _, clean := range []corpus.Sanitizer{failing(corpus.ErrRefused), exceptPlainText(failing(corpus.ErrRefused))} {
		if _, err := corpus.Search(t.Context(), clean, corpus.FuzzOptions{Inputs: 100}); !errors.Is(err, corpus.ErrCannotRun) {
			t.Errorf("got %v", err)
		}
	}
}

func TestInterruptIsNoFault(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	calls := 0
	clean := func(ctx context.Context, _ string) (string, error) {
		calls++
		if calls == 101 {
			interrupt()
		}
		return "Plain", ctx.Err()
	}
	// Two calls check plain text, and each input takes two.
	if report, err := corpus.Search(ctx, clean, corpus.FuzzOptions{}); err != nil || report.Inputs != 49 || len(report.Faults) > 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}

// picky is a browser that runs only a handler on an image with a source, and dislikes <q>.
type picky struct{}

func (picky) Judge(_ context.Context, outputs []string, _ corpus.Placement) ([]corpus.Verdict, error) {
	verdicts := make([]corpus.Verdict, len(outputs))
	for i, output := range outputs {
		verdicts[i].Ran = strings.Contains(output, "<img src=x onerror=mark()>")
		if strings.Contains(output, "<q>") {
			verdicts[i].Failures = []corpus.Failure{{Guarantee: corpus.Stable, Reason: "it is quoted"}}
		}
	}
	return verdicts, nil
}

func TestBrowserConfirmsAndAddsFaults(t *testing.T) {
	cases := []corpus.Case{{Input: "<img src=x onerror=mark()>"}, {Input: "<p>a <q>b</q></p>"}}
	faults := search(t, identity(), corpus.FuzzOptions{Inputs: 2, Options: corpus.Options{Cases: cases, Browser: picky{}}}).Faults
	if len(faults) != 2 || faults[0].Case.Input != cases[0].Input || !strings.HasSuffix(faults[0].String(), "browser: script ran") ||
		!strings.Contains(faults[1].String(), "in the browser, it is quoted") || len(faults[1].Case.Input) >= len(cases[1].Input) {
		t.Errorf("got %q", faults)
	}
}

func BenchmarkSearch(b *testing.B) {
	report, err := corpus.Search(b.Context(), corpus.Func(sanitize.HTML), corpus.FuzzOptions{Inputs: b.N})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(report.Inputs)/b.Elapsed().Seconds(), "inputs/s")
}
