//go:build !linux

package atomicfile

import "os"

func (f *File) swap() error {
	// Windows does not rename over an open file.
	f.old.Close()
	if !unchanged(f.path, f.info) {
		return ErrBusy
	}
	return os.Rename(f.tempPath, f.path)
}
