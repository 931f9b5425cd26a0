package ugi

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// closeCheckMillis bounds how long a read outlasts Close, which matters only if a
// process that left the engine's group holds the pipe open.
const closeCheckMillis = 100

// answerPipe is our end of an engine's output. A read waits in the kernel, on the
// game's own thread. Go's poller would park the goroutine, and wake other threads
// that then spin on the cores which the engines need.
type answerPipe struct {
	*os.File
	conn syscall.RawConn
}

func newAnswerPipe() (ours answerPipe, theirs *os.File, err error) {
	var fds [2]int
	if err := unix.Pipe2(fds[:], unix.O_CLOEXEC); err != nil {
		return ours, nil, os.NewSyscallError("pipe2", err)
	}
	ours.File, theirs = os.NewFile(uintptr(fds[0]), "|0"), os.NewFile(uintptr(fds[1]), "|1")
	ours.conn, err = ours.SyscallConn()
	return ours, theirs, err
}

func (a answerPipe) Read(b []byte) (int, error) {
	for ready := 0; ready <= 0; {
		err := a.conn.Control(func(fd uintptr) {
			ready, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, closeCheckMillis) // a signal ends it early
		})
		if err != nil {
			return 0, err
		}
	}
	return a.File.Read(b)
}
