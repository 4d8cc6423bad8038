package sanitize

import "github.com/htmlsieve/htmlsieve/internal/diag"

// A Rule is a kind of finding.
type Rule struct {
	// Name is stable.
	Name     string   `json:"name"`
	Severity Severity `json:"severity"`
	// Summary is one line, and Explanation a paragraph on why it matters and what to do.
	Summary     string `json:"summary"`
	Explanation string `json:"explanation"`
	// Example is HTML that gives such a finding: under the preset Policy, if
	// that is set, and with the Flags of htmlsieve lint.
	Example string `json:"example"`
	Policy  string `json:"policy,omitempty"`
	Flags   string `json:"flags,omitempty"`
}

// Rules returns every rule, the most severe first.
func Rules() []Rule {
	rules := make([]Rule, len(diag.Rules))
	for i, r := range &diag.Rules {
		rules[i] = Rule{r.Name, Severity(r.Severity), r.Summary, r.Explanation, r.Example, r.Policy, r.Flags}
	}
	return rules
}
