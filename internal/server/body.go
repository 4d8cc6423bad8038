package server

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

// A buffer is pooled memory for a small body, or for a step of an answer.
type buffer struct {
	bytes []byte
	pool  *sync.Pool
}

var smallBuffers, stepBuffers sync.Pool

// bufferFor returns a buffer of smallBytes or, for a larger size, of stepBytes.
func bufferFor(size int) *buffer {
	pool, length := &smallBuffers, smallBytes
	if size > stepBytes {
		pool, length = &stepBuffers, stepBytes
	}
	if b, ok := pool.Get().(*buffer); ok {
		return b
	}
	return &buffer{make([]byte, length), pool}
}

func (b *buffer) release() { b.pool.Put(b) }

// charsetOf returns the encoding that a request's headers name, if any, or why
// its body is not HTML. Any other type passes, since clients send all sorts by default.
func charsetOf(h http.Header) (string, *refusal) {
	unsupported := func(format string, args ...any) (string, *refusal) {
		return "", refuse(http.StatusUnsupportedMediaType, "unsupported_media_type", format, args...)
	}
	if coding := h.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return unsupported("Content-Encoding %.40q is not supported: send the HTML uncompressed", coding)
	}
	contentType := h.Get("Content-Type")
	switch contentType {
	case "":
		return "", nil
	case htmlType:
		return input.UTF8, nil
	}
	mediaType, params, err := mime.ParseMediaType(contentType)
	switch {
	case err != nil:
		return unsupported("Content-Type %.80q is malformed: use %s", contentType, htmlType)
	case mediaType == jsonType || strings.HasPrefix(mediaType, "multipart/"):
		return unsupported("the body is the HTML itself, not %.40s: send it as %s", mediaType, htmlType)
	case params["charset"] == "":
		return "", nil
	}
	name, err := input.EncodingName(params["charset"])
	if err != nil {
		return unsupported("unknown charset %.40q: use one that browsers know, such as utf-8 or windows-1252", params["charset"])
	}
	return name, nil
}

// readBody reads up to limit bytes, into body for as long as they fit. It takes
// room only as bytes arrive, so a false Content-Length costs nothing.
func (x *exchange) readBody(body []byte, limit int) ([]byte, *refusal) {
	c, most := x.client, int(min(int64(limit), x.client.owner.largest()-1))
	excess := func(size int64) *refusal {
		if size > int64(limit) {
			return tooLarge(limit)
		}
		return tooCostly()
	}
	if size := x.r.ContentLength; size > int64(most) {
		return nil, excess(size)
	} else if size >= 0 {
		most = int(size)
	}

	c.sending.Store(true)
	c.await(x.start)
	defer c.sending.Store(false)
	defer c.attend()
	for {
		if len(body) == cap(body) {
			size := min(4*cap(body), most+1)
			if !c.hold(size) {
				return nil, busy()
			}
			body = append(make([]byte, 0, size), body...)
		}
		n, err := x.r.Body.Read(body[len(body):cap(body)])
		if (x.read+n)/stepBytes > x.read/stepBytes {
			c.await(time.Now())
		}
		x.read += n
		body = body[:x.read]
		switch {
		case len(body) > most:
			return nil, excess(int64(len(body)))
		case errors.Is(err, io.EOF):
			x.unread = false
			return body, nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil, refuse(http.StatusRequestTimeout, "timeout", "the body came too slowly: %d bytes arrived", x.read)
		case err != nil:
			return nil, refuse(http.StatusBadRequest, "bad_body", "the body is cut off or wrongly chunked after %d bytes", x.read)
		}
	}
}

// decodeBody returns body as UTF-8, by the rules for a file.
func decodeBody(body []byte, charset string) (string, *refusal) {
	text := string(body)
	// Only ISO-2022-JP, which needs ESC, could be declared within valid UTF-8 and read otherwise.
	if (charset == input.UTF8 || charset == "" && !strings.Contains(text, "\x1b")) && utf8.ValidString(text) {
		return text, nil
	}
	doc, err := input.Decode(text, charset)
	if err != nil {
		return "", refuse(http.StatusUnsupportedMediaType, "unknown_encoding",
			"the body is not UTF-8 and declares no usable encoding: name one, as in Content-Type: text/html; charset=windows-1252")
	}
	return doc.Text, nil
}
