package sanitize

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/box"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/edit"
	"github.com/htmlsieve/htmlsieve/internal/filter"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/serialize"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
	"github.com/htmlsieve/htmlsieve/sanitize/transform"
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
	// PaintContained says that the page's own container has paint containment, so
	// that only a style sheet needs the box. Otherwise output that could paint or
	// take clicks outside the normal flow is wrapped in one div that contains it.
	PaintContained bool
	// Escape shows a tag that the policy does not keep as the text that was
	// typed, and likewise a comment or a tag that is cut off.
	Escape bool
	// Transforms reshape the content before it is checked. They run after the
	// policy's Linkify, and before its ExternalLinks and MediaProxy.
	Transforms []transform.Transform
	// URLHook, if set, is called with each URL that is about to be written, other
	// than "#id". It returns the URL to write, which is checked again, or
	// false to remove it. It must be safe for concurrent use.
	URLHook func(URLRef) (string, bool)
	// MaxFindings caps the findings of Lint. Zero means [DefaultMaxFindings].
	MaxFindings int
	// Mute names rules that Lint does not report. It never changes the output.
	Mute []string
	// Hosts has Lint list every host that the input loads from or links to. It
	// misses those of style sheets and SVG that Escape shows as text.
	Hosts bool
}

// A URLRef is a URL and the place where it stands.
type URLRef = transform.URLRef

// A ConfigError reports a field of [Config] or [Options] that cannot be used. A fault in
// the policy is a *[policy.Error] instead.
type ConfigError struct {
	Field, Cause string
}

func (e *ConfigError) Error() string { return e.Cause }

// A Sanitizer cleans HTML. It is immutable and safe for concurrent use.
// Make one and keep it: it caches the policy's verdicts.
type Sanitizer struct {
	rules      *filter.Rules
	options    filter.Options
	limits     limits.Limits
	transforms []*edit.Hooks
	// excerpt is the most characters that are kept, or 0.
	excerpt  int
	annotate bool
	// relinks says that output in which an address has become whole is cleaned again, to link it.
	relinks bool
	// renamed holds the elements that a transform renames.
	renamed *[names.Known]bool
	// watchesLayout says that nothing is known to contain the output, and sheets that style sheets are kept.
	watchesLayout, sheets bool
	// inline says that the context admits no box.
	inline bool
	// context is empty for a whole document.
	context     string
	holdsText   bool
	escape      bool
	listHosts   bool
	maxFindings int
	muted       diag.RuleSet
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
		listHosts:   c.Hosts,
		maxFindings: cmp.Or(c.MaxFindings, DefaultMaxFindings),
	}
	for _, name := range c.Mute {
		if !s.muted.Add(name) {
			return nil, &ConfigError{"Mute", fmt.Sprintf("unknown rule %q", name)}
		}
	}
	if err := s.setContext(ascii.Lower(c.Context), c.Document); err != nil {
		return nil, err
	}
	s.inline, s.watchesLayout = !c.Document && !box.FitsIn(s.context), !c.Document && !c.PaintContained
	s.sheets, s.options.Unboxed = p.StyleSheets && !s.inline, s.inline && s.watchesLayout
	hooks, err := s.setTransforms(p.Transform, c)
	if err != nil {
		return nil, err
	}
	s.options.IDPrefix = p.IDPrefix
	s.options.Base, _ = urlcheck.Parse(p.URLs.Base) // The policy is valid.
	if s.rules, err = filter.NewRules(p, hooks); err != nil {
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
	s.holdsText = !serialize.HoldsOnlyTableParts(name)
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
