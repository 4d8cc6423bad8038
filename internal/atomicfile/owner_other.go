//go:build !unix

package atomicfile

import "io/fs"

// SyncDir does nothing: this system cannot sync a folder.
func SyncDir(string) error { return nil }

func (*File) copyOwner() error { return nil }

// links returns 0: the number of names is unknown.
func links(fs.FileInfo) int { return 0 }
