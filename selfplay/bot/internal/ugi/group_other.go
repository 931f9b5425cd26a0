//go:build !unix && !windows

package ugi

import (
	"errors"
	"os"
	"os/exec"
)

func startGroup(*exec.Cmd) (kill func(), err error) {
	return nil, errors.New("this platform cannot start other programs")
}

// wasKilled cannot tell here.
func wasKilled(*os.ProcessState) bool { return true }
