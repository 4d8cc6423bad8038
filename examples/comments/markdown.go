package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/transform"
)

const (
	// maxMarkdown bounds the time that parsing Markdown can take.
	maxMarkdown = 16 << 10
	// maxHTML bounds what it grows into: each use of a reference link repeats its whole address.
	maxHTML = 256 << 10
)

// A refusal tells an author what to mend.
type refusal struct {
	status int
	advice string
}

func (r *refusal) Error() string { return r.advice }

func unusable(format string, args ...any) *refusal {
	return &refusal{http.StatusUnprocessableEntity, fmt.Sprintf(format, args...)}
}

// A converter turns Markdown into cleaned HTML.
type converter struct {
	markdown  goldmark.Markdown
	sanitizer *sanitize.Sanitizer
}

func newConverter() (*converter, error) {
	s, err := sanitize.New(sanitize.Config{
		Escape:     true,
		Limits:     limits.Limits{InputBytes: maxHTML, Depth: 50},
		Transforms: []transform.Transform{linkMentions},
	})
	// Raw HTML may pass through goldmark, because all that it writes is cleaned.
	md := goldmark.New(goldmark.WithParser(newParser()), goldmark.WithExtensions(extension.Strikethrough), goldmark.WithRendererOptions(html.WithUnsafe()))
	return &converter{md, s}, err
}

// convert returns the HTML to store, or a *refusal.
func (c *converter) convert(markdown string) (string, error) {
	if len(markdown) > maxMarkdown {
		advice := fmt.Sprintf("Your comment is %d KiB long, and the limit is %d KiB. Shorten it, or split it up.", (len(markdown)+1023)>>10, maxMarkdown>>10)
		return "", &refusal{http.StatusRequestEntityTooLarge, advice}
	}
	source := []byte(markdown)
	doc := c.markdown.Parser().Parse(text.NewReader(source))
	reveal(doc, source)
	rendered := cappedBuffer{limit: c.sanitizer.Limits().InputBytes}
	// A full buffer bounds memory but not time: goldmark renders on after a failed write.
	if linkBytes(doc) > rendered.limit {
		return "", unusable("Your comment repeats a long link too often. Use that reference fewer times, or shorten its address and title.")
	}
	err := c.markdown.Renderer().Render(&rendered, source, doc)
	if errors.Is(err, errFull) {
		return "", unusable("Your comment grows past %d KiB as HTML. Use fewer links and nested quotes.", maxHTML>>10)
	} else if err != nil {
		return "", err
	}
	cleaned, err := c.sanitizer.HTML(rendered.data.String())
	if limit, ok := errors.AsType[*limits.Error](err); ok {
		return "", explain(limit)
	}
	if err != nil {
		return "", err
	}
	words, err := c.sanitizer.Text(cleaned)
	if err == nil && !strings.ContainsFunc(words, isVisible) && !image.MatchString(cleaned) {
		return "", unusable("Your comment would show nothing. To show tags as text, put them in `backticks`.")
	}
	return cleaned, err
}

// image finds one in cleaned HTML, where each "<" starts a tag.
var image = regexp.MustCompile(`<img [^>]*src="`)

func isVisible(r rune) bool {
	return unicode.IsGraphic(r) && !unicode.In(r, unicode.Space, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// linkBytes returns the size of the address and title of every link and image in doc.
func linkBytes(doc ast.Node) (total int) {
	for _, n := range descendants(doc) {
		switch n := n.(type) {
		case *ast.Link:
			total += len(n.Destination) + len(n.Title)
		case *ast.Image:
			total += len(n.Destination) + len(n.Title)
		}
	}
	return total
}

// descendants returns a list, so that its user can replace nodes.
func descendants(doc ast.Node) (nodes []ast.Node) {
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

// explain leaves out the error's line and column, which are those of the HTML and not of what the author typed.
func explain(e *limits.Error) *refusal {
	switch e.Limit {
	case limits.Depth:
		return unusable("Your comment nests quotes, lists or tags more than %d deep. Flatten it, or close the tags that you open.", e.Value)
	case limits.Reconstruction:
		return unusable("Your comment leaves formatting tags open across many paragraphs. Close them.")
	}
	return unusable("Your comment makes too much HTML. Shorten it.")
}

var errFull = errors.New("the buffer is full")

// A cappedBuffer fails a write that would take it past its limit.
type cappedBuffer struct {
	data  bytes.Buffer
	limit int
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > b.limit {
		return 0, errFull
	}
	return b.data.Write(p)
}
