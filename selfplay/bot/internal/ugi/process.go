package ugi

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxLine and maxOutput bound an engine's output: one line, and everything
	// on both streams in answer to one request.
	maxLine   = 64 << 10
	maxOutput = 16 << 20
	// exitGrace is how long an engine may take to exit by itself.
	exitGrace = 500 * time.Millisecond
	// drainLimit is how long a failed engine's last words are waited for. It is only
	// reached if a process that left the group holds the stream open.
	drainLimit = 10 * time.Second
)

// process is a running program with all that it starts.
type process struct {
	pid     int
	in, out *pipe
	errOut  *os.File
	lines   *bufio.Reader
	// killGroup ends the program and its descendants.
	killGroup func()
	// exited is closed once state is set, and drained once errOut has ended.
	exited, drained chan struct{}
	state           *os.ProcessState
	output          atomic.Int64
	recent, stderr  tail
	log             func(line string)
}

// PID returns the id of the engine's process.
func (e *Engine) PID() int { return e.process.pid }

func spawn(c Command) (*process, error) {
	var theirs [3]*os.File
	p := &process{log: c.Log, exited: make(chan struct{}), drained: make(chan struct{})}
	var errs [3]error
	p.in, theirs[0], errs[0] = newRequestPipe()
	p.out, theirs[1], errs[1] = newAnswerPipe()
	p.errOut, theirs[2], errs[2] = os.Pipe()
	err := errors.Join(errs[:]...)
	if err == nil {
		cmd := exec.Command(c.Program, c.Args...)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, theirs[0], theirs[1], theirs[2]
		started := make(chan error)
		go p.supervise(cmd, started)
		err = <-started
	}
	closeAll(theirs[:]...)
	if err != nil {
		closeAll(p.in.File, p.out.File, p.errOut)
		return nil, err
	}
	p.lines = bufio.NewReaderSize(p.out, maxLine)
	go p.drainErrors()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

func (p *process) supervise(cmd *exec.Cmd, started chan<- error) {
	// Linux kills the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	kill, err := startGroup(cmd)
	if err != nil {
		started <- err
		return
	}
	p.pid, p.killGroup = cmd.Process.Pid, sync.OnceFunc(kill)
	started <- nil
	_ = cmd.Wait() // the state tells
	p.killGroup()
	p.state = cmd.ProcessState
	close(p.exited)
}

func (p *process) drainErrors() {
	defer close(p.drained)
	for lines := bufio.NewReaderSize(p.errOut, 32<<10); ; {
		line, err := lines.ReadSlice('\n')
		p.stderr.add(line)
		p.logLines("!", line)
		if p.output.Add(int64(len(line))) > maxOutput {
			p.kill()
		}
		if err != nil && err != bufio.ErrBufferFull {
			return
		}
	}
}

func (p *process) write(lines []byte) error {
	p.logLines("<", lines)
	_, err := p.in.Write(lines)
	return err
}

func (p *process) logLines(mark string, lines []byte) {
	if p.log == nil {
		return
	}
	for line := range strings.Lines(string(lines)) {
		p.log(mark + " " + printable(strings.TrimRight(line, "\r\n")))
	}
}

// kill ends the program, and with it any read or write that waits for it.
func (p *process) kill() {
	p.killGroup()
	closeAll(p.in.File, p.out.File)
}

// end waits up to grace for the program to exit, and reports whether it did.
// Either way it is gone afterwards.
func (p *process) end(grace time.Duration) (byItself bool) {
	byItself = closedWithin(p.exited, grace)
	p.kill()
	<-p.exited
	// On a busy machine a program may have been ending for longer than grace.
	return byItself || !wasKilled(p.state)
}

// closeErrors waits up to limit for the rest of an ended program's error output.
func (p *process) closeErrors(limit time.Duration) {
	closedWithin(p.drained, limit)
	p.errOut.Close()
	closedWithin(p.drained, exitGrace)
}

func closedWithin(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// tail keeps the end of a stream.
type tail struct {
	mu   sync.Mutex
	text []byte
}

const tailBytes, tailLines = 1500, 24 // enough for the cause above a stack trace

func (t *tail) add(text []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.text) > 4*tailBytes {
		t.text = append(t.text[:0], lastBytes(t.text)...)
	}
	t.text = append(t.text, lastBytes(text)...)
}

func lastBytes(text []byte) []byte { return text[max(0, len(text)-tailBytes):] }

// String returns the last few lines, without anything that would act on a terminal.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.FieldsFunc(string(lastBytes(t.text)), func(r rune) bool { return r == '\n' || r == '\r' })
	return printable(strings.Join(lines[max(0, len(lines)-tailLines):], "\n"))
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (r < ' ' || r >= 0x7f && r < 0xa0) {
			return ' '
		}
		return r
	}, text)
}
