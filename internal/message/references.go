package message

import (
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/htmlsieve/htmlsieve/decode"
	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A reference is a cid: URL that loads an image.
type reference struct {
	// start and end are the URL's place in the source, or if inCSS that of its whole token.
	start, end int
	inCSS      bool
	// id is the Content-ID, in lower case.
	id string
}

// references returns those of src. Past a limit, which a sanitizer will report, some are missing.
func references(src string, l limits.Limits) []reference {
	var account budget.Budget
	account.Reset(l, src)
	f := finder{doc: tree.NewBuilder()}
	f.doc.Build(src, tree.Options{Context: "div", SelfClosing: true, Reporter: &f}, &account)
	for n := range f.doc.Elements {
		f.attributes(n)
		for id := n.First; id != 0 && n.Name == names.Style; id = f.doc.Nodes[id].Next {
			if text := &f.doc.Nodes[id]; text.Kind == tree.Text {
				f.style(f.value(text.Span, text.Context))
			}
		}
	}
	return f.found
}

// A finder collects the references of a tree.
type finder struct {
	doc          *tree.Builder
	tokens, urls css.Scanner
	found        []reference
}

// Repaired reads the tags, such as body and td, that count in a document or in another context.
func (f *finder) Repaired(kind tree.Repair, at *tree.Node) {
	if kind == tree.DocumentTag || kind == tree.StrayTag || kind == tree.IgnoredTag {
		f.attributes(at)
	}
}

func (f *finder) attributes(n *tree.Node) {
	for _, a := range f.doc.AttrsOf(n) {
		kind, use := floor.KindOf(n.NS, n.Name, a.Name)
		if use != urlcheck.Media {
			continue
		}
		switch v := f.value(a.Value, decode.Attribute); kind {
		case floor.URL:
			url := ascii.Trim(v.text)
			start := strings.Index(v.text, url)
			f.add(v, url, start, start+len(url), false)
		case floor.Srcset:
			for c := range urlcheck.Srcset(v.text) {
				f.add(v, c.URL, c.Offset, c.Offset+len(c.URL), false)
			}
		case floor.Declarations:
			f.style(v)
		}
	}
}

func (f *finder) style(v *value) {
	imageSet := false // in which a string is a URL
	for f.tokens.Start(v.text); f.tokens.Kind() != lex.ErrorToken; f.tokens.Next() {
		switch t := f.tokens.Token(); t.Kind {
		case lex.FunctionToken:
			imageSet = imageSet || strings.HasSuffix(ascii.Lower(t.Text), "image-set(")
		case lex.SemicolonToken, lex.RightBraceToken:
			imageSet = false
		case lex.StringToken:
			if imageSet {
				f.add(v, css.Unquote(t.Text), t.Start, t.End, true)
			}
		case lex.URLToken:
			for url := range f.urls.URLs(t.Text) {
				f.add(v, url, t.Start, t.End, true)
			}
		}
	}
}

// add notes a URL that stands from start to end of v.text, if its scheme is cid.
func (f *finder) add(v *value, url string, start, end int, inCSS bool) {
	if urlcheck.Scheme(url) == "cid" {
		_, id, _ := strings.Cut(ascii.Trim(url), ":")
		f.found = append(f.found, reference{v.seek(start), v.seek(end), inCSS, ascii.Lower(urlcheck.Unescape(id))})
	}
}

// A value is the decoded text of an attribute or a sheet, with a cursor that leads back to the source.
type value struct {
	text, source     string
	context          decode.Context
	inText, inSource int
}

func (f *finder) value(s tree.Span, context decode.Context) *value {
	source := f.doc.Source[:s.End]
	return &value{text: decode.String(context, source[s.Start:]), source: source, context: context, inSource: int(s.Start)}
}

// seek moves on to an offset in the text, and returns that in the source.
func (v *value) seek(offset int) int {
	for v.inText < offset {
		end := v.inSource + 1
		if ref, ok := decode.At(v.context, v.source, v.inSource); ok {
			end = ref.End()
		} else if strings.HasPrefix(v.source[v.inSource:], "\r\n") {
			end++
		}
		v.inText += len(decode.String(v.context, v.source[v.inSource:end]))
		v.inSource = end
	}
	return v.inSource
}
