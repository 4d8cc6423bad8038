// Package budget charges the work of one call against its limits.
package budget

import (
	"github.com/htmlsieve/htmlsieve/internal/textpos"
	"github.com/htmlsieve/htmlsieve/limits"
)

// allowance is added to the input's size before the reconstruction limit
// multiplies it, so that a short input may repeat a long link a few times.
const allowance = 16 << 10

// A Budget is the account of one call. Its first error sticks.
type Budget struct {
	Limits limits.Limits
	// Nodes and Reconstruction are what has been spent.
	Nodes          int
	Reconstruction int64

	maxReconstruction int64
	src               string
	err               *limits.Error
}

// Reset opens the account for src, and charges its size.
func (b *Budget) Reset(l limits.Limits, src string) {
	*b = Budget{Limits: l, src: src, maxReconstruction: int64(l.Reconstruction) * int64(len(src)+allowance)}
	if len(src) > l.InputBytes {
		b.Fail(limits.InputBytes, l.InputBytes)
	}
}

// Fail records that the input broke limit k at offset.
func (b *Budget) Fail(k limits.Kind, offset int) {
	if b.err == nil {
		cursor := textpos.New(b.src)
		b.err = &limits.Error{Limit: k, Value: b.Limits.Get(k), Offset: offset}
		b.err.Line, b.err.Column = cursor.Advance(offset)
	}
}

// OK reports whether no limit is broken.
func (b *Budget) OK() bool { return b.err == nil }

// Err returns the first broken limit, or nil.
func (b *Budget) Err() *limits.Error { return b.err }

// ChargeNode charges one node that is made at offset.
func (b *Budget) ChargeNode(offset int32) {
	if b.Nodes++; b.Nodes > b.Limits.Nodes {
		b.Fail(limits.Nodes, int(offset))
	}
}

// ChargeReconstruction charges work on formatting elements, in units of one
// repeated byte, and reports whether the work may go ahead.
func (b *Budget) ChargeReconstruction(units int, offset int32) bool {
	if b.Reconstruction += int64(units); b.Reconstruction > b.maxReconstruction {
		b.Fail(limits.Reconstruction, int(offset))
	}
	return b.err == nil
}
