package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

func memory() {
	docs := load("articles")
	beyondOutput := func(c cleaner) float64 {
		c()(docs[0]) // The pool of buffers outlives any one Sanitizer.
		total := 0.0
		for range *rounds {
			clean := c()
			total += allocated(func() {
				for _, doc := range docs {
					if out := clean(doc); out != doc {
						total -= float64(len(out))
					}
				}
			})
		}
		return total / float64(*rounds*size(docs))
	}
	header("Memory", "htmlsieve", "bluemonday")
	row("Bytes allocated for each byte of articles, output aside", "%.2f", beyondOutput(ours(sanitize.Config{}, viaHTML)), beyondOutput(bluemondayUGC))

	retained := func(c cleaner) float64 {
		clean, src := c(), prose(ascii, 15_000_000)
		heap := func() float64 {
			var m runtime.MemStats
			runtime.GC() // Once only, since twice would empty any pool.
			runtime.ReadMemStats(&m)
			return float64(m.HeapAlloc) / 1e6
		}
		heap()
		before := heap()
		clean(src)
		after := heap()
		runtime.KeepAlive(clean)
		runtime.KeepAlive(src)
		return max(0, after-before)
	}
	row("MB still held after a 15 MB document", "%.2f", retained(ours(sanitize.Config{}, viaHTML)), retained(bluemondayUGC))
}

func cores() {
	header("Gain from a second core, one shared sanitizer", "htmlsieve", "bluemonday")
	for _, kind := range kinds[:2] {
		docs := load(kind)
		var gains []float64
		for _, c := range []cleaner{ours(sanitize.Config{}, viaHTML), bluemondayUGC} {
			var times [2][]time.Duration
			for i := range 2 * *rounds {
				clean, n := c(), 1+i%2
				runtime.GOMAXPROCS(n)
				times[i%2] = append(times[i%2], timed(func() {
					var wg sync.WaitGroup
					for range n {
						wg.Go(func() {
							for j := range 4 / n * len(docs) {
								clean(docs[j%len(docs)])
							}
						})
					}
					wg.Wait()
				}))
			}
			gains = append(gains, slices.Min(times[0]).Seconds()/slices.Min(times[1]).Seconds())
		}
		row(kind, "%.2f", gains...)
	}
	runtime.SetDefaultGOMAXPROCS()
}

const (
	ascii = "Tea &amp; cake at four"
	cjk   = "四時のお茶と菓子"
)

// prose returns about n bytes of paragraphs with a link each.
func prose(words string, n int) string {
	var b strings.Builder
	for i := 0; b.Len() < n; i++ {
		fmt.Fprintf(&b, "<p>%s <em>%[1]s</em> <a href=\"/post/%d\">%[1]s</a></p>\n", words, i)
	}
	return b.String()
}

func sizes() {
	var c sanitize.Config
	names := []string{"`HTML`", "`HTML`, all transforms", "`Text`", "`Lint`", "`Fix`", "`Parse`", "bluemonday"}
	costs := make([][]float64, len(names))
	for _, n := range []int{100, 10_000, 1_000_000, 15_000_000} {
		docs := []string{prose(ascii, n), prose(cjk, n)}
		for size(docs) < 1_000_000 {
			docs = append(docs, docs...)
		}
		for i, speed := range race(docs, 5, ours(c, viaHTML), ours(allTransforms(), viaHTML), ours(c, viaText), ours(c, viaLint),
			ours(c, viaFix), ours(c, viaParse), bluemondayUGC) {
			costs[i] = append(costs[i], 1000/speed)
		}
	}
	header("ns a byte", "100 B", "10 KB", "1 MB", "15 MB")
	for i, name := range names {
		row(name, "%.1f", costs[i]...)
	}
}
