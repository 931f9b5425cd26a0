//go:build nobook

package solver

// The tag leaves the opening book out of programs that must be small.
var bookFile []byte
