package main

import (
	"strings"
	"testing"
)

func TestRender(t *testing.T) {
	const image = `<img src="/proxy?url=https%3A%2F%2Fexample.com%2F`
	for feed, want := range map[string][]string{
		`<feed xmlns="http://www.w3.org/2005/Atom"><link href="https://example.com/"/>
		<entry><title>A &lt;b&gt;</title><link rel="enclosure" href="/x"/><link href="a/"/>
			<content type="html">&lt;img data-src="1.png" onerror="go()">&lt;p id="n">one &lt;b>two three&lt;/b></content></entry>
		<entry xml:base="https://example.com/b/"><summary type="xhtml"><div><img src="2.png"/></div></summary></entry></feed>`: {
			`<a href="https://example.com/a/">A &lt;b&gt;</a>`, image + `a%2F1.png"><p id="entry1-n">one <b>two…</b></p>`, image + `b%2F2.png">`,
		},
		"<?xml version='1.0' encoding='windows-1252'?>" + `<rss xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel>
		<item><title>Caf` + "\xe9" + `</title><link>https://example.com/c/</link><description>short</description>
			<c:encoded><![CDATA[<noscript><img src="3.png"></noscript>]]></c:encoded></item>
		<item><link>javascript:go()</link><description>&lt;img src="/logout" alt="a"></description></item></channel></rss>`: {
			"Café", image + `c%2F3.png">`, `<a href="#ZgotmplZ">`, `<div><img alt="a"></div>`,
		},
	} {
		var page strings.Builder
		if err := render(&page, strings.NewReader(feed), "/proxy?url={url}", 10); err != nil {
			t.Fatal(err)
		}
		for _, part := range want {
			if !strings.Contains(page.String(), part) {
				t.Errorf("no %s in\n%s", part, &page)
			}
		}
	}
}
