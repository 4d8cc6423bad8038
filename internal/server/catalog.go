package server

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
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
	policy           int
	context          string
	document, escape bool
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

// job reads a query. What it does not know is refused, because a misspelt
// policy=strict must not fall back to a laxer one.
func (c *catalog) job(verb verb, rawQuery string) (job, *refusal) {
	j := job{verb: verb}
	var query url.Values
	var err error
	if rawQuery != "" {
		if query, err = url.ParseQuery(rawQuery); err != nil {
			return j, badQuery("the query is malformed: %v", err)
		}
	}
	var v variant
	for key, values := range query {
		value := values[0]
		switch {
		case len(values) > 1:
			return j, badQuery("the parameter %.40q is given twice", key)
		case key == "policy":
			if v.policy = c.index(value); v.policy < 0 {
				return j, refuse(http.StatusBadRequest, "unknown_policy", "unknown policy %.40q: use %s", value, strings.Join(c.names, ", "))
			}
		case key == "context":
			v.context = strings.Clone(value)
		case key == "document":
			v.document, err = parseSwitch(value)
		case key == "escape":
			v.escape, err = parseSwitch(value)
		case key == "diff" && verb == lint:
			j.diff, err = parseSwitch(value)
		default:
			return j, badQuery("unknown parameter %.40q: use policy, context, document, escape and, for lint, diff", key)
		}
		if err != nil {
			return j, badQuery("%s is true or false, not %.40q", key, value)
		}
	}
	if j.sanitizer, err = c.sanitizer(v); err != nil {
		return j, badQuery("%.200v", err)
	}
	j.policy = c.names[v.policy]
	return j, nil
}

// parseSwitch takes a bare ?document for true.
func parseSwitch(value string) (bool, error) {
	if value == "" {
		return true, nil
	}
	return strconv.ParseBool(value)
}

func badQuery(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, "bad_query", format, args...)
}
