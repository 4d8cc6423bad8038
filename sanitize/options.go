package sanitize

import (
	"cmp"
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/limits"
)

// Options are what can differ from one document to the next. A zero field changes nothing.
type Options struct {
	// Base is the absolute URL that relative ones are resolved against, in place of the policy's.
	Base string
	// IDPrefix takes the place of the policy's. Give each document on a page its own.
	IDPrefix string
	// Excerpt is the most visible characters to keep, the ellipsis included. The
	// cut is after a word, or in a script without spaces after any character.
	Excerpt int
	// Annotate makes Text add link targets, alt text and "> " quote marks, as the text part of a mail has them.
	Annotate bool
	// Value is handed to the hooks.
	Value any
}

// With returns a Sanitizer for one document. It is cheap, and shares the
// verdicts of s. The error is a *[ConfigError].
func (s *Sanitizer) With(o Options) (*Sanitizer, error) {
	with := *s
	if o.Base != "" {
		base, ok := floor.ParseBase(o.Base)
		// The cause does not quote it, since it may hold a password.
		if !ok || base.HasUserinfo() {
			return nil, &ConfigError{"Base", "the base must be an absolute URL with no user name, such as https://example.com/posts/"}
		}
		with.options.Base = base
	}
	if !floor.IsIDPrefix(o.IDPrefix) {
		return nil, &ConfigError{"IDPrefix", "an id prefix must be a letter, then up to 127 letters, digits, - and _"}
	}
	if o.Excerpt < 0 || o.Excerpt > limits.Max/64 {
		return nil, &ConfigError{"Excerpt", fmt.Sprintf("an excerpt must have from 1 to %d characters", limits.Max/64)}
	}
	with.options.IDPrefix, with.excerpt = cmp.Or(o.IDPrefix, s.options.IDPrefix), cmp.Or(o.Excerpt, s.excerpt)
	with.annotate = s.annotate || o.Annotate
	if o.Value != nil {
		with.options.Value = o.Value
	}
	return &with, nil
}
