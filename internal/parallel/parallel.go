// Package parallel spreads work over goroutines. Zero workers means one for each core.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns the number of workers that an option asks for.
func Workers(option int) int {
	if option <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return option
}

// Each calls do for every task from 0 to tasks-1, and returns when all are done.
func Each(workers, tasks int, do func(task int)) {
	var next atomic.Int64
	work := func() {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			do(task)
		}
	}
	var helpers sync.WaitGroup
	for range min(Workers(workers), tasks) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
