package ugi

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"alquerque/game"
)

// Bot is the player behind Serve. Its methods are never called at the same time.
type Bot interface {
	Options() []Option
	SetOption(name, value string) error
	// Rules returns the rules under which positions are read.
	Rules() game.Rules
	NewGame(ctx context.Context) error
	// Search returns the best move so far once ctx is done.
	Search(ctx context.Context, s Search) (Answer, error)
}

// Fatal is an error of a Bot that ends the session. The other end then sees a
// crash, where "bestmove none" would read as an illegal move.
type Fatal struct{ Err error }

func (f Fatal) Error() string { return f.Err.Error() }
func (f Fatal) Unwrap() error { return f.Err }

// ErrNoPlayer marks a Bot that cannot play with the options that it was given. An
// [Engine] knows it by its text, and ends the run where a crash would lose one game.
var ErrNoPlayer = errors.New("the bot cannot be made with these options")

// errorPrefix starts the line with which a command is refused.
const errorPrefix = "info string error: "

type server struct {
	name string
	bot  Bot
	// search holds the position last set, unless that one was refused.
	search  Search
	refused bool
	running *runningSearch
	// end ends the session, from any goroutine.
	end context.CancelCauseFunc

	mu       sync.Mutex
	out      io.Writer
	writeErr error
}

type runningSearch struct {
	stop     context.CancelFunc
	done     chan struct{}
	infinite bool
}

// Serve answers UGI commands from in until "quit", the end of the input or the
// end of ctx. A command that it refuses gets "info string error: ..." and does
// not end the session, unless the error is [Fatal].
func Serve(ctx context.Context, in io.Reader, out io.Writer, name string, bot Bot) error {
	s := &server{name: name, bot: bot, out: out}
	ctx, s.end = context.WithCancelCause(ctx)
	defer s.end(nil)
	err := s.serve(ctx, in)
	if fatal, ok := errors.AsType[Fatal](context.Cause(ctx)); ok {
		return fatal.Err
	}
	return err
}

func (s *server) serve(ctx context.Context, in io.Reader) error {
	s.reset()
	defer s.stop()
	// Reading cannot be interrupted, so it has a goroutine of its own.
	lines, ended := make(chan string), make(chan error, 1)
	go func() { ended <- readLines(ctx, in, lines) }()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case err := <-ended:
			s.finish()
			return errors.Join(err, s.writeErr, ctx.Err())
		case line := <-lines:
			switch words := strings.Fields(strings.TrimPrefix(line, "\ufeff")); {
			case len(words) == 0:
			case words[0] == "quit":
				return nil
			default:
				if err := s.handle(ctx, words[0], words[1:]); err != nil {
					s.refuse(words[0], err)
				}
			}
		}
	}
	return ctx.Err()
}

func readLines(ctx context.Context, in io.Reader, lines chan<- string) error {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, 1<<20)
	for scanner.Scan() {
		select {
		case lines <- scanner.Text():
		case <-ctx.Done():
			return nil
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return errors.New("a command is longer than the limit of 1 MiB")
	}
	return scanner.Err()
}

func (s *server) handle(ctx context.Context, command string, words []string) error {
	switch command {
	case "ugi":
		s.finish()
		s.say("id name " + s.name + "\nid author the alquerque authors")
		for _, option := range s.bot.Options() {
			s.say(option.String())
		}
		s.say("ugiok")
	case "isready":
		s.say("readyok")
	case "stop":
		s.stop()
	case "query":
		return s.query(ctx, words)
	case "setoption":
		s.finish()
		err := s.bot.SetOption(parseSetOption(words))
		if s.search.Start.Rules().Limit() != s.bot.Rules().Limit() {
			s.reset()
		}
		return err
	case "uginewgame":
		s.finish()
		s.reset()
		return s.bot.NewGame(ctx)
	case "position":
		s.finish()
		return s.setPosition(words)
	case "go":
		s.finish()
		if len(words) > 0 && words[0] == "perft" {
			return s.divide(ctx, words[1:])
		}
		s.start(ctx, words)
	default:
		return errors.New("unknown command (accepted: ugi, isready, setoption, uginewgame, position, go, stop, query, quit)")
	}
	return nil
}

func (s *server) reset() {
	start := s.bot.Rules().Start()
	s.search, s.refused = Search{Start: start, Position: start}, false
}

func (s *server) setPosition(words []string) error {
	start, moves, err := parsePosition(s.bot.Rules(), words)
	if s.refused = err != nil; s.refused {
		return err
	}
	s.search = Search{Start: start, Position: start, Moves: moves}
	for _, m := range moves {
		s.search.Position = s.search.Position.Play(m)
	}
	return nil
}

// start begins a search. Every "go" gets a "bestmove", so that nobody waits for ever.
func (s *server) start(ctx context.Context, words []string) {
	search := s.search
	var err error
	search.Limits, err = parseGo(words)
	if result, _ := search.Position.Outcome(); s.refused {
		err = errRefusedPosition
	} else if result != game.Unfinished {
		err = errors.New("the game is over")
	}
	if err != nil {
		s.answer(Answer{}, 0, err)
		return
	}
	s.launch(ctx, search.Limits.Infinite, func(ctx context.Context) {
		began := time.Now()
		search.Report = func(a Answer) { s.say(info(a, time.Since(began))) }
		answer, err := s.bot.Search(ctx, search)
		spent := time.Since(began)
		if search.Limits.Infinite {
			<-ctx.Done()
		}
		s.answer(answer, spent, err)
	})
}

// launch runs a search while commands are still read.
func (s *server) launch(ctx context.Context, infinite bool, search func(context.Context)) {
	ctx, stop := context.WithCancel(ctx)
	done := make(chan struct{})
	s.running = &runningSearch{stop, done, infinite}
	go func() {
		defer close(done)
		search(ctx)
	}()
}

func (s *server) answer(a Answer, spent time.Duration, err error) {
	if err != nil {
		s.refuse("go", err)
		if !errors.As(err, new(Fatal)) {
			s.say("bestmove none")
		}
		return
	}
	if a.Resigned {
		s.say("bestmove " + resignWord)
		return
	}
	s.say(info(a, spent) + "\nbestmove " + a.Move.String())
}

// finish lets a search reach its limit, so that piped commands work, and stops
// one that has none.
func (s *server) finish() {
	if s.running != nil && !s.running.infinite {
		<-s.running.done
	}
	s.stop()
}

func (s *server) stop() {
	if s.running != nil {
		s.running.stop()
		<-s.running.done
		s.running = nil
	}
}

func (s *server) refuse(command string, err error) {
	s.say(fmt.Sprintf("%s%.40s: %s", errorPrefix, command, strings.ReplaceAll(err.Error(), "\n", " ")))
	if errors.As(err, new(Fatal)) {
		s.end(err)
	}
}

func (s *server) say(lines string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := io.WriteString(s.out, lines+"\n"); err != nil {
		s.writeErr = err
	}
}
