package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/htmlsieve/htmlsieve/sanitize"
)

var kinds = []string{"comments", "articles", "pages", "email", "paste"}

func load(kind string) []string {
	var docs []string
	for _, path := range must(filepath.Glob(filepath.Join(*data, kind, "*"))) {
		text := string(must(os.ReadFile(path)))
		if !strings.HasSuffix(path, ".jsonl") {
			docs = append(docs, text)
			continue
		}
		for line := range strings.Lines(text) {
			var record struct{ HTML string }
			if err := json.Unmarshal([]byte(line), &record); err != nil {
				log.Fatalf("%s: %v", path, err)
			}
			docs = append(docs, record.HTML)
		}
	}
	if len(docs) == 0 {
		log.Fatalf("no documents in %s: set -data", filepath.Join(*data, kind))
	}
	return docs
}

func size(docs []string) (n int) {
	for _, doc := range docs {
		n += len(doc)
	}
	return n
}

// A cleaner makes a function with cold caches. Making it is not timed.
type cleaner func() func(string) string

type method func(*sanitize.Sanitizer, string) (string, error)

var (
	viaHTML  method = (*sanitize.Sanitizer).HTML
	viaText  method = (*sanitize.Sanitizer).Text
	viaFix   method = (*sanitize.Sanitizer).Fix
	viaParse method = func(s *sanitize.Sanitizer, src string) (string, error) {
		_, err := s.Parse(src)
		return "", err
	}
	viaLint method = func(s *sanitize.Sanitizer, src string) (string, error) {
		r, err := s.Lint(src)
		return r.HTML, err
	}
)

func ours(c sanitize.Config, m method) cleaner {
	return func() func(string) string {
		s := must(sanitize.New(c))
		return func(src string) string { return must(m(s, src)) }
	}
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// race returns the speed of each cleaner in MB/s. They take turns, so that a
// change in the machine's load falls on all alike, and the fastest pass counts.
func race(docs []string, rounds int, cleaners ...cleaner) []float64 {
	times := make([][]time.Duration, len(cleaners))
	for range rounds {
		for i, c := range cleaners {
			runtime.GC() // None pays for another's garbage.
			for range 2 {
				clean := c()
				times[i] = append(times[i], timed(func() {
					for _, doc := range docs {
						clean(doc)
					}
				}))
			}
		}
	}
	speeds := make([]float64, len(cleaners))
	for i := range speeds {
		speeds[i] = float64(size(docs)) / 1e6 / slices.Min(times[i]).Seconds()
	}
	return speeds
}

func allocated(f func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func header(cells ...string) {
	fmt.Println("| " + strings.Join(cells, " | ") + " |")
	fmt.Println("| --- |" + strings.Repeat(" ---: |", len(cells)-1))
}

func row(name, format string, values ...float64) {
	fmt.Print("| ", name, " |")
	for _, v := range values {
		fmt.Printf(" "+format+" |", v)
	}
	fmt.Println()
}
