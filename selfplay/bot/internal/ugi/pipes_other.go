//go:build !linux

package ugi

import "os"

// pipe is our end of an engine's input or output.
type pipe struct {
	*os.File
	timed bool
}

func newRequestPipe() (ours *pipe, theirs *os.File, err error) {
	ours = &pipe{}
	theirs, ours.File, err = os.Pipe()
	return ours, theirs, err
}

func newAnswerPipe() (ours *pipe, theirs *os.File, err error) {
	ours = &pipe{}
	ours.File, theirs, err = os.Pipe()
	return ours, theirs, err
}
