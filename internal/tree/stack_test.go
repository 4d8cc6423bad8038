package tree

import (
	"math/rand/v2"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/names"
)

// The stack answers by lookup what the standard answers by searching.
func TestStackAgainstSearch(t *testing.T) {
	tags := []names.Name{names.P, names.Div, names.Table, names.Td, names.Button, names.B, names.Title}
	r := rand.New(rand.NewPCG(1, 1))
	nodes := []Node{{Name: names.HTML}}
	var s stack
	s.push(0, &nodes[0])
	for range 20000 {
		if s.len() > 1 && r.IntN(2) == 0 {
			s.pop(nodes)
		} else {
			nodes = append(nodes, Node{Name: tags[r.IntN(len(tags))], NS: names.Namespace(r.IntN(2))})
			s.push(ID(len(nodes)-1), &nodes[len(nodes)-1])
		}
		target, want := tags[r.IntN(len(tags))], int32(0)
		for i := s.len() - 1; i > 0; i-- {
			n := &nodes[s.entries[i].id]
			if n.NS == names.InHTML && n.Name == target {
				want = i
			}
			if want != 0 || n.NS == names.InHTML && n.Name.In(names.Scoping) || n.NS == names.InSVG && n.Name == names.Title {
				break
			}
		}
		if got := s.inScope(target); got != want {
			t.Fatalf("%s is in scope at %d, want %d", target, got, want)
		}
	}
}
