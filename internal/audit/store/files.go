package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/atomicfile"
	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/input"
	"github.com/htmlsieve/htmlsieve/limits"
)

// files is the source whose records are whole files.
type files struct {
	args    []string
	options Options
}

func (s *files) Scan(_ context.Context, emit func(Record) error) error {
	if len(s.args) == 0 {
		return nil
	}
	for path, err := range (input.Finder{Exclude: s.options.Exclude}).Files(s.args) {
		if s.options.isOwn(path) {
			continue
		}
		if err := emit(Record{Path: path, Err: err}); err != nil {
			return err
		}
	}
	return nil
}

func (s *files) Load(r *Record) {
	switch {
	case r.Err != nil:
	case r.Path == input.Stdin:
		r.Path = stdinName
		r.Data, r.Err = input.Read(s.options.Stdin, s.options.MaxBytes)
	default:
		r.Data, r.Err = input.ReadFile(r.Path, s.options.MaxBytes)
	}
	if _, over := errors.AsType[*limits.Error](r.Err); over {
		r.Data, r.Err = "", ErrTooLarge
	}
}

func (*files) Target() (journal.Target, error) { return journal.Target{Kind: HTML}, nil }

func (*files) Change(r *Record, data string) (journal.Change, error) {
	if !isRegular(r.Path) {
		return journal.Change{}, errNotRegular(r.Path)
	}
	abs, err := filepath.Abs(r.Path)
	return journal.Change{Key: []journal.Bytes{journal.Bytes(abs)}, Before: journal.Bytes(r.Data), After: journal.Bytes(data)}, err
}

func (*files) Close() {}

// filesAtOnce is how many files are replaced together, and so share their waits.
const filesAtOnce = 128

func (a *Application) applyFiles(ctx context.Context) error {
	return a.inBatches(filesAtOnce, func(batch []journal.Change) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if slices.ContainsFunc(batch, func(c journal.Change) bool { return len(c.Key) != 1 }) {
			return errBadKey
		}
		outcomes, errs := make([]Outcome, len(batch)), make([]error, len(batch))
		var wg sync.WaitGroup
		for _, indexes := range byFile(batch) {
			wg.Go(func() {
				for _, i := range indexes {
					outcomes[i], errs[i] = a.applyFile(ctx, batch[i])
				}
			})
		}
		wg.Wait()
		for i, c := range batch {
			a.report(c, outcomes[i], errs[i])
		}
		return nil
	})
}

// byFile groups the indexes of changes whose paths are links to one file.
func byFile(batch []journal.Change) map[int][]int {
	groups, infos := map[int][]int{}, make([]fs.FileInfo, len(batch))
	for i, c := range batch {
		infos[i], _ = os.Stat(string(c.Key[0])) // a missing file is the same as no other
		first := slices.IndexFunc(infos[:i], func(info fs.FileInfo) bool { return os.SameFile(info, infos[i]) })
		if first < 0 {
			first = i
		}
		groups[first] = append(groups[first], i)
	}
	return groups
}

func (a *Application) applyFile(ctx context.Context, c journal.Change) (outcome Outcome, err error) {
	from, to := a.values(c)
	err = rewrite(ctx, string(c.Key[0]), func(f *atomicfile.File) error {
		var now strings.Builder
		if _, err := io.Copy(&now, io.LimitReader(f.Old(), int64(max(len(from), len(to)))+1)); err != nil {
			return err
		}
		if outcome = compare(now.String(), from, to); outcome != Applied {
			return nil
		}
		if _, err := io.WriteString(f, to); err != nil {
			return err
		}
		return f.Commit()
	})
	if errors.Is(err, fs.ErrNotExist) {
		return Changed, nil
	}
	return outcome, err
}
