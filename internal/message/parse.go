package message

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/emersion/go-message/textproto"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

// Each level of nesting reads its content again, and each header field costs
// far more memory than its bytes. maxHeaderBytes is for all headers together.
const (
	maxDepth       = 32
	maxParts       = 10_000
	maxHeaderBytes = 1 << 20
)

var (
	errDepth      = fmt.Errorf("the message nests more than %d parts deep", maxDepth)
	errParts      = errors.New("the message has more than 10,000 parts")
	errHeaderSize = errors.New("the message has more than 1 MiB of headers")
	errNotMessage = errors.New("not a mail message, which starts with header fields such as From and Content-Type")
)

// Parse reads one message.
func Parse(data string) (*Message, error) {
	if strings.HasPrefix(data, "\xff\xfe") || strings.HasPrefix(data, "\xfe\xff") {
		return nil, errors.New("the message was converted to UTF-16: save it again as it was sent")
	}
	p := parser{Message: &Message{size: len(data), images: map[string]encoded{}}, headerRoom: maxHeaderBytes}
	data = trimStart(data)
	if !strings.Contains(data, "\n") {
		data = strings.ReplaceAll(data, "\r", "\n")
	} else if !strings.Contains(data, "\x00") { // so no part is binary
		data = strings.ReplaceAll(data, "\r\n", "\n")
	}
	if hasEnvelope(data) {
		if raw := []byte(data); Split(raw, true) < len(raw) {
			return nil, errors.New("a mailbox of several messages: htmlsieve audit reads those, if named .mbox")
		}
		_, data, _ = strings.Cut(data, "\n")
		data = unquoteFrom(data)
	}
	p.newline = "\n"
	if line, _, _ := strings.Cut(data, "\n"); strings.HasSuffix(line, "\r") {
		p.newline = "\r\n"
	}
	body, err := p.message(strings.NewReader(data), place{})
	if err != nil {
		return nil, err
	}
	for _, part := range body {
		part.body = true
	}
	if i := slices.IndexFunc(body, isHTML); i >= 0 {
		body[i].Name = ""
	}
	return p.Message, nil
}

func isHTML(p *Part) bool { return !p.plain }

// A parser walks the entities of a message. Its methods return the parts that make up an entity's body.
type parser struct {
	*Message
	entities   int
	headerRoom int64
	newline    string
}

// A place is where an entity is in the message.
type place struct {
	name  string
	depth int
	// attached says that it is in an attached message, and digest that it is one unless it says otherwise.
	attached, digest bool
	// afterBody says that it could only add to a body.
	afterBody bool
}

func (at place) child(n int) place {
	return place{name: strings.TrimPrefix(at.name+"."+strconv.Itoa(n), "."), depth: at.depth + 1, attached: at.attached}
}

// readHeader calls read, which reads a header from in, and charges what that took.
func (p *parser) readHeader(in *io.LimitedReader, read func() (textproto.Header, error)) (textproto.Header, error) {
	const readAhead = 8 << 10
	in.N = p.headerRoom + readAhead
	h, err := read()
	for f := h.Fields(); f.Next(); {
		p.headerRoom -= int64(len(f.Key()) + len(f.Value()) + len(": \n"))
	}
	if in.N <= 0 || p.headerRoom < 0 {
		return h, errHeaderSize
	}
	in.N = math.MaxInt64
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the message is damaged: %.120s", strings.TrimSpace(err.Error())) // it quotes a whole line
	}
	return h, err
}

func (p *parser) message(r io.Reader, at place) ([]*Part, error) {
	in := &io.LimitedReader{R: r}
	buffered := bufio.NewReader(in)
	h, err := p.readHeader(in, func() (textproto.Header, error) { return textproto.ReadHeader(buffered) })
	if !errors.Is(err, errHeaderSize) && !slices.ContainsFunc(commonFields, h.Has) {
		return nil, errNotMessage
	} else if err != nil {
		return nil, err
	}
	if !at.attached {
		p.ID = input.Readable(bareID(h.Get("Message-Id")), "")
	}
	return p.entity(h, buffered, at)
}

