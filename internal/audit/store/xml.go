package store

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// encoding/xml would not do for reading: it gives no place within a text, and
// stops at the control characters and stray ampersands that exports often have.

type xmlKind uint8

const (
	xmlCutOff xmlKind = iota
	xmlText
	xmlCDATA
	xmlOther // a comment, processing instruction or doctype
	xmlStart
	xmlEmpty
	xmlEnd
)

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

type xmlToken struct {
	kind       xmlKind
	start, end int
	name       []byte
}

// nextXML returns the token at an offset.
func nextXML(data []byte, at int) xmlToken {
	rest := data[at:]
	until := func(kind xmlKind, from int, end string) xmlToken {
		if i := bytes.Index(rest[from:], []byte(end)); i >= 0 {
			return xmlToken{kind: kind, start: at, end: at + from + i + len(end)}
		}
		return xmlToken{start: at, end: len(data)}
	}
	switch {
	case len(rest) == 0 || len(rest) == 1 && rest[0] == '<':
		return xmlToken{start: at, end: len(data)}
	case rest[0] != '<' || rest[1] < 'A' && !strings.ContainsRune("!?/", rune(rest[1])):
		end := len(data)
		if i := bytes.IndexByte(rest[1:], '<'); i >= 0 {
			end = at + 1 + i
		}
		return xmlToken{kind: xmlText, start: at, end: end}
	case bytes.HasPrefix(rest, []byte(cdataStart)):
		return until(xmlCDATA, len(cdataStart), cdataEnd)
	case bytes.HasPrefix(rest, []byte("<!--")):
		return until(xmlOther, len("<!--"), "-->")
	case rest[1] == '?':
		return until(xmlOther, len("<?"), "?>")
	}
	t := xmlToken{kind: xmlStart, start: at}
	var quote byte
	for i := 1; i < len(rest); i++ {
		c := rest[i]
		if t.name == nil && i > 1 && (c <= ' ' || c == '/' || c == '>') {
			t.name = bytes.TrimPrefix(rest[1:i], []byte("/"))
		}
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			t.end = at + i + 1
			switch {
			case rest[1] == '!':
				t.kind = xmlOther
			case rest[1] == '/':
				t.kind = xmlEnd
			case rest[i-1] == '/':
				t.kind = xmlEmpty
			}
			return t
		}
	}
	return xmlToken{start: at, end: len(data)}
}

// endTagOf returns the end tag of the element that open starts. For an empty
// element it has no length, and if there is none its kind is xmlCutOff.
func endTagOf(data []byte, open xmlToken) xmlToken {
	t := xmlToken{kind: xmlEnd, start: open.end, end: open.end}
	for depth := 1; open.kind == xmlStart && depth > 0 && t.kind != xmlCutOff; {
		t = nextXML(data, t.end)
		if t.kind == xmlStart && bytes.Equal(t.name, open.name) {
			depth++
		} else if t.kind == xmlEnd && bytes.Equal(t.name, open.name) {
			depth--
		}
	}
	return t
}

// A run is bytes of an element's content that stand for text.
type run struct {
	start, end int
	text       []byte
	// cdata says that the run is in a CDATA section.
	cdata bool
}

// eachRun decodes content. Tags in it count as text, as feed readers take them.
func eachRun(content []byte, visit func(run)) {
	for t := nextXML(content, 0); t.start < len(content); t = nextXML(content, t.end) {
		switch t.kind {
		case xmlOther:
		case xmlCDATA:
			start, end := t.start+len(cdataStart), t.end-len(cdataEnd)
			visit(run{start: start, end: end, text: content[start:end], cdata: true})
		case xmlText:
			for at := t.start; at < t.end; {
				r := textRun(content[at:t.end])
				r.start, r.end = at, at+r.end
				visit(r)
				at = r.end
			}
		default:
			visit(run{start: t.start, end: t.end, text: content[t.start:t.end]})
		}
	}
}

var xmlEntities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

// textRun returns the reference that text starts with, or else all up to the next.
func textRun(text []byte) run {
	if text[0] == '&' {
		rest := bytes.TrimLeft(text[1:], "#0123456789abcdefABCDEFxltgmpquos")
		name := string(text[1 : len(text)-len(rest)])
		r, ok := xmlEntities[name]
		if digits, numeric := strings.CutPrefix(name, "#"); numeric {
			base := 10
			if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
				digits, base = hex, 16
			}
			n, err := strconv.ParseInt(digits, base, 32)
			r, ok = rune(n), err == nil
		}
		if ok && len(rest) > 0 && rest[0] == ';' {
			return run{end: len(name) + len("&;"), text: utf8.AppendRune(nil, r)}
		}
	}
	end := len(text)
	if i := bytes.IndexByte(text[1:], '&'); i >= 0 {
		end = 1 + i
	}
	return run{end: end, text: text[:end]}
}

func decodeXML(content []byte) string {
	var text strings.Builder
	text.Grow(len(content))
	eachRun(content, func(r run) { text.Write(r.text) })
	return text.String()
}

// xmlContent is the syntax of text in an element or attribute.
type xmlContent struct{ attribute bool }

func (x xmlContent) escape(text string, cdata bool) string {
	switch {
	case cdata:
		return strings.ReplaceAll(text, cdataEnd, "]]"+cdataEnd+cdataStart+">")
	case x.attribute:
		return strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "'", "&apos;").Replace(text)
	}
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

func (x xmlContent) edit(cell, data string, edits []splice.Edit) (string, error) {
	var out []splice.Edit
	var open, inCDATA, anyCDATA bool
	rest, decoded := edits, 0
	eachRun([]byte(cell), func(r run) {
		anyCDATA = anyCDATA || r.cdata
		place := func(offset int) int {
			if offset == decoded+len(r.text) {
				return r.end
			}
			return r.start + offset - decoded
		}
		for end := decoded + len(r.text); len(rest) > 0; rest, open = rest[1:], false {
			e := rest[0]
			if !open && (e.Start < end || e.End == end) {
				out, open, inCDATA = append(out, splice.Edit{Start: place(e.Start), Text: x.escape(e.Text, r.cdata)}), true, r.cdata
			}
			if !open || e.End > end {
				break
			}
			last := &out[len(out)-1]
			last.End = place(e.End)
			if inCDATA && !r.cdata {
				last.Text += cdataEnd
			} else if r.cdata && !inCDATA {
				last.Text += cdataStart
			}
		}
		decoded += len(r.text)
	})
	want := splice.Apply(data, edits)
	if edited := splice.Apply(cell, out); decodeXML([]byte(edited)) == want && (wellFormed(edited) || !wellFormed(cell)) {
		return edited, nil
	}
	// A cut joined the two halves of a delimiter.
	if anyCDATA {
		return cdataStart + x.escape(want, true) + cdataEnd, nil
	}
	return x.escape(want, false), nil
}

// inlineXHTML is the syntax of Atom's markup that is not escaped.
type inlineXHTML struct{}

func (inlineXHTML) edit(cell, _ string, edits []splice.Edit) (string, error) {
	if edited := splice.Apply(cell, edits); wellFormed(edited) {
		return edited, nil
	}
	return "", errors.New("it is XHTML, and its fixed form would not be well-formed XML")
}

func wellFormed(content string) bool {
	d := xml.NewDecoder(strings.NewReader("<_>" + content + "</_>"))
	for {
		if _, err := d.Token(); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}
