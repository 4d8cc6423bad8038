package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// These are names of RSS, Atom and WordPress's export.
var (
	feedRoots = []string{"rss", "feed", "rdf:RDF", "atom:feed"}
	feedItems = []string{"item", "entry", "atom:entry"}
	// A group holds further fields. In any other element, child elements are its markup.
	feedGroups = []string{
		"author", "contributor", "image", "textInput", "textinput", "media:group", "media:content", "itunes:owner",
		"wp:author", "wp:category", "wp:tag", "wp:term", "wp:termmeta", "wp:postmeta", "wp:comment", "wp:commentmeta",
	}
	feedHTML = []string{"description", "content", "summary", "content:encoded", "excerpt:encoded", "wp:comment/wp:comment_content"}
	// feedKeys name a row, in order of preference, and feedParts a group within one.
	feedKeys  = []string{"wp:post_id", "guid", "id", "wp:author/wp:author_id", "wp:category/wp:term_id", "wp:tag/wp:term_id", "wp:term/wp:term_id"}
	feedParts = []string{"wp:comment_id", "wp:meta_key"}
	// In Atom these hold plain text unless their type says otherwise.
	atomTexts = []string{"title", "subtitle", "summary", "content", "rights"}

	xmlAttribute = regexp.MustCompile(`\s([^\s=]+)\s*=\s*("[^"]*"|'[^']*')`)
	prefixedTag  = regexp.MustCompile(`(</?)[^\s<>/:!?]+:`)

	errOtherXML   = errors.New("of XML, audit reads only WordPress exports, RSS and Atom: export the HTML in this file as JSON Lines or CSV")
	errXMLCutOff  = errors.New("an element is never closed: the file is cut off, or is not well-formed XML")
	errXMLPrefix  = errors.New("its XHTML tags have a prefix")
	errFeedScript = errors.New("it is an element of the feed itself: remove it by hand")
)

const maxGroupDepth = 8

// feed is the layout of a WordPress export, RSS or Atom. A row is a child of
// the channel, such as an item, and its records are the elements in that.
type feed struct {
	*fields
	root         string
	atom, narrow bool
	// closed says that the root's end tag was met. Only split uses it.
	closed bool
}

// xmlRoot returns the first start tag.
func xmlRoot(data []byte) xmlToken {
	t := nextXML(data, 0)
	for t.kind == xmlText || t.kind == xmlOther {
		t = nextXML(data, t.end)
	}
	return t
}

func isFeed(start []byte) bool { return slices.Contains(feedRoots, string(xmlRoot(start).name)) }

func newFeed(start []byte, label string, o *Options) (*feed, error) {
	root := xmlRoot(start)
	if prolog := start[:root.start]; !isFeed(start) {
		return nil, errOtherXML
	} else if bytes.Contains(prolog, []byte("<!ENTITY")) || bytes.Contains(prolog, []byte("<!ATTLIST")) {
		return nil, errors.New("its doctype defines entities or attributes, which could hold markup: expand them first, as xmllint --noent --dtdattr --dropdtd does")
	}
	l := &feed{fields: newFields(*o, feedKeys...), root: string(root.name), narrow: isNarrow(label)}
	l.atom = strings.HasSuffix(l.root, "feed")
	l.isHTML = func(name string) bool { return slices.Contains(feedHTML, name) }
	return l, nil
}

// element returns the first tag of a row, and whether it starts an element that the row holds whole.
func (l *feed) element(data []byte) (xmlToken, bool) {
	t := xmlRoot(data)
	return t, t.kind != xmlCutOff && t.kind != xmlEnd && string(t.name) != l.root && string(t.name) != "channel"
}

func (l *feed) split(data []byte, atEOF bool) int {
	t, whole := l.element(data)
	if whole {
		t = endTagOf(data, t)
	} else if t.kind != xmlStart && string(t.name) == l.root {
		l.closed = true
	}
	if t.kind == xmlCutOff && !atEOF {
		return -1
	}
	return t.end
}

func (l *feed) finish() error {
	if !l.closed {
		return fmt.Errorf("the file ends before </%s>: it is cut off, or is not well-formed XML", l.root)
	}
	return l.missing("HTML is mostly in " + list(feedHTML))
}

func (*feed) restate(cell string) (data, fitted string) { return cell, cell }

// A feedRow collects the records of a row.
type feedRow struct {
	*feed
	row  *Row
	keys []string // in the order of fields.key
}

func (l *feed) parse(r *Row) (key []string) {
	open, whole := l.element(r.raw)
	if !whole {
		r.blank = true
		return nil
	}
	p := feedRow{l, r, make([]string, len(l.key))}
	prefix := ""
	if name := string(open.name); !slices.Contains(feedGroups, name) && !slices.Contains(feedItems, name) {
		prefix = "channel/"
	}
	p.child(r.raw, open, prefix, 0)
	numberRepeats(r.Records)
	key = slices.DeleteFunc(p.keys, func(k string) bool { return k == "" })
	if !l.key[0].Named {
		return key[:min(len(key), 1)]
	}
	return key
}

