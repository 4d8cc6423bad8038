// Package diag holds the lint rules, their messages, and the recorder of findings.
package diag

import (
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/limits"
)

// Severity says how much a finding matters.
type Severity uint8

// The severities, as package sanitize describes them.
const (
	Info Severity = iota + 1
	Warning
	Error
)

// A Rule is a kind of finding, as package sanitize describes it.
type Rule struct {
	Name                   string
	Severity               Severity
	Summary, Explanation   string
	Example, Policy, Flags string
}

// A RuleID is an index of [Rules].
type RuleID uint8

// A RuleSet says, for each rule, whether it is a member.
type RuleSet [ruleCount]bool

// Add adds the rule with the name, and reports whether there is one.
func (s *RuleSet) Add(name string) bool {
	i := slices.IndexFunc(Rules[:], func(r Rule) bool { return strings.EqualFold(r.Name, name) })
	if i >= 0 {
		s[i] = true
	}
	return i >= 0
}

// LimitRule returns the rule for breaking a limit.
func LimitRule(k limits.Kind) RuleID { return ruleLimitInput + RuleID(k-limits.InputBytes) }

const (
	ruleScriptElement RuleID = iota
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
	ruleRemoteBlocked
	ruleURLMalformed
	ruleURLUserinfo
	ruleHiddenShown
	ruleUnclosed
	ruleStrayTag
	ruleHostAttribute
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
	ruleTransformed
	ruleAttributeForced
	ruleIDPrefixed
	ruleBoxed
	ruleCSSRewritten
	ruleReferenceAmbiguous
	ruleReferenceInvalid
	ruleReferenceC1
	ruleReferenceEscapedTwice
	ruleURLReencoded
	ruleURLEncodedTwice
	ruleURLMisleading
	ruleHiddenLink

	ruleCount
)
