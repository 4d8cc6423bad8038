package server

import (
	"bytes"
	"context"
	"math"
	"runtime"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/semaphore"
)

// The terms of workCost, in bytes. A test holds them to the costly shapes.
const (
	baseCost = 128 << 10
	// byteCost is the source, its attributes, and the output while it grows.
	byteCost = 21
	// nodeCost is a node while the tree grows.
	nodeCost    = 96
	nodesPerTag = 3
	// cloneUnits is the least that a clone takes from the reconstruction limit,
	// which adds cloneAllowance to the input's size.
	cloneUnits     = 48
	cloneAllowance = 16 << 10

	findingsCost = 1 << 20
	// JSON copies each byte, and writes six for a control character. An edit
	// takes some thirty, and there can be three for two bytes.
	jsonCost, controlCost, editCost = 6, 30, 150
	// answerCopies is the largest answer while it grows.
	answerCopies = 3
	// diffCost is the two sides, and their tokens.
	diffCost = 12
)

// workCost returns the most memory that answering for body needs at one time.
// Markup that is all tags needs a hundred times its size.
func workCost(body []byte, j job, maxAnswer int64) int64 {
	l, size := j.sanitizer.Limits(), int64(len(body))
	tags := int64(bytes.Count(body, []byte("<")))
	clones := min(tags*int64(l.Depth), int64(l.Reconstruction)*(size+cloneAllowance)/cloneUnits)
	if size > smallBytes && !utf8.Valid(body) {
		size = min(2*size, int64(l.InputBytes)) // It is converted, and refused if it grows past the limit.
	}
	cleaning := baseCost + byteCost*size + nodeCost*min(nodesPerTag*tags+clones, int64(l.Nodes))
	if j.verb != lint {
		return cleaning
	}
	encoding, comparing := jsonCost*size, int64(0)
	for _, c := range body {
		if c < ' ' && c != '\n' {
			encoding += controlCost
		}
	}
	if j.diff {
		encoding, comparing = encoding+editCost*size, diffCost*size
	}
	// The tree is garbage before the answer is made.
	return findingsCost + max(cleaning+jsonCost*size, comparing+min(encoding, answerCopies*maxAnswer))
}

// A lane is a queue for work on bodies up to a size, with memory of its own, so
// that a comment never waits behind a page, nor a page behind a book.
type lane struct {
	maxBody int
	memory  int64
	// least is the smallest charge, which bounds how many run at once.
	least int64
	room  *semaphore.Weighted
}

type lanes [3]lane

func newLanes(small, medium, large int64) lanes {
	cores := int64(runtime.GOMAXPROCS(0))
	return lanes{
		{smallBytes, small, 0, semaphore.NewWeighted(small)},
		{mediumBytes, medium, medium / cores, semaphore.NewWeighted(medium)},
		{math.MaxInt, large, large / max(1, cores/2), semaphore.NewWeighted(large)},
	}
}

// pick returns the lane for a body of the size and cost, or nil if none can afford it.
func (ls *lanes) pick(size int, cost int64) *lane {
	for i := range ls {
		if l := &ls[i]; size <= l.maxBody && cost <= l.memory {
			return l
		}
	}
	return nil
}

// enter waits in turn for room, and reports whether it came in time.
func (l *lane) enter(ctx context.Context, cost int64, patience time.Duration) bool {
	cost = max(cost, l.least)
	if l.room.TryAcquire(cost) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return l.room.Acquire(ctx, cost) == nil
}

func (l *lane) leave(cost int64) { l.room.Release(max(cost, l.least)) }
