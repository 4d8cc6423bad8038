package corpus

import (
	"strconv"
	"strings"
)

// A Generator writes HTML whose cost in a naive sanitizer grows faster than
// its size.
type Generator struct {
	Name string
	// Why says what makes the shape costly.
	Why string
	// Make returns about size bytes of the shape. Shapes with a fixed prelude
	// are never shorter than it, which is some 25 KB at most.
	Make func(size int) string
}

// Generators returns the shapes behind the resource exhaustion cases.
func Generators() []Generator {
	return []Generator{
		{"misnest", "N distinct <b>, N distinct <i>, then N times x</b> make N squared elements", func(size int) string {
			n := size / 21
			return numbered("<b #>", n) + numbered("<i #>", n) + strings.Repeat("x</b>", n)
		}},
		{"reopen", "each paragraph reopens 200 formatting elements, while the tree stays shallow",
			fill("<p>"+numbered("<b id=b#>", 200), "<p>x", "")},
		{"reopen-attrs", "each paragraph reopens one element that carries 200 attributes",
			fill("<p><b "+numbered("a# ", 200)+">", "<p>x", "")},
		{"reopen-href", "each paragraph reopens a link and prints its long address again", func(size int) string {
			return fill(`<p><a href="/`+strings.Repeat("a", size/2)+`">`, "<p>x", "")(size)
		}},
		{"reopen-title", "each list item reopens an element whose long title grows sixfold when escaped", func(size int) string {
			return fill(`<ul><li><b title='`+strings.Repeat(`"`, size/2)+`'>`, "<li>x", "")(size)
		}},
		{"deep", "every tag nests in the one before it", fill("", "<div>", "")},
		{"deep-inline", "every formatting tag nests and joins the list of active ones", fill("", "<b><i>", "")},
		{"deep-tables", "every cell holds a table, with two implied elements a level", fill("", "<table><td>", "")},
		{"deep-svg", "nesting alternates between SVG and HTML", fill("", "<svg><foreignObject>", "")},
		{"deep-templates", "every template pushes an insertion mode", fill("", "<template>", "")},
		{"deep-unknown", "every level is unwrapped, which moves all that lies below it", fill("", "<x-y>a", "")},
		{"scope-scan", "each end tag searches 250 open elements and finds nothing",
			fill(strings.Repeat("<span>", 250), "</li>", "")},
		{"item-scan", "each list item searches 250 open elements for the item before it",
			fill(strings.Repeat("<div>", 250), "<li></li>", "")},
		{"foreign-scan", "each end tag is compared, ignoring case, with 250 open SVG elements",
			fill("<svg>"+strings.Repeat("<g>", 250), "</q>", "")},
		{"mode-reset", "each table's end searches 250 open elements for the insertion mode",
			fill(strings.Repeat("<span>", 250), "<table></table>", "")},
		{"noahs-ark", "each start tag is compared with 200 open formatting elements",
			fill(numbered("<b a=1 b=2 c=3 d=4 z=#>", 200), "<b a=1 b=2 c=3 d=4 z=x></b>", "")},
		{"adoption", "each end tag runs the adoption agency over eight blocks",
			fill("", "<b>"+strings.Repeat("<div>", 8)+"x</b>"+strings.Repeat("</div>", 8), "")},
		{"nested-links", "each link closes the one before it across a block", fill("", "<a href=/a><p>x", "")},
		{"foster", "every node is moved in front of the table", fill("<table>", "x<br>", "")},
		{"foster-text", "every piece of text is joined to the text in front of the table", fill("<table>", "x<tr>", "")},
		{"join-text", "an ignored tag splits the text, and each piece is joined to all before it", fill("", "x</q>", "")},
		{"wide-unwrap", "200 wrappers that are not allowed each hand on every child",
			fill(strings.Repeat("<x-y>", 200), "<br>", "")},
		{"selected-content", "each option's end copies the selected option into the button", func(size int) string {
			head := "<select><button><selectedcontent></selectedcontent></button><option selected>"
			return fill(head+strings.Repeat("<i></i>", size/14), "<option>x", "")(size)
		}},
		{"many-attrs", "one tag's attributes grow a table that every later tag clears", func(size int) string {
			return fill("<p "+numbered("a# ", size/14)+">", "<i a></i>", "")(size)
		}},
		{"duplicate-attrs", "one tag repeats one attribute", fill("<p ", "title=a ", ">x")},
		{"merge-attrs", "each <html> tag is merged with all the attributes before it", func(size int) string {
			return numbered("<html a#>", size/13)
		}},
		{"distinct-tags", "no two tags have the same name, which defeats a cache", func(size int) string {
			return numbered("<x#></x#>", size/17)
		}},
		{"many-ids", "every link refers to another id", func(size int) string {
			return numbered(`<a id=i# href="&num;i#">x</a>`, size/37)
		}},
		{"long-tag", "one tag name is the whole input", fill("<", "a", ">x")},
		{"long-number", "one character reference has endless digits", fill("&#", "0", "65;")},
		{"long-name", "each ampersand starts a search for the longest reference name", fill("", "&"+strings.Repeat("a", 40), "")},
		{"open-comments", "each comment opener invites a search to the end of the input", fill("", "<!--x", "")},
		{"open-tags", "each < invites a search for a > that never comes", fill("", "<a ", "")},
		{"script-escapes", "each comment opener in a script changes the tokenizer's state", fill("<script>", "<!--<script>", "")},
		{"nested-script", "a filter that repeats until nothing changes removes one layer a pass", func(size int) string {
			n := size / 8
			return strings.Repeat("<scr", n) + strings.Repeat("ipt>", n)
		}},
		{"url-userinfo", "each @ makes a URL parser encode the user name again", fill(`<a href="https://`, "a@", `host.test/">x</a>`)},
		{"url-host", "one long label makes punycode quadratic", func(size int) string {
			var label strings.Builder
			for i := range size / 3 {
				label.WriteRune('一' + rune(i%20000))
			}
			return `<a href="https://` + label.String() + `.test/">x</a>`
		}},
		{"url-dots", "each dot segment rewrites the path", fill(`<a href="https://host.test/`, "a/b/../", `">x</a>`)},
		{"srcset", "one attribute holds endless image candidates", fill(`<img src=/a.png srcset="`, "/a.png 1x,", `">`)},
		{"class-list", "one attribute holds endless distinct classes", func(size int) string {
			return `<code class="` + numbered("language-# ", size/15) + `">x</code>`
		}},
		{"css-escapes", "each CSS escape rewrites the value", fill(`<p style="color:`, `\61 `, `">x`)},
		{"css-words", "a shorthand's words are tried in every grouping",
			fill("", `<p style="font:`+strings.Repeat("a ", 40)+`!">x</p>`, "")},
		{"css-functions", "CSS functions nest without end", fill(`<p style="color:`, "url(calc(", `">x`)},
		{"css-commas", "one CSS value is an endless list", fill(`<p style="font-family:`, ",", `">x`)},
		{"sheet-rules", "one style sheet holds endless distinct rules", func(size int) string {
			return "<style>" + numbered(".c#{color:red}", size/18) + "</style><p class=c0>x"
		}},
		{"sheet-selector-list", "each selector of an endless list gains a scope", fill("<style>", "a,", "a{color:red}</style><a>x")},
		{"sheet-shared-block", "a long block is copied for each selector of a long list", func(size int) string {
			return fill("<style>"+strings.Repeat("a,", size/4)+"a{", "color:red;", "}</style><a>x")(size)
		}},
		{"sheet-long-selector", "one selector has endless compounds", fill("<style>", "b ", "{color:red}</style><b>x")},
		{"sheet-long-compound", "each class of an endless compound gains a prefix", fill("<style>", ".a", "{color:red}</style><b class=a>x")},
		{"sheet-deep-media", "every conditional rule nests in the one before it", nested("<style>", "@media all{", "a{color:red}", "}", "</style><a>x")},
		{"sheet-deep-not", "every negation nests in the one before it", nested("<style>a", ":not(", "b", ")", "{color:red}</style><a>x")},
		{"sheet-open-braces", "each brace invites a search for one that closes it", fill("<style>", "a{", "</style><a>x")},
		{"sheet-stray-braces", "each brace starts recovery from an error", fill("<style>", "}a", "</style><a>x")},
		{"sheet-elements", "each style element is joined to all before it", fill("", "<style media=all>a{color:red}</style>", "<a>x")},
		{"near-limit-divs", "each paragraph opens below 2,040 blocks, just within a depth limit of 2,048",
			fill(strings.Repeat("<div>", nearLimit), "<p>x</p></li>", "")},
		{"near-limit-formatting", "each start tag is compared with 2,040 open formatting elements",
			fill(numbered("<b id=#>", nearLimit), "<b id=x>x</b></i>", "")},
		{"near-limit-inline", "each end tag looks for its formatting element among 2,040 open ones",
			fill(strings.Repeat("<b><i>", nearLimit/2), "<u>x</u></s>", "")},
		{"near-limit-lists", "each item opens below 1,020 nested lists", fill(strings.Repeat("<ul><li>", nearLimit/2), "<li>x</dd>", "")},
		{"near-limit-tables", "each cell opens below 510 nested tables", fill(strings.Repeat("<table><tr><td>", nearLimit/4), "<td>x</div>", "")},
		{"near-limit-waves", "2,040 blocks open and close again and again, past the depth that browsers keep",
			fill("", strings.Repeat("<div>", nearLimit)+"x"+strings.Repeat("</div>", nearLimit), "")},
	}
}

// nearLimit is a depth that a limit of 2,048 lets in.
const nearLimit = 2040

// nested makes the shape that has core inside ever more of open and end, between head and tail.
func nested(head, open, core, end, tail string) func(size int) string {
	return func(size int) string {
		n := size / (len(open) + len(end))
		return head + strings.Repeat(open, n) + core + strings.Repeat(end, n) + tail
	}
}

// numbered repeats template count times, with # replaced by 0, 1, 2 and so on.
func numbered(template string, count int) string {
	var b strings.Builder
	for i := range count {
		b.WriteString(strings.ReplaceAll(template, "#", strconv.Itoa(i)))
	}
	return b.String()
}

// fill makes the shape that repeats unit between head and tail.
func fill(head, unit, tail string) func(size int) string {
	return func(size int) string {
		return head + strings.Repeat(unit, max(1, (size-len(head))/len(unit))) + tail
	}
}
