// Package cputime measures processor time, which other work on the machine hardly
// changes. Only Linux tells it finely enough. Elsewhere the time on the clock stands in.
package cputime

import (
	"runtime"
	"time"
)

// OfThread runs work, and returns the processor time that it took. Goroutines that
// work starts are not counted.
func OfThread(work func()) time.Duration {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := thread()
	work()
	return thread() - before
}

// OfProgram runs work, and returns the processor time that the process pid and its
// descendants took meanwhile. One that has ended by then is not counted.
func OfProgram(pid int, work func()) time.Duration {
	before := program(pid)
	work()
	return max(0, program(pid)-before)
}
