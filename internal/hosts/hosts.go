// Package hosts lists the hosts that a document loads from or links to, whatever a policy would keep.
package hosts

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/budget"
	"github.com/htmlsieve/htmlsieve/internal/css"
	"github.com/htmlsieve/htmlsieve/internal/floor"
	"github.com/htmlsieve/htmlsieve/internal/names"
	"github.com/htmlsieve/htmlsieve/internal/tree"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// A Ref is one URL's host, and what a browser does with it.
type Ref struct {
	Host string
	Use  Use
}

// maxNesting is how many levels of srcdoc are read. Each reads its bytes again.
const maxNesting = 4

// A Finder serves one source at a time, and keeps its memory for the next. A nil Finder finds nothing.
type Finder struct {
	// refs have no Host for a relative URL, since a base may follow.
	refs []Ref
	base string
	// seen holds the offsets of the tags that gave something.
	seen map[int32]bool
	// srcdocs wait to be parsed.
	srcdocs []string
	css     css.Scanner
}

// Size returns roughly how many bytes f holds on to.
func (f *Finder) Size() int { return 24 * cap(f.refs) }

// Tag adds the URLs of a start tag, or a style element, unless another parse of the source has shown it.
func (f *Finder) Tag(doc *tree.Document, n *tree.Node) {
	if f == nil || f.seen[n.Start] {
		return
	}
	before := len(f.refs) + len(f.srcdocs)
	f.element(doc, n)
	if len(f.refs)+len(f.srcdocs) > before {
		if f.seen == nil {
			f.seen = map[int32]bool{}
		}
		f.seen[n.Start] = true
	}
}

// Add adds the host of a URL.
func (f *Finder) Add(host string, use Use) {
	if f != nil {
		f.refs = append(f.refs, Ref{host, use})
	}
}

// Finish yields each host and use with its number of URLs, ordered by host, and empties f.
func (f *Finder) Finish(bounds limits.Limits, yield func(ref Ref, urls int)) {
	f.readSrcdocs(bounds)
	for i := range f.refs {
		f.refs[i].Host = cmp.Or(f.refs[i].Host, f.base)
	}
	slices.SortFunc(f.refs, func(a, b Ref) int { return cmp.Or(strings.Compare(a.Host, b.Host), cmp.Compare(a.Use, b.Use)) })
	start := 0
	for i, ref := range f.refs {
		if i+1 < len(f.refs) && f.refs[i+1] == ref {
			continue
		} else if ref.Host != "" {
			yield(ref, i+1-start)
		}
		start = i + 1
	}
	if len(f.seen) > 64 {
		f.seen = nil // A map never shrinks, and every later source would pay for clearing it.
	}
	clear(f.seen)
	clear(f.refs)
	f.refs, f.base, f.srcdocs = f.refs[:0], "", nil
}

func (f *Finder) readSrcdocs(bounds limits.Limits) {
	for depth := 0; depth < maxNesting && len(f.srcdocs) > 0; depth++ {
		builder, account, sources := tree.NewBuilder(), new(budget.Budget), f.srcdocs
		f.srcdocs = nil
		account.Reset(bounds, strings.Join(sources, "")) // Many small documents may cost no more than one.
		for _, src := range sources {
			builder.Build(src, tree.Options{NoScripting: true}, account)
			for n := range builder.Elements {
				f.element(&builder.Document, n)
			}
			builder.Release()
		}
	}
}

func (f *Finder) element(doc *tree.Document, n *tree.Node) {
	attrs := doc.AttrsOf(n)
	for i := range attrs {
		f.attribute(doc, n, &attrs[i])
	}
	for id := n.First; id != 0 && n.Name == names.Style; id = doc.Nodes[id].Next {
		if text := &doc.Nodes[id]; text.IsText() {
			f.style(doc.Text(text))
		}
	}
}

func (f *Finder) attribute(doc *tree.Document, n *tree.Node, a *tree.Attr) {
	switch kind, use := floor.KindOf(n.NS, n.Name, a.Name); {
	case a.Name == names.Href && n.HTMLName() == names.Base:
		if host, _ := hostOf(doc.Value(a)); host != "" {
			f.base = cmp.Or(f.base, host)
			f.Add(host, Redirect)
		}
	case kind == floor.URL, kind == floor.LocalURL:
		f.url(doc.Value(a), useOf(doc, n, a.Name, use))
	case kind == floor.URLList:
		for _, url := range ascii.Fields(doc.Value(a)) {
			f.url(url, useOf(doc, n, a.Name, use))
		}
	case kind == floor.Srcset:
		for candidate := range urlcheck.Srcset(doc.Value(a)) {
			f.url(candidate.URL, Media)
		}
	case kind == floor.Declarations, kind == floor.Paint:
		f.style(doc.Value(a))
	case a.Name == names.Srcdoc:
		f.srcdocs = append(f.srcdocs, doc.Value(a))
	case a.Name == names.Content && n.Name == names.Meta && doc.Keyword(n, names.HttpEquiv) == "refresh":
		f.url(refreshURL(doc.Value(a)), Redirect)
	case a.Name == names.Value && n.Name == names.Param && slices.Contains(pluginSources, doc.Keyword(n, names.NameAttr)):
		f.url(doc.Value(a), Frame)
	}
}

// pluginSources are the names of the parameters from which plug-ins load.
var pluginSources = []string{"movie", "src", "url", "data", "code"}

func (f *Finder) style(text string) {
	for url, imported := range f.css.URLs(text) {
		if imported {
			f.url(url, Style)
		} else {
			f.url(url, Media)
		}
	}
}

func (f *Finder) url(raw string, use Use) {
	if host, relative := hostOf(raw); host != "" || relative {
		f.Add(host, use)
	}
}

// plainPage is a page on which "https:a.example" names a host.
var plainPage, _ = urlcheck.Parse("http://localhost/")

// hostOf returns the host that a browser would connect to, or else whether the URL leads to the base's.
func hostOf(raw string) (host string, relative bool) {
	switch urlcheck.Scheme(raw) {
	case "", "https", "http", "wss", "ws", "ftp", "file":
	default:
		return "", false // "javascript://a.example/" leads to no host.
	}
	u, err := urlcheck.Parse(raw)
	if errors.Is(err, urlcheck.Ambiguous) && urlcheck.Scheme(raw) == "https" {
		u, err = plainPage.Parse(raw)
	}
	return u.Host(), err == nil && !u.IsAbsolute() && !u.HasHost() && u.Path()+u.Query() != ""
}

// refreshURL follows https://html.spec.whatwg.org/#shared-declarative-refresh-steps.
func refreshURL(content string) string {
	url := strings.TrimLeft(content, ascii.Whitespace+"0123456789.;,")
	if name, value, ok := strings.Cut(url, "="); ok && ascii.Lower(ascii.Trim(name)) == "url" {
		url = ascii.Trim(value)
	}
	if url != "" && (url[0] == '"' || url[0] == '\'') {
		url, _, _ = strings.Cut(url[1:], url[:1])
	}
	return url
}
