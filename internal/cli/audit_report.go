package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit/view"
	"github.com/htmlsieve/htmlsieve/internal/input"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// checkReportFile fails before a long run, not after it. A slip such as
// "--report posts/*.html" must not cost the user a file.
func checkReportFile(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("--report: %w", err)
		}
	case info.IsDir():
		return fmt.Errorf("--report: %s is a folder", path)
	case info.Size() > 0:
		if start, _ := input.ReadFile(path, 256); !strings.Contains(start, view.Mark) {
			return fmt.Errorf("--report: %s exists and is not a report: remove it, or name another file", path)
		}
	}
	return nil
}

func writeReportFile(path string, a view.Audit) error {
	// Through a link, the path may name the journal that this run has written.
	if err := checkReportFile(path); err != nil {
		return err
	}
	var page bytes.Buffer
	if err := view.Page(&page, a); err != nil {
		return err
	}
	// The page quotes stored content, which may be private.
	return os.WriteFile(path, page.Bytes(), 0o600)
}
