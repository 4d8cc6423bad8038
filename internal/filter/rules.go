package filter

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// Rules are a policy in the form that a [Filter] applies. They are immutable
// and safe for concurrent use.
type Rules struct {
	// One of compiled and user is set.
	compiled *verdict.Compiled
	user     *verdict.UserPolicy
	styles   map[string]bool
	// urls holds the rules for each use. With a user's policy they may be nil.
	urls [urlcheck.Embed + 1]*urlcheck.Checker
	// blockRemote removes the input's media URLs that would be fetched.
	blockRemote bool
	frames      frameRules
	hooks       URLHooks
}

// URLHooks are the application's say on URLs. Either may be nil.
type URLHooks struct {
	// Rewrite holds functions that are given a URL which has passed every check,
	// with the element and the attribute that hold it. Each returns the URL to write, or false.
	Rewrite []func(u urlcheck.URL, element, attribute string, use urlcheck.Use, value any) (string, bool)
	// Restore holds functions that undo those, for a media URL of the input.
	Restore []func(string) string
}

// NewRules takes over p, which is valid.
func NewRules(p *policy.Policy, hooks URLHooks) (*Rules, error) {
	r := &Rules{hooks: hooks, blockRemote: p.URLs.BlockRemoteImages}
	embed, err := r.frames.set(p)
	if err != nil {
		return nil, err
	}
	for use, rules := range [...]urlcheck.Rules{urlcheck.Link: p.URLs.Link, urlcheck.Media: p.URLs.Media, urlcheck.Embed: embed} {
		if p.Bluemonday() != nil && len(rules.Schemes) == 0 && !rules.Relative {
			continue
		}
		if r.urls[use], err = rules.Compile(); err != nil {
			return nil, err
		}
	}
	if p.Bluemonday() != nil {
		r.user = verdict.NewUserPolicy(p.Bluemonday())
		return r, nil
	}
	r.styles = make(map[string]bool, len(p.Styles))
	for _, property := range p.Styles {
		if !strings.HasPrefix(property, "--") {
			property = ascii.Lower(property)
		}
		r.styles[property] = true
	}
	if len(p.Iframes.Hosts) > 0 {
		allowFrames(p)
	}
	r.compiled = verdict.Compile(p)
	return r, nil
}

// Styled reports whether a policy of ours allows any CSS.
func (r *Rules) Styled() bool { return len(r.styles) > 0 }
