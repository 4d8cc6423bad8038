package message

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/limits"
)

// maxGrowth bounds the embedded images as a multiple of the message, which may refer to one any number of times.
const maxGrowth = 16

// An Embedder turns the cid: URLs of one message into data: URLs, which the policy then judges.
type Embedder struct {
	images map[string]encoded
	urls   map[string]string
	limits limits.Limits
	// growth is what the URLs may still take, in all sources together.
	growth int
}

// Embedder returns an Embedder that keeps each source within l.
func (m *Message) Embedder(l limits.Limits) *Embedder {
	return &Embedder{m.images, map[string]string{}, l, maxGrowth * m.size}
}

// Edits returns, in order, the edits that embed the images of src. Each is embedded once before any is repeated.
func (e *Embedder) Edits(src string) []splice.Edit {
	// Cleaning needs room of its own, to close and escape markup.
	room := min(e.limits.InputBytes-len(src), e.limits.OutputBytes-3*len(src), e.growth)
	if len(e.images) == 0 || room <= 0 {
		return nil
	}
	var firsts, repeats []reference
	for _, ref := range references(src, e.limits) {
		image, ok := e.images[ref.id]
		if !ok {
			continue
		}
		if _, ok := e.urls[ref.id]; ok {
			repeats = append(repeats, ref)
		} else {
			e.urls[ref.id], firsts = image.dataURL(), append(firsts, ref)
		}
	}
	var edits []splice.Edit
	for _, ref := range slices.Concat(firsts, repeats) {
		url := e.urls[ref.id]
		if url == "" || len(url)+len("url()") > room {
			continue
		}
		if ref.inCSS {
			url = "url(" + url + ")"
		}
		edits = append(edits, splice.Edit{Start: ref.start, End: ref.end, Text: url})
		room, e.growth = room-len(url), e.growth-len(url)
	}
	slices.SortFunc(edits, func(a, b splice.Edit) int { return a.Start - b.Start })
	return edits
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
