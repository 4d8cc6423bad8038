package main

import (
	"cmp"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"net/url"
	"strings"

	"golang.org/x/net/html/charset"
)

// An entry is what a reader needs of an Atom entry or an RSS item. None of it is clean.
type entry struct {
	Title, HTML string
	// Link is the entry's own page, and Base what its relative URLs are resolved against.
	Link, Base string
}

// A feed is an Atom feed, an RSS 1.0 document, or with Channel an RSS 2.0 one.
type feed struct {
	XMLName xml.Name
	Base    string `xml:"base,attr"`
	Links   []link `xml:"link"`
	Entries []item `xml:"entry"`
	Items   []item `xml:"item"`
	Channel *feed  `xml:"channel"`
}

type item struct {
	Base        string `xml:"base,attr"`
	Title       text   `xml:"title"`
	Links       []link `xml:"link"`
	Content     *text  `xml:"http://www.w3.org/2005/Atom content"`
	Summary     *text  `xml:"http://www.w3.org/2005/Atom summary"`
	Encoded     string `xml:"http://purl.org/rss/1.0/modules/content/ encoded"`
	Description string `xml:"description"`
}

type link struct {
	Href string `xml:"href,attr"`
	Rel  string `xml:"rel,attr"`
	Text string `xml:",chardata"`
}

// A text is https://www.rfc-editor.org/rfc/rfc4287#section-3.1.
type text struct {
	Type   string `xml:"type,attr"`
	Base   string `xml:"base,attr"`
	Text   string `xml:",chardata"`
	Markup string `xml:",innerxml"`
}

func (t *text) html() string {
	switch t.Type {
	case "html":
		return t.Text
	case "xhtml":
		return t.Markup
	}
	return html.EscapeString(t.Text)
}

func readFeed(r io.Reader) ([]entry, error) {
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader, decoder.Entity = charset.NewReaderLabel, xml.HTMLEntity
	var f feed
	if err := decoder.Decode(&f); err != nil {
		return nil, err
	}
	if name := f.XMLName.Local; name != "feed" && name != "rss" && name != "RDF" {
		return nil, errors.New("not an Atom or RSS feed")
	}
	channel := cmp.Or(f.Channel, new(feed))
	site := resolve(f.Base, channel.Base, page(f.Links), page(channel.Links))
	var entries []entry
	for _, it := range append(append(f.Entries, f.Items...), channel.Items...) {
		e := entry{Title: it.Title.html(), HTML: cmp.Or(it.Encoded, it.Description)}
		declared := resolve(f.Base, channel.Base, it.Base)
		e.Link = resolve(site, declared, page(it.Links))
		if body := cmp.Or(it.Content, it.Summary); body != nil {
			e.HTML, declared = body.html(), resolve(declared, body.Base)
		}
		e.Base = resolve(e.Link, declared)
		entries = append(entries, e)
	}
	return entries, nil
}

// page returns the link to a web page, as opposed to a feed or an enclosure.
func page(links []link) string {
	for _, l := range links {
		if l.Rel == "" || l.Rel == "alternate" {
			return strings.TrimSpace(cmp.Or(l.Href, l.Text))
		}
	}
	return ""
}

// resolve resolves each URL against the one before it, and passes over those that are none.
func resolve(chain ...string) string {
	result := new(url.URL)
	for _, raw := range chain {
		if u, err := url.Parse(raw); err == nil && result.IsAbs() {
			result = result.ResolveReference(u)
		} else if err == nil && raw != "" {
			result = u
		}
	}
	return result.String()
}
