package ugi

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"time"

	"alquerque/game"
	"alquerque/internal/record"
)

// Command says how to start an engine. No shell is involved.
type Command struct {
	Program string
	Args    []string
	// Dir is the engine's working folder; empty means ours.
	Dir string
	// Timeout is how long the engine may take over anything but a search.
	Timeout time.Duration
	// Log, unless nil, is given each line after a mark: "<" if the engine reads it, ">" if it
	// writes it, and "!" for its error output, which comes on another goroutine.
	Log func(line string)
}

// Failure is an engine's breach of the protocol. The engine has been ended.
type Failure struct {
	Ending game.Ending
	Cause  string
	// Output is the last that the engine wrote.
	Output string
}

func (f *Failure) Error() string { return f.Cause + f.Output }

// Engine is a running program that speaks UGI. It serves one goroutine at a
// time. After an error it is of no more use.
type Engine struct {
	// Name and Options are what the engine announced.
	Name    string
	Options []Option

	process  *process
	timeout  time.Duration
	watchdog watchdog
	request  []byte
	position positionLine
	// infos holds the "info" lines of the current search.
	infos  []byte
	closed bool
}

// Start runs an engine and reads its greeting.
func Start(ctx context.Context, c Command) (*Engine, error) {
	p, err := spawn(c)
	if notFound, ok := errors.AsType[*exec.Error](err); ok {
		return nil, notFound.Err
	} else if refused, ok := errors.AsType[*fs.PathError](err); ok && refused.Op != "chdir" {
		return nil, refused.Err
	} else if err != nil {
		return nil, err
	}
	e := &Engine{process: p, timeout: c.Timeout, watchdog: watchdog{kill: p.kill}, request: []byte("ugi\n")}
	err = e.exchange(ctx, "ugiok", e.timeout, func(word, rest []byte) {
		switch words := strings.Fields(string(rest)); {
		case string(word) == "id" && len(words) > 1 && words[0] == "name":
			e.Name = strings.Join(words[1:], " ")
		case string(word) == "option":
			e.Options = append(e.Options, parseOption(words))
		}
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Sync waits until the engine has taken in all that was sent. It returns the
// first complaint of the form "info string error: ...", which is how our own
// engine refuses a command.
func (e *Engine) Sync(ctx context.Context) (complaint string, err error) {
	e.request = append(e.request, "isready\n"...)
	err = e.exchange(ctx, "readyok", e.timeout, func(word, rest []byte) {
		if text, ok := strings.CutPrefix(string(word)+" "+string(rest), errorPrefix); ok && complaint == "" {
			complaint = text
		}
	})
	return complaint, err
}

// NewGame tells the engine to forget the last game, and waits until it has.
func (e *Engine) NewGame(ctx context.Context) error {
	e.request = append(e.request, "uginewgame\n"...)
	complaint, err := e.Sync(ctx)
	if _, cause, ok := strings.Cut(complaint, ErrNoPlayer.Error()); ok {
		return fmt.Errorf("%w%s", ErrNoPlayer, cause)
	}
	return err
}

// Search is a question for an engine.
type Search struct {
	// Moves lead from Start to Position, where the engine is to move.
	Start, Position game.Position
	Moves           []game.Move
	Limits          Limits
	// Report is how Serve hears of a running search's best move so far.
	Report func(Answer)
}

// Search asks for a legal move. Under a limit of time, the engine has timeout to take in the
// position, and again to answer, so a slow set-up is not taken from its search. Other limits
// need no such care, and save the second round trip.
func (e *Engine) Search(ctx context.Context, s Search, timeout time.Duration) (Answer, error) {
	e.request = append(append(e.request, e.position.of(s.Start, s.Moves)...), '\n')
	timed := s.Limits.MoveTime > 0 || s.Limits.Time != [2]time.Duration{}
	if e.process.out.timed = timed; timed {
		e.request = append(e.request, "isready\n"...)
		if err := e.exchange(ctx, "readyok", timeout, func(_, _ []byte) {}); err != nil {
			return Answer{}, err
		}
	}
	e.request = appendGo(e.request, s.Limits)
	var move string
	e.infos = e.infos[:0]
	err := e.exchange(ctx, "bestmove", timeout, func(word, rest []byte) {
		switch string(word) {
		case "info":
			e.infos = append(append(e.infos, '\n'), rest...)
		case "bestmove":
			name, _ := firstWord(rest)
			move = string(name)
		}
	})
	if err != nil {
		return Answer{}, err
	}
	answer := readInfos(e.infos)
	if answer.Resigned = strings.EqualFold(move, resignWord); answer.Resigned {
		return answer, nil
	}
	if answer.Move, err = s.Position.ParseMove(move); err != nil {
		return Answer{}, e.fail(record.IllegalMove, fmt.Sprintf("illegal move in %v: %v", s.Position, err))
	}
	return answer, nil
}

func firstWord(line []byte) (word, rest []byte) {
	for at, c := range line {
		if c == ' ' || c == '\t' {
			return line[:at], bytes.TrimSpace(line[at:])
		}
	}
	return line, nil
}

// exchange sends the pending request and hands each line to handle, up to the one
// that starts with the word awaited. It reads on the caller's goroutine, which
// saves a hand-over for every line; killing the engine is what interrupts it.
func (e *Engine) exchange(ctx context.Context, awaited string, timeout time.Duration, handle func(word, rest []byte)) error {
	p := e.process
	p.output.Store(0)
	e.watchdog.begin(ctx, timeout)
	// If the write fails the engine is gone, and what it left to read says why.
	if err := p.write(e.request); err != nil {
		defer time.AfterFunc(exitGrace, p.killGroup).Stop()
	}
	e.request = e.request[:0]
	err := e.readUntil(awaited, handle)
	late := e.watchdog.end()
	switch {
	case ctx.Err() != nil:
		e.closed = true
		e.watchdog.stop()
		p.end(0)
		p.closeErrors(0)
		return context.Cause(ctx)
	case errors.Is(err, bufio.ErrBufferFull):
		return e.fail(record.Flood, fmt.Sprintf("wrote a line of more than %d KiB", maxLine>>10))
	case p.output.Load() > maxOutput:
		return e.fail(record.Flood, fmt.Sprintf("wrote more than %d MiB without %q", maxOutput>>20, awaited))
	case late:
		return e.fail(record.Hang, fmt.Sprintf("no %q within %v", awaited, timeout.Round(time.Millisecond)))
	case err != nil && p.end(exitGrace):
		return e.fail(record.Crash, fmt.Sprintf("ended (%v) before %q", p.state, awaited))
	case err != nil:
		return e.fail(record.Crash, fmt.Sprintf("closed its output before %q", awaited))
	}
	return nil
}

func (e *Engine) readUntil(awaited string, handle func(word, rest []byte)) error {
	p := e.process
	for {
		line, err := p.lines.ReadSlice('\n')
		if !bytes.HasPrefix(line, []byte("readyok")) { // one for each move would crowd out the rest
			p.recent.add(line)
		}
		p.logLines(">", line)
		if p.output.Add(int64(len(line))) > maxOutput || err != nil {
			return err
		}
		word, rest := firstWord(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))))
		handle(word, rest)
		if string(word) == awaited {
			return nil
		}
	}
}

func (e *Engine) fail(ending game.Ending, cause string) *Failure {
	e.closed = true
	e.watchdog.stop()
	e.process.end(0)
	e.process.closeErrors(drainLimit)
	failure := &Failure{Ending: ending, Cause: cause}
	if text := e.process.recent.String(); text != "" {
		failure.Output += "\nlast output:\n" + text
	}
	if text := e.process.stderr.String(); text != "" {
		failure.Output += "\nlast error output:\n" + text
	}
	return failure
}

// Close asks the engine to quit, and ends it and all that it started.
func (e *Engine) Close() {
	if e.closed {
		return
	}
	e.closed = true
	e.watchdog.stop()
	defer time.AfterFunc(exitGrace, e.process.kill).Stop()
	_ = e.process.write([]byte("quit\n")) // it may be gone already
	e.process.in.Close()
	e.process.end(exitGrace)
	e.process.closeErrors(exitGrace)
}
