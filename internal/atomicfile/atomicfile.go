// Package atomicfile replaces a file's content in one step, so that a crash
// leaves either the old or the new.
package atomicfile

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
)

// ErrBusy means that the file was left alone because someone else wrote to it,
// or has it open for writing.
var ErrBusy = errors.New("another program is writing to the file")

// A File reads the old content and collects the new. The new content takes the
// old one's place on [File.Commit]; until then, a crash changes nothing.
type File struct {
	// KeepDir, if set, is a folder in which the old file lives on. See [Review].
	KeepDir string

	path, tempPath string
	old, temp      *os.File
	// guard holds the lock of the new file while the old one has its temporary name.
	guard *os.File
	info  fs.FileInfo
}

// WriteFile puts data in the file at path, or the file that it links to,
// whoever else writes to it. A file that exists keeps its mode.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	f := &File{path: path, tempPath: filepath.Join(filepath.Dir(path), ".htmlsieve-"+rand.Text()+".tmp")}
	defer f.Close()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.commit(mode, func() error { return os.Rename(f.tempPath, path) })
}

// Open starts to replace the file at path, or the file that it links to, unless
// someone else writes to it meanwhile.
func Open(path string) (*File, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	// Opening a named pipe would block.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	old, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, old: old}
	if f.info, err = old.Stat(); err == nil && (Lock(old) != nil || !unchanged(path, f.info)) {
		err = ErrBusy
	}
	if err != nil {
		old.Close()
		return nil, err
	}
	// The name is fixed so that the next run clears away what a killed one left.
	sum := sha256.Sum256([]byte(filepath.Base(path)))
	f.tempPath = filepath.Join(filepath.Dir(path), fmt.Sprintf(".htmlsieve-%x.tmp", sum[:8]))
	os.Remove(f.tempPath)
	return f, nil
}

// Old returns a new reader of the old content.
func (f *File) Old() *io.SectionReader { return io.NewSectionReader(f.old, 0, f.info.Size()) }

// New returns a new reader of what was written. There must have been a write.
func (f *File) New() io.Reader { return io.NewSectionReader(f.temp, 0, math.MaxInt64) }

// Write adds to the new content.
func (f *File) Write(p []byte) (int, error) {
	if err := f.create(); err != nil {
		return 0, err
	}
	return f.temp.Write(p)
}

func (f *File) create() (err error) {
	if f.temp == nil {
		f.temp, err = os.OpenFile(f.tempPath, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	}
	return err
}

// Commit makes the new content durable and puts it in place, with the old
// file's mode and owner. It returns [ErrBusy] rather than lose another
// program's write. On Linux it waits a moment for any program that was opening
// the file just then, so commit many files concurrently.
func (f *File) Commit() error {
	if err := f.create(); err != nil {
		return err
	}
	// The owner comes first, as changing it clears the set-ID bits.
	if err := f.copyOwner(); err != nil {
		return fmt.Errorf("cannot keep the owner of %s: %w", f.path, err)
	}
	return f.commit(f.info.Mode(), func() error {
		kept := f.keep()
		err := f.swap()
		if err != nil && kept != "" {
			os.Remove(kept)
		}
		return err
	})
}

func (f *File) commit(mode fs.FileMode, rename func() error) error {
	if err := errors.Join(f.temp.Chmod(mode), f.temp.Sync(), f.temp.Close()); err != nil {
		return err
	}
	if err := rename(); err != nil {
		return err
	}
	return SyncDir(f.path)
}

// Close discards the new content unless it was committed.
func (f *File) Close() {
	if f.temp != nil {
		f.temp.Close()
		os.Remove(f.tempPath)
	}
	for _, file := range []*os.File{f.guard, f.old} {
		if file != nil {
			file.Close()
		}
	}
}

// unchanged reports whether path still names the file, as it was.
func unchanged(path string, was fs.FileInfo) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(now, was) && now.Size() == was.Size() &&
		now.ModTime().Equal(was.ModTime()) && now.Mode() == was.Mode()
}
