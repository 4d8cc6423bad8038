package infer

import (
	"regexp"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/policylint"
)

// A custom attribute means nothing to a browser, but a script of the page may
// read it. No list can know every script, so a rule also limits the value.
const (
	// plainText is no markup, template, call, assignment or JSON, and starts no URL with a scheme or host.
	plainText = `([\w\pL-][^<>(){}:=\\\x60]*)?`
	// plainData is also an identifier in the form of a URI, or a JSON array in which no string is markup, a template or a script URL.
	plainData = `(` + plainText + `|\w+://[\w-]+|\[([^<>(){:\\\x60]|\{"|":|https?://)*\])`
	// imageURLs are what a lazy loader copies into src or srcset.
	imageURLs = `((https?:)?/[^<>"]*)?`
)

var (
	patterns = sync.OnceValue(func() map[string]*regexp.Regexp {
		all := map[string]*regexp.Regexp{}
		for _, pattern := range []string{plainText, plainData, imageURLs} {
			all[pattern] = regexp.MustCompile("^" + pattern + "$")
		}
		return all
	})

	// steering matches the names with which frameworks act on a plain word: by their prefix, or by what they ask for.
	steering = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(data-)?(js|ng|on|(am|bs|hx|ic|ko|mdb|sse|uk|up|v|wp|ws|x)-)|` +
			`(^|-)(attr|class|effect|fn|for|form|func|get|if|init|is|load|main|open|post|put|ref|role|run|show|signals|slide|spy|tag|text|view)$|` +
			`action|ajax|auto|behavio|bind|callback|click|close|command|component|confirm|controller|delete|dismiss|dojo|eval|event|` +
			`handler|hook|html|include|loader|mage-init|method|modal|model|module|outlet|plugin|react-|remote|require|ride$|route|script$|` +
			`selector|submit|target|template|toggle|trigger|turbo|widget`)
	})
	locating = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`href|link$|original$|path|src|ur[il]`)
	})
)

// isCustom reports whether browsers ignore an attribute that holds neither an id nor a URL.
func isCustom(name string) bool {
	if name == "name" || strings.HasPrefix(name, "data-") {
		return true
	}
	// With a hyphen or a colon, it is likely to be a framework's.
	return strings.Trim(name, "abcdefghijklmnopqrstuvwxyz") == "" && names.Lookup(name) == names.None && !policylint.IsAttribute(name)
}

// customRule returns the pattern that keeps a custom attribute harmless, or else its risk.
func customRule(element, name, value string) (pattern string, r risk) {
	pattern = plainText
	if locating().MatchString(name) {
		pattern = imageURLs
	} else if !patterns()[plainText].MatchString(value) {
		pattern = plainData
	}
	switch {
	case steering().MatchString(name), pattern == imageURLs && element != "img" && element != "source":
		return "", steersScript
	case !patterns()[pattern].MatchString(value):
		return "", activeValue
	}
	return pattern, harmless
}
