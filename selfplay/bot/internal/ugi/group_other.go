//go:build !unix && !windows

package ugi

import (
	"errors"
	"os/exec"
)

func startGroup(*exec.Cmd) (kill func(), err error) {
	return nil, errors.New("this platform cannot start other programs")
}
