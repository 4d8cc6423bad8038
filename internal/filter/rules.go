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
	// sandbox is forced on iframes if namesHosts.
	sandbox    string
	namesHosts bool
	hook       URLHook
}

// A URLHook is given a URL that has passed every check, with the element and
// the attribute that hold it. It returns the URL to write, or false.
type URLHook func(u urlcheck.URL, element, attribute string, use urlcheck.Use) (string, bool)

// NewRules takes over p, which is valid. hook may be nil.
func NewRules(p *policy.Policy, hook URLHook) (*Rules, error) {
	r := &Rules{hook: hook, namesHosts: len(p.Iframes.Hosts) > 0}
	for use, rules := range [...]urlcheck.Rules{urlcheck.Link: p.URLs.Link, urlcheck.Media: p.URLs.Media, urlcheck.Embed: frameRules(p)} {
		blocked := p.BlocksRemoteImages() && urlcheck.Use(use) != urlcheck.Link
		if p.Bluemonday() != nil && len(rules.Schemes) == 0 && !rules.Relative && !blocked {
			continue
		}
		var err error
		if r.urls[use], err = rules.Compile(); err != nil {
			return nil, err
		}
	}
	if r.namesHosts {
		if p.Iframes.Sandbox == nil {
			p.Iframes.Sandbox = policy.DefaultSandbox()
		}
		r.sandbox = ascii.Lower(strings.Join(p.Iframes.Sandbox, " "))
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
	if r.namesHosts {
		allowFrames(p)
	}
	r.compiled = verdict.Compile(p)
	return r, nil
}

func frameRules(p *policy.Policy) urlcheck.Rules {
	if len(p.Iframes.Hosts) == 0 {
		return urlcheck.Rules{}
	}
	return urlcheck.Rules{Schemes: []string{"https"}, AllowHosts: p.Iframes.Hosts}
}

// ListsStyle reports whether a policy of ours lists the CSS property.
func (r *Rules) ListsStyle(property string) bool { return r.styles[property] }

// allowFrames allows what embed codes are made of, under the policy's own rules for an iframe.
func allowFrames(p *policy.Policy) {
	var own policy.Element
	for key, e := range p.Elements {
		if strings.EqualFold(key, "iframe") {
			own = e
		}
	}
	p.Unwrap("iframe").Allow(policy.Element{Attributes: map[string]policy.Attribute{
		"src": {}, "title": {}, "width": {}, "height": {}, "allowfullscreen": {}, "loading": {},
	}}, "iframe").Allow(own, "iframe")
}
