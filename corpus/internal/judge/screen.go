package judge

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// MaxSize is the size in bytes of the largest output that is parsed.
const MaxSize = 2 << 20

const (
	maxAttributes = 2000
	maxReopened   = 2_000_000
)

// Screen returns a failure of [Bounded] if output is too costly to parse, and
// nil otherwise. Size alone does not tell: a parser may clone every open
// formatting element, attributes and all, at every later tag.
func Screen(output string) Failures {
	var fs Failures
	if len(output) > MaxSize {
		fs.Add(Bounded, "%d bytes are more than the %d that are judged", len(output), MaxSize)
		return fs
	}
	open := map[atom.Atom][]int{}
	weight, reopened := 0, 0
	for t := range tags(output) {
		if len(t.Attr) > maxAttributes {
			fs.Add(Bounded, "%s has %d attributes, too many to judge", tag(t.Data), len(t.Attr))
			return fs
		}
		if reopened += weight; reopened > maxReopened {
			fs.Add(Bounded, "it keeps so many formatting elements open that it is too costly to parse")
			return fs
		}
		if !isFormatting(t.DataAtom) {
			continue
		}
		same := open[t.DataAtom]
		if t.Type != html.EndTagToken {
			cost := 1 + len(t.Attr)
			for _, a := range t.Attr {
				cost += len(a.Val) / 64
			}
			weight += cost
			open[t.DataAtom] = append(same, cost)
		} else if last := len(same) - 1; last >= 0 {
			weight -= same[last]
			open[t.DataAtom] = same[:last]
		}
	}
	return nil
}

func isFormatting(a atom.Atom) bool {
	switch a {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr,
		atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}
