package store

import (
	"bytes"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/message"
)

// The errors for what audit does not read.
var (
	errSQLDump  = errors.New("audit does not read SQL dumps: load this one into a scratch database, and audit that")
	errMarkdown = errors.New("audit does not read Markdown: render it as your site does, and audit the HTML")
	errUnknown  = errors.New("not a format that audit reads, which are HTML files named .html, JSON Lines, CSV with a header, WordPress exports, " +
		"RSS, Atom, mail and SQLite: export the content as one of these; htmlsieve lint checks one HTML document of any name")
	errNotText = errors.New("the file is not text: save a workbook as CSV, unpack an archive, or give --encoding utf-16le for UTF-16 without a byte order mark")
)

func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// kindByName returns "" for a file whose start must decide.
func kindByName(path string) (string, error) {
	switch extension(path) {
	case ".jsonl", ".ndjson", ".json":
		return JSONL, nil
	case ".csv", ".tsv":
		return CSV, nil
	case ".xml", ".wxr", ".rss", ".atom":
		return Feed, nil
	case ".eml", ".mbox", ".mbx":
		return Mail, nil
	case ".db", ".sqlite", ".sqlite3":
		return SQLite, nil
	case ".sql", ".pgdump":
		return "", errSQLDump
	case ".md", ".markdown", ".mdx":
		return "", errMarkdown
	}
	return "", nil
}

var (
	sqlDump = regexp.MustCompile(`^(PGDMP|(--\s*)+(MySQL|MariaDB|PostgreSQL|phpMyAdmin|Adminer)|/\*M?!\d|` +
		`(?i:PRAGMA \w+ ?=|BEGIN( TRANSACTION)?;|(CREATE|DROP) (TABLE|DATABASE) |INSERT INTO |SET NAMES ))`)
	frontMatter = regexp.MustCompile(`^(---\r?\n[\w-]+:|\+\+\+\r?\n)`)
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)
)

// kindByStart tells the kind of an export from its first bytes, which may be UTF-16.
func kindByStart(start []byte) (string, error) {
	start = bytes.TrimLeft(bytes.ReplaceAll(start, []byte{0}, nil), "\xef\xbb\xbf\xff\xfe \t\r\n")
	switch {
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(bytes.TrimLeft(start, "[ \t\r\n"), []byte("{")):
		return JSONL, nil
	case bytes.HasPrefix(start, []byte("<?xml")), bytes.HasPrefix(start, []byte("<")) && isFeed(start):
		return Feed, nil
	case message.Starts(string(start)):
		return Mail, nil
	case sqlDump.Match(start):
		return "", errSQLDump
	case frontMatter.Match(start):
		return "", errMarkdown
	}
	return CSV, nil
}
