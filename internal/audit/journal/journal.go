package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
)

// A Journal is an open journal, locked against other runs.
type Journal struct {
	// Sections are in the order in which they were written.
	Sections []*Section
	// Damaged holds the numbers of the lines that cannot be read.
	Damaged []int
	// Torn says that the last line is incomplete, as after a crash. It is
	// ignored: no change is made until its line is durable.
	Torn bool

	file *os.File
	out  *bufio.Writer
	size int64
	// unended says that the last line is sound but has no line end, as after an editor saved it.
	unended bool
	// oldHeader is the first line, if it names an earlier version.
	oldHeader []byte
	skipped   map[int64]bool
}

// Open opens a journal for reading.
func Open(path string) (*Journal, error) { return open(path, os.O_RDONLY) }

// Append opens a journal for adding to it, and creates it if need be. Only
// its owner may read it.
func Append(path string) (*Journal, error) {
	j, err := open(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err := j.prepare(); err != nil {
		j.Close()
		return nil, fmt.Errorf("journal: %w", err)
	}
	return j, nil
}

func open(path string, flag int) (*Journal, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("journal %s: not a regular file", path)
	}
	file, err := os.OpenFile(path, flag, 0o600)
	if err != nil {
		return nil, fmt.Errorf("journal: %w", err)
	}
	j := &Journal{file: file, skipped: map[int64]bool{}}
	if err = atomicfile.Lock(file); err == nil {
		err = j.index()
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("journal %s: %w", path, err)
	}
	return j, nil
}

func headerLine() []byte {
	return fmt.Appendf(nil, `{"format":%q,"version":%d}`+"\n", formatName, version)
}

// index finds the sections, and the end of the last complete line.
func (j *Journal) index() error {
	in := bufio.NewReaderSize(j.file, bufferSize)
	first, err := in.ReadSlice('\n')
	if errors.Is(err, io.EOF) && bytes.HasPrefix(headerLine(), bytes.Replace(first, []byte("1"), []byte("2"), 1)) {
		return nil // a run was killed as it created the file
	}
	var h header
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull):
		return err
	case err != nil || json.Unmarshal(first, &h) != nil || h.Format != formatName:
		return errors.New("the file is not an htmlsieve journal")
	case h.Version < 1 || h.Version > version:
		return fmt.Errorf("it has version %d, and this htmlsieve reads up to version %d", h.Version, version)
	case h.Version < version:
		j.oldHeader = bytes.Clone(first)
	}
	j.size = int64(len(first))
	var section *Section
	for number := 2; ; number++ {
		line, err := in.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		unended := err != nil
		body, err := unframe(line)
		if unended && errors.Is(err, errDamaged) {
			j.Torn = len(line) > 0
			return nil
		}
		j.size, j.unended = j.size+int64(len(line)), unended
		var e entry
		if err == nil && !holds(body, "change") && !holds(body, "original") {
			err = json.Unmarshal(body, &e)
		}
		switch {
		case err == nil && e.Skipped != 0:
			j.skipped[e.Skipped] = true
		case err != nil || section == nil && e.Target == nil:
			j.Damaged = append(j.Damaged, number)
			// What follows a lost target must not be taken for the previous one's.
			if !holds(line[min(prefixSize, len(line)):], "change") {
				section = nil
			}
		case e.Target != nil:
			section = j.addSection(*e.Target)
		default:
			section.end = j.size
		}
	}
}

// holds reports whether the entry's one field is the given one.
func holds(body []byte, field string) bool { return bytes.HasPrefix(body, []byte(`{"`+field+`":`)) }

func (j *Journal) addSection(t Target) *Section {
	if t.Columns == nil && t.Kind != "html" && t.Table == "" {
		t.Columns = []string{cmp.Or(t.Column, version1Column)}
	}
	s := &Section{Target: t, journal: j, start: j.size, end: j.size}
	j.Sections = append(j.Sections, s)
	return s
}

func (j *Journal) prepare() error {
	// Some file systems have no modes to set.
	if info, err := j.file.Stat(); err == nil && info.Mode().Perm()&0o077 != 0 {
		_ = j.file.Chmod(0o600)
	}
	if err := j.file.Truncate(j.size); err != nil {
		return err
	}
	// Version 1 is a part of version 2. An older program must not misread what is added.
	if _, err := j.file.WriteAt(bytes.Replace(j.oldHeader, []byte("1"), []byte("2"), 1), 0); err != nil {
		return err
	}
	j.out = bufio.NewWriterSize(io.NewOffsetWriter(j.file, j.size), bufferSize)
	var err error
	if j.size == 0 {
		err = j.write(headerLine())
	} else if j.unended {
		err = j.write([]byte("\n"))
	}
	return errors.Join(err, j.Sync(), atomicfile.SyncDir(j.file.Name()))
}

// Begin opens a new section, which ends the one before it.
func (j *Journal) Begin(t Target) (*Section, error) {
	if err := j.add(entry{Target: &t}); err != nil {
		return nil, err
	}
	return j.addSection(t), nil
}

// Skip records that a cell was not written, so that it is not undone.
func (j *Journal) Skip(c Cell) error {
	j.skipped[c.ID] = true
	return j.add(entry{Skipped: c.ID})
}

// KeepDir returns the folder for the files that the journal's runs replace.
func (j *Journal) KeepDir() string { return j.file.Name() + ".replaced" }

func (j *Journal) add(e entry) error {
	line, err := frame(e)
	if err != nil {
		return err
	}
	return j.write(line)
}

func (j *Journal) write(line []byte) error {
	n, err := j.out.Write(line)
	j.size += int64(n)
	return err
}

// Sync makes everything that was added durable and readable.
func (j *Journal) Sync() error {
	if err := j.out.Flush(); err != nil {
		return err
	}
	return j.file.Sync()
}

// Close closes the file, and drops what was added since [Journal.Sync].
func (j *Journal) Close() { j.file.Close() }
