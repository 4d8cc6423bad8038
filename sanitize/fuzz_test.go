package sanitize

import (
	"flag"
	"math/bits"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/internal/verdict"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

// FuzzGuarantees holds the whole pipeline to every guarantee, under the fixed
// setups and as many random ones.
func FuzzGuarantees(f *testing.F) {
	setups := fixedSetups(f)
	for i := range 24 {
		setups = append(setups, randomSetup(i))
	}
	var sanitizers []*Sanitizer
	for i, c := range setups {
		sanitizers = append(sanitizers, mustNew(f, c.Config))
		for seed := range 5 {
			f.Add(uint8(i), anySoup(5*i+seed))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, src string) {
		if i := int(which) % len(setups); len(src) < 2000 {
			checkGuarantees(t, sanitizers[i], setups[i], src)
		}
	})
}

// FuzzCost looks for the input with the highest cost per byte: a head, a unit
// that is repeated with "#" numbered, and a tail. Each doubling of the cost is
// new coverage, so the fuzzer climbs. The clock steers it and fails a fuzzing
// run; [TestCostGrowsLinearly] is the check that needs no clock.
func FuzzCost(f *testing.F) {
	const size = 64_000
	setups := []Config{{}, {Policy: policy.Rich()}, {Escape: true}, {Policy: stylish()}, {Document: true}}
	var sanitizers []*Sanitizer
	for i, c := range setups {
		sanitizers = append(sanitizers, mustNew(f, c))
		for _, g := range corpus.Generators()[i*8:][:8] {
			shape := g.Make(4000)
			f.Add(uint8(i), shape[:40], shape[len(shape)-40:], ">")
		}
		f.Add(uint8(i), "<p><a href=/a><b id=#>", `<p style="font:# a"><img srcset="/# 1x">`, "")
	}
	f.Add(uint8(3), "<"+strings.Repeat("x", 3000)+` style="`, "a:#;", `">`)
	f.Add(uint8(128+2), "<img srcset=\"\xff", "javascript:a 1x,", `">`)
	fuzzing := isFuzzing()
	f.Fuzz(func(t *testing.T, which uint8, head, unit, tail string) {
		if unit == "" || len(head)+len(unit)+len(tail) > 4000 {
			return
		}
		var b strings.Builder
		b.WriteString(head)
		for i := int64(0); b.Len() < size; i++ {
			b.WriteString(strings.ReplaceAll(unit, "#", strconv.FormatInt(i, 36)))
		}
		s, src := sanitizers[int(which)%len(setups)], b.String()+tail
		cost := func() time.Duration {
			start := time.Now()
			p := s.begin(src, which >= 128, nil)
			if p.clean(); p.budget.Nodes > 2*len(src) || p.budget.Reconstruction > int64(12*len(src)) {
				t.Fatalf("%d nodes and %d of reconstruction", p.budget.Nodes, p.budget.Reconstruction)
			}
			if p.lint != nil {
				p.result()
			}
			_, _ = p.end(nil) // Cleaned or refused, either is right.
			return time.Since(start) / time.Duration(len(src))
		}
		perByte := cost()
		climb(uint(perByte))
		// A user's bluemonday policy has an allowance for CSS, whatever the size.
		ceiling := time.Microsecond
		if int(which)%len(setups) == 3 {
			ceiling += verdict.StyleAllowance * time.Microsecond / size
		}
		if fuzzing && perByte > ceiling && min(cost(), cost(), cost()) > ceiling {
			t.Fatalf("%v a byte", perByte)
		}
	})
}

func isFuzzing() bool { return flag.Lookup("test.fuzz").Value.String() != "" }

var rungs int

// climb runs a loop about n/8 times. The fuzzer counts how often a
// loop runs, and keeps an input that reaches a new count.
func climb(n uint) {
	for range 1 << bits.Len(n/8) {
		rungs++
	}
}
