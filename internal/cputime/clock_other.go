//go:build !linux

package cputime

import "time"

// Measured is false where the time on the clock stands in for processor time.
const Measured = false

var began = time.Now()

func thread() time.Duration { return time.Since(began) }

func program(int) time.Duration { return thread() }
