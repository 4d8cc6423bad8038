package input

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Stdin is the argument that stands for standard input. [Finder.Files] passes it on.
const Stdin = "-"

// ErrNoInput is wrapped by the error for an argument that leads to no file.
var ErrNoInput = errors.New("no input found")

// IsHTML reports whether name ends in .html, .htm or .xhtml, in any letter case.
func IsHTML(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".html", ".htm", ".xhtml":
		return true
	}
	return false
}

// IsMessage reports whether name ends in .eml, in any letter case.
func IsMessage(name string) bool { return strings.EqualFold(filepath.Ext(name), ".eml") }

func isDocument(name string) bool { return IsHTML(name) || IsMessage(name) }

// A Finder expands files, folders and globs. The zero Finder excludes nothing.
type Finder struct {
	// Exclude lists globs of files and folders to pass over. One without a
	// slash matches a name at any depth; any other matches the path from its start.
	Exclude []string
}

// Validate reports a malformed pattern in Exclude.
func (f Finder) Validate() error {
	for _, pattern := range f.Exclude {
		if !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
			return fmt.Errorf("malformed glob %q", pattern)
		}
	}
	return nil
}

// Files yields each file once, in the order of args and by name within each.
// A file that is named is taken whatever its extension. A folder, and a glob
// that ends in *, give the files for which [IsHTML] or [IsMessage] holds. Links to folders
// are followed, and .git and node_modules entered, only when they are named.
//
// An argument that leads to no file, or a folder that cannot be read, yields
// an error that names it, and the search goes on.
func (f Finder) Files(args []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		s := search{Finder: f, yield: yield}
		if len(args) > 1 {
			// One argument cannot repeat a file, and so needs no memory.
			s.seen = map[string]bool{}
			s.cwd, _ = os.Getwd() // without it, only like spellings count as repeats
		}
		for _, arg := range args {
			if s.argument(arg) != nil {
				return
			}
		}
		if !s.yielded {
			yield("", fmt.Errorf("%w: every path is excluded", ErrNoInput))
		}
	}
}

// errStopped unwinds a search whose consumer has left its loop. It is the only
// error that the methods of search return.
var errStopped = errors.New("stopped")

type search struct {
	Finder
	yield   func(string, error) bool
	cwd     string
	seen    map[string]bool
	found   bool // the current argument led to something, even if excluded
	yielded bool
}

func (s *search) argument(arg string) error {
	s.found = false
	info, err := os.Stat(arg)
	switch {
	case arg == Stdin || err == nil && !info.IsDir():
		return s.file(arg)
	case err == nil:
		if err := s.folder(arg); err != nil || s.found {
			return err
		}
		return s.emit("", fmt.Errorf("%s: %w: the folder has no .html, .htm, .xhtml or .eml file", arg, ErrNoInput))
	case strings.ContainsAny(arg, "*?[{"):
		if err := s.glob(arg); err != nil || s.found {
			return err
		}
		return s.emit("", fmt.Errorf("%s: %w: the glob matches no HTML file", arg, ErrNoInput))
	}
	return s.unreadable(arg, err)
}

func (s *search) folder(dir string) error {
	if s.excluded(dir) {
		s.found = true
		return nil
	}
	entries, err := os.ReadDir(dir)
	entries = withoutVendored(entries, "")
	if err != nil {
		return s.unreadable(dir, err)
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			err = s.folder(name)
		} else if isDocument(name) {
			err = s.entry(name, entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withoutVendored drops the folders that hold nobody's own content, unless pattern names them.
func withoutVendored(entries []fs.DirEntry, pattern string) []fs.DirEntry {
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return (e.Name() == ".git" || e.Name() == "node_modules") && !strings.Contains(pattern, e.Name())
	})
}

// A globFS is the file system as a pattern sees it.
type globFS struct {
	fs.FS
	pattern string
}

func (g globFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(g.FS, name)
	return withoutVendored(entries, g.pattern), err
}

// Stat spares a pipe from being opened, which could block.
func (g globFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(g.FS, name) }

func (s *search) glob(arg string) error {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(arg)))
	recursive, anyName := strings.Contains(pattern, "**"), strings.HasSuffix(pattern, "*")
	err := doublestar.GlobWalk(globFS{os.DirFS(base), pattern}, pattern, func(match string, entry fs.DirEntry) error {
		name := filepath.Join(base, match)
		switch {
		case entry.IsDir() && (!recursive || !anyName):
			if recursive && s.seen == nil {
				s.seen = map[string]bool{} // the glob may match again inside this folder
			}
			return s.folder(name)
		case entry.IsDir() || anyName && !isDocument(name):
			return nil
		}
		return s.entry(name, entry)
	}, doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow())
	if err == nil || errors.Is(err, errStopped) {
		return err
	}
	return s.emit("", fmt.Errorf("%s: %w", arg, err))
}

// entry takes a file that was not named. It passes over pipes and devices,
// which could block for ever.
func (s *search) entry(name string, entry fs.DirEntry) error {
	if !entry.Type().IsRegular() {
		if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
			return nil
		}
	}
	return s.file(name)
}

func (s *search) file(name string) error {
	s.found = true
	if s.excluded(name) {
		return nil
	}
	if s.seen != nil {
		key := filepath.Clean(name)
		if !filepath.IsAbs(key) {
			key = filepath.Join(s.cwd, key)
		}
		if s.seen[key] {
			return nil
		}
		s.seen[key] = true
	}
	return s.emit(name, nil)
}

// unreadable yields the error of a system call, with the name and not the call.
func (s *search) unreadable(name string, err error) error {
	return s.emit("", fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err)))
}

func (s *search) emit(name string, err error) error {
	s.found, s.yielded = true, true
	if !s.yield(name, err) {
		return errStopped
	}
	return nil
}

func (f Finder) excluded(name string) bool {
	for _, pattern := range f.Exclude {
		pattern = path.Clean(filepath.ToSlash(pattern))
		byName := !strings.Contains(pattern, "/")
		for p := filepath.Clean(name); p != filepath.Dir(p); p = filepath.Dir(p) {
			subject := p
			if byName {
				subject = filepath.Base(p)
			}
			if subject != ".." && doublestar.MatchUnvalidated(pattern, filepath.ToSlash(subject)) {
				return true
			}
		}
	}
	return false
}
