// Package parallel spreads a stream of jobs over all cores.
package parallel

import (
	"iter"
	"runtime"
)

// InOrder does work on all cores, and yields the results in the order of jobs.
// Only a few jobs for each core are under way or waiting, so memory is bounded.
//
// When the results end, so have jobs and all work. A loop that breaks does not
// wait for them, as jobs may be blocked in a read.
func InOrder[Job, Result any](jobs iter.Seq[Job], work func(Job) Result) iter.Seq[Result] {
	type task struct {
		job    Job
		result chan Result
	}
	return func(yield func(Result) bool) {
		workers := runtime.GOMAXPROCS(0)
		tasks, pending, stop := make(chan task, 2*workers), make(chan chan Result, 2*workers), make(chan struct{})
		defer close(stop)
		for range workers {
			go func() {
				for t := range tasks {
					t.result <- work(t.job)
				}
			}()
		}
		go func() {
			defer close(pending)
			defer close(tasks)
			for job := range jobs {
				t := task{job, make(chan Result, 1)}
				select {
				case pending <- t.result:
					tasks <- t
				case <-stop:
					return
				}
			}
		}()
		for result := range pending {
			if !yield(<-result) {
				return
			}
		}
	}
}
