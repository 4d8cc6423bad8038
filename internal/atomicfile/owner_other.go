//go:build !unix

package atomicfile

// SyncDir does nothing: this system cannot sync a folder.
func SyncDir(string) error { return nil }

func (*File) copyOwner() error { return nil }
