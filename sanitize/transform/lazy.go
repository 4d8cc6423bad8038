package transform

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/urlcheck"
)

// These are where scripts that load images late keep the real values, the best first.
var (
	lazySrc    = strings.Fields("data-src data-lazy-src data-original data-original-src data-lazy data-lazyload data-echo data-actualsrc data-hi-res-src data-url")
	lazySrcset = strings.Fields("data-srcset data-lazy-srcset data-original-set")
)

// LazyImages shows the images that a page would have loaded by script: from
// data-src, data-srcset and the like, and from noscript, each once.
func LazyImages() Transform {
	return Transform{Elements: []string{"img", "source", "noscript"}, Element: func(e Element) error {
		if e.Name() == "noscript" {
			showNoscriptImages(e)
			return nil
		}
		promote(e, lazySrc, "src")
		promote(e, lazySrcset, "srcset")
		return nil
	}}
}

// promote moves the best of the attributes to another. None stays to be promoted the next time.
func promote(e Element, from []string, to string) {
	best := lazyAttr(e, from)
	if best == "" {
		return
	}
	e.RenameAttr(best, to)
	for _, name := range from {
		e.RemoveAttr(name)
	}
}

// lazyAttr returns the first of the attributes that holds more than a placeholder, or "".
func lazyAttr(e Element, names []string) string {
	best := len(names)
	for name, value := range e.Attrs() {
		// Some of these names also hold switches, and the page that an image links to.
		if i := slices.Index(names, name); i >= 0 && !isPlaceholder(value) && strings.ContainsAny(value, "./") && (name != "data-url" || hasOnlyPlaceholder(e)) {
			best = min(best, i)
		}
	}
	if best == len(names) {
		return ""
	}
	return names[best]
}

// isPlaceholder reports whether a source is missing, or too small to be a picture.
func isPlaceholder(src string) bool {
	src = ascii.Trim(src)
	if urlcheck.Scheme(src) == "data" {
		return len(src) < 1000
	}
	file := ascii.Lower(src[strings.LastIndexByte(src, '/')+1:])
	return src == "" || src == "#" || src == "about:blank" ||
		slices.ContainsFunc([]string{"blank.", "spacer.", "placeholder", "transparent.", "1x1", "pixel.", "lazy.", "loading."}, func(s string) bool { return strings.HasPrefix(file, s) })
}

func hasOnlyPlaceholder(img Element) bool {
	src, _ := img.Attr("src")
	srcset, _ := img.Attr("srcset")
	return isPlaceholder(src) && isPlaceholder(srcset)
}

// showNoscriptImages puts the images of a noscript element in its place, unless a neighbour shows the same.
func showNoscriptImages(noscript Element) {
	images := imagesIn(noscript.Text())
	if len(images) == 0 {
		return
	}
	for _, neighbour := range []func() (Element, bool){noscript.Previous, noscript.Next} {
		switch img, ok := imageAt(neighbour()); {
		case !ok || len(images) > 1:
		case hasOnlyPlaceholder(img) && lazyAttr(img, lazySrc) == "" && lazyAttr(img, lazySrcset) == "":
			img.Drop()
			noscript.Replace(images...)
			return
		case isSameImage(img, images[0]):
			noscript.Drop()
			return
		}
	}
	noscript.Replace(images...)
}

// imageAt returns the image that e is, or that it wraps.
func imageAt(e Element, ok bool) (Element, bool) {
	for i := 0; ok && i < 12 && e.Name() != "img"; i++ {
		if e.Name() == "source" {
			e, ok = e.Next()
		} else {
			e, ok = e.FirstChild()
		}
	}
	return e, ok && e.Name() == "img"
}

// isSameImage goes by the file's name, since sizes differ in the path or the query, and else by the alt text.
func isSameImage(img Element, other Node) bool {
	src, _ := other.attr("src")
	src, _, _ = strings.Cut(src, "?")
	file := src[strings.LastIndexByte(src, '/')+1:]
	alt, _ := other.attr("alt")
	for name, value := range img.Attrs() {
		isSource := name == "src" || name == "srcset" || slices.Contains(lazySrc, name) || slices.Contains(lazySrcset, name)
		if isSource && file != "" && strings.Contains(value, file) || name == "alt" && alt != "" && value == alt {
			return true
		}
	}
	return false
}

func (n *Node) attr(name string) (string, bool) {
	if i := slices.IndexFunc(n.Attrs, func(a Attr) bool { return a.Name == name }); i >= 0 {
		return n.Attrs[i].Value, true
	}
	return "", false
}

// maxNoscript is the most markup that is searched for images. A fallback is far shorter.
const maxNoscript = 16 << 10

// imagesIn returns the images of markup that are meant to be seen, which a counter's are not.
func imagesIn(markup string) (images []Node) {
	if len(markup) > maxNoscript || !strings.Contains(ascii.Lower(markup), "<img") {
		return nil
	}
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		tag := z.Token()
		if tag.Data != "img" || len(tag.Attr) > 64 {
			continue
		}
		img := Node{Name: "img", Untrusted: true}
		for _, a := range tag.Attr {
			if !strings.HasPrefix(a.Key, "data-") {
				img.Attrs = append(img.Attrs, Attr{a.Key, a.Val})
			}
		}
		src, _ := img.attr("src")
		srcset, _ := img.attr("srcset")
		width, _ := img.attr("width")
		height, _ := img.attr("height")
		if (!isPlaceholder(src) || srcset != "") && !isHidden(img.attr) && !isTiny(width) && !isTiny(height) {
			images = append(images, img)
		}
	}
	return images
}

func isTiny(size string) bool { return size == "0" || size == "1" || size == "1px" }
