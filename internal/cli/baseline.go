package cli

import (
	"cmp"
	"fmt"

	"github.com/htmlsieve/htmlsieve/internal/report"
	"github.com/htmlsieve/htmlsieve/sanitize"
)

// baselineFindings is the cap on findings under a baseline, which cannot vouch
// for those that are left out.
const baselineFindings = 100_000

// openBaseline returns the baseline to read, an empty one to write, or nil. With
// a baseline, it raises config's default cap on findings.
func openBaseline(read, write string, config *sanitize.Config) (*report.Baseline, error) {
	if read == "" && write == "" {
		return nil, nil
	}
	config.MaxFindings = cmp.Or(config.MaxFindings, baselineFindings)
	if write != "" {
		return new(report.Baseline), nil
	}
	return report.ReadBaseline(read)
}

func writeBaseline(b *report.Baseline, path string, incomplete bool) error {
	if incomplete {
		return fmt.Errorf("%s was not written, since not every input was read", path)
	}
	return b.WriteFile(path)
}
