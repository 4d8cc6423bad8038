package sanitize

import (
	"testing"

	"github.com/htmlsieve/htmlsieve/corpus/browser"
	"github.com/htmlsieve/htmlsieve/internal/testenv"
)

// judgeSoups has a browser judge the outputs for count soups.
func judgeSoups(t *testing.T, b *browser.Browser, c setup, first, count int) {
	t.Helper()
	s := mustNew(t, c.Config)
	var sources, outputs []string
	seen := make(map[string]bool)
	for seed := first; seed < first+count; seed++ {
		src := anySoup(seed)
		out, _ := s.HTML(src) // A refusal leaves nothing to judge.
		if again, _ := s.HTML(out); again != out && out != "" {
			t.Errorf("%s: %q changes when it is cleaned again", c.name, out)
		}
		if out != "" && !seen[out] {
			seen[out], sources, outputs = true, append(sources, src), append(outputs, out)
		}
	}
	verdicts, err := b.Judge(t.Context(), outputs, c.placement())
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range verdicts {
		if !v.OK() {
			t.Errorf("%s (context %q): %q gives %q\n%v", c.name, c.Context, sources[i], outputs[i], v)
		}
	}
}

func startBrowser(t *testing.T, kind browser.Kind, path string) *browser.Browser {
	b, err := browser.Start(t.Context(), browser.Config{Kind: kind, Path: path})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b
}

func TestSoupsInChromium(t *testing.T) {
	b := startBrowser(t, browser.Chromium, testenv.Chromium(t))
	for i, c := range fixedSetups(t) {
		count := 2000
		switch {
		case c.name == "ugc":
			count = 10_000
		case c.Document:
			count = 150 // Each needs a page of its own.
		}
		t.Run(c.name, func(t *testing.T) { judgeSoups(t, b, c, i*10_000, count) })
	}
	t.Run("random policies", func(t *testing.T) {
		for i := range 60 {
			if c := randomSetup(i); !c.Document {
				judgeSoups(t, b, c, i*100, 100)
			}
		}
	})
}

func TestSoupsInFirefox(t *testing.T) {
	b := startBrowser(t, browser.Firefox, testenv.Firefox(t))
	for i, c := range fixedSetups(t) {
		if c.name == "ugc" || c.name == "rich" || c.name == "bluemonday everything" {
			t.Run(c.name, func(t *testing.T) { judgeSoups(t, b, c, i*10_000, 5000) })
		}
	}
}
