package diff

import (
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	// window is the most tokens of each side that go-diff, whose cost is
	// quadratic, sees at once.
	window = 64
	// maxRounds bounds how often a token is counted in search of anchors.
	maxRounds = 8
	// maxSolved bounds the answers of go-diff that are remembered.
	maxSolved = 1024
	// maxAnchors bounds the anchors of one round. The next finds those between them.
	maxAnchors = 1 << 16
)

// compare yields the changes from a to b, in bytes, between the tokens that
// tokenLen cuts.
func compare(a, b string, tokenLen func(string) int) iter.Seq[change] {
	return func(yield func(change) bool) {
		if a == b {
			return
		}
		ids := map[string]int32{}
		m := matcher{a: cut(a, tokenLen, ids), b: cut(b, tokenLen, ids)}
		sizes := make([]int32, len(ids))
		for token, id := range ids {
			sizes[id] = int32(len(token))
		}
		inA, inB := offsets(m.a, sizes), offsets(m.b, sizes)
		m.yield = func(c change) bool {
			return yield(change{span{inA(c.a.start), inA(c.a.end)}, span{inB(c.b.start), inB(c.b.end)}})
		}
		m.tallies = make([]tally, len(sizes))
		m.match(span{0, len(m.a)}, span{0, len(m.b)}, maxRounds)
		m.same(len(m.a), len(m.b), 0)
	}
}

// cut returns the tokens of s as numbers, equal for equal tokens.
func cut(s string, tokenLen func(string) int, ids map[string]int32) []int32 {
	count := 0
	for rest := s; rest != ""; rest = rest[tokenLen(rest):] {
		count++
	}
	tokens := make([]int32, count)
	for i := range tokens {
		n := tokenLen(s)
		id, ok := ids[s[:n]]
		if !ok {
			id = int32(len(ids))
			ids[s[:n]] = id
		}
		tokens[i], s = id, s[n:]
	}
	return tokens
}

// offsets returns a function from ascending token indexes to byte offsets.
func offsets(tokens, sizes []int32) func(int) int {
	at, offset := 0, 0
	return func(index int) int {
		for ; at < index; at++ {
			offset += int(sizes[tokens[at]])
		}
		return offset
	}
}

// A matcher pairs the tokens of a and b from left to right. It splits large
// ranges at rare tokens, and leaves what lies between them to go-diff.
type matcher struct {
	a, b         []int32
	tallies      []tally // by token; all zero between uses
	doneA, doneB int     // the end of the last match
	yield        func(change) bool
	stopped      bool // by yield
	solved       map[problem][]diffmatchpatch.Diff
}

// A problem is two windows, with tokens numbered from 1 by their first place in
// a. Markup repeats itself, and so do these.
type problem struct {
	a, b       [window]byte
	lenA, lenB uint8
}

type tally struct {
	inA, inB int32
	left     int32 // occurrences from a place to the end
	next     int32 // in anchors, one more than a place in b; in diffWindow, a number
}

// same records that n tokens match at i in a and j in b.
func (m *matcher) same(i, j, n int) {
	if !m.stopped && (i > m.doneA || j > m.doneB) {
		m.stopped = !m.yield(change{span{m.doneA, i}, span{m.doneB, j}})
	}
	m.doneA, m.doneB = i+n, j+n
}

// skipSame matches the common start of a and b, and returns what is left.
func (m *matcher) skipSame(a, b span) (restA, restB span) {
	n := 0
	for n < a.len() && n < b.len() && m.a[a.start+n] == m.b[b.start+n] {
		n++
	}
	if n > 0 {
		m.same(a.start, b.start, n)
	}
	return span{a.start + n, a.end}, span{b.start + n, b.end}
}

func (m *matcher) match(a, b span, rounds int) {
	a, b = m.skipSame(a, b)
	tail := 0
	for a.len() > 0 && b.len() > 0 && m.a[a.end-1] == m.b[b.end-1] {
		a.end, b.end, tail = a.end-1, b.end-1, tail+1
	}
	if a.len() > 0 && b.len() > 0 && !m.stopped {
		var anchors []anchor
		if rounds > 0 && max(a.len(), b.len()) > window {
			anchors = ascending(m.anchors(a, b))
		}
		for _, at := range anchors {
			m.match(span{a.start, int(at.a)}, span{b.start, int(at.b)}, rounds-1)
			m.same(int(at.a), int(at.b), 1)
			a.start, b.start = int(at.a)+1, int(at.b)+1
		}
		if anchors != nil {
			m.match(a, b, rounds-1)
		} else {
			m.slide(a, b)
		}
	}
	if tail > 0 {
		m.same(a.end, b.end, tail)
	}
}

// An anchor is a token's place in each side.
type anchor struct{ a, b int32 }

