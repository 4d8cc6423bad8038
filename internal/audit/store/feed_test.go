package store

import (
	"encoding/xml"
	"errors"
	"html"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// An xmlElement is what encoding/xml reads of an element, whose content lies from start to end.
type xmlElement struct {
	tag        xml.StartElement
	start, end int
	text       string
	hasChild   bool
}

// xmlElements reports false unless a document is well-formed. It leaves out
// doctypes, leading colons and second roots, where encoding/xml is laxer than XML.
func xmlElements(doc string) (elements []xmlElement, ok bool) {
	d := xml.NewDecoder(strings.NewReader(doc))
	var open []int
	for {
		start := int(d.InputOffset())
		token, err := d.Token()
		if err != nil {
			return elements, errors.Is(err, io.EOF)
		}
		var parent *xmlElement
		if len(open) > 0 {
			parent = &elements[open[len(open)-1]]
		}
		switch token := token.(type) {
		case xml.Directive:
			return nil, false
		case xml.CharData:
			if parent != nil {
				parent.text += string(token)
			}
		case xml.EndElement:
			parent.end, open = start, open[:len(open)-1]
		case xml.StartElement:
			if doc[start+1] == ':' || parent == nil && elements != nil {
				return nil, false
			} else if parent != nil {
				parent.hasChild = true
			}
			open, elements = append(open, len(elements)), append(elements, xmlElement{tag: token.Copy(), start: int(d.InputOffset())})
		}
	}
}

// feedRecords returns the records of a feed, with their places in all of it.
func feedRecords(t *testing.T, doc string) (records []Record, err error) {
	s, err := openRows(strings.NewReader(doc), Feed, &Options{})
	if err != nil || s.recode != nil || s.gzip != nil {
		t.Skip("it is no feed, or offsets are not those of the file")
	}
	read := s.bom
	var broken error
	err = eachRow(t.Context(), s, func(r *Row) error {
		s.load(r)
		for _, record := range r.Records {
			record.start, record.end = len(read)+record.start, len(read)+record.end
			records = append(records, record)
		}
		read, broken = read+string(r.raw), errors.Join(broken, r.Err)
		return nil
	})
	if read != doc {
		t.Fatalf("the rows hold %q", read)
	}
	return records, errors.Join(err, broken, s.finish())
}

// FuzzFeed holds the reader to encoding/xml: it misses no text and reads each
// alike, and an edit of one leaves the same XML otherwise.
func FuzzFeed(f *testing.F) {
	for i, doc := range []string{
		`<?xml version="1.0"?><rss><channel><title>a &amp; b</title><item><content:encoded><![CDATA[<p>]]]]><![CDATA[>]]></content:encoded>` +
			`<wp:post_id>1</wp:post_id><wp:comment><wp:comment_id>2</wp:comment_id><wp:comment_content>&#60;b&#xe9;<!-- c -->]]&gt;</wp:comment_content></wp:comment></item></channel></rss>`,
		`<feed><entry><title>a &lt; b</title><link href='a?b&amp;c="' /><content type="html">&lt;p>a<?b?></content>` +
			`<summary type="xhtml"><div><br/>a</div></summary><author><uri>u</uri></author></entry></feed>`,
		"\ufeff<rdf:RDF>\r\n<item a='>'><description>]<![CDATA[a]]>]\r\nb></description><enclosure url=\"u\"/></item></rdf:RDF>",
	} {
		for pick := range uint8(6) {
			f.Add(doc, pick, uint8(i), pick, "")
			f.Add(doc, pick, uint8(i), pick, `]]>&<"'`)
		}
	}
	f.Fuzz(func(t *testing.T, doc string, pick, from, length uint8, with string) {
		records, err := feedRecords(t, doc)
		elements, ok := xmlElements(doc)
		if !ok || elements == nil {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		checkTexts(t, elements, records)
		if len(records) == 0 || !wellFormed(html.EscapeString(with)) {
			return
		}
		r := &records[int(pick)%len(records)]
		text, isLeaf := []rune(r.Data), !hasChild(r.cell)
		offset := func(n int) int { return len(string(text[:min(n, len(text))])) }
		edit := splice.Edit{Start: offset(int(from)), End: offset(int(from) + int(length)), Text: with}
		if _, escapes := r.syntax.(xmlContent); !escapes {
			edit.Text = ""
		}
		if r.Edit([]splice.Edit{edit}) != nil {
			return
		}
		fixed := doc[:r.start] + string(r.cell) + doc[r.end:]
		after, ok := xmlElements(fixed)
		if !ok {
			t.Fatalf("%q is not well-formed", fixed)
		} else if !isLeaf {
			return // the edit may have cut elements
		}
		again, err := feedRecords(t, fixed)
		if err != nil || !slices.EqualFunc(records, again, func(a, b Record) bool { return a.Data == b.Data }) {
			t.Fatalf("%q does not read as it was written: %v", fixed, err)
		}
		checkTexts(t, after, again)
		if !slices.EqualFunc(elements, after, func(a, b xmlElement) bool {
			return a.tag.Name == b.tag.Name && len(a.tag.Attr) == len(b.tag.Attr) && (a.text == b.text || a.start == r.start)
		}) {
			t.Fatalf("%q is other XML outside the edit", fixed)
		}
	})
}

// checkTexts makes sure that a record holds the text of each field, and has what encoding/xml read.
func checkTexts(t *testing.T, elements []xmlElement, records []Record) {
	// The reader keeps line ends as they are stored, and XML does not.
	noLineEnds := strings.NewReplacer("\r", "", "\n", "").Replace
	containers := []string{elements[0].tag.Name.Local, "channel", "item", "entry"}
	for _, e := range elements {
		if e.hasChild || strings.TrimSpace(e.text) == "" || slices.Contains(containers, e.tag.Name.Local) {
			continue
		}
		i := slices.IndexFunc(records, func(r Record) bool { return r.start <= e.start && e.end <= r.end })
		if i < 0 {
			t.Fatalf("no record holds %q", e.text)
		} else if r := records[i]; r.start == e.start && r.syntax == (xmlContent{}) && noLineEnds(r.Data) != noLineEnds(e.text) {
			t.Fatalf("read %q, want %q", r.Data, e.text)
		}
	}
}
