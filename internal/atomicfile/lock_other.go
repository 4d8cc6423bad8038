//go:build !unix || aix

package atomicfile

import "os"

// Lock does nothing: this system has no advisory locks.
func Lock(*os.File) error { return nil }
