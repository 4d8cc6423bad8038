package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/htmlsieve/htmlsieve/internal/audit/journal"
	"github.com/htmlsieve/htmlsieve/internal/audit/replace"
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
		if filepath.Base(path) == filepath.Base(s.options.Report) {
			if abs, _ := filepath.Abs(path); abs == s.options.Report {
				continue
			}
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

func (a *Application) applyFiles(ctx context.Context) error {
	for c, err := range a.Section.Changes() {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if len(c.Key) != 1 {
			return errBadKey
		}
		var outcome Outcome
		from, to := a.values(c)
		err := rewrite(ctx, string(c.Key[0]), func(f *replace.File) error {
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
			return f.Commit(0) // a folder has too many files to wait for each
		})
		if errors.Is(err, fs.ErrNotExist) {
			outcome, err = Changed, nil
		}
		a.report(c, outcome, err)
	}
	return nil
}
