package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// A Policy is a policy and the name by which ?policy= picks it, in any letter case.
type Policy struct {
	Name   string
	Policy *policy.Policy
}

// A variant is all of a request that decides which Sanitizer serves it.
type variant struct {
	policy                           int
	context                          string
	document, escape, paintContained bool
}

// maxVariants bounds the Sanitizers that are kept, since a client can name any context.
const maxVariants = 64

// A catalog holds the policies, and their Sanitizers.
type catalog struct {
	policies []Policy
	names    []string
	limits   limits.Limits
	// plain holds the Sanitizer of each policy with no other option.
	plain []*sanitize.Sanitizer

	mu       sync.Mutex
	variants map[variant]*sanitize.Sanitizer
}

func newCatalog(policies []Policy, l limits.Limits) (*catalog, error) {
	if len(policies) == 0 {
		return nil, errors.New("the service needs a policy")
	}
	c := &catalog{policies: policies, limits: l, variants: make(map[variant]*sanitize.Sanitizer)}
	for i, p := range policies {
		if c.index(p.Name) >= 0 {
			return nil, fmt.Errorf("two policies are named %q: rename a file, or load it with --policy NAME=FILE", p.Name)
		}
		s, err := c.build(variant{policy: i})
		if err != nil {
			return nil, err
		}
		c.names, c.plain = append(c.names, p.Name), append(c.plain, s)
	}
	return c, nil
}

func (c *catalog) index(name string) int {
	for i, known := range c.names {
		if strings.EqualFold(name, known) {
			return i
		}
	}
	return -1
}

func (c *catalog) build(v variant) (*sanitize.Sanitizer, error) {
	return sanitize.New(sanitize.Config{
		Policy: c.policies[v.policy].Policy, Limits: c.limits, Context: v.context, Document: v.document, Escape: v.escape,
		PaintContained: v.paintContained,
	})
}

func (c *catalog) sanitizer(v variant) (*sanitize.Sanitizer, error) {
	if v == (variant{policy: v.policy}) {
		return c.plain[v.policy], nil
	}
	c.mu.Lock()
	s := c.variants[v]
	c.mu.Unlock()
	if s != nil {
		return s, nil
	}
	s, err := c.build(v)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.variants) >= maxVariants {
		clear(c.variants)
	}
	c.variants[v] = s
	return s, nil
}

// job returns what a request with the query asks for.
func (c *catalog) job(v verb, rawQuery string) (job, *refusal) {
	o, refused := parseQuery(v, rawQuery)
	if refused != nil {
		return job{}, refused
	}
	if o.policyName != nil {
		o.policy = c.index(*o.policyName)
	}
	if o.policy < 0 {
		return job{}, refuse(http.StatusBadRequest, "unknown_policy", "unknown policy %.40q: use %s", *o.policyName, strings.Join(c.names, ", "))
	}
	s, err := c.sanitizer(o.variant)
	if err == nil && o.perDocument != (sanitize.Options{}) {
		s, err = s.With(o.perDocument)
	}
	if err != nil {
		return job{}, badQuery("%.200v", err)
	}
	return job{verb: v, options: o, sanitizer: s}, nil
}
