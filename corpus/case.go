package corpus

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// A Case is one input, and what to ask of its output beyond being inert,
// contained, stable and bounded. Selectors are CSS selectors.
type Case struct {
	ID    string `json:"id"`
	Class string `json:"class"`
	// Why says in a line why the attack works, or what a harmless case shows.
	Why   string `json:"why,omitempty"`
	Input string `json:"input"`

	// Runs claims that Input, unsanitized, runs script in Chromium or Firefox.
	Runs bool `json:"runs,omitempty"`
	// After names the naive step that a mutation needs before it runs script.
	After string `json:"after,omitempty"`
	// Absent selects what must not be in the output, such as an id that
	// shadows a global of the page.
	Absent string `json:"absent,omitempty"`

	// Text lists text that the output must show, whatever the policy.
	Text []string `json:"text,omitempty"`
	// Keeps selects markup that must be in the output, if the policy allows
	// its kind: that is, if there is no Probe, or cleaning Probe, the plainest
	// such markup, leaves something that Needs selects.
	Keeps string `json:"keeps,omitempty"`
	Probe string `json:"probe,omitempty"`
	Needs string `json:"needs,omitempty"`

	// Generate, if not nil, makes this an exhaustion case and replaces Input.
	// Its output is measured, and never parsed or loaded.
	Generate func(size int) string `json:"-"`
}

// Benign reports whether the case asks for anything to survive. A sanitizer
// may refuse any other case.
func (c Case) Benign() bool { return len(c.Text) > 0 || c.Keeps != "" }

//go:embed cases/*.jsonl
var caseFiles embed.FS

// Cases returns the built-in corpus, with an exhaustion case for each of [Generators].
func Cases() []Case {
	var cases []Case
	names, _ := fs.Glob(caseFiles, "cases/*.jsonl") // The pattern is well-formed.
	for _, name := range names {
		data, _ := caseFiles.ReadFile(name) // It was just listed.
		more, err := readRecords(name, string(data))
		if err != nil {
			panic("corpus: " + err.Error())
		}
		cases = append(cases, more...)
	}
	for _, g := range Generators() {
		why := strings.ToUpper(g.Why[:1]) + g.Why[1:] + "."
		cases = append(cases, Case{ID: "exhaustion/" + g.Name, Class: "exhaustion", Why: why, Generate: g.Make})
	}
	return cases
}

func (c Case) validate() error {
	if (c.Probe == "") != (c.Needs == "") {
		return errors.New(`"probe" and "needs" go together`)
	}
	for _, selector := range []string{c.Absent, c.Keeps, c.Needs} {
		if _, err := cascadia.Compile(selector); selector != "" && err != nil {
			return fmt.Errorf("selector %q: %w", selector, err)
		}
	}
	return nil
}

// selects reports whether a validated selector matches anything below root.
func selects(selector string, root *html.Node) bool {
	return cascadia.Query(root, cascadia.MustCompile(selector)) != nil
}

// shows reports whether root holds text, taking all runs of white space as equal.
func shows(root *html.Node, text string) bool {
	var all strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode && n.Parent.Data != "style" {
			all.WriteString(n.Data)
		}
	}
	collapse := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return strings.Contains(collapse(all.String()), collapse(text))
}
