package policy_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/htmlsieve/htmlsieve/internal/policytest"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// loadAndUse runs all that this package can do to a file.
func loadAndUse(path string) error {
	p, err := policy.Open(path)
	if err == nil {
		_, _ = p.YAML() // It validates and clones. Spelled out, the policy may be too large for a file.
	}
	return err
}

func allocatedBytes(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Ten times the text holds fewer than ten times the names, but maps and slices grow in steps.
const maxGrowth = 15

func TestCostIsLinear(t *testing.T) {
	for _, shape := range policytest.Shapes() {
		t.Run(shape.Name, func(t *testing.T) {
			var cost [2]uint64
			var err error
			for i, size := range []int{policy.MaxFileBytes / 10, policy.MaxFileBytes} {
				path := shape.Write(t, size)
				cost[i] = allocatedBytes(func() { err = loadAndUse(path) })
			}
			if (err == nil) != (shape.Refused == "") || err != nil && (!strings.Contains(err.Error(), shape.Refused) || len(err.Error()) > 600) {
				t.Errorf("got %.700v, want %q", err, shape.Refused)
			}
			if cost[1] > maxGrowth*cost[0] || cost[1] > 200<<20 {
				t.Errorf("allocated %d KB at a tenth of the limit, and %d KB at the limit", cost[0]>>10, cost[1]>>10)
			}
		})
	}
}

func edit(n int) {
	elements, attrs, rules := make([]string, n), make([]string, n), make(attributes)
	for i := range n {
		elements[i], attrs[i] = "svg:x"+strconv.Itoa(i), "a"+strconv.Itoa(i)
		rules[attrs[i]] = policy.Attribute{}
	}
	p := policy.Strict().AllowElements(elements...).Allow(policy.Element{Attributes: rules, Classes: attrs}, "*", "b")
	p.Clone().RemoveAttributes("*", attrs...)
	p.Clone().RemoveAttributes("svg:*", attrs...)
	p.Clone().DropElements(elements...).AllowElements(elements...).Unwrap(elements...)
}

func TestEditsAreLinear(t *testing.T) {
	small, large := allocatedBytes(func() { edit(2000) }), allocatedBytes(func() { edit(20000) })
	if large > maxGrowth*small {
		t.Errorf("allocated %d KB, and %d KB for ten times the names", small>>10, large>>10)
	}
}

func BenchmarkCostly(b *testing.B) {
	for _, shape := range policytest.Shapes() {
		for _, size := range []int{policy.MaxFileBytes / 10, policy.MaxFileBytes} {
			b.Run(fmt.Sprintf("%s/%dKiB", shape.Name, size>>10), func(b *testing.B) {
				path := shape.Write(b, size)
				b.ReportAllocs()
				for b.Loop() {
					_ = loadAndUse(path)
				}
			})
		}
	}
}

func BenchmarkEdits(b *testing.B) {
	for _, n := range []int{2000, 20000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				edit(n)
			}
		})
	}
}

func BenchmarkPreset(b *testing.B) {
	for _, name := range []string{"ugc", "rich", "email"} {
		p := must(policy.Preset(name))
		for _, step := range []struct {
			name string
			run  func()
		}{
			{"make", func() { must(policy.Preset(name)) }},
			{"Validate", func() { _ = p.Validate() }},
			{"Clone", func() { p.Clone() }},
		} {
			b.Run(name+"/"+step.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					step.run()
				}
			})
		}
	}
}
