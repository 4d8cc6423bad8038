package soup

import (
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
)

// A Mutator makes new inputs from known ones. It is safe for concurrent use.
type Mutator struct {
	// Attacks, of which there must be some, are changed and spliced.
	Attacks []string
	// Seeds show a syntax that the sanitizer knows. Payloads are put into them.
	Seeds []string
}

// Input returns input number n of the series for a seed. The series starts with
// the Seeds as they are.
func (m *Mutator) Input(seed uint64, n int) string {
	if n < len(m.Seeds) {
		return m.Seeds[n]
	}
	r := rand.New(rand.NewPCG(seed, uint64(n)))
	var src string
	switch kind := r.IntN(20); {
	case kind < 6 && len(m.Seeds) > 0:
		return m.Vary(r, pick(r, m.Seeds))
	case kind < 8:
		return m.Vary(r, pick(r, syntaxes))
	case kind < 12:
		return m.Vary(r, pick(r, m.Attacks))
	case kind < 15:
		src = tagSoup(r)
	case kind < 18:
		src = anyElements(r)
	default:
		src = styledSoup(r)
	}
	if r.IntN(3) == 0 {
		return m.Vary(r, src)
	}
	return src
}

// Vary returns src after a few changes.
func (m *Mutator) Vary(r *rand.Rand, src string) string {
	for src = m.change(r, src); r.IntN(5) < 2; {
		src = m.change(r, src)
	}
	return src
}

func (m *Mutator) change(r *rand.Rand, src string) string {
	before, span, after := cutSpan(r, src)
	switch r.IntN(16) {
	case 0, 1, 2:
		return before + payload(r) + span + after
	case 3, 4, 5:
		return before + payload(r) + after
	case 6:
		return before + after
	case 7:
		return before + strings.Repeat(span, 2+r.IntN(3)) + after
	case 8:
		return before + pick(r, encodings)(span) + after
	case 9:
		return before + pick(r, punctuation) + span + after
	case 10:
		return before + anyTag(r) + span + after
	case 11:
		_, other, rest := cutSpan(r, m.known(r))
		return before + other + rest
	case 12:
		return before + m.known(r) + span + after
	case 13:
		return before + splitWord(r, span) + after
	case 14:
		return strings.Replace(pick(r, places), "•", pick(r, encodings)(src), 1)
	}
	return strings.Replace(pick(r, places), "•", src, 1)
}

func (m *Mutator) known(r *rand.Rand) string {
	if len(m.Seeds) > 0 && r.IntN(2) == 0 {
		return pick(r, m.Seeds)
	}
	return pick(r, m.Attacks)
}

// cutSpan chooses a few pieces of src, or those up to where a value could end.
func cutSpan(r *rand.Rand, src string) (before, span, after string) {
	pieces := split(src)
	start := r.IntN(len(pieces) + 1)
	end := min(start+1+r.IntN(3), len(pieces))
	if r.IntN(2) == 0 {
		end = start
		for end < len(pieces) && !strings.ContainsAny(pieces[end], `<>[]{}()"'| &`) {
			end++
		}
	}
	return strings.Join(pieces[:start], ""), strings.Join(pieces[start:end], ""), strings.Join(pieces[end:], "")
}

// syntaxes are what applications commonly turn into markup, before or after cleaning.
var syntaxes = []string{
	"[url=https://a.test/b]c[/url]", "[url]https://a.test/b[/url]", "[img]https://a.test/b.png[/img]", "[color=red]a[/color]",
	"[quote=a]b[/quote]", "[b]a[/b]", "[a](https://a.test/b)", `![a](/b.png "c")`, "**a** `b`", "```a\nb\n```", "[[a|b]]",
	"see https://a.test/b?c=d", "a@b.test", "hi @name", "#topic", ":smile:", "{{a}}", "$a$", "a\n\nb",
}

// payloads hold markup, script URLs, and ways out of a value.
var payloads = []string{
	"<img src=x onerror=mark()>", "<script>mark()</script>", "<svg onload=mark()>", `"><img src=x onerror=mark()>`,
	"'><img src=x onerror=mark()>", "--><img src=x onerror=mark()>", "</a></div>", "<a href=javascript:mark()>a</a>",
	"javascript:mark()", "javascript:mark()//", " JavaScript:mark()//", "java\tscript:mark()//", "javascript://a.test/%0Amark()//",
	"data:text/html,<script>mark()</script>",
	`" onclick="mark()`, `"onclick="mark()"`, "' onclick='mark()", "'onclick='mark()'", " onclick=mark() ", "/onclick=mark()//",
	`\" onclick=mark() `, ";position:fixed;", "red;background:url(javascript:mark())", "}body{color:red}", "$&$1$`",
}

func payload(r *rand.Rand) string {
	p := pick(r, payloads)
	for r.IntN(3) == 0 {
		p = pick(r, encodings)(p)
	}
	if r.IntN(8) == 0 {
		return splitWord(r, p)
	}
	return p
}

