package message

import (
	"cmp"
	"fmt"
	"io"
	"mime"
	"strings"

	"github.com/emersion/go-message/textproto"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// commonFields are those of which any message has some.
var commonFields = []string{"From", "Date", "Subject", "To", "Received", "Message-Id", "Mime-Version", "Content-Type", "Content-Transfer-Encoding"}

// A description is what a header says of an entity's content.
type description struct {
	mediaType, transfer string
	params              map[string]string
	id, filename        string
	attachment          bool
}

func describe(h textproto.Header, inDigest bool) (description, error) {
	// Mail programs differ on which of two fields counts.
	for _, key := range []string{"Content-Type", "Content-Transfer-Encoding"} {
		first := token(h.Get(key))
		for _, value := range h.Values(key) {
			if token(value) != first {
				return description{}, fmt.Errorf("the message is damaged: a header has two %s fields that differ", key)
			}
		}
	}
	c := description{
		mediaType: token(h.Get("Content-Type")), params: parameters(h.Get("Content-Type")),
		transfer: token(h.Get("Content-Transfer-Encoding")), id: contentID(h),
		attachment: token(h.Get("Content-Disposition")) == "attachment",
	}
	if c.mediaType == "" && inDigest {
		c.mediaType = "message/rfc822"
	} else if !strings.Contains(c.mediaType, "/") {
		c.mediaType = "text/plain"
	}
	// Only the name's extension matters, which is ASCII in any charset.
	words := mime.WordDecoder{CharsetReader: func(_ string, r io.Reader) (io.Reader, error) { return r, nil }}
	c.filename, _ = words.DecodeHeader(cmp.Or(parameters(h.Get("Content-Disposition"))["filename"], c.params["name"]))
	c.attachment = c.attachment || c.kind() == htmlText && c.mediaType != "text/html"
	return c, nil
}

// token returns the first word of a field in lower case, without parameters or a comment.
func token(value string) string {
	value = strings.TrimLeft(value, `"'`)
	return ascii.Lower(value[:strings.IndexAny(value+";", "; \t(,\"'")])
}

// parameters also reads those that lack their quotes, such as boundary=--=_1.
func parameters(value string) map[string]string {
	_, params, err := mime.ParseMediaType(value)
	if err == nil {
		return params
	}
	params = map[string]string{}
	for field := range strings.SplitSeq(value[len(token(value)):], ";") {
		key, value, _ := strings.Cut(field, "=")
		if key = ascii.Lower(ascii.Trim(key)); params[key] == "" {
			if quoted, ok := strings.CutPrefix(ascii.Trim(value), `"`); ok {
				params[key], _, _ = strings.Cut(quoted, `"`)
			} else {
				params[key], _, _ = strings.Cut(ascii.Trim(value), " ")
			}
		}
	}
	return params
}

func bareID(value string) string { return strings.Trim(value, "<> \t") }

func contentID(h textproto.Header) string { return ascii.Lower(bareID(h.Get("Content-Id"))) }

// A kind is what becomes of an entity.
type kind int

const (
	binary kind = iota
	multipart
	attachedMessage
	opaque // may hold a body that we cannot get at
	htmlText
	plainText
)

func (c description) kind() kind {
	switch c.mediaType {
	case "multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime", "application/ms-tnef", "application/vnd.ms-tnef", "message/partial":
		return opaque
	case "message/rfc822", "message/global":
		return attachedMessage
	case "text/html", "application/xhtml+xml", "text/x-amp-html", "text/watch-html":
		return htmlText
	}
	switch {
	case strings.HasPrefix(c.mediaType, "multipart/"):
		return multipart
	case input.IsHTML(c.filename):
		return htmlText
	case input.IsMessage(c.filename):
		return attachedMessage
	case c.mediaType == "text/plain" && !c.attachment:
		return plainText
	}
	return binary
}
