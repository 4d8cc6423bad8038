package sanitize

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/policytest"
	"github.com/htmlsieve/htmlsieve/internal/serialize"
	"github.com/htmlsieve/htmlsieve/limits"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

func TestEachLimit(t *testing.T) {
	for _, c := range []struct {
		limits           limits.Limits
		fits, over, want string
	}{
		{limits.Limits{InputBytes: 5}, "a\né.", "a\né.!", "input limit of 5 exceeded at 2:3"},
		{limits.Limits{Depth: 2}, "<b><i>x<br>", "<b>\n<i> <u>", "depth limit of 2 exceeded at 2:5"},
		{limits.Limits{Nodes: 3}, "a<br>b", "a<br>b<br>", "nodes limit of 3 exceeded at 1:7"},
		{limits.Limits{Nodes: 2}, "<ul><li>", "<li>x", "nodes limit of 2 exceeded at 1:5"},
		{limits.Limits{Attributes: 2}, "<p a b>", "<p a b c>", "attributes limit of 2 exceeded at 1:8"},
		{limits.Limits{Attributes: 1}, "<a title=a>", "<a href=a>", "attributes limit of 1 exceeded at 1:1"},
		{limits.Limits{OutputBytes: 9}, "<br>&", "<br>&.", "output limit of 9 exceeded at 1:5"},
		{limits.Limits{InputBytes: 6}, "<br>..", "<b>...", "output limit of 6 exceeded at 1:7"},
		{limits.Limits{}, strings.Repeat("<b>", 2048), strings.Repeat("<b>", 2049), "depth limit of 2048 exceeded at 1:6145"},
		{limits.Limits{}, "<p>", "<p " + strings.Repeat("a ", 1<<20), "attributes limit of 256 exceeded at 1:516"},
	} {
		s := mustNew(t, Config{Limits: c.limits})
		if _, err := s.HTML(c.fits); err != nil {
			t.Errorf("%.40q: %v", c.fits, err)
		}
		out, err := s.HTML(c.over)
		if _, ok := errors.AsType[*limits.Error](err); !ok || out != "" || err.Error() != c.want {
			t.Errorf("%.40q: got %q, %v; want %s", c.over, out, err, c.want)
		}
	}
}

func TestPolicyLimitsYieldToConfig(t *testing.T) {
	p := policy.UGC()
	p.Limits = limits.Limits{Depth: 5, Nodes: 6}
	if l := mustNew(t, Config{Policy: p, Limits: limits.Limits{Depth: 7}}).Limits(); l.Depth != 7 || l.Nodes != 6 || l.Attributes != 256 {
		t.Errorf("got %+v", l)
	}
}

func TestOutputIsNoDeeperThanABrowserKeeps(t *testing.T) {
	out, err := mustNew(t, Config{Limits: limits.Limits{Depth: 5000}}).HTML(strings.Repeat("<div>", 2000) + "x")
	if n := strings.Count(out, "<div>"); n != serialize.BrowserDepth || !strings.Contains(out, "x") || err != nil {
		t.Errorf("depth %d, %v", n, err)
	}
}

func TestWellNestedOutputCostsNoReconstruction(t *testing.T) {
	var src strings.Builder
	src.WriteString("<a title=a><table><tbody><tr><td>")
	for i := range 390 {
		fmt.Fprintf(&src, "<b title=%d>", i)
	}
	src.WriteString(strings.Repeat("<i></i><b></b><a title=a></a>", 2000))
	p := mustNew(t, Config{}).begin(src.String(), false, nil)
	if p.budget.Reconstruction != 0 || !p.budget.OK() {
		t.Errorf("%d units, %v", p.budget.Reconstruction, p.budget.Err())
	}
}

func generator(tb testing.TB, name string) corpus.Generator {
	for _, g := range corpus.Generators() {
		if g.Name == name {
			return g
		}
	}
	tb.Fatal("no generator ", name)
	return corpus.Generator{}
}

func TestReconstructionStopsTheHeadlineAttackAtAnyDepth(t *testing.T) {
	s := mustNew(t, Config{Limits: limits.Limits{Depth: 1_000_000}})
	for _, size := range []int{20_000, 2_000_000} {
		_, err := s.HTML(generator(t, "misnest").Make(size))
		if e, ok := errors.AsType[*limits.Error](err); !ok || e.Limit != limits.Reconstruction {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

// The counters stand for time and memory, which bench/speed shows.
func TestCostlyShapesStayWithinBudget(t *testing.T) {
	const size = 200_000
	high := limits.Limits{Depth: 1_000_000, Attributes: 1_000_000, Nodes: limits.Max}
	for _, c := range []Config{{}, {Policy: policy.Email()}, {Limits: high}, {Policy: stylish()}, {Escape: true}} {
		s := mustNew(t, c)
		for _, g := range corpus.Generators() {
			src := g.Make(size)
			p := s.begin(src, true, nil)
			out := p.clean()
			// The work that breaks the limit is done before the limit is seen.
			n, b := len(src), &p.budget
			if b.Nodes > n || len(p.doc.Nodes) > b.Nodes+3 || b.Reconstruction > int64(10*n) || len(out) > 60*n {
				t.Errorf("%s: %d bytes cost %d nodes, %d of reconstruction and %d of output",
					g.Name, n, b.Nodes, b.Reconstruction, len(out))
			}
			_, _ = p.end(out) // Cleaned or refused, either is right.
		}
	}
}

// stylish returns a bluemonday policy that allows the CSS of the costly shapes.
func stylish() *policy.Policy {
	p := bluemonday.UGCPolicy()
	p.AllowStyles("color", "font", "font-family", "animation", "background", "border").Globally()
	return policy.FromBluemonday(p)
}

func TestLargeInputsPass(t *testing.T) {
	var page strings.Builder
	for i := 0; page.Len() < 15<<20; i++ {
		fmt.Fprintf(&page, `<p>Entry <b>%d</b>, <a href="/e/%[1]d" rel="nofollow">more</a></p>`, i)
	}
	image := `<img src="data:image/png;base64,` + strings.Repeat("iVBORw0K", 5<<20/6) + `">`
	for _, src := range []string{page.String(), image} {
		if out, err := HTML(src); out != src || err != nil {
			t.Errorf("%d bytes became %d, %v", len(src), len(out), err)
		}
	}
}

func TestLargePassIsNotPooled(t *testing.T) {
	s := mustNew(t, Config{})
	p := s.begin(strings.Repeat("<p>x", 1<<20), false, nil)
	if _, err := p.end(p.clean()); err != nil || p.Sanitizer == nil {
		t.Errorf("the pass was released to the pool, %v", err)
	}
}

func TestNewIsLinearInThePolicy(t *testing.T) {
	for _, shape := range policytest.Products() {
		var cost [2]uint64
		for i, size := range []int{policy.MaxFileBytes / 20, policy.MaxFileBytes / 2} {
			p := openShape(t, shape, size)
			cost[i] = allocated(func() { mustNew(t, Config{Policy: p}) })
		}
		if cost[1] > 15*cost[0] && cost[1] > 500*policy.MaxFileBytes/2 {
			t.Errorf("%s: %d bytes, and %d for ten times the size", shape.Name, cost[0], cost[1])
		}
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
