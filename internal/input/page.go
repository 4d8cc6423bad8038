package input

import (
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/textpos"
)

// IsPage reports whether src is a whole page and not a fragment: whether, after
// any comments and XML declaration, it starts with a doctype or with an html,
// head or body tag.
func IsPage(src string) bool {
	src = strings.TrimPrefix(src, textpos.BOM)
	for {
		src = strings.TrimLeft(src, " \t\n\f\r")
		switch {
		case strings.HasPrefix(src, "<!--"):
			_, src, _ = strings.Cut(src[2:], "-->")
		case strings.HasPrefix(src, "<?"):
			_, src, _ = strings.Cut(src, ">")
		default:
			return opens(src, "<!doctype") || opens(src, "<html") || opens(src, "<head") || opens(src, "<body")
		}
	}
}

func opens(src, tag string) bool {
	return len(src) > len(tag) && strings.EqualFold(src[:len(tag)], tag) && strings.IndexByte(" \t\n\f\r/>", src[len(tag)]) >= 0
}
