package report

import "github.com/htmlsieve/htmlsieve/sanitize"

// ErrorCounts holds the number of errors by rule. It tells whether one reading
// of a document's bytes shows script that another hides.
type ErrorCounts map[string]int

// Add returns c, which may be nil, with the errors among the findings.
func (c ErrorCounts) Add(findings []sanitize.Finding) ErrorCounts {
	for i := range findings {
		if findings[i].Severity == sanitize.Error {
			if c == nil {
				c = ErrorCounts{}
			}
			c[findings[i].Rule]++
		}
	}
	return c
}

// Exceed reports whether c has more errors of some rule than other.
func (c ErrorCounts) Exceed(other ErrorCounts) bool {
	for rule, n := range c {
		if n > other[rule] {
			return true
		}
	}
	return false
}

// WithReading adds to a finding's detail how the document was read, if that is said.
func WithReading(detail, how string) string {
	if detail == "" || how == "" {
		return detail + how
	}
	return detail + ", " + how
}
