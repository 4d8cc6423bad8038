package sanitize

import (
	"fmt"
	"strings"
)

// Severity says how much a finding matters. Higher is worse.
type Severity uint8

const (
	// Info means that the input was repaired or re-encoded with nothing lost, or is advice.
	Info Severity = iota + 1
	// Warning means that content was lost to the policy, or that the input
	// would have broken out of its box.
	Warning
	// Error means that the input could have run script, or broke a limit.
	Error
)

// String returns "info", "warning" or "error".
func (s Severity) String() string {
	switch s {
	case Info:
		return "info"
	case Warning:
		return "warning"
	case Error:
		return "error"
	}
	return "none"
}

// MarshalText returns the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name in any letter case.
func (s *Severity) UnmarshalText(text []byte) error {
	for v := Info; v <= Error; v++ {
		if strings.EqualFold(string(text), v.String()) {
			*s = v
			return nil
		}
	}
	return fmt.Errorf("unknown severity %q: use error, warning or info", text)
}

// A Finding is one thing that is wrong with the input, and what was done about it.
//
// Message, Detail, Action, Element, Attribute and Host may quote the input.
// They are text, and must be escaped for wherever they are shown.
type Finding struct {
	// Rule is the stable name of one of [Rules].
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Start and End are byte offsets in the input.
	Start int `json:"start"`
	End   int `json:"end"`
	// Lines and columns start at 1, and columns count characters.
	// The end is the place after the last character.
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
	// Message says what is wrong: "link runs script".
	Message string `json:"message"`
	// Detail, if any, explains the span: `decodes to "javascript:go()"`.
	Detail string `json:"detail,omitempty"`
	// Action says what was done: "removed href".
	Action string `json:"action"`
	// Element, Attribute and Host are set where the finding concerns one.
	Element   string `json:"element,omitempty"`
	Attribute string `json:"attribute,omitempty"`
	Host      string `json:"host,omitempty"`
}

// A Result is what [Sanitizer.Lint] returns.
type Result struct {
	// HTML is exactly what [Sanitizer.HTML] returns.
	HTML string `json:"html"`
	// Findings are in the order of the input.
	Findings []Finding `json:"findings"`
	// Omitted is the number of findings past [Config.MaxFindings]. None of
	// them is more severe than any that was kept.
	Omitted int `json:"omitted"`
	// Cut says that [Options.Excerpt] left something out.
	Cut bool `json:"cut,omitempty"`
	// Hosts is filled if [Config.Hosts] is set, and is ordered by name.
	Hosts []Host `json:"hosts,omitempty"`
}

// Worst returns the highest severity among the findings, or 0 if there are none.
func (r Result) Worst() Severity {
	var worst Severity
	for i := range r.Findings {
		worst = max(worst, r.Findings[i].Severity)
	}
	return worst
}
