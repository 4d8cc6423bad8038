// Package tmpl puts cleaned HTML into html/template. Each [template.HTML] that
// it returns is the output of a Sanitizer, so an app needs no conversion of its own.
//
// Use the result as the content of an element such as a div. Never put it in a
// srcdoc attribute: html/template leaves its character references as they are
// there, and the frame would read escaped text as markup.
//
// It is apart from package sanitize so that other programs do not link html/template.
package tmpl

import (
	"html/template"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// HTML returns [sanitize.Sanitizer.HTML] of src, for a template.
func HTML(s *sanitize.Sanitizer, src string) (template.HTML, error) {
	out, err := s.HTML(src)
	return template.HTML(out), err
}

// HTMLOrEscaped returns [sanitize.Sanitizer.HTMLOrEscaped] of src, for a template.
func HTMLOrEscaped(s *sanitize.Sanitizer, src string) template.HTML {
	return template.HTML(s.HTMLOrEscaped(src))
}

// Funcs returns two template functions:
//
//	{{sanitize .Body}}          past a limit, Execute fails with the *limits.Error
//	{{sanitizeOrEscape .Body}}  past a limit, the page shows bounded, escaped text
func Funcs(s *sanitize.Sanitizer) template.FuncMap {
	return template.FuncMap{
		"sanitize":         func(src string) (template.HTML, error) { return HTML(s, src) },
		"sanitizeOrEscape": func(src string) template.HTML { return HTMLOrEscaped(s, src) },
	}
}
