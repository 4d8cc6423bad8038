package audit_test

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func cdata(s string) string {
	return "<![CDATA[" + strings.ReplaceAll(s, "]]>", "]]]]><![CDATA[>") + "]]>"
}

var xmlEscape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;").Replace

func wordPressExport(p planter) string {
	script := p.with("<script>//<![CDATA[\ngo()//]]></script>")
	return `<?xml version="1.0" encoding="UTF-8" ?>
<!-- generator="WordPress" <item> -->
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:wp="http://wordpress.org/export/1.2/">
<channel>
	<title>Blog &amp; more</title>
	<wp:category><wp:term_id>3</wp:term_id><wp:category_description>` + cdata("<b>News</b>"+script) + `</wp:category_description></wp:category>
	<item>
		<title>` + cdata("a < b") + `</title>
		<guid isPermaLink='false'>https://blog.example/?p=12</guid>
		<description/>
		<content:encoded>` + cdata(blogPost(p)+"\x0b") + `</content:encoded>
		<wp:post_id>12</wp:post_id>
		<wp:postmeta><wp:meta_key>_a</wp:meta_key><wp:meta_value>1</wp:meta_value></wp:postmeta>
		<wp:postmeta><wp:meta_key>_b</wp:meta_key><wp:meta_value>` + cdata("a:1:{i:0;"+serialized("<p>é</p>"+script)+"}") + `</wp:meta_value></wp:postmeta>
		<wp:comment><wp:comment_id>5</wp:comment_id><wp:comment_content>` + xmlEscape(`Say "hi"`+script+" & go") + `</wp:comment_content></wp:comment>
	</item>
</channel>
</rss>
`
}

func TestWordPressExport(t *testing.T) {
	equal(t, "errors", errorsIn(t, 1, write(t, "site.xml", wordPressExport(true))), "3 wp:category/wp:category_description script-element; "+
		"12 content:encoded event-handler; 12 content:encoded script-element; 12/_b wp:postmeta/wp:meta_value /0 script-element; 12/5 wp:comment/wp:comment_content script-element")
	roundTrip(t, "site.xml", wordPressExport(true), wordPressExport(false))
	roundTrip(t, "export", "\ufeff"+wordPressExport(true), "\ufeff"+wordPressExport(false))
	for label, declared := range map[string]string{"utf-16le": "\ufeff", "windows-1252": ""} {
		recode := func(p planter) string {
			return encode(t, label, declared+strings.Replace(wordPressExport(p), "UTF-8", label, 1))
		}
		roundTrip(t, "site.wxr", recode(true), recode(false))
	}
	equal(t, "named", errorsIn(t, 1, write(t, "site.xml", wordPressExport(true)), "--column=wp:comment_content", "--key=guid"),
		"https://blog.example/?p=12/5 wp:comment_content script-element")
}

func TestAtomAndRSS(t *testing.T) {
	atom := func(p planter) string {
		return `<feed xmlns="http://www.w3.org/2005/Atom"><title>Why &lt;script&gt; blocks</title>
<entry><id>urn:1</id><title type="text">The &lt;script&gt; tag</title><content type="html">&#60;p>a&#x3c;/p>` + p.with("&lt;scr<!-- -->ipt>go()&lt;/script>") + `</content></entry>
<entry><id>urn:2</id><content type='xhtml'><div xmlns="http://www.w3.org/1999/xhtml"><p` + p.with(` onclick="go()"`) + `>&lt;script&gt;<br/></p></div></content></entry></feed>`
	}
	roundTrip(t, "a.atom", atom(true), atom(false))
	rss := func(p planter) string {
		return `<!DOCTYPE rss><rdf:RDF><channel><title>T</title></channel><item><description><p>Raw&nbsp;& loose<br></p>` + p.with(script) + `</description></item>` +
			`<item><description><![CDATA[a]]>` + p.with(script) + `<![CDATA[b]]></description></item></rdf:RDF>`
	}
	roundTrip(t, "a.rss", rss(true), rss(false))

	const unfixable = `<feed><entry><id>1</id><link href="javascript:go()"/><author><name>A</name><uri>javascript:go()</uri></author>` +
		`<content type="xhtml"><x:div><x:script>go()</x:script></x:div></content><h:script>go()</h:script></entry></feed>`
	path := write(t, "a.xml", unfixable)
	equal(t, "errors", errorsIn(t, 1, path), "1 link/@href url-scheme; 1 author/uri url-scheme; 1 content script-element; 1 h:script script-element")
	s, _ := fix(t, 1, path)
	equal(t, "left", fmt.Sprint(s.Fix.Skipped, read(t, path)), "4"+unfixable)
}

func TestBrokenFeeds(t *testing.T) {
	whole := wordPressExport(true)
	for text, want := range map[string]string{
		strings.Split(whole, "<wp:post_id>")[0]:                                                      "never closed",
		strings.Split(whole, "</channel>")[0]:                                                        "cut off",
		strings.Replace(whole, "</title>\n\t\t<guid", "\n\t\t<guid", 1):                              "never closed",
		`<!DOCTYPE rss [<!ENTITY a "&lt;script>">]><rss><channel><title>&a;</title></channel></rss>`: "entities",
	} {
		contains(t, run(t, 2, "audit", write(t, "a.xml", text)).stderr, want)
	}
}

// However a text is split between CDATA, references and comments, encoding/xml reads the fixed one.
func TestAFixedFeedIsTheSameXML(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"]", "]]", ">", "&amp;", "é", "a ", script, script, "<script>]]></script>"}
	var feed strings.Builder
	var want []string
	for range 2000 {
		var text string
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		want = append(want, strings.NewReplacer(script, "", "<script>]]></script>", "").Replace(text))
		feed.WriteString("<item><description>")
		for rest := []rune(text); len(rest) > 0; {
			n := min(len(rest), 1+random.IntN(12))
			feed.WriteString([]func(string) string{cdata, xmlEscape}[random.IntN(2)](string(rest[:n])) + []string{"", "", "<!-- -->"}[random.IntN(3)])
			rest = rest[n:]
		}
		feed.WriteString("</description></item>\n")
	}
	text := "<rss><channel>" + feed.String() + "</channel></rss>"
	path := write(t, "a.xml", text)
	_, journal := fix(t, 0, path)
	var got struct {
		Descriptions []string `xml:"channel>item>description"`
	}
	check(t, xml.Unmarshal([]byte(read(t, path)), &got))
	equal(t, "descriptions", fmt.Sprintf("%q", got.Descriptions), fmt.Sprintf("%q", want))
	undo(t, 0, journal)
	equal(t, "undone", read(t, path), text)
}
