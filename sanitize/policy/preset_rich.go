package policy

import (
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/css"
)

// Rich is [UGC] with audio and video, task-list checkboxes, the classes of
// editors, code highlighters and KaTeX, static SVG and MathML, and inline styles.
func Rich() *Policy { return richPreset().Clone() }

var richPreset = sync.OnceValue(buildRich)

func buildRich() *Policy {
	p := UGC()
	p.allowStyles()
	p.attributes("*", Attribute{}, "hidden role aria-hidden aria-label aria-labelledby aria-describedby")

	p.attributes("audio video", Attribute{}, "src controls loop muted")
	p.attributes("audio video", oneOf("none metadata"), "preload")
	p.attributes("video", Attribute{}, "poster playsinline")
	p.attributes("video", length(), "width height")
	p.attributes("source", Attribute{}, "src")
	p.attributes("track", Attribute{}, "src kind srclang label default")
	p.allow(Element{Require: words("src srcset")}, "source", "track")

	p.attributes("input", oneOf("checkbox"), "type")
	p.attributes("input", Attribute{}, "checked")
	p.allow(Element{Require: words("type"), Force: map[string]string{"disabled": ""}, Classes: words("task-list-item-checkbox")}, "input")
	p.allow(Element{Classes: words("task-list contains-task-list task-list-item")}, "ul", "ol", "li")

	p.attributes("table", Attribute{Pattern: `\d{0,2}`}, "border cellpadding cellspacing")

	p.allowEditors()
	p.allowHighlighters()
	p.allow(Element{Classes: words(katexClasses)}, "span")
	p.allow(Element{}, "mjx-container") // It holds the alignment of a MathJax formula.

	p.allowSVG()
	p.allowMathML()
	return p
}

// allowEditors allows the fixed markers of Quill, TipTap, CKEditor and GitHub for lists, tasks, alignment and alerts.
func (p *Policy) allowEditors() {
	p.attributes("li", oneOf("bullet ordered checked unchecked"), "data-list")
	p.attributes("ul li", oneOf("true false"), "data-checked")
	p.attributes("ul li", oneOf("taskList taskItem"), "data-type")
	p.allow(Element{Classes: words(`ql-align-center ql-align-right ql-align-justify ql-direction-rtl ql-indent-1 ql-indent-2 ql-indent-3
		ql-indent-4 ql-indent-5 ql-indent-6 ql-indent-7 ql-indent-8`)}, words("p li blockquote h1 h2 h3 h4 h5 h6")...)
	p.allow(Element{Classes: words(`ql-ui ql-size-small ql-size-large ql-size-huge ql-font-serif ql-font-monospace text-tiny text-small
		text-big text-huge todo-list__label todo-list__label__description`)}, "span")
	p.allow(Element{Classes: words("todo-list")}, "ul")
	// It can name no control but the checkbox inside it.
	p.allow(Element{Classes: words("todo-list__label")}, "label")
	p.allow(Element{Classes: words(`image image_resized table image-style-side image-style-align-left image-style-align-center
		image-style-align-right image-style-block-align-left image-style-block-align-right`)}, "figure", "img")
	p.allow(Element{Classes: words("ql-syntax")}, "pre")
	p.allow(Element{Classes: words(`ql-code-block ql-code-block-container markdown-alert markdown-alert-note markdown-alert-tip
		markdown-alert-important markdown-alert-warning markdown-alert-caution`)}, "div")
	p.allow(Element{Classes: words("markdown-alert-title")}, "p")
}

func (p *Policy) allowHighlighters() {
	p.allow(Element{Classes: words(highlighterClasses)}, "pre", "code", "span")
	p.allow(Element{Classes: words(`highlight highlight-* highlighter-rouge highlighttable codehilite chroma sourceCode
		language-* lntable lntd linenos linenodiv code rouge-*`)}, "div", "figure", "table", "td")
	p.attributes("pre", oneOf("0"), "tabindex")
	p.attributes("pre code", Attribute{}, "data-lang")
	for _, theme := range words("--shiki-light --shiki-dark") {
		p.Styles = append(p.Styles, theme, theme+"-bg", theme+"-font-style", theme+"-font-weight", theme+"-text-decoration")
	}
}

