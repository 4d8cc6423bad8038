package css

import (
	"slices"
	"strings"
)

// Properties returns, sorted, the properties that are safe to allow in rich
// text and mail, given that each declaration has passed a [Scanner]. They style
// content in its place. Left out are those that animate, generate content,
// change how the pointer or the selection behaves, or that only an office
// suite reads.
func Properties() []string {
	names := strings.Fields(properties)
	for _, side := range strings.Fields(sides) {
		names = append(names, "margin-"+side, "padding-"+side, "border-"+side,
			"border-"+side+"-color", "border-"+side+"-style", "border-"+side+"-width")
	}
	slices.Sort(names)
	return names
}

const sides = `top right bottom left block block-start block-end inline inline-start inline-end`

const properties = `
color color-scheme opacity

font font-family font-feature-settings font-kerning font-optical-sizing font-size font-stretch font-style
font-variant font-variant-caps font-variant-east-asian font-variant-ligatures font-variant-numeric
font-variant-position font-variation-settings font-weight -webkit-font-smoothing

direction hyphens letter-spacing line-break line-height orphans overflow-wrap quotes ruby-align ruby-position
tab-size text-align text-align-last text-combine-upright text-decoration text-decoration-color
text-decoration-line text-decoration-skip-ink text-decoration-style text-decoration-thickness text-emphasis
text-emphasis-color text-emphasis-position text-emphasis-style text-indent text-justify text-orientation
text-overflow text-shadow text-size-adjust -ms-text-size-adjust -webkit-text-size-adjust text-transform
text-underline-offset text-underline-position text-wrap text-wrap-mode text-wrap-style unicode-bidi
vertical-align white-space white-space-collapse widows word-break word-spacing word-wrap writing-mode

background background-clip background-color background-image background-origin background-position
background-position-x background-position-y background-repeat background-size

aspect-ratio block-size box-shadow box-sizing clear display float height inline-size margin max-block-size
max-height max-inline-size max-width min-block-size min-height min-inline-size min-width object-fit
object-position overflow overflow-x overflow-y padding visibility width

position top right bottom left clip clip-path transform transform-origin

border border-color border-style border-width border-radius -moz-border-radius -webkit-border-radius
border-top-left-radius border-top-right-radius border-bottom-left-radius border-bottom-right-radius
outline outline-color outline-offset outline-style outline-width

border-collapse border-spacing caption-side empty-cells table-layout

list-style list-style-image list-style-position list-style-type

align-content align-items align-self flex flex-basis flex-direction flex-flow flex-grow flex-shrink flex-wrap
gap column-gap row-gap justify-content justify-items justify-self order place-content place-items place-self

grid-area grid-auto-columns grid-auto-flow grid-auto-rows grid-column grid-column-end grid-column-start
grid-row grid-row-end grid-row-start grid-template-areas grid-template-columns grid-template-rows

columns column-count column-rule column-rule-color column-rule-style column-rule-width column-span column-width
break-after break-before break-inside page-break-after page-break-before page-break-inside

alignment-baseline baseline-shift clip-rule dominant-baseline fill fill-opacity fill-rule image-rendering
marker marker-end marker-mid marker-start paint-order shape-rendering stop-color stop-opacity stroke
stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity
stroke-width text-anchor text-rendering vector-effect

math-depth math-shift math-style

-ms-interpolation-mode mso-hide mso-line-height-rule mso-padding-alt mso-table-lspace mso-table-rspace
`
