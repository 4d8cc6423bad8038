package testenv

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// A Doc is one real document.
type Doc struct {
	Name string // the file's name; for a comment, followed by "#" and its id
	HTML string // the bytes as stored, which in "legacy" are not UTF-8
}

// Real returns the documents of one kind, in a fixed order: "articles",
// "comments", "email", "legacy", "pages", "paste" or "rich". Each line of a
// JSON Lines file is a document.
func Real(tb testing.TB, kind string) []Doc {
	tb.Helper()
	dir := Shared(tb, "real", kind)
	entries, err := os.ReadDir(dir)
	if err != nil {
		tb.Fatal(err)
	}
	var docs []Doc
	for _, entry := range entries {
		name := entry.Name()
		ext := filepath.Ext(name)
		if ext != ".html" && ext != ".jsonl" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			tb.Fatal(err)
		}
		if ext == ".html" {
			docs = append(docs, Doc{Name: name, HTML: string(data)})
			continue
		}
		for line := range bytes.Lines(data) {
			var record struct{ ID, HTML string }
			if err := json.Unmarshal(line, &record); err != nil {
				tb.Fatalf("%s: %v", name, err)
			}
			docs = append(docs, Doc{Name: name + "#" + record.ID, HTML: record.HTML})
		}
	}
	if len(docs) == 0 {
		tb.Fatalf("no documents in %s", dir)
	}
	return docs
}

// Styles returns the values of the document's style attributes.
func (d Doc) Styles() (styles []string) {
	for z := html.NewTokenizer(strings.NewReader(d.HTML)); z.Next() != html.ErrorToken; {
		for _, attr := range z.Token().Attr {
			if attr.Key == "style" {
				styles = append(styles, attr.Val)
			}
		}
	}
	return styles
}
