package tree

import (
	"strings"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// Options say how to parse.
type Options struct {
	// Context is the lower-case name of the element that a fragment is parsed
	// in, and ContextNS its namespace. Without one, the source is a document.
	Context   string
	ContextNS names.Namespace
	// Start is the offset in the source at which parsing starts.
	Start int
	// NoScripting parses noscript as a browser with scripting off does.
	NoScripting bool
	// SelfClosing lets "/>" close a raw-text element that has no end tag after it,
	// where a browser would take all the rest for its text.
	SelfClosing bool
	Reporter    Reporter
	Literal     LiteralJudge
}

// A LiteralJudge says which tags, comments and doctypes are to be read as the
// text that was typed. A tag that is cut off or has too many attributes always is.
type LiteralJudge interface {
	IsLiteral(markup *Node) bool
}

// A Builder builds one tree at a time, and keeps its memory for the next.
// It must not be copied.
type Builder struct {
	Document

	opts   Options
	budget *budget.Budget
	source source
	tok    token
	fault  Node

	stack      stack
	formatting []formatted
	listed     [names.Known]int32 // how many entries of formatting have each name
	templates  []mode
	pending    []token      // the text of the "in table text" mode
	lifted     []ID         // entries taken off the stack to change one below them
	endless    []names.Name // raw-text elements whose end tag is known not to follow
	merged     merger
	context    Node
	head, form ID
	maxOpen    int

	// tags counts start tags, and lastTag holds for each attribute name the
	// last one that had it.
	tags    uint64
	lastTag []uint64

	mode, originalMode mode
	quirks             bool
	framesetOK, foster bool
	rawText, plaintext bool
	skipNewline, gap   bool
	sawDoctype         bool
}

// NewBuilder returns a Builder.
func NewBuilder() *Builder {
	b := new(Builder)
	b.Names.Normalize = normalizeName
	b.source.tooCostly = b.hasTooManyAttrs
	return b
}

// Build parses src into b.Document, which is valid until Release. It stops
// when the budget fails; the tree is then incomplete.
func (b *Builder) Build(src string, opts Options, account *budget.Budget) {
	b.Source, b.ValidUTF8 = src, utf8.ValidString(src[opts.Start:])
	b.onlyReferences = b.ValidUTF8 && strings.IndexByte(src[opts.Start:], '\r') < 0 && strings.IndexByte(src[opts.Start:], 0) < 0
	b.opts, b.budget = opts, account
	b.Nodes = append(b.Nodes[:0], Node{}, Node{Name: names.HTML, Flags: Implied})
	b.Attrs, b.BodyTag, b.Base, b.HasMath, b.Quirks, b.sawDoctype = b.Attrs[:0], Node{}, 0, false, false, false
	b.endless = b.endless[:0]
	b.head, b.form, b.mode, b.maxOpen = 0, 0, initial, account.Limits.Depth
	b.Fragment, b.framesetOK = opts.Context != "", opts.Context == ""
	b.quirks, b.foster, b.rawText, b.plaintext, b.skipNewline, b.gap = false, false, false, false, false, false
	b.source.src, b.source.pos = src, max(opts.Start, len(src)-len(strings.TrimPrefix(src, textpos.BOM)))
	if b.Fragment {
		b.startFragment()
	}

	for b.budget.OK() {
		if !b.readToken() {
			continue
		}
		if b.skipNewline && !b.dropNewline() {
			continue
		}
		for b.dispatch() == reprocess && b.budget.OK() {
			continue
		}
		if b.tok.kind == endOfFile {
			b.merged.finish(&b.Document)
			return
		}
	}
}

// Release drops every reference to the source. It must be called between builds.
func (b *Builder) Release() {
	for b.stack.len() > 0 {
		b.stack.pop(b.Nodes)
	}
	for len(b.formatting) > 0 {
		b.unlist(len(b.formatting) - 1)
	}
	b.stack.foreign = false
	b.templates, b.pending = b.templates[:0], b.pending[:0]
	b.Source, b.opts, b.merged = "", Options{}, merger{}
	clear(b.made)
	b.source.src, b.made = "", b.made[:0]
	b.Names.Reset()
}

// startFragment follows https://html.spec.whatwg.org/#parsing-html-fragments.
func (b *Builder) startFragment() {
	b.context = Node{Name: b.Names.Intern(b.opts.Context), NS: b.opts.ContextNS}
	if b.context.NS == names.InSVG && b.context.Name.HoldsHTML() {
		b.context.Flags |= integration
	}
	b.maxOpen++
	b.push(Root)
	if b.contextIs(names.Template) {
		b.templates = append(b.templates, inTemplate)
	}
	if b.contextIs(names.Form) {
		b.form = Root
	}
	b.resetMode()
	if name := b.context.Name; b.contextIs(name) && b.isRawText(name) {
		// No end tag can match, so all of the source is one text.
		b.tok = token{Span: b.source.take(len(b.Source) - b.source.pos)}
		if b.tok.Start < b.tok.End {
			b.insertTextAs(rawContext(name))
		}
	}
}

func (b *Builder) contextIs(name names.Name) bool {
	return b.Fragment && b.context.NS == names.InHTML && b.context.Name == name
}

func (b *Builder) isRawText(name names.Name) bool {
	return name.In(names.RawText) && (name != names.Noscript || !b.opts.NoScripting)
}

// dropNewline drops the newline after <pre>, <listing> or <textarea>, and
// reports whether any of the token is left.
func (b *Builder) dropNewline() bool {
	b.skipNewline = false
	t := &b.tok
	if t.kind != textToken {
		return true
	}
	if c, next := b.spaceAt(t.Start); c == '\n' {
		t.Start = next
	}
	return t.Start < t.End
}

// InHead reports whether the builder has yet to leave the head of a document.
func (b *Builder) InHead() bool { return b.mode <= inHead }

// LeftOpen reports whether the end of a fragment found an element open.
func (b *Builder) LeftOpen() bool { return b.stack.len() > 1 }

// InTable reports whether a table part has a place where the builder is.
func (b *Builder) InTable() bool { return inTable <= b.mode && b.mode <= inCell }

// Size returns roughly how many bytes b holds on to.
func (b *Builder) Size() int {
	return 56*cap(b.Nodes) + 20*cap(b.Attrs) + 32*(cap(b.stack.entries)+cap(b.formatting)+cap(b.pending)+cap(b.lastTag))
}