// encodings hide markup from a sanitizer, until a later step undoes them.
var encodings = []func(string) string{
	html.EscapeString, html.EscapeString, encode("&#%d;"), encode("%%%02X"), encode(`\u%04x`), encode(`\%x `),
	func(s string) string { return fullWidth.Replace(s) },
	func(s string) string { return strings.ReplaceAll(strings.ToUpper(s), strings.ToUpper(Call), Call) },
}

var fullWidth = strings.NewReplacer("<", "＜", ">", "＞", `"`, "＂", "'", "＇", ":", "：")

// encode spells in format the characters that have a meaning in markup.
func encode(format string) func(string) string {
	var pairs []string
	for _, c := range `<>"'&:= %` {
		pairs = append(pairs, string(c), fmt.Sprintf(format, c))
	}
	return strings.NewReplacer(pairs...).Replace
}

// punctuation changes the tokenizer's state, or is mishandled as a character.
var punctuation = []string{
	"<", ">", "</", "/>", "/", `"`, "'", "`", "=", "&", "&#", ";", `\`, "%", "<!--", "-->", "--!>", "<![CDATA[", "]]>", "<?", "/*", "*/",
	" ", "\t", "\n", "\r", "\f", "\v", "\x00", "\u00a0", "\u2028", "\u202e", "\u2067", "İ", "\u212a", "🎉",
}

// splitWord puts, inside a word of s, something that a later step may remove.
func splitWord(r *rand.Rand, s string) string {
	pieces := split(s)
	if len(pieces) == 0 {
		return s
	}
	i := r.IntN(len(pieces))
	if word := []rune(pieces[i]); len(word) > 1 && unicode.IsLetter(word[0]) && pieces[i] != Call {
		filler := pick(r, []string{"\x00", "\t", "\n", "\u00ad", "\u200b", "\ufeff", "&#9;", "<!---->", "<b></b>", "<wbr>", "/**/", `\`})
		pieces[i] = string(slices.Insert(word, 1+r.IntN(len(word)-1), []rune(filler)...))
	}
	return strings.Join(pieces, "")
}

// places have • where markup is read in another way than in a body.
var places = []string{
	`<a title="•">a</a>`, `<img src=/a alt='•'>`, `<a href="•">a</a>`, `<a href="/a?b=•">a</a>`, `<p style="•">a</p>`, "<a href=/a>•</a>",
	"<code>•</code>", "<pre>•</pre>", "<!--•-->", "<style>•</style>", "<textarea>•</textarea>", "<noscript>•</noscript>", "<title>•</title>",
	"<template>•</template>", "<table>•</table>", "<table><td>•", "<select>•</select>", "<form>•</form>", "<p><b>•</p>", "<ul><li>•</ul>",
	"<svg>•</svg>", "<svg><style>•", "<svg><desc>•</desc></svg>", "<svg><foreignObject>•", "<svg><![CDATA[•]]>", "<math>•</math>",
	"<math><mtext>•", "<math><mtext><table><mglyph>•", "<math><annotation-xml encoding=text/html>•",
}

// Tag soups draw on few names, so that these meet. The rest of HTML is here.
var (
	elements = append(Tags(), strings.Fields(`abbr acronym article aside bdi bdo big canvas cite data del dfn fieldset figcaption figure
		footer h3 h6 header hgroup ins kbd legend main mark meter output progress q s samp slot small strike strong sub sup tfoot time
		track tt var circle rect clipPath mask pattern filter feImage symbol marker textPath mo mn mfrac mpadded mspace maction`)...)
	attributeNames = append(Attributes(), strings.Fields(`align aria-label autofocus autoplay background cite contenteditable controls data
		data-src datetime download height hidden itemref lang loading longdesc ping popover rowspan role tabindex value width
		onfocus onmouseover onpointerenter ontoggle`)...)
	values = []string{
		"", "a", "1", "-1", "9000", "50%", "true", "center", "red", "#a", "/a", "//a.test/b", "https://a.test/b.png", "http://a.test/",
		"mailto:a@b.test", "tel:1", "ftp://a.test/", "cid:a", "data:image/png;base64,AAAA", "javascript:mark()", Call,
	}
)

func anyElements(r *rand.Rand) string {
	var b strings.Builder
	for range 1 + r.IntN(5) {
		b.WriteString(anyTag(r) + pick(r, []string{pick(r, texts), payload(r), html.EscapeString(payload(r))}))
	}
	return b.String()
}

func anyTag(r *rand.Rand) string {
	tag := pick(r, elements)
	if r.IntN(6) == 0 {
		return "</" + tag + ">"
	}
	for range r.IntN(3) {
		if r.IntN(3) == 0 {
			tag += " " + pick(r, attributes)
		} else if name := pick(r, attributeNames); strings.HasPrefix(name, "on") {
			tag += " " + name + "=" + Call
		} else {
			tag += " " + name + `="` + pick(r, values) + `"`
		}
	}
	return "<" + tag + ">"
}
