package sanitize

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// DefaultMaxFindings is the number of findings that Lint keeps for a document.
const DefaultMaxFindings = 1000

// Config sets up a [Sanitizer]. The zero Config is the default.
type Config struct {
	// Policy says what is kept. Nil means [policy.UGC]. New takes a copy.
	Policy *policy.Policy
	// Limits override those of the policy, field by field.
	Limits limits.Limits
	// Context is the element that the output goes in, such as "tbody" for
	// table rows. Empty means "div".
	Context string
	// Document reads and writes a whole page, with our own doctype and charset.
	Document bool
	// Escape shows a tag that the policy does not keep as the text that was
	// typed, and likewise a comment or a tag that is cut off.
	Escape bool
	// URLHook, if set, is called with each URL that the URL rules accept, other
	// than "#id". It returns the URL to write, which is checked again, or
	// false to remove it. It must be safe for concurrent use.
	URLHook func(URLRef) (string, bool)
	// MaxFindings caps the findings of Lint. Zero means [DefaultMaxFindings].
	MaxFindings int
	// Mute names rules that Lint does not report. It never changes the output.
	Mute []string
}

// A URLRef is a URL and the place where it stands.
type URLRef struct {
	URL urlcheck.URL
	// Element is named as in a policy: "img", "svg:image". Attribute is
	// "style" for a URL in CSS.
	Element, Attribute string
	Use                urlcheck.Use
}

// A ConfigError reports a field of [Config] that cannot be used. A fault in
// the policy is a *[policy.Error] instead.
type ConfigError struct {
	Field, Cause string
}

func (e *ConfigError) Error() string { return e.Cause }

// A Sanitizer cleans HTML. It is immutable and safe for concurrent use.
// Make one and keep it: it caches the policy's verdicts.
type Sanitizer struct {
	// One of compiled and opaque is set.
	compiled *verdict.Compiled
	opaque   *verdict.Opaque
	styles   map[string]bool
	// urls holds the rules for each use. With an opaque policy they may be nil.
	urls     [urlcheck.Embed + 1]*urlcheck.Checker
	base     urlcheck.URL
	idPrefix string
	// sandbox is forced on iframes if namesHosts.
	sandbox    string
	namesHosts bool

	limits      limits.Limits
	context     string
	holdsText   bool
	escape      bool
	hook        func(URLRef) (string, bool)
	maxFindings int
	muted       [ruleCount]bool

	// waived lets tests prove that each rule of the floor is needed.
	waived floor.Rule
}

// New returns a Sanitizer, or says what is wrong with c.
func New(c Config) (*Sanitizer, error) {
	var p *policy.Policy
	if c.Policy == nil {
		p = policy.UGC()
	} else if err := c.Policy.Validate(); err != nil {
		return nil, err
	} else {
		p = c.Policy.Clone()
	}
	if err := c.Limits.Validate(); err != nil {
		return nil, &ConfigError{"Limits", err.Error()}
	}
	if c.MaxFindings < 0 {
		return nil, &ConfigError{"MaxFindings", "the number of findings cannot be negative"}
	}
	s := &Sanitizer{
		limits:      c.Limits.Or(p.Limits).WithDefaults(),
		escape:      c.Escape,
		hook:        c.URLHook,
		maxFindings: cmp.Or(c.MaxFindings, DefaultMaxFindings),
	}
	for _, name := range c.Mute {
		id, ok := ruleNamed(name)
		if !ok {
			return nil, &ConfigError{"Mute", fmt.Sprintf("unknown rule %q", name)}
		}
		s.muted[id] = true
	}
	if err := s.setContext(ascii.Lower(c.Context), c.Document); err != nil {
		return nil, err
	}
	if err := s.setPolicy(p); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Sanitizer) setContext(context string, document bool) error {
	if document {
		if context != "" {
			return &ConfigError{"Context", "a whole document has no context element"}
		}
		return nil
	}
	s.context = cmp.Or(context, "div")
	name := names.Lookup(s.context)
	s.holdsText = !holdsOnlyTableParts(name)
	var cause string
	switch {
	case !floor.IsName(s.context):
		cause = "is not an element name"
	case name.In(names.RawText):
		cause = "holds raw text, not markup"
	case name.In(names.Foreign) || strings.HasPrefix(s.context, "svg:") || strings.HasPrefix(s.context, "math:"):
		cause = "is an SVG or MathML element, in which HTML is parsed by other rules"
	case name.In(names.Void) || name == names.Image:
		cause = "has no content"
	case name == names.HTML || name == names.Head || name == names.Frameset:
		cause = "is part of a whole document: clean that instead"
	case name == names.Template:
		cause = "is parsed differently for each content: name the element that the content ends up in"
	default:
		return nil
	}
	return &ConfigError{"Context", fmt.Sprintf("context %q %s", context, cause)}
}

// setPolicy takes over p, which is valid.
func (s *Sanitizer) setPolicy(p *policy.Policy) error {
	s.idPrefix = p.IDPrefix
	var err error
	if s.base, err = urlcheck.Parse(p.URLs.Base); err != nil {
		return err
	}
	var frames urlcheck.Rules
	if s.namesHosts = len(p.Iframes.Hosts) > 0; s.namesHosts {
		frames = urlcheck.Rules{Schemes: []string{"https"}, AllowHosts: p.Iframes.Hosts}
		if p.Iframes.Sandbox == nil {
			p.Iframes.Sandbox = policy.DefaultSandbox()
		}
		s.sandbox = ascii.Lower(strings.Join(p.Iframes.Sandbox, " "))
	}
	for use, rules := range [...]urlcheck.Rules{urlcheck.Link: p.URLs.Link, urlcheck.Media: p.URLs.Media, urlcheck.Embed: frames} {
		if p.Bluemonday() != nil && len(rules.Schemes) == 0 && !rules.Relative {
			continue
		}
		if s.urls[use], err = rules.Compile(); err != nil {
			return err
		}
	}
	if p.Bluemonday() != nil {
		s.opaque = verdict.NewOpaque(p.Bluemonday())
		return nil
	}
	s.styles = make(map[string]bool, len(p.Styles))
	for _, property := range p.Styles {
		if !strings.HasPrefix(property, "--") {
			property = ascii.Lower(property)
		}
		s.styles[property] = true
	}
	if s.namesHosts {
		allowFrames(p)
	}
	s.compiled = verdict.Compile(p)
	return nil
}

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
