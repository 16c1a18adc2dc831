// Package parallel spreads numbered jobs over the cores. Results do not depend
// on the core count as long as each job writes only to its own slot.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many goroutines share n jobs.
func Workers(n int) int { return max(1, min(n, runtime.GOMAXPROCS(0))) }

// ForWorker runs jobs 0 to n-1. worker is below Workers(n) and is held by one
// job at a time, so it can index scratch space. A job's panic is raised again
// in the caller.
func ForWorker(n int, job func(worker, i int)) {
	workers := Workers(n)
	if workers == 1 {
		for i := range n {
			job(0, i)
		}
		return
	}
	var (
		next     atomic.Int64
		wait     sync.WaitGroup
		panicked atomic.Pointer[any]
	)
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(worker, i)
		}
	}
	for worker := 1; worker < workers; worker++ {
		wait.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			work(worker)
		})
	}
	defer wait.Wait()
	work(0)
	wait.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// For runs jobs 0 to n-1.
func For(n int, job func(i int)) { ForWorker(n, func(_, i int) { job(i) }) }

// Try runs every job and returns the error of the lowest-numbered that failed.
func Try(n int, job func(i int) error) error {
	errs := make([]error, n)
	For(n, func(i int) { errs[i] = job(i) })
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Blocks cuts 0 to n-1 into runs of size and hands each to job. The cuts are
// the same on any machine, so sums kept by block and added in order are too.
func Blocks(n, size int, job func(block, from, to int)) {
	For((n+size-1)/size, func(block int) { job(block, block*size, min(n, (block+1)*size)) })
}
