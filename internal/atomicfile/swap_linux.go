package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// grace is how long a program may take from finding the old file to opening it.
const grace = 20 * time.Millisecond

// swap renames the new file over the old. A program that has the old file
// open would go on writing to a file without a name. A read lease shows such
// programs: it is refused while one exists, and stalls one that comes later.
func (f *File) swap() error {
	f.copyAttributes()
	written, err := os.Stat(f.tempPath)
	if err != nil {
		return err
	}
	if f.guard, err = os.Open(f.tempPath); err == nil {
		err = Lock(f.guard)
	}
	if err != nil {
		return err
	}
	leased, busy := lease(f.old)
	if busy || !unchanged(f.path, f.info) {
		return ErrBusy
	}
	if f.exchange() != nil {
		return os.Rename(f.tempPath, f.path)
	}
	disturbed := func() bool {
		held, _ := unix.FcntlInt(f.old.Fd(), unix.F_GETLEASE, 0)
		return leased && held != unix.F_RDLCK || !unchanged(f.tempPath, f.info)
	}
	if !disturbed() {
		if time.Sleep(grace); !disturbed() {
			return nil
		}
	}
	if _, busy := lease(f.guard); !busy && unchanged(f.path, written) && f.exchange() == nil {
		return ErrBusy
	}
	// Each file has had a writer, so neither may go.
	kept := fmt.Sprintf("%s.conflict-%d", f.path, time.Now().UnixNano())
	return errors.Join(fmt.Errorf("other programs wrote to the file as it was replaced: the old version is kept as %s", kept), os.Rename(f.tempPath, kept))
}

// lease asks for a read lease. busy says that a program has the file open for writing.
func lease(file *os.File) (leased, busy bool) {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return err == nil, errors.Is(err, unix.EAGAIN) && !onNetwork(file.Fd())
}

func (f *File) exchange() error {
	return unix.Renameat2(unix.AT_FDCWD, f.tempPath, unix.AT_FDCWD, f.path, unix.RENAME_EXCHANGE)
}

// onNetwork reports a file system that refuses leases on idle files too.
func onNetwork(fd uintptr) bool {
	var fs unix.Statfs_t
	if unix.Fstatfs(int(fd), &fs) != nil {
		return false
	}
	kind := uint32(fs.Type)
	return kind == unix.NFS_SUPER_MAGIC || kind == unix.CIFS_SUPER_MAGIC || kind == unix.SMB2_SUPER_MAGIC
}

// copyAttributes carries over the extended attributes that we may set. They
// hold access lists and security labels.
func (f *File) copyAttributes() {
	size, err := unix.Listxattr(f.path, nil)
	if err != nil || size == 0 {
		return
	}
	const maxValue = 64 << 10
	names, value := make([]byte, size), make([]byte, maxValue)
	if _, err := unix.Listxattr(f.path, names); err != nil {
		return
	}
	for name := range bytes.SplitSeq(names, []byte{0}) {
		if n, err := unix.Getxattr(f.path, string(name), value); err == nil {
			_ = unix.Setxattr(f.tempPath, string(name), value[:n], 0)
		}
	}
}
