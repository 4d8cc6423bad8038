// Package message finds the HTML in mail messages and mailboxes.
package message

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/limits"
)

// A Message is what a mail has to show.
type Message struct {
	// ID is the Message-ID, or empty.
	ID string

	parts  []*Part
	images map[string]encoded
	size   int
}

// A Part is one text of a message, or what may hide one.
type Part struct {
	// Name is the part's place in the message, such as "2.1". It is empty for the start of the body.
	Name string
	// Data is the content, without its transfer encoding.
	Data string
	// Err says why there is no Data.
	Err error

	charset     string
	plain, body bool
	// flowed and delSp are the parameters of RFC 3676.
	flowed, delSp bool
}

// HTML returns the parts that are or may be HTML, with the body first. Those
// of attachments and attached messages are among them.
func (m *Message) HTML() (parts []*Part) {
	var others []*Part
	for _, p := range m.parts {
		switch {
		case p.plain && p.Err == nil:
		case p.body:
			parts = append(parts, p)
		default:
			others = append(others, p)
		}
	}
	return append(parts, others...)
}

// InBody reports whether [Message.Body] shows the part.
func (p *Part) InBody() bool { return p.body }

// Encoding returns the standard's name for the part's charset, or "" if only the bytes can tell.
func (p *Part) Encoding() (string, error) {
	switch ascii.Lower(p.charset) {
	case "", "us-ascii", "ascii", "ansi_x3.4-1968", "unknown-8bit", "x-unknown", "unknown", "default", "default_charset":
		return "", nil // what a program writes when it does not know
	}
	name, err := input.EncodingName(p.charset)
	if err != nil {
		return "", fmt.Errorf("the charset %.40q is not one that browsers read", p.charset)
	}
	return name, nil
}

// Decode returns the part as text. A label that is not empty overrides its charset.
func (p *Part) Decode(label string) (doc input.Document, err error) {
	if p.Err != nil {
		return doc, p.Err
	}
	if label == "" {
		if label, err = p.Encoding(); err != nil {
			return doc, fmt.Errorf("%w: name the right one with --encoding", err)
		}
	}
	return input.Decode(p.Data, label)
}

// Body returns what a mail program shows, as HTML that is not yet safe. Plain text
// is escaped, and images are embedded while they fit the limits. label is as for [Part.Decode].
func (m *Message) Body(label string, l limits.Limits) (string, error) {
	var pieces []string
	size, hasBody := 0, false
	for _, p := range m.parts {
		if !p.body {
			continue
		}
		doc, err := p.Decode(label)
		if err != nil {
			return "", err
		}
		text := strings.TrimPrefix(doc.Text, "\uFEFF")
		if p.plain {
			if p.flowed {
				text = unflow(text, p.delSp)
			}
			text = escapeText(text, l.InputBytes-size)
		}
		hasBody = true
		if size += len(text); size > l.InputBytes {
			return strings.Join(append(pieces, text), separator), nil // enough for a sanitizer to refuse
		}
		if ascii.Trim(text) != "" {
			pieces = append(pieces, text)
		}
	}
	if !hasBody {
		if i := slices.IndexFunc(m.parts, func(p *Part) bool { return p.Err != nil }); i >= 0 {
			return "", m.parts[i].Err
		}
		return "", errors.New("the message has no HTML or text body, only attachments")
	}
	src, err := join(pieces, l)
	if err != nil {
		return "", err
	}
	return splice.Apply(src, m.Embedder(l).Edits(src)), nil
}
