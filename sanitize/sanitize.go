// Package sanitize makes untrusted HTML safe to put in a page, and explains
// what it changed.
//
// For every input and every policy, the HTML that it returns runs no script,
// closes nothing of the page around it and leaves nothing open, is parsed by a
// browser into exactly the tree that was checked, and does not change when it
// is cleaned again. Cost is linear in the input, or the call fails with a
// *[limits.Error].
//
// The output is safe as the content of an element such as a div. It is not
// safe in an attribute, a script or a comment, and must not be edited afterwards.
//
// Input is UTF-8. Invalid bytes become U+FFFD, and a leading byte order mark is skipped.
package sanitize

import (
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/escape"
	"github.com/htmlsieve/htmlsieve/internal/excerpt"
	"github.com/htmlsieve/htmlsieve/internal/plaintext"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
)

var standard = sync.OnceValue(func() *Sanitizer {
	s, err := New(Config{})
	if err != nil {
		panic(err) // The zero Config is valid.
	}
	return s
})

// HTML cleans src with the default policy and limits. See [Sanitizer.HTML].
func HTML(src string) (string, error) { return standard().HTML(src) }

// Text returns the text of src under the default limits. See [Sanitizer.Text].
func Text(src string) (string, error) { return standard().Text(src) }

// HTML returns src with all that the policy does not allow removed. The error,
// which comes with no output, is a *[limits.Error] or that of a hook.
func (s *Sanitizer) HTML(src string) (string, error) {
	out, _, err := s.HTMLExcerpt(src)
	return out, err
}

// HTMLExcerpt is [Sanitizer.HTML], and tells whether [Options.Excerpt] left something out.
func (s *Sanitizer) HTMLExcerpt(src string) (out string, cut bool, err error) {
	if s.isPlainText(src) {
		return src, false, nil
	}
	p := s.begin(src, false, nil)
	output := p.clean()
	cut = p.cut
	out, err = p.finish(output)
	return out, cut, err
}

// isPlainText reports whether src is its own output without being parsed.
func (s *Sanitizer) isPlainText(src string) bool {
	return s.holdsText && !s.inline && len(s.transforms) == 0 && s.excerpt == 0 && len(src) <= min(s.limits.InputBytes, s.limits.OutputBytes) &&
		escape.Plain(src) == len(src) && utf8.ValidString(src) && !textpos.HasBOM(src)
}

// Lint cleans src as [Sanitizer.HTML] does, and says what it changed and why.
// With a *[limits.Error], the Result has no HTML, and a finding for the limit.
func (s *Sanitizer) Lint(src string) (Result, error) {
	p := s.begin(src, true, nil)
	out := p.clean()
	result := p.result()
	var err error
	result.HTML, err = p.finish(out)
	return result, err
}

// Text returns what a reader would see of src, as plain text for previews and
// search: blocks on lines of their own, cells apart by tabs, list items marked,
// and 10^6, ~~struck~~ text and ruby (readings) as people type them.
//
// The result is text, not HTML. Escape it like any other.
func (s *Sanitizer) Text(src string) (string, error) {
	out, _, err := s.TextExcerpt(src)
	return out, err
}

// TextExcerpt is [Sanitizer.Text], and tells whether [Options.Excerpt] left something out.
func (s *Sanitizer) TextExcerpt(src string) (out string, cut bool, err error) {
	p := s.begin(src, false, nil)
	var text []byte
	if p.prepare(true) {
		p.meaning.MarkAll()
		config := plaintext.Config{Doc: &p.doc.Document, Budget: &p.budget, Unseen: p.unseen}
		if s.annotate {
			config.LinkTarget = p.linkTarget
		}
		text = p.text.Write(config)
	}
	if s.excerpt > 0 {
		text, cut = excerpt.Text(text, s.excerpt)
	}
	out, err = p.end(text)
	return out, cut, err
}

// Parse returns the tree of src as x/net's nodes, under a document node: of a
// fragment, or of a whole page if [Config.Document] is set. It is built within
// the limits, so it can stand in for html.Parse on untrusted input.
//
// The tree is not clean. It holds all that src does, script included, and no
// policy or transform applies. The error is a *[limits.Error].
func (s *Sanitizer) Parse(src string) (*html.Node, error) {
	p := s.open(src)
	var root *html.Node
	if p.budget.OK() {
		p.doc.Build(src, tree.Options{Context: s.context}, &p.budget)
	}
	if p.budget.OK() {
		root = p.doc.HTMLNodes()
	}
	_, err := p.end(nil)
	return root, err
}

// Limits returns the limits in force, with no zero field.
func (s *Sanitizer) Limits() limits.Limits { return s.limits }
