package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/microcosm-cc/bluemonday"

	"github.com/htmlsieve/htmlsieve/corpus"
	"github.com/htmlsieve/htmlsieve/sanitize"
	"github.com/htmlsieve/htmlsieve/sanitize/policy"
)

type cost struct {
	shape string
	// small and large are the times at 1 and 10 MB as multiples of as much of
	// articles, and mb is what is allocated at 1 MB.
	small, large, mb float64
}

// costly prints, for each policy, the shapes that are worst by each measure.
func costly() {
	withCSS := bluemonday.UGCPolicy()
	withCSS.AllowStyles("color", "font", "font-family").Globally()
	header("Policy", "Shapes", "Slowest at 1 MB, ÷ articles", "At 10 MB", "Most allocated at 1 MB, MB")
	for _, c := range []struct {
		name, only string
		policy     *policy.Policy
	}{
		{"`ugc`", "", policy.UGC()}, {"`email`", "", policy.Email()}, {"`email`, sheets", "sheet-", policy.Email()},
		{"bluemonday with CSS", "css-", policy.FromBluemonday(withCSS)},
	} {
		config := sanitize.Config{Policy: c.policy}
		articles := 1 / race(load("articles"), *rounds, ours(config, viaHTML))[0]
		var costs []cost
		for _, g := range corpus.Generators() {
			if strings.HasPrefix(g.Name, c.only) {
				small, mb := run(config, g.Make(1_000_000), 9)
				large, _ := run(config, g.Make(10_000_000), 5)
				costs = append(costs, cost{g.Name, small / articles, large / 10 / articles, mb})
			}
		}
		worst := func(by func(cost) float64) string {
			c := slices.MaxFunc(costs, func(a, b cost) int { return cmp.Compare(by(a), by(b)) })
			return fmt.Sprintf("%.1f (%s)", by(c), c.shape)
		}
		fmt.Printf("| %s | %d | %s | %s | %s |\n", c.name, len(costs),
			worst(func(c cost) float64 { return c.small }), worst(func(c cost) float64 { return c.large }), worst(func(c cost) float64 { return c.mb }))
	}
}

// run returns the least seconds of some runs, and the MB that the first
// allocates with an empty pool. Each has a new Sanitizer.
func run(c sanitize.Config, src string, runs int) (seconds, mb float64) {
	runtime.GC()
	runtime.GC()
	var times []time.Duration
	for range runs {
		s := must(sanitize.New(c))
		mb = max(mb, allocated(func() {
			times = append(times, timed(func() { _, _ = s.HTML(src) })) // Cleaned or refused, either counts.
		})/1e6)
	}
	return slices.Min(times).Seconds(), mb
}
