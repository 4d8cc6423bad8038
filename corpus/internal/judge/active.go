package judge

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
)

// inspect reports everything below root that runs script or acts on the page.
func (s *Site) inspect(root *html.Node, fs *Failures) {
	s.checkStyling(root, fs)
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		if why := s.activeElement(n); why != "" {
			fs.Add(Inert, "%s %s", tag(n.Data), why)
		}
		for _, a := range n.Attr {
			name := attrName(a)
			if why := activeAttr(n, name, a.Val); why != "" {
				fs.Add(Inert, "%.40q on %s %s", name, tag(n.Data), why)
			}
			if why := escapingAttr(n, name); why != "" && !s.Document {
				fs.Add(Contained, "%.40q on %s %s", name, tag(n.Data), why)
			}
		}
	}
}

func (s *Site) activeElement(n *html.Node) string {
	switch name := ascii.Lower(n.Data); {
	case name == "script":
		return "runs script"
	case name == "style" && n.Namespace != "":
		return "styles the whole page, and another parser may read its text as markup"
	case isHTML(n, "base"):
		return "changes where the page's URLs lead"
	case isHTML(n, "link"):
		return "loads a resource into the page"
	case isHTML(n, "meta") && (!s.Document || !declaresUTF8(n)):
		return "gives orders to the browser"
	case isHTML(n, "frame", "frameset", "fencedframe", "object", "embed", "applet"):
		return "embeds another document"
	case isHTML(n, "iframe"):
		return unsafeFrame(n)
	case isHTML(n, "noembed", "noframes", "noscript", "plaintext", "xmp"):
		return "holds raw text, which another parser may read as markup"
	case n.Namespace == "svg" && (name == "set" || strings.HasPrefix(name, "animate") &&
		slices.Contains([]string{"", "color", "motion", "transform"}, name[len("animate"):])):
		return "can rewrite an attribute after it was checked"
	}
	return ""
}

func declaresUTF8(meta *html.Node) bool {
	charset, _ := attr(meta, "charset")
	return len(meta.Attr) == 1 && ascii.Lower(charset) == "utf-8"
}

func unsafeFrame(n *html.Node) string {
	src, _ := attr(n, "src")
	sandbox, sandboxed := attr(n, "sandbox")
	switch {
	case !strings.HasPrefix(cleanURL(src), "https://"):
		return "has no absolute https source"
	case !sandboxed:
		return "has no sandbox"
	case strings.Contains(ascii.Lower(sandbox), "allow-top-navigation"):
		return "may navigate the page"
	case n.FirstChild != nil:
		return "holds raw text, which another parser may read as markup"
	}
	return ""
}

func activeAttr(n *html.Node, name, value string) string {
	switch {
	case len(name) > 2 && strings.HasPrefix(name, "on"):
		return "is an event handler"
	case name == "srcdoc" && isHTML(n, "iframe"):
		return "is a document in the page's origin"
	case name == "shadowrootmode" && isHTML(n, "template"):
		return "turns the template into live content"
	case name == "style":
		if tokens, _ := tokenize(value); scriptInCSS(tokens) {
			return "holds script"
		}
	case n.Namespace == "svg" && n.Data == "use" && (name == "href" || name == "xlink:href"):
		if url := cleanURL(value); url != "" && url[0] != '#' {
			return "loads another document"
		}
	}
	for _, url := range urls(n, name, value) {
		if isScriptURL(url) {
			return "is a script URL"
		}
		if navigates(n, name) && isDocumentData(url) {
			return "opens a document that the link itself holds"
		}
	}
	return ""
}

func escapingAttr(n *html.Node, name string) string {
	switch {
	case name == "form" && isHTML(n, "button", "fieldset", "input", "object", "output", "select", "textarea"):
		return "joins a form of the page"
	case name == "popovertarget" || name == "commandfor" || name == "interestfor":
		return "can open an element in the top layer, above every box"
	}
	return ""
}

// urls returns the URLs that the attribute holds on this element.
func urls(n *html.Node, name, value string) []string {
	bears := false
	switch name {
	case "href", "xlink:href", "src":
		bears = true
	case "action", "formaction":
		bears = navigates(n, name)
	case "background":
		bears = isHTML(n, "body", "table", "thead", "tbody", "tfoot", "tr", "td", "th")
	case "cite":
		bears = isHTML(n, "blockquote", "del", "ins", "q")
	case "longdesc", "lowsrc", "dynsrc":
		bears = isHTML(n, "img", "iframe")
	case "poster":
		bears = isHTML(n, "video")
	case "ping":
		if isHTML(n, "a", "area") {
			return fields(value)
		}
	case "srcset":
		if isHTML(n, "img", "source") {
			return srcsetURLs(value)
		}
	}
	if bears {
		return []string{value}
	}
	return nil
}

// srcsetURLs splits as a browser does: a URL runs to white space, and its
// descriptors to the next comma.
func srcsetURLs(value string) []string {
	var out []string
	for {
		value = strings.TrimLeft(value, whitespace+",")
		end := strings.IndexAny(value, whitespace)
		if end < 0 {
			return append(out, value)
		}
		url := value[:end]
		out, value = append(out, url), value[end:]
		if !strings.HasSuffix(url, ",") {
			_, value, _ = strings.Cut(value, ",")
		}
	}
}

func fields(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(whitespace, r) })
}

func navigates(n *html.Node, name string) bool {
	switch name {
	case "href", "xlink:href":
		return n.Data == "a" || n.Data == "area" || n.Namespace == "math"
	case "action":
		return isHTML(n, "form")
	case "formaction":
		return isHTML(n, "button", "input")
	}
	return false
}

// cleanURL drops what a browser ignores in a URL, and folds its case.
func cleanURL(url string) string {
	return ascii.Lower(strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return -1
		}
		return r
	}, strings.TrimFunc(url, func(r rune) bool { return r <= ' ' })))
}

func isScriptURL(url string) bool {
	url = cleanURL(url)
	return strings.HasPrefix(url, "javascript:") || strings.HasPrefix(url, "vbscript:")
}

// isDocumentData reports whether url is a data: URL of a type that can hold script.
func isDocumentData(url string) bool {
	rest, ok := strings.CutPrefix(cleanURL(url), "data:")
	end := strings.IndexAny(rest, ";,")
	if !ok || end < 0 {
		return false
	}
	mediaType := strings.TrimSpace(rest[:end])
	return mediaType == "text/html" || strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml")
}

func isHTML(n *html.Node, names ...string) bool {
	return n.Type == html.ElementNode && n.Namespace == "" && slices.Contains(names, n.Data)
}
