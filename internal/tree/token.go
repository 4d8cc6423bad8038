package tree

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/limits"
)

type tokenKind uint8

const (
	textToken tokenKind = iota
	startTag
	endTag
	commentToken
	doctypeToken
	endOfFile
)

type token struct {
	Span
	attrs       Span
	name        names.Name
	kind        tokenKind
	selfClosing bool
	// literal marks markup that is read as text, and cdata the text of a
	// CDATA section. Neither has references.
	literal, cdata bool
}

func (t *token) node() Node {
	n := Node{Span: t.Span, Outer: t.End, Attrs: t.attrs, Name: t.name}
	switch t.kind {
	case textToken:
		n.Kind = Text
	case commentToken:
		n.Kind = Comment
	case doctypeToken:
		n.Kind = Doctype
	}
	return n
}

func (t *token) isStart(name names.Name) bool { return t.kind == startTag && t.name == name }
func (t *token) isEnd(name names.Name) bool   { return t.kind == endTag && t.name == name }

// readToken reads the next token into b.tok. It reports false if that stands for nothing.
func (b *Builder) readToken() bool {
	t := &b.tok
	if b.rawText {
		b.rawText = false
		length := len(b.Source) - b.source.pos
		if !b.plaintext {
			length = rawTextLength(b.Source[b.source.pos:], b.current().name.String())
		}
		*t = token{Span: b.source.take(length)}
		return length > 0
	}
	kind, span := b.source.next(b.stack.foreign)
	*t = token{Span: span}

	switch kind {
	case html.TextToken:
		if b.stack.foreign {
			b.unwrapCDATA()
		}
		return t.Start < t.End
	case html.StartTagToken:
		t.kind = startTag
		switch excess := b.scanStartTag(); {
		case excess != 0 && b.opts.Literal == nil:
			b.budget.Fail(limits.Attributes, int(excess))
			return false
		case excess != 0:
			b.report(ShownAsText)
			b.makeLiteral()
		case b.opts.Literal != nil && b.isLiteral():
			b.makeLiteral()
		}
		return true
	case html.EndTagToken:
		t.kind = endTag
		t.name, _ = b.tagName(t.Start + 2)
		if b.opts.Literal == nil {
			return true
		}
	case html.CommentToken:
		t.kind = commentToken
	case html.DoctypeToken:
		t.kind = doctypeToken
	default:
		return b.readEnd()
	}
	switch text := b.Source[t.Start:t.End]; {
	case b.opts.Literal != nil && b.mode != inText && b.isLiteral():
		b.makeLiteral()
	case t.kind != commentToken:
	case text == "</>":
		b.report(IgnoredTag)
		return false
	case int(t.End) == len(b.Source) && !commentIsClosed(text):
		b.report(CutOffComment)
	}
	return true
}

// readEnd handles the end of the input, and any tag that it cut off.
func (b *Builder) readEnd() bool {
	t := &b.tok
	if t.Start < t.End && b.budget.OK() {
		if t.kind = endTag; b.opts.Reporter != nil && b.Source[t.Start+1] != '/' {
			t.kind = startTag
			b.scanStartTag()
		}
		if b.opts.Literal != nil && b.mode != inText {
			b.report(ShownAsText)
			b.makeLiteral()
			return true
		}
		b.report(CutOffTag)
	}
	*t = token{kind: endOfFile, Span: Span{t.End, t.End}}
	return true
}

func (b *Builder) isLiteral() bool {
	b.fault = b.tok.node()
	if b.tok.kind == startTag {
		b.fault.NS = b.namespaceOfTag()
	}
	return b.opts.Literal.IsLiteral(&b.fault)
}

// makeLiteral turns the current token into the text that was typed.
func (b *Builder) makeLiteral() {
	t := &b.tok
	if t.kind != commentToken {
		if inner := innerTag(b.Source, t.Span); inner != 0 {
			t.End = inner
			b.source.pos = int(inner)
		}
	}
	t.kind, t.name, t.literal, t.selfClosing = textToken, names.None, true, false
}

func (b *Builder) unwrapCDATA() {
	t := &b.tok
	if text, ok := strings.CutPrefix(b.Source[t.Start:t.End], "<![CDATA["); ok {
		t.Start = t.End - int32(len(text))
		t.End = t.Start + int32(len(strings.TrimSuffix(text, "]]>")))
		t.cdata = true
	}
}

// hasTooManyAttrs refuses a huge tag before the tokenizer has indexed all of it.
func (b *Builder) hasTooManyAttrs(start int) bool {
	if b.opts.Literal != nil {
		return false
	}
	if excess := excessAttr(b.Source, start, b.budget.Limits.Attributes); excess != 0 {
		b.budget.Fail(limits.Attributes, excess)
	}
	return !b.budget.OK()
}

// spaceAt returns the whitespace character at offset i of the current text,
// which may be written as a reference, and the offset after it; or 0.
func (b *Builder) spaceAt(i int32) (byte, int32) {
	s := b.Source[:b.tok.End]
	switch c := s[i]; {
	case c == '\r' && strings.HasPrefix(s[i:], "\r\n"):
		return '\n', i + 2
	case c == '\r':
		return '\n', i + 1
	case class[c]&space != 0:
		return c, i + 1
	case c == '&' && !b.tok.literal && !b.tok.cdata:
		if ref, ok := decode.At(decode.BodyText, s, int(i)); ok && ref.Runes[0] < 0x80 && class[ref.Runes[0]]&space != 0 {
			return byte(ref.Runes[0]), int32(ref.End())
		}
	}
	return 0, i
}

// endOfSpace returns the end of the whitespace at offset i of the current text.
func (b *Builder) endOfSpace(i int32) int32 {
	for i < b.tok.End {
		if class[b.Source[i]]&space != 0 {
			i++
			continue
		}
		c, next := b.spaceAt(i)
		if c == 0 {
			break
		}
		i = next
	}
	return i
}

// isBlank reports whether the current text holds only whitespace and NUL.
func (b *Builder) isBlank() bool {
	for i := b.endOfSpace(b.tok.Start); i < b.tok.End; i = b.endOfSpace(i + 1) {
		if b.Source[i] != 0 {
			return false
		}
	}
	return true
}

// takeSpace cuts the leading whitespace off the current text and hands it to
// use, if that is not nil. It reports whether nothing is left.
func (b *Builder) takeSpace(use func(*Builder) result) bool {
	t := &b.tok
	mid, end := b.endOfSpace(t.Start), t.End
	if mid > t.Start && use != nil {
		t.End = mid
		use(b)
	}
	t.Start, t.End = mid, end
	return mid == end
}