// highlighterClasses are those that the themes of highlight.js, Shiki, GitHub,
// Prism, Pygments, Rouge, Chroma and Pandoc style.
const highlighterClasses = `language-* lang-* highlight line line-numbers
	hljs hljs-* class_ constant_ escape_ function_ inherited__ invoke__ language_ shiki shiki-themes pl-*
	token keyword string comment number function operator punctuation boolean builtin class-name constant property tag
	attr-name attr-value selector regex variable parameter symbol inserted deleted important atrule namespace
	block-comment bold cdata char doctype entity function-name italic prolog url
	c c1 ch cm cp cpf cs err esc g gd ge ges gh gi go gp gr gs gt gu k kc kd kn kp kr kt l ld m mb mf mh mi mo il n na nb nc
	nd ne nf ni nl nn no nt nv nx bp fm py vc vg vi vm o ow p pm s s1 s2 sa sb sc sd se sh si sr ss sx dl w x
	hll lineno linenos normal special chroma cl hl ln lnt
	sourceCode al an at bn bu cf cn co cv do dt dv er ex fl fu im in kw op ot pp re st va vs wa`

// katexClasses are those that KaTeX's style sheet lays a formula out with.
const katexClasses = `katex katex-* accent accent-body accent-full amsrm angl anglpad arraycolsep base boldsymbol boxpad
	brace-center brace-left brace-right cancel-lap cancel-pad cd-arrow-pad cd-label-left cd-label-right cd-vert-arrow clap
	col-align-* delim-size* delimcenter delimsizing eqn-num fbox fcolorbox fix fleqn fontsize-ensurer frac-line halfarrow-left
	halfarrow-right hdashline hide-tail hline inner large-op leqno llap mainrm mathbb mathbf mathboldfrak mathboldsf mathcal
	mathfrak mathit mathitsf mathnormal mathrm mathscr mathsf mathsfit mathtt mbin mclose mfrac minner mml-eqn-num mop mopen
	mord mover mpunct mrel mspace msupsub mtable mtight mtr-glue mult munder newline nulldelimiter op-limits op-symbol overline
	overline-line pstrut reflectbox reset-size* rlap root rule size1 size2 size3 size4 size5 size6 size7 size8 size9 size10
	size11 sizing small-op sout sqrt stretchy strut svg-align textbb textbf textboldfrak textboldsf textfrak textit textitsf
	textrm textscr textsf texttt thinbox underline underline-line vbox vertical-separator vlist vlist-* x-arrow x-arrow-pad`

func (p *Policy) allowStyles() {
	p.Styles = css.Properties()
	p.attributes("*", Attribute{}, "style")
}

func (p *Policy) allowAll(prefix, elements string) {
	for _, name := range words(elements) {
		p.allow(Element{}, prefix+name)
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
	p.allow(Element{Force: map[string]string{"rel": "nofollow"}}, "svg:a")
}

func (p *Policy) allowMathML() {
	p.allowAll("math:", `math semantics annotation mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle merror mpadded mphantom
		menclose msub msup msubsup munder mover munderover mmultiscripts mprescripts none mtable mtr mtd mlabeledtr`)
	p.attributes(AllMathML, Attribute{}, `display displaystyle scriptlevel mathvariant mathsize mathcolor mathbackground alttext
		encoding accent accentunder fence separator stretchy symmetric largeop movablelimits minsize maxsize lspace rspace
		voffset width height depth linethickness notation align columnalign columnlines columnspacing columnspan rowalign rowlines
		rowspacing rowspan`)
	p.attributes("math:mo", oneOf("prefix infix postfix"), "form")
	p.attributes("math:math", oneOf("http://www.w3.org/1998/Math/MathML"), "xmlns")
}
