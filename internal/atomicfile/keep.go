package atomicfile

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const keptSuffix = ".old"

// OtherLinks returns the number of other hard links, which will keep the old content.
func (f *File) OtherLinks() int { return max(links(f.info)-1, 0) }

// keep gives the old file a name in KeepDir, which must be on its file system,
// and returns it. A program that has begun to open a file as it is replaced can
// be held up for any time, and then writes to the old one. No wait rules that
// out, so the file has to stay.
func (f *File) keep() string {
	if f.KeepDir == "" || links(f.info) != 1 {
		return ""
	}
	name := fmt.Sprintf("%s%.8s-%.40s%s", stamp(f.info), rand.Text(), filepath.Base(f.path), keptSuffix)
	kept := filepath.Join(f.KeepDir, name)
	if os.MkdirAll(f.KeepDir, 0o700) != nil || os.Link(f.path, kept) != nil {
		return ""
	}
	return kept
}

// stamp starts the name of a kept file, and no longer fits it after a write.
func stamp(info fs.FileInfo) string {
	return fmt.Sprintf("%x-%x-", info.ModTime().UnixNano(), info.Size())
}

// Review returns the files in a [File.KeepDir] that were written to after they
// were replaced, each only once. With prune, it removes those that were not.
func Review(dir string, prune bool) (conflicts []string) {
	entries, _ := os.ReadDir(dir) // there may be no folder
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := entry.Info()
		switch {
		case err != nil || !strings.HasSuffix(path, keptSuffix) || strings.Count(entry.Name(), "-") < 3:
		case links(info) > 1: // a crash came before the replacement
			os.Remove(path)
		case !strings.HasPrefix(entry.Name(), stamp(info)):
			if conflict := strings.TrimSuffix(path, keptSuffix) + ".conflict"; os.Rename(path, conflict) == nil {
				path = conflict
			}
			conflicts = append(conflicts, path)
		case prune:
			os.Remove(path)
		}
	}
	if entries != nil {
		os.Remove(dir) // if it is empty
	}
	return conflicts
}
