package message

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/splice"
)

// maxGrowth bounds the embedded images as a multiple of the message, which may refer to one any number of times.
const maxGrowth = 16

// embedImages turns cid: URLs into data: URLs of at most room bytes in all.
// Each image is embedded once before any is repeated. The policy judges the result.
func (m *Message) embedImages(src string, room int) string {
	if len(m.images) == 0 {
		return src
	}
	urls := map[string]string{}
	var firsts, repeats []splice.Edit
	for _, ref := range references(src) {
		id := html.UnescapeString(ref.Text)
		if unescaped, err := url.PathUnescape(id); err == nil {
			id = ascii.Lower(unescaped)
		}
		image, ok := m.images[id]
		if !ok {
			continue
		}
		if ref.Text, ok = urls[id]; ok {
			repeats = append(repeats, ref)
			continue
		}
		ref.Text = image.dataURL()
		urls[id], firsts = ref.Text, append(firsts, ref)
	}
	var edits []splice.Edit
	for _, e := range slices.Concat(firsts, repeats) {
		if e.Text != "" && len(e.Text) <= room {
			edits, room = append(edits, e), room-len(e.Text)
		}
	}
	slices.SortFunc(edits, func(a, b splice.Edit) int { return a.Start - b.Start })
	return splice.Apply(src, edits)
}

// references returns the place and, in lower case, the id of each cid: URL that
// loads an image. Outlook also writes such URLs as alt text, where they must stay.
func references(src string) (refs []splice.Edit) {
	const scheme = "cid:"
	lower := ascii.Lower(src)
	for at := 0; ; {
		before, rest, ok := strings.Cut(lower[at:], scheme)
		if !ok {
			return refs
		}
		start := at + len(before)
		at = start + len(scheme)
		before = strings.TrimRight(before, ascii.Whitespace+`"'`)
		ends := ascii.Whitespace + `"'<>`
		quote := before[max(0, strings.LastIndexByte(before, '(')):]
		if name, ok := strings.CutSuffix(before, "="); ok {
			name = ascii.Trim(name)
			if !slices.Contains([]string{"src", "srcset", "background", "poster"}, name[1+strings.LastIndexAny(name, ends+"/"):]) {
				continue
			}
		} else if strings.HasSuffix(before, "url"+quote) && slices.Contains([]string{"(", "(&quot;", "(&#34;", "(&#39;", "(&apos;"}, quote) {
			ends += ")&"
		} else {
			continue
		}
		if end := strings.IndexAny(rest, ends); end >= 0 {
			rest = rest[:end]
		}
		at += len(rest)
		refs = append(refs, splice.Edit{Start: start, End: at, Text: rest})
	}
}

// dataURL returns "" for what is no image. Senders often state a wrong type, or none.
func (e encoded) dataURL() string {
	data, err := e.decode()
	mediaType := http.DetectContentType([]byte(data[:min(len(data), 512)]))
	if !strings.HasPrefix(mediaType, "image/") {
		if mediaType = e.mediaType; mediaType != "image/avif" && mediaType != "image/svg+xml" {
			return ""
		}
	}
	if err != nil {
		return ""
	}
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString([]byte(data))
}
