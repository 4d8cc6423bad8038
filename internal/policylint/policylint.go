// Package policylint warns of what a policy file allows but its author
// probably did not mean. It is apart from package policy so that a program that
// only cleans HTML does not carry its lists of names.
package policylint

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// Warnings returns those of f, and one for each name that no standard has and
// that is close to one, in the order of files and lines.
func Warnings(f *policy.File) []*policy.Error {
	warnings := slices.Clone(f.Warnings)
	warn := func(kind, meant string, path ...string) {
		if meant == "" {
			return
		}
		// A rule that a removal has copied to many elements is in no file under their names.
		if file, line := f.Position(path...); line > 0 {
			cause := fmt.Sprintf("no standard has this %s: did you mean %q?", kind, meant)
			warnings = append(warnings, &policy.Error{File: file, Line: line, Path: path, Cause: cause})
		}
	}
	for key, e := range f.Policy.Elements {
		warn("element", meantElement(key), "elements", key)
		for rule, attributes := range map[string]iter.Seq[string]{
			"attributes": maps.Keys(e.Attributes), "force": maps.Keys(e.Force), "require": slices.Values(e.Require),
		} {
			for name := range attributes {
				warn("attribute", meantAttribute(key, name), "elements", key, rule, name)
			}
		}
	}
	for _, key := range f.Policy.Drop {
		warn("element", meantElement(key), "drop", key)
	}
	for _, property := range f.Policy.Styles {
		warn("CSS property", meantProperty(property), "styles", property)
	}
	slices.SortFunc(warnings, func(a, b *policy.Error) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), slices.Compare(a.Path, b.Path))
	})
	return warnings
}

var (
	elementLists   = []string{names.InHTML: "html-elements", names.InSVG: "svg-elements", names.InMathML: "mathml-elements"}
	attributeLists = []string{names.InHTML: "html-attributes", names.InSVG: "svg-attributes", names.InMathML: "mathml-attributes"}
)

// meantElement returns the key that was probably meant, or "" if key is in order.
func meantElement(key string) string {
	ns, name := names.Split(key)
	// Custom elements have a hyphen, and those of office suites a prefix.
	if name == "*" || ns == names.InHTML && strings.ContainsAny(name, "-:") || listed(name, elementLists...) {
		return ""
	}
	if meant := closest(name, elementLists[ns]); meant != "" {
		return names.Key(ns, names.ElementSpelling(ns, meant))
	}
	return ""
}

func meantAttribute(key, name string) string {
	name = ascii.Lower(name)
	ns, _ := names.Split(key)
	first, _, hyphen := strings.Cut(name, "-")
	switch {
	case hyphen && first == "data", listed(name, attributeLists...):
		return ""
	case hyphen && len(first) <= 2: // A framework's, such as x-show and ng-href.
		return ""
	case hyphen && strings.HasSuffix(name, "*"):
		for _, family := range []string{"data", "aria"} {
			if _, near := slipCost(first, family); near && first != family {
				return family + name[len(first):]
			}
		}
		return ""
	case strings.HasSuffix(name, "*"):
		return ""
	case key == policy.AllElements:
		return closest(name, attributeLists...)
	}
	return names.AttributeSpelling(ns, closest(name, attributeLists[ns], attributeLists[names.InHTML]))
}

func meantProperty(name string) string {
	name = ascii.Lower(name)
	// Authors and vendors make up their own.
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "mso-") || listed(name, "css-properties") {
		return ""
	}
	return closest(name, "css-properties")
}
