// Package soup makes seeded inputs for tests and for the corpus's fuzzer: markup
// that is dense in what parsers repair and sanitizers get wrong. It also shrinks
// an input that fails. Payloads only call a function named mark.
package soup

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// themes are tags that interact. A soup draws on a few, so that they meet.
var themes = []string{
	"a b i em font nobr code u span p div",
	"table tbody thead tr td th caption col colgroup p b a div",
	"ul ol li dl dt dd div p section nav blockquote menu search details summary address",
	"h1 h2 p pre listing br hr img button marquee object center label wbr x-y",
	"svg g path foreignObject desc title a use text image set animate linearGradient font p",
	"math mi mtext mglyph malignmark annotation-xml annotation semantics mrow svg table",
	"select option optgroup hr input textarea button form datalist keygen selectedcontent",
	"script style xmp iframe noembed noframes noscript title textarea template a img",
	"ruby rb rt rp rtc p span dd picture source video audio map area",
	"html head body frameset frame base meta link embed applet image plaintext dialog template",
}

var attributes = []string{
	`id=a`, `id="user-content-a"`, `name=a`, `class="language-go x"`, `title="a&quot;<b>"`, `alt='</noscript><img src=x onerror=mark()>'`,
	`href=#a`, `href="/a b"`, `href="https://example.com/?a=1&copy=2"`, `href=" jav&#9;ascript:mark()"`, `href="//bücher.example/%"`,
	`xlink:href="javascript:mark()"`, `xlink:href="#a"`, `src=/i.png`, `src="javascript:mark()"`, `src="https://example.com/v"`,
	`src="data:image/gif;base64,R0lG ODlh"`, `srcset="/a,b.png 1x,javascript:mark() 2x, /c, ,"`, `srcdoc="<script>mark()</script>"`,
	`action="javascript:mark()"`, `formaction=javascript:mark()`, `poster="/p.png"`, `usemap=#a`, `headers="a  b"`, `for=a`, `form=a`,
	`onclick=mark()`, `onerror=mark()`, `ONLOAD=mark()`, `rel="noopener xnofollowx"`, `rel=" "`, `class=" a  b "`, `target=_blank`, `sandbox="allow-top-navigation allow-scripts"`,
	`style="color: red; position:fixed"`, `style="background:url(javascript:mark());margin:0"`, `style="fill:url(#a) ;c\6flor:blue!important"`,
	`fill="url(#a)"`, `encoding=text/html`, `color=red`, `bgcolor=000`, `type=hidden`, `type=checkbox`, `colspan=2`, `start=3`, `dir=auto`,
	`attributeName=href`, `to=javascript:mark()`, `shadowrootmode=open`, `data-a"<b=1`, `data-x="&#13;"`, `is=x-y`, `open`, `=`,
}

var texts = []string{
	"x", "one", "two three", " ", "\n", "\r\n", "&#10;", "&#13;", "&amp;", "&nbsp;", "&notit;", "&lt;b&gt;", "<", ">", "é日", "\x00", "\uFEFF",
	"mark()", "<!--c-->", "<!--", "-->", "<![CDATA[<b>]]>", "<?x?>", "</>", "<!doctype html>",
}

// Tags returns every tag name that a soup can hold, in lower case.
func Tags() []string { return unique(strings.Fields(strings.ToLower(strings.Join(themes, " ")))) }

// Attributes returns every attribute name that a soup can hold, in lower case.
func Attributes() []string {
	var out []string
	for _, a := range attributes {
		if name, _, _ := strings.Cut(a, "="); name != "" {
			out = append(out, strings.ToLower(name))
		}
	}
	return unique(out)
}

func unique(s []string) []string {
	slices.Sort(s)
	return slices.Compact(s)
}

// New returns the soup for a seed.
func New(seed int) string { return tagSoup(source(seed)) }

func source(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func tagSoup(r *rand.Rand) string {
	var tags, open []string
	for range 1 + r.IntN(3) {
		tags = append(tags, strings.Fields(pick(r, themes))...)
	}
	var b strings.Builder
	for range 2 + r.IntN(24) {
		tag := pick(r, tags)
		switch n := r.IntN(20); {
		case n < 10:
			b.WriteString("<" + tag)
			for r.IntN(5) < 2 {
				b.WriteString(" " + pick(r, attributes))
			}
			if r.IntN(12) == 0 {
				b.WriteString(" /")
			}
			b.WriteString(">")
			open = append(open, tag)
		case n < 14:
			if len(open) > 0 && n < 13 {
				tag = open[max(0, len(open)-1-r.IntN(4))]
			}
			b.WriteString("</" + tag + ">")
		case n < 17:
			b.WriteString(texts[r.IntN(4)])
		default:
			b.WriteString(pick(r, texts))
		}
	}
	return b.String()
}
