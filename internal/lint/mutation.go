package lint

import (
	"regexp"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/diag"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
)

// Markup can hide in an attribute, a comment or raw text, and come to life
// when some program parses the input and writes it out again.

var scriptTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<script|<[a-z][^<>]*(?:[\s/"']on[a-z]+\s*=|javascript:)`)
})

// hiddenScript reports a tag with script in the source at span.
func (l *Linter) hiddenScript(place Place, span tree.Span) {
	raw := l.doc.Source[span.Start:span.End]
	if strings.IndexByte(raw, '<') < 0 {
		return
	}
	if at := scriptTag().FindStringIndex(raw); at != nil {
		l.Note(diag.HiddenScript, place, tree.Span{Start: span.Start + int32(at[0]), End: span.Start + int32(at[1])})
	}
}

// findHiddenScript looks in the places where ordinary pages have no reason to
// hold such a tag. They often have one in a script, a noscript, a textarea, a
// template attribute or a comment, so those count only in foreign content or a
// select, where parsers differ, or after text that would end their container.
func (l *Linter) findHiddenScript() {
	for i := range l.doc.Attrs {
		a := &l.doc.Attrs[i]
		if a.Value.End-a.Value.Start > int32(len("<script")) && endsContainer(l.doc.Source[a.Value.Start:a.Value.End]) {
			l.hiddenScript(Place{Attr: a}, a.Value)
		}
	}
	for i := int(tree.Root) + 1; i < len(l.doc.Nodes); i++ {
		n := &l.doc.Nodes[i]
		switch parent := &l.doc.Nodes[n.Parent]; {
		case n.Kind == tree.Comment:
			if body := (tree.Span{Start: n.Start + 1, End: n.End - 1}); body.Start < body.End &&
				(parent.NS != names.InHTML || endsContainer(l.doc.Source[body.Start:body.End])) {
				l.hiddenScript(Place{Element: n}, body)
			}
		case n.Kind != tree.Text || parent.NS == names.InHTML && !parent.Name.In(names.RawText) || parent.Name == names.Script:
		case parent.Name != names.Noscript && parent.Name != names.Textarea && parent.Name != names.Xmp && parent.Name != names.Title,
			l.isNearForeignOrSelect(parent):
			l.hiddenScript(Place{Element: n}, n.Span)
		}
	}
}

func (l *Linter) isNearForeignOrSelect(n *tree.Node) bool {
	for i := 0; i < 8 && n.NS == names.InHTML && n.Name != names.Select; i++ {
		n = &l.doc.Nodes[n.Parent]
	}
	return n.NS != names.InHTML || n.Name == names.Select
}

// endsContainer reports whether s holds the end of a comment or of a raw-text element other than script.
func endsContainer(s string) bool {
	if strings.IndexByte(s, '<') < 0 {
		return false
	}
	for rest, ok := s, true; ok; {
		if _, rest, ok = strings.Cut(rest, "</"); ok {
			end := strings.IndexAny(rest[:min(len(rest), len("plaintext>"))], "> /")
			if name := names.Lookup(ascii.Lower(rest[:max(end, 0)])); name.In(names.RawText) && name != names.Script && name != names.Iframe {
				return true
			}
		}
	}
	return strings.Contains(s, "-->") || strings.Contains(s, "]]>")
}
