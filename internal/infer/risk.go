package infer

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/floor"
)

// A risk is the reason that a rule is only suggested. Markup is harmless if a
// preset keeps it, this file lists it, or [customRule] can limit it.
type risk uint8

const (
	harmless risk = iota
	unknown
	embeds
	formControl
	steersScript
	activeValue
	borrowsStyle
	behaves
	unusualURL
	insideRisky
)

var reasons = [...]string{
	unknown:      "not known to be harmless",
	embeds:       "shows another site's page; never allow your own host",
	formControl:  "a form can pose as the page's own",
	steersScript: "the page's scripts may act on it",
	activeValue:  "a script may take its value for markup, code or a URL",
	borrowsStyle: "the page's CSS may lay it over the page",
	behaves:      "changes how the page behaves",
	unusualURL:   "no preset allows such URLs",
	insideRisky:  "only risky markup needs it",
}

// inherited returns the risk of what markup with r needs in turn.
func (r risk) inherited() risk {
	if r == harmless {
		return harmless
	}
	return insideRisky
}

func words(s string) map[string]bool { return setOf(strings.Fields(s)...) }

var (
	harmlessElements = words("data dir menu rb rtc search svg:switch math:maligngroup math:malignmark")
	formElements     = words("button datalist fieldset form input label legend optgroup option output select")

	// globalAttributes are harmless, and mean the same on every element.
	globalAttributes = words(`dir draggable hidden id itemid itemprop itemscope itemtype lang role spellcheck title translate
		unselectable xml:lang`)
	harmlessAttributes = words(`axis baseprofile bordercolordark bordercolorlight char charoff compact controlslist decoding
		enable-background hreflang ismap loading version xmlns:xlink xmlns:m xmlns:o xmlns:v xmlns:w xmlns:x`)
	behaviours = words(`accesskey autofocus autoplay crossorigin download inert ping referrerpolicy`)
	// keywords are the harmless words of attributes that also have others.
	keywords = map[string]map[string]bool{
		"target":          words("_blank _self"),
		"contenteditable": words("false"),
		"tabindex":        words("0 -1"),
		"preload":         words("none metadata"),
		"rel":             words("alternate author bookmark category external footnote help license nofollow noopener noreferrer sponsored tag ugc"),
	}

	// These are words of class names, as the common frameworks use them.
	scriptWords  = words("js ng hx v x lazyload")
	overlayWords = words("absolute backdrop fixed fullscreen inset lightbox modal offcanvas overlay popover popup position sticky stretched z")
)

func elementRisk(key string, lacks presetSet) risk {
	switch {
	case key == "iframe":
		return embeds
	case formElements[key]:
		return formControl
	case !lacks.isAll() || harmlessElements[key]:
		return harmless
	case strings.Contains(key, "-") && !strings.Contains(key, ":"):
		return steersScript // a custom element
	}
	return unknown
}

// presetAttributes has each attribute that a preset allows on some element, and whether one limits its value.
var presetAttributes = sync.OnceValue(func() map[string]bool {
	limited := map[string]bool{}
	for _, p := range presets() {
		for _, e := range p.Elements {
			for name, a := range e.Attributes {
				limited[name] = limited[name] || a.Pattern != "" || len(a.Values) > 0
			}
		}
	}
	return limited
})

func attributeRisk(n need, holds floor.Kind, lacks presetSet) risk {
	_, inPreset := presetAttributes()[n.name]
	prefix, _, _ := strings.Cut(n.name, "-")
	switch {
	case n.kind == attributeValue:
		if slices.ContainsFunc(strings.Split(n.value, " "), func(word string) bool { return !keywords[n.name][word] }) {
			return behaves
		}
		return harmless
	case !lacks.isAll() || holds == floor.ID: // It gets the id prefix.
		return harmless
	case behaviours[n.name]:
		return behaves
	case holds.HoldsURL():
		return unknown
	case scriptWords[prefix] || n.name == "is" || n.name == "slot":
		return steersScript
	case inPreset || globalAttributes[n.name] || harmlessAttributes[n.name] || ariaAttributes[n.name]:
		return harmless
	}
	return unknown
}

// ariaAttributes describe their element. Those that are left out interrupt the reader, or take over the page for them.
var ariaAttributes = words(`aria-checked aria-colcount aria-colindex aria-colspan aria-controls aria-current aria-describedby
	aria-description aria-details aria-disabled aria-expanded aria-haspopup aria-hidden aria-label aria-labelledby aria-level
	aria-orientation aria-posinset aria-pressed aria-roledescription aria-rowcount aria-rowindex aria-rowspan aria-selected
	aria-setsize aria-sort aria-valuemax aria-valuemin aria-valuenow aria-valuetext`)

// isShared reports whether a rule that several elements need can be one rule for all of them.
func isShared(n need) bool {
	switch {
	case n.kind == className:
		return true
	case n.kind != attributeName || presetAttributes()[n.name]: // It would undo a preset's limit.
		return false
	}
	// A rule for any value on every element would undo a pattern.
	isData := strings.HasPrefix(n.name, "data-") && n.risk != activeValue && !locating().MatchString(n.name)
	return isData || globalAttributes[n.name] || ariaAttributes[n.name]
}

func classRisk(class string, lacks presetSet) risk {
	isSeparator := func(r rune) bool { return r == '-' || r == '_' }
	if !lacks.isAll() {
		return harmless
	}
	if strings.ContainsFunc(class, func(r rune) bool { return !isSeparator(r) && !unicode.In(r, unicode.L, unicode.M, unicode.N) }) {
		return unknown
	}
	first := true
	for word := range strings.FieldsFuncSeq(ascii.Lower(class), isSeparator) {
		if first && scriptWords[word] {
			return steersScript
		} else if overlayWords[word] {
			return borrowsStyle
		}
		first = false
	}
	return harmless
}

func propertyRisk(property string, lacks presetSet) risk {
	if !lacks.isAll() || strings.HasPrefix(property, "mso-") { // Only an office suite reads those.
		return harmless
	}
	return unknown
}
