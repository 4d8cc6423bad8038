package parallel

import (
	"runtime"
	"slices"
	"testing"
)

// upTo yields the numbers below n, and closes ended when it returns.
func upTo(n int, ended chan<- struct{}) func(func(int) bool) {
	return func(yield func(int) bool) {
		defer close(ended)
		for i := 0; i < n && yield(i); i++ {
			runtime.Gosched()
		}
	}
}

func TestResultsKeepTheirOrder(t *testing.T) {
	got := slices.Collect(InOrder(upTo(1000, make(chan struct{})), func(i int) int {
		for range i % 7 {
			runtime.Gosched()
		}
		return i
	}))
	if len(got) != 1000 || !slices.IsSorted(got) {
		t.Errorf("got %v", got)
	}
}

func TestBreakingEndsTheJobs(t *testing.T) {
	ended, last := make(chan struct{}), 0
	jobs := func(yield func(int) bool) {
		upTo(1<<30, ended)(func(i int) bool {
			last = i
			return yield(i)
		})
	}
	for range InOrder(jobs, func(i int) int { return i }) {
		break
	}
	if <-ended; last > 2*runtime.GOMAXPROCS(0)+1 {
		t.Errorf("%d jobs were taken for one result", last)
	}
}