func (p *parser) entity(h textproto.Header, r io.Reader, at place) ([]*Part, error) {
	if p.entities++; p.entities > maxParts {
		return nil, errParts
	} else if at.depth > maxDepth {
		return nil, errDepth
	}
	c, err := describe(h, at.digest)
	if err != nil {
		return nil, err
	}
	shown := !c.attachment && (c.filename == "" || !at.afterBody)
	part := &Part{Name: cmp.Or(at.name, "1"), charset: c.params["charset"]}
	switch c.kind() {
	case multipart:
		if body, err := p.multipart(c, r, at); shown || err != nil {
			return body, err
		}
	case attachedMessage:
		if r, err = decodeTransfer(c.transfer, r); err == nil {
			_, err = p.message(r, place{name: part.Name, depth: at.depth + 1, attached: true})
		}
		if errors.Is(err, errDepth) || errors.Is(err, errParts) || errors.Is(err, errHeaderSize) {
			return nil, err
		} else if part.Err = err; err != nil {
			p.parts = append(p.parts, part)
		}
	case opaque:
		part.Err = fmt.Errorf("content of type %s cannot be read: decrypt or convert the message first", c.mediaType)
		p.parts = append(p.parts, part)
	case plainText, htmlText:
		content, err := readContent(c, r)
		if err != nil {
			return nil, err
		}
		part.plain = c.kind() == plainText
		part.flowed, part.delSp = ascii.Lower(c.params["format"]) == "flowed", ascii.Lower(c.params["delsp"]) == "yes"
		part.Data, part.Err = content.decode()
		if p.parts = append(p.parts, part); shown {
			return []*Part{part}, nil
		}
	case binary:
		if _, taken := p.images[c.id]; c.id != "" && !taken && !at.attached {
			p.images[c.id], err = readContent(c, r)
		}
		return nil, err
	}
	return nil, nil
}

func (p *parser) multipart(c description, r io.Reader, at place) (body []*Part, err error) {
	boundary := c.params["boundary"]
	// Many messages lack their last delimiter.
	in := &io.LimitedReader{R: io.MultiReader(r, strings.NewReader(p.newline+"--"+boundary+"--"))}
	reader := textproto.NewMultipartReader(in, boundary)
	best := 0
	for n := 1; ; n++ {
		var next *textproto.Part
		h, err := p.readHeader(in, func() (h textproto.Header, err error) {
			if next, err = reader.NextPart(); err == nil {
				h = next.Header
			}
			return h, err
		})
		switch {
		case errors.Is(err, io.EOF) && n == 1:
			return nil, fmt.Errorf("the message is damaged: no part starts with the boundary %.80q", boundary)
		case errors.Is(err, io.EOF):
			return body, nil
		case err != nil:
			return nil, err
		}
		child := at.child(n)
		child.digest, child.afterBody = c.mediaType == "multipart/digest", c.mediaType == "multipart/mixed" && body != nil
		parts, err := p.entity(h, next, child)
		if err != nil {
			return nil, err
		}
		next.Close() // what is left of it is no header
		switch c.mediaType {
		case "multipart/alternative":
			if r := rank(parts); r >= best {
				body, best = parts, r
			}
		case "multipart/related":
			if start := ascii.Lower(bareID(c.params["start"])); body == nil || start != "" && start == contentID(h) {
				body = parts
			}
		default:
			body = append(body, parts...)
		}
	}
}

// rank orders alternatives: HTML, then text, then one that is blank.
func rank(parts []*Part) (best int) {
	for _, p := range parts {
		switch {
		case p.Err == nil && ascii.Trim(p.Data) == "":
			best = max(best, 1)
		case p.plain:
			best = max(best, 2)
		default:
			return 3
		}
	}
	return best
}
