package names

import (
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// The names that a parser reads in lower case and then spells in mixed case:
// https://html.spec.whatwg.org/#adjust-svg-attributes and the table of SVG tag names.
var (
	svgElements = byLowerCase(`altGlyph altGlyphDef altGlyphItem animateColor animateMotion animateTransform clipPath
		feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap
		feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode
		feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence foreignObject glyphRef
		linearGradient radialGradient textPath`)
	svgAttributes = byLowerCase(`attributeName attributeType baseFrequency baseProfile calcMode clipPathUnits
		diffuseConstant edgeMode filterUnits glyphRef gradientTransform gradientUnits kernelMatrix kernelUnitLength
		keyPoints keySplines keyTimes lengthAdjust limitingConeAngle markerHeight markerUnits markerWidth
		maskContentUnits maskUnits numOctaves pathLength patternContentUnits patternTransform patternUnits pointsAtX
		pointsAtY pointsAtZ preserveAlpha preserveAspectRatio primitiveUnits refX refY repeatCount repeatDur
		requiredExtensions requiredFeatures specularConstant specularExponent spreadMethod startOffset stdDeviation
		stitchTiles surfaceScale systemLanguage tableValues targetX targetY textLength viewBox viewTarget
		xChannelSelector yChannelSelector zoomAndPan`)
)

func byLowerCase(list string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		m := make(map[string]string)
		for name := range strings.FieldsSeq(list) {
			m[ascii.Lower(name)] = name
		}
		return m
	})
}

// ElementSpelling returns how the element with the lower-case name is spelled in ns.
func ElementSpelling(ns Namespace, name string) string {
	if ns == InSVG {
		if mixed, ok := svgElements()[name]; ok {
			return mixed
		}
	}
	return name
}

// AttributeSpelling returns how the attribute with the lower-case name is
// spelled on an element in ns.
func AttributeSpelling(ns Namespace, name string) string {
	if ns == InSVG {
		if mixed, ok := svgAttributes()[name]; ok {
			return mixed
		}
	}
	if ns == InMathML && name == "definitionurl" {
		return "definitionURL"
	}
	return name
}

var keyPrefixes = [...]string{InSVG: "svg:", InMathML: "math:"}

// Key returns the name that a policy has for an element: "p", "svg:path", "math:mi".
func Key(ns Namespace, name string) string { return keyPrefixes[ns] + name }

// Split is the inverse of Key. It returns the name in lower case.
func Split(key string) (Namespace, string) {
	key = ascii.Lower(key)
	for ns := InSVG; ns <= InMathML; ns++ {
		if name, ok := strings.CutPrefix(key, keyPrefixes[ns]); ok {
			return ns, name
		}
	}
	return InHTML, key
}
