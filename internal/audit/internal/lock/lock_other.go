//go:build !unix || aix

package lock

import "os"

// Try does nothing: this system has no advisory locks.
func Try(*os.File) error { return nil }
