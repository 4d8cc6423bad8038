package report

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

// maxNesting is the most times that a byte is hashed.
const maxNesting = 8

// A fingerprinter identifies the findings of a record, taken in order, by all
// that they mark. One that lies inside many others is known by the innermost of
// those, which covers it too, or deep nesting would cost the square of its size.
type fingerprinter struct {
	src  string
	open []hashedSpan
}

type hashedSpan struct {
	start, end int
	sum        string
}

func (p *fingerprinter) next(src string, f *sanitize.Finding) string {
	if src != p.src {
		p.open = nil
	}
	p.src, p.open = src, slices.DeleteFunc(p.open, func(s hashedSpan) bool { return f.Start < s.start || f.End > s.end })
	if len(p.open) == maxNesting {
		return spanFingerprint(p.open[maxNesting-1].sum, f)
	}
	sum := spanFingerprint(marked(src, f), f)
	p.open = append(p.open, hashedSpan{f.Start, f.End, sum})
	return sum
}

func spanFingerprint(text string, f *sanitize.Finding) string {
	const step = 4096
	h, data := sha256.New(), appendKind(make([]byte, 0, 256), f)
	for rest := text; ; data = data[:0] {
		n := min(len(rest), step)
		data, rest = appendVisible(data, rest[:n]), rest[n:]
		if h.Write(data); rest == "" {
			return hex.EncodeToString(h.Sum(data[:0])[:16])
		}
	}
}

// fingerprint is that of version 1. It takes the start of what a finding marks:
// of an element only the start tag, and of a script also the code.
func fingerprint(src string, f *sanitize.Finding) string {
	const hashedBytes, readBytes = 4096, 16 * 4096
	text := marked(src, f)
	text = text[:min(len(text), readBytes)]
	if f.Attribute == "" && f.Element != "" {
		text = startTag(text)
	}
	if f.Rule == "script-element" {
		end := len(text)
		text = src[min(f.Start, len(src)):]
		for end < min(len(text), readBytes) && (text[end] != '<' || !strings.EqualFold(text[end:min(len(text), end+len("</script"))], "</script")) {
			end++
		}
		text = text[:end]
	}
	data := appendKind(make([]byte, 0, 256), f)
	for len(data) < hashedBytes && text != "" {
		n := min(len(text), hashedBytes-len(data))
		data, text = appendVisible(data, text[:n]), text[n:]
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func marked(src string, f *sanitize.Finding) string {
	return src[min(f.Start, len(src)):min(f.End, len(src))]
}

// startTag returns the start tag that text begins with, or else text.
func startTag(text string) string {
	if strings.IndexByte(text, '>') == len(text)-1 {
		return text
	}
	z := html.NewTokenizer(strings.NewReader(text))
	if kind := z.Next(); kind == html.StartTagToken || kind == html.SelfClosingTagToken {
		return text[:len(z.Raw())]
	}
	return text
}

func appendKind(data []byte, f *sanitize.Finding) []byte {
	return appendAll(data, f.Rule, "\x00", f.Element, "\x00", f.Attribute, "\x00")
}

// appendVisible leaves out white space, so that a change of indentation or line ends makes nothing new.
func appendVisible(data []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			data = append(data, c)
		}
	}
	return data
}