// anchors pairs, occurrence by occurrence, the rarest tokens that both sides
// have equally often. In most text these are the tokens that occur once.
func (m *matcher) anchors(a, b span) []anchor {
	inA, inB := m.a[a.start:a.end], m.b[b.start:b.end]
	defer m.forget(inA, inB)
	for _, id := range inA {
		m.tallies[id].inA++
	}
	for _, id := range inB {
		m.tallies[id].inB++
	}
	rarest, candidates := int32(math.MaxInt32), 0
	for _, id := range inB {
		if t := m.tallies[id]; t.inA == t.inB && t.inA <= rarest {
			if t.inA < rarest {
				rarest, candidates = t.inA, 0
			}
			candidates++
		}
	}
	// Chain the places of each such token in b, from the last to the first.
	type place struct{ b, left, next int32 }
	stride := candidates/maxAnchors + 1
	places := make([]place, 0, candidates/stride+1)
	for j, id := range slices.Backward(inB) {
		if t := &m.tallies[id]; t.inA == rarest && t.inB == rarest {
			if t.left, candidates = t.left+1, candidates-1; candidates%stride == 0 {
				places = append(places, place{int32(b.start + j), t.left, t.next})
				t.next = int32(len(places))
			}
		}
	}
	found := make([]anchor, 0, len(places))
	for i, id := range inA {
		if t := &m.tallies[id]; t.next > 0 {
			if p := places[t.next-1]; p.left == t.left {
				found, t.next = append(found, anchor{int32(a.start + i), p.b}), p.next
			}
			t.left--
		}
	}
	return found
}

func (m *matcher) forget(sides ...[]int32) {
	for _, side := range sides {
		for _, id := range side {
			m.tallies[id] = tally{}
		}
	}
}

// ascending returns a longest subsequence of anchors that ascends in b, or nil.
func ascending(anchors []anchor) []anchor {
	if len(anchors) == 0 {
		return nil
	}
	var ends []int32 // ends[n] is the lowest anchor that ends a sequence of n+1
	before := make([]int32, len(anchors))
	for i, at := range anchors {
		n := len(ends)
		if n > 0 && anchors[ends[n-1]].b > at.b {
			n = sort.Search(n, func(k int) bool { return anchors[ends[k]].b > at.b })
			ends[n] = int32(i)
		} else {
			ends = append(ends, int32(i))
		}
		if n > 0 {
			before[i] = ends[n-1]
		}
	}
	best := make([]anchor, len(ends))
	for n, i := len(ends)-1, ends[len(ends)-1]; n >= 0; n, i = n-1, before[i] {
		best[n] = anchors[i]
	}
	return best
}

// slide moves a window over a and b. Of each window but the last it trusts
// only the first half, since the window's edge distorts the rest.
func (m *matcher) slide(a, b span) {
	for a.len() > 0 && b.len() > 0 && !m.stopped {
		last := max(a.len(), b.len()) <= window
		i, j := 0, 0
		for _, d := range m.diffWindow(a, b) {
			n := len(d.Text)
			switch d.Type {
			case diffmatchpatch.DiffDelete:
				i += n
			case diffmatchpatch.DiffInsert:
				j += n
			case diffmatchpatch.DiffEqual:
				if n > 0 {
					m.same(a.start+i, b.start+j, n)
				}
				i, j = i+n, j+n
			}
			if !last && max(i, j) >= window/2 {
				break
			}
		}
		if last {
			return
		}
		// Only matches count as progress. With too few, give up part of the
		// longer side: what is left of the other may match further on.
		restA, restB := span{max(a.start, m.doneA), a.end}, span{max(b.start, m.doneB), b.end}
		if max(restA.start-a.start, restB.start-b.start) < window/4 {
			if restA.len() > restB.len() {
				restA.start += window / 4
			} else {
				restB.start += window / 4
			}
		}
		a, b = m.skipSame(restA, restB)
	}
}

// diffWindow gives go-diff the first window of a and b, one ASCII character for a token.
// It returns nil if the two have no token in common.
func (m *matcher) diffWindow(a, b span) []diffmatchpatch.Diff {
	inA, inB := m.a[a.start:min(a.end, a.start+window)], m.b[b.start:min(b.end, b.start+window)]
	defer m.forget(inA)
	p := problem{lenA: uint8(len(inA)), lenB: uint8(len(inB))}
	for i, id := range inA {
		t := &m.tallies[id]
		if t.next == 0 {
			t.next = int32(i + 1)
		}
		p.a[i] = byte(t.next)
	}
	shared := false
	for j, id := range inB {
		p.b[j] = byte(m.tallies[id].next) // zero for every token that a lacks
		shared = shared || p.b[j] != 0
	}
	if !shared {
		return nil
	}
	if diffs, ok := m.solved[p]; ok {
		return diffs
	}
	// The zero value has no deadline, so machine load cannot change the result.
	var dmp diffmatchpatch.DiffMatchPatch
	diffs := dmp.DiffMain(string(p.a[:p.lenA]), string(p.b[:p.lenB]), false)
	if m.solved == nil || len(m.solved) == maxSolved {
		m.solved = map[problem][]diffmatchpatch.Diff{}
	}
	m.solved[p] = diffs
	return diffs
}
