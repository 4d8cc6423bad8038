package main

// People write about tags, and type things that Markdown happens to hide. The
// sanitizer's Escape shows the tags that the policy does not allow. This file
// keeps the other words that would vanish.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// newParser returns a CommonMark parser that reads a tag as text if nothing closes it.
func newParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, b := range blocks {
		if p := b.Value.(parser.BlockParser); slices.Contains(p.Trigger(), '<') {
			blocks[i].Value = closedBlocks{p}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(mentionedTags{}, 350)), // after autolinks, before raw HTML
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
}

var (
	tagStart    = regexp.MustCompile(`<(/?)([a-zA-Z][a-zA-Z0-9-]*)`)
	mentionsKey = parser.NewContextKey()
)

// isMention reports whether a tag at the offset is a word, as in "the <b> tag".
func isMention(source []byte, offset int, pc parser.Context) bool {
	return pc.ComputeIfAbsent(mentionsKey, func() any { return findMentions(source) }).(map[int]bool)[offset]
}

// findMentions returns the offsets of the tags that have no partner, and of the
// void ones that stand between spaces.
func findMentions(source []byte) map[int]bool {
	mentions, open := map[int]bool{}, map[string][]int{}
	for _, m := range tagStart.FindAllSubmatchIndex(source, -1) {
		start, end, isEndTag := m[0], m[1], m[3] > m[2]
		switch name := strings.ToLower(string(source[m[4]:m[5]])); {
		case name == "br" || name == "hr" || name == "img" || name == "wbr":
			mentions[start] = bytes.HasSuffix(source[:start], []byte(" ")) && bytes.HasPrefix(source[end:], []byte("> "))
		case !isEndTag:
			mentions[start], open[name] = true, append(open[name], start)
		case len(open[name]) > 0:
			last := len(open[name]) - 1
			mentions[open[name][last]], open[name] = false, open[name][:last]
		default:
			mentions[start] = true
		}
	}
	return mentions
}

// closedBlocks keeps a mention at the start of a line from opening an HTML block.
type closedBlocks struct{ parser.BlockParser }

func (p closedBlocks) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := r.PeekLine()
	if isMention(r.Source(), line.TrimLeftSpace(r.Source()).Start, pc) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, pc)
}

// mentionedTags reads the "<" of a mention as text.
type mentionedTags struct{}

func (mentionedTags) Trigger() []byte { return []byte{'<'} }

func (mentionedTags) Parse(_ ast.Node, r text.Reader, pc parser.Context) ast.Node {
	_, rest := r.PeekLine()
	if !isMention(r.Source(), rest.Start, pc) {
		return nil
	}
	r.Advance(1)
	return ast.NewTextSegment(rest.WithStop(rest.Start + 1))
}

// reveal makes text of what Markdown would not render: "[update]: fixed", which
// defines a link that nothing uses, and code on the line that opens a fence.
func reveal(doc ast.Node, source []byte) {
	var definitions []*ast.LinkReferenceDefinition
	used := map[string]bool{}
	use := func(r *ast.ReferenceLink) {
		if r != nil {
			used[util.ToLinkReference(r.Value)] = true
		}
	}
	for _, n := range descendants(doc) {
		switch n := n.(type) {
		case *ast.Link:
			use(n.Reference)
		case *ast.Image:
			use(n.Reference)
		case *ast.LinkReferenceDefinition:
			definitions = append(definitions, n)
		case *ast.FencedCodeBlock:
			if n.Info != nil && (n.Lines().Len() == 0 || len(n.Language(source)) < n.Info.Segment.Len()) {
				code, first := ast.NewCodeBlock(), n.Info.Segment
				first.ForceNewline = true
				code.Lines().Append(first)
				code.Lines().AppendAll(n.Lines().Sliced(0, n.Lines().Len()))
				n.Parent().ReplaceChild(n.Parent(), n, code)
			}
		}
	}
	for _, d := range definitions {
		// Of two with one label, only the first is used.
		if label := util.ToLinkReference(d.Label); used[label] {
			delete(used, label)
			continue
		}
		p := ast.NewParagraph()
		p.AppendChild(p, ast.NewString(d.Lines().Value(source)))
		d.Parent().ReplaceChild(d.Parent(), d, p)
	}
}
