package server

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// options are what a query asks for. The zero value is the default of each.
type options struct {
	variant
	// policyName is nil where the query names none.
	policyName  *string
	diff        bool
	perDocument sanitize.Options
}

// A parameter is one key of a query. A test holds the OpenAPI file to the list.
type parameter struct {
	name  string
	verbs []verb
	set   func(o *options, value string) error
}

var everyVerb = []verb{clean, text, lint}

var parameters = []parameter{
	{"policy", everyVerb, func(o *options, value string) error { o.policyName = &value; return nil }},
	// The variant is kept, and must not keep the whole query with it.
	{"context", everyVerb, func(o *options, value string) error { o.context = strings.Clone(value); return nil }},
	{"document", everyVerb, func(o *options, value string) error { return setSwitch(&o.document, value) }},
	{"escape", everyVerb, func(o *options, value string) error { return setSwitch(&o.escape, value) }},
	{"paint-contained", []verb{clean, lint}, func(o *options, value string) error { return setSwitch(&o.paintContained, value) }},
	{"base", everyVerb, func(o *options, value string) error { o.perDocument.Base = value; return nil }},
	{"id-prefix", everyVerb, func(o *options, value string) error { o.perDocument.IDPrefix = value; return nil }},
	{"excerpt", everyVerb, func(o *options, value string) error { return setCount(&o.perDocument.Excerpt, value) }},
	{"annotate", []verb{text}, func(o *options, value string) error { return setSwitch(&o.perDocument.Annotate, value) }},
	{"diff", []verb{lint}, func(o *options, value string) error { return setSwitch(&o.diff, value) }},
}

// parseQuery refuses what it does not know, because a misspelt policy=strict
// must not fall back to a laxer one.
func parseQuery(v verb, rawQuery string) (options, *refusal) {
	if rawQuery == "" {
		return options{}, nil
	}
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return options{}, badQuery("the query is malformed: %v", err)
	}
	var o options
	for _, p := range parameters {
		values := query[p.name]
		delete(query, p.name)
		switch {
		case len(values) == 0:
			continue
		case len(values) > 1:
			return o, badQuery("the parameter %q is given twice", p.name)
		case !slices.Contains(p.verbs, v):
			return o, badQuery("%s is not for %s: use %s", p.name, v.path(), parameterNames(v))
		}
		if err := p.set(&o, values[0]); err != nil {
			return o, badQuery("%s %.200v", p.name, err)
		}
	}
	if len(query) > 0 {
		return o, badQuery("unknown parameter %.40q: use %s", slices.Min(slices.Collect(maps.Keys(query))), parameterNames(v))
	}
	return o, nil
}

func parameterNames(v verb) string {
	var names []string
	for _, p := range parameters {
		if slices.Contains(p.verbs, v) {
			names = append(names, p.name)
		}
	}
	return strings.Join(names, ", ")
}

// setSwitch takes a bare ?document for true.
func setSwitch(on *bool, value string) (err error) {
	*on, err = strconv.ParseBool(cmp.Or(value, "true"))
	if err != nil {
		return fmt.Errorf("is true or false, not %.40q", value)
	}
	return nil
}

func setCount(n *int, value string) (err error) {
	*n, err = strconv.Atoi(value)
	if err != nil {
		return fmt.Errorf("is a whole number, not %.40q", value)
	}
	return nil
}

func badQuery(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, "bad_query", format, args...)
}
