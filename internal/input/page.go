package input

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// IsPage reports whether src is a whole page and not a fragment. A page starts
// with a doctype or an html, head, title or body tag, after any comments, XML
// declaration, scripts, styles and metadata. Whatever it starts with, it is a
// page if it has a doctype and ends with </html>.
func IsPage(src string) bool {
	const end = "</html>"
	last := strings.TrimRightFunc(src, ascii.IsSpace[rune])
	if len(last) > len(end) && strings.EqualFold(last[len(last)-len(end):], end) && from(src, "<!doctype") != "" {
		return true
	}
	src = strings.TrimPrefix(src, textpos.BOM)
	for {
		src = strings.TrimLeftFunc(src, ascii.IsSpace[rune])
		switch {
		case strings.HasPrefix(src, "<!--"):
			_, src, _ = strings.Cut(src[2:], "-->")
		case opens(src, "<script"):
			src = from(src, "</script")
		case opens(src, "<style"):
			src = from(src, "</style")
		case strings.HasPrefix(src, "<?") || opens(src, "</script", "</style", "<meta", "<link", "<base"):
			_, src, _ = strings.Cut(src, ">")
		default:
			return opens(src, "<!doctype", "<html", "<head", "<title", "<body")
		}
	}
}

// from returns src from the first such tag on, or "".
func from(src, tag string) string {
	for src != "" && !opens(src, tag) {
		next := strings.IndexByte(src[1:], '<')
		if next < 0 {
			return ""
		}
		src = src[1+next:]
	}
	return src
}

func opens(src string, tags ...string) bool {
	for _, tag := range tags {
		if len(src) > len(tag) && ascii.LowerByte(src[1]) == tag[1] && strings.EqualFold(src[:len(tag)], tag) && strings.IndexByte(ascii.Whitespace+"/>", src[len(tag)]) >= 0 {
			return true
		}
	}
	return false
}
