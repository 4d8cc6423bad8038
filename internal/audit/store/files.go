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

// fileBytes stands for the size of a file that is not read yet.
const fileBytes = 64 << 10

func (s *files) scan(_ context.Context, emit func(Row) error) error {
	if len(s.args) == 0 {
		return nil
	}
	target := &journal.Target{Kind: HTML}
	for path, err := range (input.Finder{Exclude: s.options.Exclude}).Files(s.args) {
		if s.options.isOwn(path) {
			continue
		}
		if err := emit(Row{Path: path, Err: err, Target: target, size: fileBytes}); err != nil {
			return err
		}
	}
	return nil
}

func (*files) finish() error { return nil }

func (s *files) Load(r *Row) {
	var data string
	r.Records = r.Records[:0]
	switch {
	case r.Err != nil:
	case r.Path == input.Stdin:
		r.Path = stdinName
		data, r.Err = input.Read(s.options.Stdin, s.options.MaxBytes)
	default:
		data, r.Err = input.ReadFile(r.Path, s.options.MaxBytes)
	}
	if _, over := errors.AsType[*limits.Error](r.Err); over {
		r.Err = ErrTooLarge
	} else if r.Err == nil && s.options.Kind != HTML && input.IsMessage(r.Path) {
		loadMessage(r, data)
	} else if r.Err == nil {
		r.Records = append(r.Records, Record{Data: data})
	}
}

func (*files) Change(r *Row, fixed []Record) (journal.Change, error) {
	if !isRegular(r.Path) {
		return journal.Change{}, errNotRegular(r.Path)
	}
	abs, err := filepath.Abs(r.Path)
	cell := journal.Cell{Before: journal.Bytes(*fixed[0].original), After: journal.Bytes(fixed[0].Data)}
	return journal.Change{Key: []journal.Bytes{journal.Bytes(abs)}, Cells: []journal.Cell{cell}}, err
}

func (*files) Hazards(context.Context, *journal.Target) (Hazards, error) { return Hazards{}, nil }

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
			a.report(c, c.Cells[0], outcomes[i], errs[i])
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
	from, to := a.values(c.Cells[0])
	err = a.rewrite(ctx, string(c.Key[0]), func(f *atomicfile.File) error {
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
		return a.commit(f, string(c.Key[0]))
	})
	if errors.Is(err, fs.ErrNotExist) {
		return Changed, nil
	}
	return outcome, err
}
