package ugi

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Go's poller would park a game's goroutine at every move, and wake other threads that
// then spin on the cores which the engines need. Even a plain system call wakes Go's
// monitor, which hands the waiting thread's work around. So these pipes make raw calls,
// during which the goroutine counts as running, as it does in a built-in bot's search.

const (
	// rawWait bounds a raw wait, so that slow engines keep no other game waiting.
	rawWait = 5 * time.Millisecond
	// closeCheck bounds how long a read outlasts Close, which matters only if a
	// process that left the engine's group holds the pipe open.
	closeCheck = 100 * time.Millisecond
)

// pipe is our end of an engine's input or output.
type pipe struct {
	*os.File
	// timed says that a clock is running, so that no goroutine may wait for this one's turn to end.
	timed bool
	conn  syscall.RawConn
	// call does a part of the current Read or Write, of buffer. It is made once, to spare an allocation.
	call   func(fd uintptr)
	buffer []byte
	done   int
	// brief says that a Read has yet to try a raw wait, and ready that it need wait no more.
	brief, ready bool
}

func newRequestPipe() (ours *pipe, theirs *os.File, err error) {
	ours = &pipe{}
	if theirs, ours.File, err = os.Pipe(); err == nil {
		ours.conn, err = ours.SyscallConn()
	}
	ours.call = func(fd uintptr) { ours.transfer(unix.SYS_WRITE, fd) } // which does not block
	return ours, theirs, err
}

func newAnswerPipe() (ours *pipe, theirs *os.File, err error) {
	ours = &pipe{}
	var fds [2]int
	if err := unix.Pipe2(fds[:], unix.O_CLOEXEC); err != nil { // os.Pipe would tell the poller of it
		return ours, nil, os.NewSyscallError("pipe2", err)
	}
	ours.File, theirs = os.NewFile(uintptr(fds[0]), "|0"), os.NewFile(uintptr(fds[1]), "|1")
	ours.call = ours.await
	ours.conn, err = ours.SyscallConn()
	return ours, theirs, err
}

func (p *pipe) Write(b []byte) (int, error) {
	p.buffer, p.done = b, 0
	if err := p.conn.Control(p.call); err != nil || p.done == len(b) {
		return p.done, err
	}
	rest, err := p.File.Write(b[p.done:]) // the pipe is full, or broken
	return p.done + rest, err
}

func (p *pipe) Read(b []byte) (int, error) {
	for p.buffer, p.done, p.brief, p.ready = b, 0, !p.timed, false; !p.ready; {
		if err := p.conn.Control(p.call); err != nil {
			return 0, err
		}
	}
	if p.done == 0 {
		return p.File.Read(b) // for the error
	}
	return p.done, nil
}

// await reads what comes within a short time.
func (p *pipe) await(fd uintptr) {
	watched := [1]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	if p.brief {
		limit := unix.NsecToTimespec(rawWait.Nanoseconds())
		_, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&watched)), 1, uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
		if errno == unix.EINTR {
			return // Go asks for a turn with a signal
		}
		p.brief = false
	}
	if watched[0].Revents == 0 {
		_, _ = unix.Poll(watched[:], int(closeCheck.Milliseconds()))
	}
	if p.ready = watched[0].Revents != 0; p.ready {
		p.transfer(unix.SYS_READ, fd)
	}
}

func (p *pipe) transfer(call, fd uintptr) {
	if n, _, errno := unix.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p.buffer))), uintptr(len(p.buffer))); errno == 0 {
		p.done = int(n)
	}
}
