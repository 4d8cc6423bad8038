package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/input"
)

// Found is a source that is not open yet.
type Found struct {
	Open func(context.Context) (Source, error)
	// Address is the argument that named a database server. It may hold a password.
	Address string
}

const (
	exportGlob = "*.{jsonl,ndjson,csv,tsv}{,.gz}"
	stdinName  = "<stdin>"
)

// Find returns the sources that the arguments name. All HTML files together
// are one source. An argument that leads nowhere gives one that fails to open.
func Find(args []string, o Options) []Found {
	s := search{Options: o, finder: input.Finder{Exclude: o.Exclude}, seen: map[string]bool{}}
	for _, arg := range args {
		s.argument(arg)
	}
	if len(s.html) > 0 {
		s.add(func(context.Context) (Source, error) { return &files{args: s.html, options: o}, nil })
	}
	return s.found
}

type search struct {
	Options
	finder input.Finder
	found  []Found
	html   []string
	seen   map[string]bool
}

func (s *search) add(open func(context.Context) (Source, error)) {
	s.found = append(s.found, Found{Open: open})
}

func (s *search) fail(err error) {
	s.add(func(context.Context) (Source, error) { return nil, err })
}

func (s *search) argument(arg string) {
	info, err := os.Stat(arg)
	switch {
	case err != nil && IsAddress(arg):
		s.add(func(ctx context.Context) (Source, error) {
			a, err := parseAddress(arg)
			if err != nil {
				return nil, err
			}
			return openTable(ctx, a, s.Options, false)
		})
		s.found[len(s.found)-1].Address = arg
	case err == nil && info.IsDir():
		s.many(arg, filepath.Join(escapeGlob(arg), "**", exportGlob))
	case err != nil && strings.HasSuffix(arg, "*"):
		s.many(arg, strings.TrimSuffix(arg, "*")+exportGlob)
	default:
		s.expand(arg)
	}
}

// many takes the exports in a folder if the options ask for them or it holds
// no HTML file, and otherwise the HTML files.
func (s *search) many(arg, exports string) {
	wanted := s.Column != "" || s.Kind == JSONL || s.Kind == CSV
	if s.Kind != HTML && (wanted || !s.matches(arg)) && s.matches(exports) {
		s.expand(exports)
	} else {
		s.html = append(s.html, arg)
	}
}

func (s *search) matches(arg string) bool {
	for _, err := range s.finder.Files([]string{arg}) {
		return !errors.Is(err, input.ErrNoInput)
	}
	return false
}

func (s *search) expand(arg string) {
	for path, err := range s.finder.Files([]string{arg}) {
		if err != nil {
			s.fail(err)
			continue
		}
		if path != arg && s.isOwn(path) {
			continue
		}
		kind := s.kindOf(path)
		if kind == HTML {
			s.html = append(s.html, path)
			continue
		}
		abs, err := filepath.Abs(path)
		if err != nil {
			s.fail(err)
		} else if !s.seen[abs] {
			s.seen[abs] = true
			s.add(func(ctx context.Context) (Source, error) {
				if kind == SQLite {
					return openTable(ctx, fileAddress(path, abs), s.Options, false)
				}
				src, err := openExport(path, abs, kind, s.Options)
				if errors.Is(err, errEmpty) && (path != arg || path == input.Stdin) {
					return &files{}, nil // one part of a data set may well be empty
				}
				return src, err
			})
		}
	}
}

// kindOf returns "" for an export whose first character must decide.
func (s *search) kindOf(path string) string {
	switch {
	case s.Kind != "":
		return s.Kind
	case input.IsHTML(path):
		return HTML
	case path != input.Stdin && isSQLite(path):
		return SQLite
	}
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
	case ".jsonl", ".ndjson", ".json":
		return JSONL
	case ".csv", ".tsv":
		return CSV
	case ".db", ".sqlite", ".sqlite3":
		return SQLite
	}
	return ""
}

func isSQLite(path string) bool {
	const magic = "SQLite format 3\x00"
	if !isRegular(path) {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, int64(len(magic))))
	return string(start) == magic
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && path != input.Stdin && path != stdinName
}

func errNotRegular(path string) error {
	return fmt.Errorf("%s: only a regular file can be fixed; to clean a stream, use htmlsieve clean", path)
}

func escapeGlob(path string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]").Replace(path)
}