// child reads the element that open starts, and returns its end tag.
func (p *feedRow) child(data []byte, open xmlToken, prefix string, depth int) xmlToken {
	name, end := string(open.name), endTagOf(data, open)
	if end.kind == xmlCutOff {
		p.row.Err = errXMLCutOff
		return end
	}
	path := prefix + textpos.Clip(name, maxFieldBytes)
	mediaType := p.attributes(data, open, path)
	first := nextXML(data[:end.start], open.end)
	for first.kind == xmlOther || first.kind == xmlText && len(bytes.TrimSpace(data[first.start:first.end])) == 0 {
		first = nextXML(data[:end.start], first.end)
	}
	switch {
	case depth == 0 && slices.Contains(feedItems, name):
		p.group(data[:end.start], first, "", depth)
	case slices.Contains(feedGroups, name) && depth < maxGroupDepth && (first.kind == xmlStart || first.kind == xmlEmpty):
		p.group(data[:end.start], first, path+"/", depth)
	case name == "script" || strings.HasSuffix(name, ":script"):
		p.add(path, Record{Data: "<script>" + string(data[open.end:end.start]) + "</script>", syntax: locked{errFeedScript}}, open.end, end.start)
	case open.kind == xmlStart:
		isText := p.atom && slices.Contains(atomTexts, strings.TrimPrefix(name, "atom:")) && !strings.Contains(mediaType, "ml")
		p.add(path, contentRecord(data[open.end:end.start], mediaType, isText), open.end, end.start)
	}
	return end
}

func contentRecord(content []byte, mediaType string, isText bool) Record {
	switch text := string(content); {
	case isText && !hasChild(content):
		return Record{Data: xmlContent{}.escape(decodeXML(content), false), syntax: locked{errors.New("it is plain text")}}
	case !strings.Contains(mediaType, "xhtml"):
		return Record{Data: decodeXML(content), syntax: xmlContent{}}
	case prefixedTag.MatchString(text):
		return Record{Data: prefixedTag.ReplaceAllString(text, "$1"), syntax: locked{errXMLPrefix}}
	default:
		return Record{Data: text, syntax: inlineXHTML{}}
	}
}

func hasChild(content []byte) bool {
	t := nextXML(content, 0)
	for t.kind != xmlCutOff && t.kind < xmlStart {
		t = nextXML(content, t.end)
	}
	return t.kind != xmlCutOff
}

func (p *feedRow) group(data []byte, t xmlToken, prefix string, depth int) {
	first, part := len(p.row.Records), ""
	for ; t.start < len(data) && p.row.Err == nil && len(p.row.Records) <= maxRowValues; t = nextXML(data, t.end) {
		if t.kind != xmlStart && t.kind != xmlEmpty {
			continue
		}
		open := t
		t = p.child(data, open, prefix, depth+1)
		if slices.Contains(feedParts, string(open.name)) {
			part = textpos.Clip(decodeXML(data[open.end:t.start]), maxFieldBytes)
		}
	}
	for i := first; i < len(p.row.Records) && part != ""; i++ {
		p.row.Records[i].Part = cmp.Or(p.row.Records[i].Part, part)
	}
}

// attributes adds those that hold a URL, and returns the one that gives a media type.
func (p *feedRow) attributes(data []byte, tag xmlToken, path string) (mediaType string) {
	text := data[tag.start:tag.end]
	if bytes.IndexByte(text, '=') < 0 {
		return ""
	}
	for _, m := range xmlAttribute.FindAllSubmatchIndex(text, -1) {
		start, end := tag.start+m[4]+1, tag.start+m[5]-1
		switch name := string(text[m[2]:m[3]]); name {
		case "type":
			mediaType = strings.ToLower(decodeXML(data[start:end]))
		case "href", "src", "url":
			p.add(path+"/@"+name, Record{Data: decodeXML(data[start:end]), syntax: xmlContent{attribute: true}}, start, end)
		}
	}
	return mediaType
}

// add completes a record, and keeps it if its field is read.
func (p *feedRow) add(path string, r Record, start, end int) {
	matches := func(c *Column) bool {
		return input.SameName(c.Name, path) || c.Named && input.SameName(c.Name, path[strings.LastIndexByte(path, '/')+1:])
	}
	if i := slices.IndexFunc(p.key, matches); i >= 0 && p.keys[i] == "" {
		p.key[i].see()
		p.keys[i] = strings.TrimSpace(r.Data)
	}
	if p.named == nil {
		r.Column = p.column(path)
	} else if i := slices.IndexFunc(p.named, matches); i >= 0 {
		r.Column = p.named[i]
		r.Column.see()
	} else {
		return
	}
	r.Encoding, r.Narrow, r.Null = input.UTF8, p.narrow, r.Data == ""
	r.start, r.end, r.cell = start, end, p.row.raw[start:end]
	p.row.Records = append(p.row.Records, r)
}
