package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MaxFileBytes is the size of the largest policy file, together with those that it extends.
const MaxFileBytes = 256 << 10

// maxFiles is the length of the longest chain of files that extend each other.
const maxFiles = 16

// A File is a policy, and what is known of the text that it was read from.
type File struct {
	Policy *Policy
	// Warnings are for text that loads but was probably not meant, such as a
	// class name in curly quotes.
	Warnings []*Error

	// chain holds the file, then the one that it extends, and so on.
	chain []*document
}

// Position returns the file and line of the rule at a path, in the form of
// [Error.Path]. The line is 0 if no file has that rule, as when a preset does.
// It is not safe for concurrent use.
func (f *File) Position(path ...string) (file string, line int) {
	for _, doc := range f.chain {
		if line, depth := doc.locate(path); depth == len(path) {
			return doc.name, line
		}
	}
	return "", 0
}

// Open returns the preset with the name, or else reads the policy file at that
// path. A file can extend any other that the process may read, so give [Parse]
// a file that you do not trust.
func Open(nameOrPath string) (*Policy, error) {
	f, err := Load(nameOrPath)
	if err != nil {
		return nil, err
	}
	return f.Policy, nil
}

// Load is [Open] for tools that report on a policy file.
func Load(nameOrPath string) (*File, error) {
	if p, err := Preset(nameOrPath); err == nil {
		return &File{Policy: p}, nil
	}
	l := newLoader()
	data, err := l.readFile(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &Error{File: nameOrPath, Cause: "no such policy file, and the presets are " + strings.Join(Presets(), ", ")}
	} else if err != nil {
		return nil, err
	}
	return l.load(nameOrPath, data)
}

// Parse reads a policy file, in YAML or JSON, and validates it. It also
// refuses a rule that would have no effect. The error is an *[Error] with the
// line at fault. It reads no other file, so data can extend only a preset.
func Parse(data []byte) (*Policy, error) {
	f, err := newLoader().load("", data)
	if err != nil {
		return nil, err
	}
	return f.Policy, nil
}

// A loader follows a chain of files.
type loader struct {
	// files identifies those that have been read, under whatever name.
	files     []fs.FileInfo
	bytesLeft int
	budget    int
}

func newLoader() *loader { return &loader{bytesLeft: MaxFileBytes, budget: maxExpandedBytes} }

// readFile reads one byte more than may be loaded, at most.
func (l *loader) readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	l.files = append(l.files, info)
	return io.ReadAll(io.LimitReader(f, int64(l.bytesLeft)+1))
}

func (l *loader) load(name string, data []byte) (*File, error) {
	if len(data) > l.bytesLeft {
		return nil, &Error{File: name, Line: 1, Cause: fmt.Sprintf("the file is larger than %d bytes", MaxFileBytes)}
	}
	var chain []*document
	var base *Policy
	for base == nil {
		l.bytesLeft -= len(data)
		doc := parseDocument(name, data, &l.budget)
		chain = append(chain, doc)
		checkVersion(doc.root())
		if extends, ok := doc.root().find("extends"); !ok {
			base = &Policy{IDPrefix: defaultIDPrefix}
		} else if preset, err := Preset(strings.TrimSpace(extends.text())); err == nil {
			base = preset
		} else if doc.err == nil {
			name, data, err = l.follow(chain, extends.text())
			if err != nil {
				extends.fail(err.Error())
			}
		}
		if doc.err != nil {
			return nil, doc.explain()
		}
	}
	// Each file must load as it would alone, so a fault is found in the one that brings it.
	p, f := draft{Policy: base}, new(File)
	for i, doc := range slices.Backward(chain) {
		p.read(doc.root())
		if doc.err != nil {
			return nil, doc.explain()
		}
		f.Policy, f.chain = p.result(), chain[i:]
		if err := f.check(); err != nil {
			return nil, err
		}
		f.Warnings = append(f.Warnings, doc.typos...)
	}
	return f, nil
}

// follow reads the file that the last of the chain extends.
func (l *loader) follow(chain []*document, target string) (path string, data []byte, err error) {
	notPreset := fmt.Sprintf("%+.140q is not a preset (%s)", target, strings.Join(Presets(), ", "))
	from := chain[len(chain)-1].name
	switch {
	case target == "":
		return "", nil, errors.New("is empty: name a preset or a file, or leave the key out")
	case strings.Contains(target, "://"):
		return "", nil, errors.New("is a URL, and nothing is fetched: save the file, and give its path")
	case from == "":
		return "", nil, errors.New(notPreset + ", and only a policy that is opened by its path can extend a file")
	}
	path = filepath.FromSlash(target)
	if !filepath.IsAbs(path) {
		if !l.files[len(l.files)-1].Mode().IsRegular() {
			return "", nil, errors.New(notPreset + ", and a pipe has no folder to look in: give an absolute path")
		}
		// A file means the same through any link to it.
		if from, err = filepath.EvalSymlinks(from); err != nil {
			return "", nil, err
		}
		path = filepath.Join(filepath.Dir(from), path)
	}
	// Opening a named pipe would wait for a writer.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil, fmt.Errorf("%s, and there is no file %+q", notPreset, path)
	case err != nil:
		return "", nil, err
	case !info.Mode().IsRegular():
		return "", nil, fmt.Errorf("%+q is not a regular file", path)
	}
	if i := slices.IndexFunc(l.files, func(f fs.FileInfo) bool { return os.SameFile(f, info) }); i >= 0 {
		var cycle strings.Builder
		for _, doc := range chain[i:] {
			cycle.WriteString(doc.name + " -> ")
		}
		return "", nil, fmt.Errorf("makes a cycle: %s%s", &cycle, path)
	}
	if len(chain) == maxFiles {
		return "", nil, fmt.Errorf("makes a chain of more than %d files", maxFiles)
	}
	data, err = l.readFile(path)
	if len(data) > l.bytesLeft {
		err = fmt.Errorf("with %+q, the files are larger than %d bytes together", path, MaxFileBytes)
	}
	return path, data, err
}

// check validates the policy, and refuses a rule of the first file that has no effect.
func (f *File) check() *Error {
	if fault, ok := errors.AsType[*Error](f.Policy.Validate()); ok {
		return f.place(fault)
	}
	for _, rule := range f.Policy.ineffectiveRules() {
		if _, depth := f.chain[0].locate(rule.path); depth < len(rule.path) {
			continue
		}
		if _, line := f.Position(rule.unless...); rule.unless == nil || line == 0 {
			return f.place(&Error{Path: rule.path, Cause: rule.cause})
		}
	}
	return nil
}

// place gives a fault the position of the nearest key that the files have.
func (f *File) place(fault *Error) *Error {
	nearest, best := f.chain[0], -1
	for _, doc := range f.chain {
		if line, depth := doc.locate(fault.Path); depth > best {
			nearest, best, fault.File, fault.Line = doc, depth, doc.name, line
		}
	}
	return cmp.Or(nearest.typoOn(fault.Line), fault)
}
