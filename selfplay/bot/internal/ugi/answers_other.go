//go:build !linux

package ugi

import "os"

type answerPipe struct{ *os.File }

func newAnswerPipe() (ours answerPipe, theirs *os.File, err error) {
	ours.File, theirs, err = os.Pipe()
	return ours, theirs, err
}
