package policy

import "github.com/htmlsieve/htmlsieve/internal/css"

// Rich is [UGC] with audio and video, task-list checkboxes, the classes of
// code highlighters, static SVG and MathML, and inline styles.
func Rich() *Policy {
	p := UGC()
	p.allowStyles()
	p.attributes("*", Attribute{}, "hidden role aria-hidden aria-label aria-labelledby aria-describedby")

	p.attributes("audio video", Attribute{}, "src controls loop muted")
	p.attributes("audio video", oneOf("none metadata"), "preload")
	p.attributes("video", Attribute{}, "poster playsinline")
	p.attributes("video", length(), "width height")
	p.attributes("source", Attribute{}, "src")
	p.attributes("track", Attribute{}, "src kind srclang label default")
	p.Allow(Element{Require: words("src srcset")}, "source", "track")

	p.attributes("input", oneOf("checkbox"), "type")
	p.attributes("input", Attribute{}, "checked")
	p.Allow(Element{Require: words("type"), Force: map[string]string{"disabled": ""}, Classes: words("task-list-item-checkbox")}, "input")
	p.Allow(Element{Classes: words("task-list contains-task-list task-list-item")}, "ul", "ol", "li")

	p.Allow(Element{Classes: words(highlighterClasses)}, "pre", "code", "span")
	p.Allow(Element{Classes: words("highlight highlight-* chroma sourceCode language-* lntable lntd")}, "div", "table", "td")

	p.allowSVG()
	p.allowMathML()
	return p
}

// highlighterClasses are those of highlight.js, Prism, Pygments, Rouge, Chroma and Shiki.
const highlighterClasses = `hljs hljs-* language-* lang-* highlight chroma shiki sourceCode line line-numbers pl-*
	token keyword string comment number function operator punctuation boolean builtin class-name constant property tag
	attr-name attr-value selector regex variable parameter symbol inserted deleted important atrule namespace
	c c1 ch cm cp cpf cs err g gd ge gh gi go gp gr gs gt gu k kc kd kn kp kr kt l ld m mb mf mh mi mo il n na nb nc nd ne
	nf ni nl nn no nt nv nx bp fm vc vg vi vm o ow p s s1 s2 sa sb sc sd se sh si sr ss sx dl w x cl hl ln lnt`

func (p *Policy) allowStyles() {
	p.Styles = css.Properties()
	p.attributes("*", Attribute{}, "style")
}

func (p *Policy) allowAll(prefix, elements string) {
	for _, name := range words(elements) {
		p.AllowElements(prefix + name)
	}
}

func (p *Policy) allowSVG() {
	p.allowAll("svg:", `svg g defs symbol use path rect circle ellipse line polyline polygon text tspan textPath title desc
		linearGradient radialGradient stop pattern clipPath mask marker image a`)
	p.attributes(AllSVG, Attribute{}, `x y x1 y1 x2 y2 cx cy r rx ry fx fy dx dy d points width height viewBox preserveAspectRatio
		transform pathLength rotate textLength lengthAdjust startOffset offset color display visibility opacity overflow fill fill-opacity
		fill-rule stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin stroke-miterlimit stroke-dasharray
		stroke-dashoffset paint-order vector-effect shape-rendering clip-path clip-rule mask marker-start marker-mid marker-end
		stop-color stop-opacity font-family font-size font-style font-weight letter-spacing text-anchor text-decoration
		dominant-baseline alignment-baseline baseline-shift gradientUnits gradientTransform spreadMethod patternUnits
		patternContentUnits patternTransform clipPathUnits maskUnits maskContentUnits markerUnits markerWidth markerHeight
		refX refY orient focusable xml:space`)
	p.attributes("svg:svg", oneOf("http://www.w3.org/2000/svg"), "xmlns")
	p.attributes("svg:a svg:use svg:image svg:textPath svg:linearGradient svg:radialGradient svg:pattern", Attribute{}, "href xlink:href")
	p.Allow(Element{Force: map[string]string{"rel": "nofollow"}}, "svg:a")
}

func (p *Policy) allowMathML() {
	p.allowAll("math:", `math semantics annotation mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle merror mpadded mphantom
		menclose msub msup msubsup munder mover munderover mmultiscripts mprescripts none mtable mtr mtd mlabeledtr`)
	p.attributes(AllMathML, Attribute{}, `display displaystyle scriptlevel mathvariant mathsize mathcolor mathbackground alttext
		encoding accent accentunder fence separator stretchy symmetric largeop movablelimits minsize maxsize lspace rspace
		width height depth linethickness notation align columnalign columnlines columnspacing columnspan rowalign rowlines
		rowspacing rowspan`)
	p.attributes("math:math", oneOf("http://www.w3.org/1998/Math/MathML"), "xmlns")
}
