package tree

import (
	"iter"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// The tokenizer finds where a tag ends, but tells neither where its
// attributes are nor which it dropped. This file reads them from the source.

const (
	space = 1 << iota
	endsTagName
	endsAttrName
	endsValue
)

const endsAll = space | endsTagName | endsAttrName | endsValue

var class = [256]uint8{
	' ': endsAll, '\t': endsAll, '\n': endsAll, '\r': endsAll, '\f': endsAll,
	'/': endsTagName | endsAttrName,
	'>': endsTagName | endsAttrName | endsValue,
	'=': endsAttrName,
}

// until returns the index of the first byte of s, from i, in the class stop.
func until(s string, i int, stop uint8) int {
	for i < len(s) && class[s[i]]&stop == 0 {
		i++
	}
	return i
}

// scanName returns the end and the tail of the name at s[i], whose first byte is never a stop.
func scanName(s string, i int, stop uint8) (int, names.Tail) {
	tail := names.Tail(s[i])
	for i++; i < len(s) && class[s[i]]&stop == 0; i++ {
		tail = tail.Add(s[i])
	}
	return i, tail
}

// tagName reads the name of a tag at offset start, and returns it and its end.
func (b *Builder) tagName(start int32) (names.Name, int) {
	end, tail := scanName(b.Source, int(start), endsTagName)
	return b.Names.InternScanned(b.Source[start:end], tail), end
}

func skipSpace(s string, i int) int {
	for i < len(s) && class[s[i]]&space != 0 {
		i++
	}
	return i
}

// nextAttr reads the attribute at or after s[i] into a, all but its Name,
// and returns the name as written and its tail. That is "" if the tag has no more.
func nextAttr(s string, i int, a *Attr) (string, names.Tail) {
	for i < len(s) && (class[s[i]]&space != 0 || s[i] == '/') {
		i++
	}
	if i == len(s) || s[i] == '>' {
		return "", 0
	}
	nameEnd, tail := scanName(s, i, endsAttrName)
	start, end, next := nameEnd, nameEnd, nameEnd
	if j := skipSpace(s, nameEnd); j < len(s) && s[j] == '=' {
		start = skipSpace(s, j+1)
		if start < len(s) && (s[start] == '"' || s[start] == '\'') {
			start++
			end, next = len(s), len(s)
			if n := strings.IndexByte(s[start:], s[start-1]); n >= 0 {
				end, next = start+n, start+n+1
			}
		} else {
			end = until(s, start, endsValue)
			next = end
		}
	}
	a.Span, a.Value = Span{int32(i), int32(next)}, Span{int32(start), int32(end)}
	return s[i:nameEnd], tail
}

// attrsOf yields the attributes, without names, of the tag at s[start].
func attrsOf(s string, start int) iter.Seq[Attr] {
	return func(yield func(Attr) bool) {
		var a Attr
		for i := until(s, start+2, endsTagName); ; i = int(a.End) {
			if name, _ := nextAttr(s, i, &a); name == "" || !yield(a) {
				return
			}
		}
	}
}

// HasValue reports whether a is written with an equals sign.
func (d *Document) HasValue(a *Attr) bool {
	return strings.IndexByte(d.Source[a.Start+1:a.Value.Start], '=') >= 0
}

// scanStartTag reads the name and attributes of the current token. It returns
// the offset of the first attribute past the limit, or 0.
func (b *Builder) scanStartTag() int32 {
	t := &b.tok
	s := b.Source[:t.End]
	var i int
	t.name, i = b.tagName(t.Start + 1)
	t.attrs = Span{int32(len(b.Attrs)), int32(len(b.Attrs))}
	if i == len(s)-1 {
		return 0
	}
	b.tags++
	var a Attr
	for count := 0; ; count++ {
		name, tail := nextAttr(s, i, &a)
		if name == "" {
			break
		}
		if count == b.budget.Limits.Attributes {
			return a.Start
		}
		i = int(a.End)
		a.Name = b.Names.InternScanned(name, tail)
		for int(a.Name) >= len(b.lastTag) {
			b.lastTag = append(b.lastTag, 0)
		}
		if b.lastTag[a.Name] == b.tags {
			b.reportAt(DuplicateAttribute, Node{Span: a.Span, Name: a.Name})
			continue
		}
		b.lastTag[a.Name] = b.tags
		if len(b.Attrs) == cap(b.Attrs) {
			b.Attrs = grown(b, b.Attrs)
		}
		b.Attrs = append(b.Attrs, a)
	}
	t.attrs.End = int32(len(b.Attrs))
	t.selfClosing = i < len(s)-1 && s[len(s)-2] == '/'
	return 0
}

// excessAttr returns the offset of the first attribute past limit in the
// start tag at s[start], or 0.
func excessAttr(s string, start, limit int) int {
	if !isLetter(s[start+1]) {
		return 0
	}
	for a := range attrsOf(s, start) {
		if limit--; limit < 0 {
			return int(a.Start)
		}
	}
	return 0
}

// innerTag returns the offset of a tag that the token at span swallowed, as
// "<n and</p>" does, or 0. Only the last "<" counts, so that tokenizing again
// from there reads no byte more than twice.
func innerTag(s string, span Span) int32 {
	s = s[:span.End]
	last := span.Start + int32(strings.LastIndexByte(s[span.Start:], '<'))
	if last == span.Start {
		return 0
	}
	for a := range attrsOf(s, int(span.Start)) {
		if quoted := a.Value.End < a.End; quoted && a.Value.Start <= last && last < a.Value.End {
			return 0
		}
	}
	return last
}

// grown returns a copy of s with room for more. It guesses the final size from the
// share of the source that has been read, where append would copy a long
// slice five times over.
func grown[T any](b *Builder, s []T) []T {
	n := len(s)
	guess := int(int64(n) * int64(len(b.Source)) / int64(b.tok.End+1))
	guess = min(guess+guess/8, 16*n, b.budget.Limits.Nodes+2)
	return append(make([]T, 0, max(guess, n+n/2)+64), s...)
}

// EndTag returns the span of the end tag of n, which is empty if it has none.
func (d *Document) EndTag(n *Node) Span {
	content := d.Source[n.End:max(n.End, n.Outer)]
	// No end tag of any use is longer, and the search must not be.
	from := max(0, len(content)-256)
	if i := strings.LastIndex(content[from:], "</"); i >= 0 && isEndTag(content[from+i:], d.Name(n.Name)) &&
		strings.IndexByte(content[from+i:], '>') == len(content)-from-i-1 {
		return Span{n.End + int32(from+i), n.Outer}
	}
	return Span{n.Outer, n.Outer}
}

// Duplicates yields the attributes, without names, that the start tag at s[start] repeats.
func Duplicates(s string, start int) iter.Seq[Attr] {
	return func(yield func(Attr) bool) {
		seen := make(map[string]bool)
		for a := range attrsOf(s, start) {
			name := normalizeName(s[a.Start:until(s, int(a.Start)+1, endsAttrName)])
			if seen[name] && !yield(a) {
				return
			}
			seen[name] = true
		}
	}
}
