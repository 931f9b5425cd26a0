//go:build unix

package ugi

import (
	"os"
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a process group of its own, which kill ends. The
// group also keeps Ctrl-C at the terminal from looking like a crash.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Process.Kill() // in case it left the group
	}, nil
}

// wasKilled reports whether it may have been kill that ended a program.
func wasKilled(state *os.ProcessState) bool {
	status, ok := state.Sys().(syscall.WaitStatus)
	return !ok || status.Signaled() && status.Signal() == syscall.SIGKILL
}
