package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/record"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/blame"
	"alquerque/selfplay/check/internal/questions"
)

// failOnForfeit turns an engine's crash or hang into a failed check. Any other error ends the run.
func failOnForfeit(err error, f Failure) (Check, error) {
	if forfeit, ok := errors.AsType[*bot.Forfeit](err); ok {
		f.Got = forfeit.Error()
		return Check{Status: Fail, Failure: &f}, nil
	}
	return Check{Status: Pass}, err
}

func testHandshake(ctx context.Context, s *subject, _ rule) (Check, error) {
	session, err := s.spec.OpenSession(ctx, s.rules)
	if err == nil {
		s.hasSeed, s.hasQuietLimit = session.HasOption("GameSeed"), session.HasOption("QuietLimit")
		session.Close()
	}
	return failOnForfeit(err, Failure{Expected: "ugiok, and then readyok", Commands: append(s.greeting(), "isready")})
}

func testNewGame(ctx context.Context, s *subject, _ rule) (Check, error) {
	session, err := s.spec.OpenSession(ctx, s.rules)
	if err != nil {
		return Check{}, err
	}
	defer session.Close()
	commands := []string{"uginewgame", "position startpos", "isready"}
	_, err = session.Ask(ctx, "readyok", commands...)
	return failOnForfeit(err, Failure{Expected: "readyok", Commands: append(s.greeting(), commands...)})
}

// testGo asks only for the form of the answer. Later checks say whether a move is legal.
func testGo(ctx context.Context, s *subject, _ rule) (Check, error) {
	session, err := s.spec.OpenSession(ctx, s.rules)
	if err != nil {
		return Check{}, err
	}
	defer session.Close()
	a := answer{Question: questions.Question{Turn: bot.At(game.Start())}}
	a.Limits = s.limits
	failure := s.failure(a, "one line such as bestmove c2-c3", "")
	lines, err := session.Ask(ctx, "bestmove", "uginewgame", a.Command(), goCommand(s.limits))
	if forfeit, ok := errors.AsType[*bot.Forfeit](err); ok && forfeit.Ending == record.Hang {
		a.forfeit = forfeit
		if slow, err := s.isOnlySlow(ctx, a); slow || err != nil {
			return inconclusive(s.stopped), err
		}
		return s.failed(a), nil
	} else if err != nil {
		return failOnForfeit(err, *failure)
	}
	best := lines[len(lines)-1]
	if words := strings.Fields(best); len(words) < 2 || words[1] != "resign" && !isPath(words[1]) {
		failure.Got = excerpt(best)
		return Check{Status: Fail, Failure: failure}, nil
	}
	failure.Commands = append(failure.Commands, "isready")
	lines, err = session.Ask(ctx, "readyok", "isready")
	if at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "bestmove ") }); at >= 0 {
		failure.Got = fmt.Sprintf("%s, and then also %s", excerpt(best), excerpt(lines[at]))
		return Check{Status: Fail, Failure: failure}, nil
	}
	return failOnForfeit(err, *failure)
}

// isPath reports whether text is written as a move, legal or not.
func isPath(text string) bool { return blame.Path(text) != nil }

// excerpt makes an engine's text fit for one line of a terminal.
func excerpt(text string) string { return fmt.Sprintf("%.200s", format.Printable(text)) }
