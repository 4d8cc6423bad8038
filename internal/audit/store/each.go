package store

import (
	"cmp"
	"context"
	"sync"

	"github.com/htmlsieve/htmlsieve/internal/parallel"
)

// A batch is the unit of work. Its size evens out the cost of handing it over.
const (
	batchRows  = 256
	batchBytes = 256 << 10
)

type batch struct {
	rows    [batchRows]Row
	n, size int
}

var spareBatches = sync.Pool{New: func() any { return new(batch) }}

func (b *batch) release() {
	clear(b.rows[:b.n])
	b.n, b.size = 0, 0
	spareBatches.Put(b)
}

// Each reads a source to its end. It passes batches of rows to work on all
// cores, and the results to collect in order, until that fails. work loads the
// rows, and must not keep them. Each returns only when nothing reads from the source any more.
func Each[T any](ctx context.Context, src Source, work func([]Row) T, collect func(T) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var readErr, failed error
	batches := func(yield func(*batch) bool) { readErr = readBatches(ctx, src, yield) }
	for result := range parallel.InOrder(batches, func(b *batch) T {
		defer b.release()
		return work(b.rows[:b.n])
	}) {
		// After a failure the loop goes on, to wait for the reader and the workers.
		if failed == nil {
			if failed = collect(result); failed != nil {
				cancel()
			}
		}
	}
	if err := cmp.Or(failed, readErr); err != nil {
		return err
	}
	return src.finish()
}

func readBatches(ctx context.Context, src Source, yield func(*batch) bool) error {
	b := spareBatches.Get().(*batch)
	err := src.scan(ctx, func(row Row) error {
		b.rows[b.n], b.n, b.size = row, b.n+1, b.size+row.size
		if b.n < batchRows && b.size < batchBytes {
			return nil
		}
		full := b
		if b = spareBatches.Get().(*batch); !yield(full) {
			return context.Canceled
		}
		return ctx.Err()
	})
	// What was read before a failure still counts.
	if b.n > 0 {
		yield(b)
	}
	return err
}
