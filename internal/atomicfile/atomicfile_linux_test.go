package atomicfile_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rewrite(path string, edit func(old string) string) error {
	f, err := atomicfile.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	old, err := io.ReadAll(f.Old())
	if err == nil {
		_, err = io.WriteString(f, edit(string(old)))
	}
	if err != nil {
		return err
	}
	return f.Commit()
}

func TestMetadataAndLinksAreKept(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	check(t, os.WriteFile(path, []byte("old"), 0o600))
	check(t, os.Symlink("file", link))
	hasAttribute := unix.Setxattr(path, "user.note", []byte("x"), 0) == nil
	owner := os.Getuid()
	if os.Chown(path, 1234, 1234) == nil {
		owner = 1234
	}
	check(t, os.Chmod(path, 0o464))

	check(t, rewrite(link, strings.ToUpper))
	data, err := os.ReadFile(path)
	check(t, err)
	info, err := os.Stat(path)
	check(t, err)
	entries, err := os.ReadDir(dir)
	check(t, err)
	if string(data) != "OLD" || info.Mode() != 0o464 || int(info.Sys().(*syscall.Stat_t).Uid) != owner || len(entries) != 2 {
		t.Errorf("got %q, %v, %+v, %v", data, info.Mode(), info.Sys(), entries)
	}
	if _, err := unix.Getxattr(path, "user.note", nil); hasAttribute && err != nil {
		t.Errorf("the attribute is gone: %v", err)
	}
}

func TestNoAppendIsLost(t *testing.T) {
	const appends = 1500
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, nil, 0o600))
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < appends && err == nil; i++ {
			var f *os.File
			if f, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err == nil {
				_, err = f.WriteString("a")
				f.Close()
			}
			time.Sleep(time.Duration(i%20) * 50 * time.Microsecond)
		}
		done <- err
	}()
	replaced := 0
	for len(done) == 0 {
		if err := rewrite(path, strings.ToUpper); err == nil {
			replaced++
		} else if !errors.Is(err, atomicfile.ErrBusy) {
			t.Fatal(err)
		}
	}
	check(t, <-done)
	data, err := os.ReadFile(path)
	check(t, err)
	if len(data) != appends {
		t.Errorf("%d of %d appends are left after %d replacements", len(data), appends, replaced)
	}
	t.Logf("%d replacements", replaced)
}

// A program that found the old file just before the swap opens it just after.
func TestALateWriterKeepsItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	// On a busy machine the writer may come too late even for the wait.
	for range 20 {
		check(t, os.WriteFile(path, []byte("old"), 0o600))
		found, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		check(t, err)
		done := make(chan error, 1)
		go func() { done <- rewrite(path, strings.ToUpper) }()
		for data := []byte{}; string(data) != "OLD" && len(done) == 0; data, _ = os.ReadFile(path) {
			time.Sleep(time.Millisecond)
		}
		other, second := atomicfile.Open(path)
		if second == nil {
			other.Close()
		}
		check(t, os.WriteFile(fmt.Sprint("/proc/self/fd/", found), []byte("late"), 0o600))
		check(t, unix.Close(found))
		if errors.Is(<-done, atomicfile.ErrBusy) {
			if data, _ := os.ReadFile(path); string(data) != "late" || !errors.Is(second, atomicfile.ErrBusy) {
				t.Errorf("the file holds %q, and a second replacement gave %v", data, second)
			}
			return
		}
	}
	t.Error("the writer was never noticed")
}
