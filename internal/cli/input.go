package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/ascii"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/internal/message"
	"github.com/htmlsieve/htmlsieve/internal/splice"
	"github.com/htmlsieve/htmlsieve/limits"
)

// InputFlags say how a file becomes HTML.
type InputFlags struct {
	InputFormat string `enum:"auto,html,mail" default:"auto" placeholder:"FORMAT" help:"html, or mail for a MIME message. Default: mail if the name ends in .eml."`
	EncodingFlag
}

func (f *InputFlags) isMessage(path string) bool {
	return f.InputFormat == "mail" || f.InputFormat == "auto" && input.IsMessage(path)
}

// readOne is [Env.read] for a file that is to be one document or message. In a
// file of records the markup is quoted or packed, and would go unseen.
func (f *InputFlags) readOne(env *Env, path string, limit int) (string, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".jsonl", ".ndjson", ".csv", ".tsv", ".gz", ".db", ".sqlite", ".sqlite3", ".mbox", ".mbx":
		if f.InputFormat == "auto" {
			return "", errors.New("not an HTML file: for records use htmlsieve audit, or clean --jsonl; to read it as HTML, pipe it in")
		}
	}
	return env.read(path, limit)
}

// loadHTML returns the text of a file, or the body of a message.
func (f *InputFlags) loadHTML(env *Env, path string, l limits.Limits) (string, error) {
	data, err := f.readOne(env, path, l.InputBytes)
	if err != nil {
		return "", err
	}
	if !f.isMessage(path) {
		doc, err := input.Decode(data, string(f.Encoding))
		return doc.Text, err
	}
	m, err := message.Parse(data)
	if err != nil {
		return "", err
	}
	return m.Body(string(f.Encoding), l)
}

// A namedDocument is a file or a part of a message, or the reason why it was not read.
type namedDocument struct {
	input.Document
	path string
	err  error
	// images are the edits by which clean embeds those of a message.
	images []splice.Edit
}

// loadAll returns all the HTML in a file, as it is stored.
func (f *InputFlags) loadAll(env *Env, path string, l limits.Limits) (docs []namedDocument) {
	data, err := f.readOne(env, path, l.InputBytes)
	if _, tooLong := errors.AsType[*limits.Error](err); tooLong {
		// What was read of too long an input is enough for Lint to refuse it.
		return []namedDocument{{Document: input.Document{Text: data}, path: path}}
	} else if err != nil {
		return []namedDocument{{path: path, err: err}}
	}
	if !f.isMessage(path) {
		doc, err := input.Decode(data, string(f.Encoding))
		docs = []namedDocument{{Document: doc, path: path, err: err}}
		// Reading it as mail unasked would let a comment hide its markup in a header.
		if f.InputFormat == "auto" && !input.IsHTML(path) && message.Starts(data) && strings.Contains(ascii.Lower(data), "content-type") {
			docs = append(docs, namedDocument{path: path, err: errors.New("looks like mail, whose parts were not read: pass --input-format mail, or html")})
		}
		return docs
	}
	m, err := message.Parse(data)
	if err != nil || len(m.HTML()) == 0 {
		return []namedDocument{{path: path, err: err}}
	}
	embedder := m.Embedder(l)
	for _, part := range m.HTML() {
		doc, err := part.Decode(string(f.Encoding))
		named := namedDocument{Document: doc, path: strings.TrimSuffix(displayName(path)+"#"+part.Name, "#"), err: err}
		if part.InBody() {
			named.images = embedder.Edits(doc.Text)
		}
		docs = append(docs, named)
	}
	return docs
}
