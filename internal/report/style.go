package report

import "github.com/htmlsieve/htmlsieve/sanitize"

// A Style is the parameters of an ANSI colour sequence.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Blue   Style = "34"
	Cyan   Style = "36"
)

// SeverityStyle returns the style in which a severity is shown.
func SeverityStyle(s sanitize.Severity) Style {
	switch s {
	case sanitize.Error:
		return Bold + ";" + Red
	case sanitize.Warning:
		return Bold + ";" + Yellow
	}
	return Bold + ";" + Cyan
}

// Color says whether output is coloured.
type Color bool

// Paint returns text, which must already be escaped, in the style.
func (c Color) Paint(style Style, text string) string {
	if !c || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
