package store

import (
	"cmp"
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
	// Argument names what led to this source, and perhaps to the next ones.
	Argument string
	// Address is the argument that named a database server. It may hold a password.
	Address string
}

const (
	exportGlob = "*.{jsonl,ndjson,csv,tsv,xml,wxr,rss,atom,mbox,mbx}{,.gz}"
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
		open := func(context.Context) (Source, error) { return &files{args: s.html, options: o}, nil }
		s.found = append(s.found, Found{Open: open, Argument: s.html[0]})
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

func (s *search) fail(err error) {
	s.found = append(s.found, Found{Open: func(context.Context) (Source, error) { return nil, err }})
}

func (s *search) argument(arg string) {
	info, err := os.Stat(arg)
	switch {
	case err != nil && IsAddress(arg):
		a, err := parseAddress(arg)
		if err != nil {
			s.fail(err)
			return
		}
		open := func(ctx context.Context) (Source, error) { return openDatabase(ctx, a, s.Options) }
		s.found = append(s.found, Found{Open: open, Argument: a.name, Address: arg})
	case err == nil && info.IsDir():
		s.many(arg, filepath.Join(escapeGlob(arg), "**", exportGlob))
	case err != nil && strings.HasSuffix(arg, "*"):
		s.many(arg, strings.TrimSuffix(arg, "*")+exportGlob)
	default:
		s.expand(arg, arg)
	}
}

// many takes the exports in a folder if the options ask for them or it holds
// no HTML file, and otherwise the HTML files. Unless they ask, it takes the messages too.
func (s *search) many(arg, exports string) {
	wanted := len(s.Columns) > 0 || s.Kind == JSONL || s.Kind == CSV || s.Kind == Feed
	if s.Kind != HTML && (wanted || !s.hasHTML(arg)) && s.matches(exports) {
		s.expand(arg, exports)
		if !wanted && s.matches(arg) {
			s.html = append(s.html, arg)
		}
	} else if markdown := strings.Replace(exports, exportGlob, "*.{md,markdown,mdx}", 1); !s.matches(arg) && s.matches(markdown) {
		s.fail(fmt.Errorf("%s has no HTML file, and %w", arg, errMarkdown))
	} else {
		s.html = append(s.html, arg)
	}
}

func (s *search) hasHTML(arg string) bool {
	for path, err := range s.finder.Files([]string{arg}) {
		if !s.isOwn(path) && !input.IsMessage(path) {
			return !errors.Is(err, input.ErrNoInput)
		}
	}
	return false
}

func (s *search) matches(arg string) bool {
	for path, err := range s.finder.Files([]string{arg}) {
		if !s.isOwn(path) {
			return !errors.Is(err, input.ErrNoInput)
		}
	}
	return false
}

// expand adds the files of a glob or path. arg is the argument that led to it.
func (s *search) expand(arg, pattern string) {
	for path, err := range s.finder.Files([]string{pattern}) {
		if err != nil {
			s.fail(err)
			continue
		}
		if path != arg && s.isOwn(path) {
			continue
		}
		kind, err := s.kindOf(path)
		abs, absErr := filepath.Abs(path)
		switch err = cmp.Or(err, absErr); {
		case err != nil:
			s.fail(fmt.Errorf("%s: %w", path, err))
		case kind == Mail && s.Fix:
			s.fail(fmt.Errorf("%s: %w", path, errMailFix))
		case kind == HTML || kind == Mail && input.IsMessage(path):
			s.html = append(s.html, path)
		case !s.seen[abs]:
			s.seen[abs] = true
			s.found = append(s.found, Found{Argument: arg, Open: func(ctx context.Context) (Source, error) {
				if kind == SQLite {
					return openDatabase(ctx, fileAddress(path, abs), s.Options)
				}
				src, err := openExport(path, abs, kind, s.Options)
				// One part of a data set may well be empty, and a folder may hold any XML.
				if errors.Is(err, errEmpty) && path != arg || errors.Is(err, errOtherXML) && pattern != arg {
					return &files{}, nil
				}
				return src, err
			}})
		}
	}
}

// kindOf returns "" for an export whose start must decide.
func (s *search) kindOf(path string) (string, error) {
	switch {
	case s.Kind != "":
		return s.Kind, nil
	case input.IsHTML(path):
		return HTML, nil
	case isSQLite(path):
		return SQLite, nil
	}
	return kindByName(path)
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
