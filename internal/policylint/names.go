package policylint

import (
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/hbollon/go-edlib"
)

//go:embed names.txt
var generated string

// supplement has real names that the sources of names.txt lack: those of
// obsolete HTML, of XML, RDFa and MathML 3, and of recent ARIA.
const supplement = `
[html-elements]
bq comment ilayer layer nolayer portal xml
[html-attributes]
allowtransparency aria-actions aria-braillelabel aria-brailleroledescription aria-colindextext aria-description
aria-rowindextext autosave bgproperties bordercolor bordercolordark bordercolorlight contextmenu datafld dataformatas
datapagesize datasrc dropzone dynsrc framespacing icon incremental inlist lowsrc methods mozallowfullscreen
msallowfullscreen oallowfullscreen prefix pubdate radiogroup results scoped seamless security sortable unselectable urn
vocab webkit-playsinline webkitallowfullscreen xml:base xml:lang xml:space
[svg-attributes]
buffered-rendering isolation marker mask-type mix-blend-mode xlink:actuate xlink:arcrole xlink:href xlink:role
xlink:show xlink:title xlink:type xmlns:xlink
[mathml-attributes]
alignmentscope altimg alttext arg bevelled cd charalign charspacing close columnwidth crossout decimalpoint
definitionurl edge encoding equalcolumns equalrows fence fontfamily groupalign indentalign indentshift intent
linebreak linebreakstyle lineleading location longdivstyle lquote minlabelspacing position rquote scriptminsize
scriptsizemultiplier separator separators shift stackalign xref
[css-properties]
horiz-align layout-grid-mode tab-interval tab-stops text-underline
`

// standardNames holds lists of names in lower case, by their headings.
var standardNames = sync.OnceValue(func() map[string][]string {
	lists := make(map[string][]string)
	var heading string
	for word := range strings.FieldsSeq(generated + supplement) {
		if word[0] == '[' {
			heading = strings.Trim(word, "[]")
		} else {
			lists[heading] = append(lists[heading], word)
		}
	}
	return lists
})

// listed reports whether one of the lists has the name.
func listed(name string, headings ...string) bool {
	return slices.ContainsFunc(headings, func(heading string) bool { return slices.Contains(standardNames()[heading], name) })
}

// IsAttribute reports whether a standard has an attribute of this name, in lower case.
func IsAttribute(name string) bool { return listed(name, attributeLists...) }

// closest returns the name in the lists that a typist most likely meant, or "".
func closest(name string, headings ...string) (meant string) {
	best := math.MaxInt
	for _, heading := range headings {
		for _, known := range standardNames()[heading] {
			if cost, ok := slipCost(name, known); ok && cost < best {
				meant, best = known, cost
			}
		}
	}
	return meant
}

// slipCost ranks how well a slip of the hand explains typed. Short words are
// close to each other by chance, so fewer kinds of slip count for them.
func slipCost(typed, known string) (cost int, ok bool) {
	allowed := 1
	if len(known) >= 10 {
		allowed = 2
	}
	if len(typed) < 3 || max(len(typed)-len(known), len(known)-len(typed)) > allowed {
		return 0, false
	}
	edits := edlib.OSADamerauLevenshteinDistance(typed, known)
	switch {
	case edits > allowed:
		return 0, false
	case edits < edlib.LevenshteinDistance(typed, known): // Two letters are swapped.
		return 3 * edits, true
	case typed[0] == known[0]:
		return 3*edits + 1, len(typed) > 3 || len(known) > 3
	}
	return 3*edits + 2, len(typed) > 5
}
