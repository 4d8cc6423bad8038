package sanitize

import (
	"slices"
	"strings"
)

// A Rule is a kind of finding.
type Rule struct {
	// Name is stable.
	Name     string   `json:"name"`
	Severity Severity `json:"severity"`
	// Summary is one line, and Explanation a paragraph on why it matters and what to do.
	Summary     string `json:"summary"`
	Explanation string `json:"explanation"`
	// Example is HTML that gives such a finding: under the preset Policy, if
	// that is set, and with the Flags of htmlsieve lint.
	Example string `json:"example"`
	Policy  string `json:"policy,omitempty"`
	Flags   string `json:"flags,omitempty"`
}

// Rules returns every rule, the most severe first.
func Rules() []Rule { return slices.Clone(rules[:]) }

type ruleID uint8

func ruleNamed(name string) (ruleID, bool) {
	i := slices.IndexFunc(rules[:], func(r Rule) bool { return strings.EqualFold(r.Name, name) })
	return ruleID(i), i >= 0
}

const (
	ruleScriptElement ruleID = iota
	ruleEventHandler
	ruleURLScheme
	ruleScriptCSS
	ruleActiveContent
	ruleHiddenScript
	ruleLimitInput // The limits are in the order of limits.Kind.
	ruleLimitDepth
	ruleLimitNodes
	ruleLimitAttributes
	ruleLimitReconstruction
	ruleLimitOutput

	ruleElementForbidden
	ruleElementNotAllowed
	ruleAttributeNotAllowed
	ruleClassNotAllowed
	ruleCSSNotAllowed
	ruleCSSOverlay
	ruleURLNotAllowed
	ruleURLMalformed
	ruleURLUserinfo
	ruleUnclosed
	ruleStrayTag
	ruleLooseItem
	ruleCutOff
	ruleCannotNest
	ruleInvalidUTF8

	ruleMisnested
	ruleMissingEndTag
	ruleIgnoredTag
	ruleFosterParented
	ruleRestructured
	ruleDuplicateAttribute
	ruleDocumentTag
	ruleComment
	ruleEscaped
	ruleAttributeForced
	ruleIDPrefixed
	ruleCSSRewritten
	ruleReferenceAmbiguous
	ruleReferenceInvalid
	ruleReferenceC1
	ruleReferenceEscapedTwice
	ruleURLReencoded
	ruleURLEncodedTwice
	ruleURLMisleading

	ruleCount
)
