package bot

import (
	"context"
	"errors"
	"fmt"

	"alquerque/game"
	"alquerque/selfplay/bot/internal/ugi"
)

// Session is an external engine that takes commands line by line, for what a
// [Player] does not ask. It serves one goroutine at a time.
type Session struct{ player *external }

// OpenSession starts the engine of a ugi spec, greets it and sets its options.
// The error is a [*Forfeit] if the program ran but did not finish its greeting.
func (s Spec) OpenSession(ctx context.Context, rules game.Rules) (*Session, error) {
	if !s.External() {
		return nil, fmt.Errorf("%s is not an external engine", s.Name())
	}
	player, err := newExternal(s, rules)
	if err != nil {
		return nil, err
	}
	if err := player.start(ctx); err != nil {
		if failure, ok := errors.AsType[*ugi.Failure](err); ok {
			return nil, &Forfeit{Ending: failure.Ending, Note: failure.Error()}
		}
		return nil, err
	}
	return &Session{player}, nil
}

// HasOption reports whether the engine announced an option, in any case.
func (s *Session) HasOption(name string) bool {
	if s.player.engine == nil {
		return false
	}
	_, ok := s.player.engine.Option(name)
	return ok
}

// Ask sends commands, and returns the engine's lines up to and including the
// first that starts with the word awaited. The engine has as long as for a move.
// If it crashes or hangs the error is a [*Forfeit]. Any error ends the session.
func (s *Session) Ask(ctx context.Context, awaited string, commands ...string) ([]string, error) {
	e := s.player
	if e.engine == nil {
		return nil, errors.New("the engine's session has ended")
	}
	lines, err := e.engine.Ask(ctx, commands, awaited, max(e.command.Timeout, e.moveTimeout(e.limits, Clock{}, 0)))
	return lines, e.asForfeit(err)
}

// Close ends the engine.
func (s *Session) Close() error { return s.player.Close() }
