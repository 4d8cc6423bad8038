//go:build unix && !aix

package lock

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Try locks f until it is closed or the process ends, or returns [ErrHeld].
// On a file system without locks it does nothing.
func Try(f *os.File) error {
	if errors.Is(unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return ErrHeld
	}
	return nil
}
