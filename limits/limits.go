// Package limits holds the resource limits of one sanitizing call and the
// error that reports a broken one.
//
// Every limit is always on. Below the limits, time, memory and output grow
// linearly with the input.
package limits

import (
	"cmp"
	"fmt"
)

// Max is the highest value of any limit. It keeps offsets within 32 bits.
const Max = 1 << 30

// Limits bounds the cost of one call. A zero field means its default, never
// unlimited.
type Limits struct {
	// InputBytes is the size of the input.
	InputBytes int
	// Depth is the number of elements that are open at once.
	Depth int
	// Nodes is the number of elements, texts and comments.
	Nodes int
	// Attributes is the number of attributes in one tag.
	Attributes int
	// Reconstruction bounds the markup that is repeated to reopen misnested
	// formatting elements, as a multiple of the input's size.
	Reconstruction int
	// OutputBytes is the size of the output. It defaults to InputBytes, so
	// that any output is accepted as input again.
	OutputBytes int
}

// Default returns the limits that zero fields stand for.
func Default() Limits { return Limits{}.WithDefaults() }

// WithDefaults returns l with each zero field set to its default.
func (l Limits) WithDefaults() Limits {
	l = l.Or(Limits{InputBytes: 32 << 20, Depth: 2048, Nodes: 4_000_000, Attributes: 256, Reconstruction: 8})
	l.OutputBytes = cmp.Or(l.OutputBytes, l.InputBytes)
	return l
}

// Or returns l with each zero field taken from other.
func (l Limits) Or(other Limits) Limits {
	return Limits{
		InputBytes:     cmp.Or(l.InputBytes, other.InputBytes),
		Depth:          cmp.Or(l.Depth, other.Depth),
		Nodes:          cmp.Or(l.Nodes, other.Nodes),
		Attributes:     cmp.Or(l.Attributes, other.Attributes),
		Reconstruction: cmp.Or(l.Reconstruction, other.Reconstruction),
		OutputBytes:    cmp.Or(l.OutputBytes, other.OutputBytes),
	}
}

// Get returns the field that k names.
func (l Limits) Get(k Kind) int {
	return [...]int{0, l.InputBytes, l.Depth, l.Nodes, l.Attributes, l.Reconstruction, l.OutputBytes}[k]
}

// Validate reports a field that is negative or above [Max].
func (l Limits) Validate() error {
	for k := InputBytes; k <= OutputBytes; k++ {
		if v := l.Get(k); v < 0 || v > Max {
			return fmt.Errorf("%s limit of %d is out of range: use 1 to %d, or 0 for the default", k, v, Max)
		}
	}
	return nil
}

// Kind names one limit.
type Kind uint8

// The kinds, one for each field of [Limits].
const (
	InputBytes Kind = iota + 1
	Depth
	Nodes
	Attributes
	Reconstruction
	OutputBytes
)

// String returns the limit's name as messages show it.
func (k Kind) String() string {
	if k < InputBytes || k > OutputBytes {
		return "unknown"
	}
	return [...]string{"", "input", "depth", "nodes", "attributes", "reconstruction", "output"}[k]
}

// Error says which limit an input broke, and where.
type Error struct {
	Limit Kind
	// Value is the limit that was in force.
	Value int
	// Offset is the place in the input, in bytes from 0.
	Offset int
	// Line and Column start at 1. Columns count characters.
	Line, Column int
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s limit of %d exceeded at %d:%d", e.Limit, e.Value, e.Line, e.Column)
}
