package bot

import (
	"context"
	"errors"
	"fmt"
	"io"

	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/rng"
	"alquerque/internal/version"
	"alquerque/selfplay/bot/internal/ugi"
)

// ServeUGI plays as a UGI engine until "quit" or the end of in. The spec's keys
// are the engine's options, and seed varies games for which none is sent. A user's
// player is made when a game begins, after the options. A panic in it ends
// the session, with a [*Forfeit] that has the stack.
func (s Spec) ServeUGI(ctx context.Context, in io.Reader, out io.Writer, rules game.Rules, seed uint64) error {
	engine := &servedBot{spec: s, rules: rules, seed: seed}
	// Our own bots report a bad spec at once. A user's may need its options first.
	if s.kindOrNone().version == "" {
		var err error
		if engine.player, err = s.New(rules); err == nil {
			err = engine.NewGame(ctx)
		}
		if err != nil {
			return err
		}
	}
	defer engine.closePlayer()
	return ugi.Serve(ctx, in, out, fmt.Sprintf("alquerque %s %s", version.String(), s.Name()), engine)
}

// servedBot is a Player as a UGI session sees it.
type servedBot struct {
	spec  Spec
	rules game.Rules
	// seed is for the next game.
	seed uint64
	// player is nil until a game needs it, and after a change of settings.
	player Player
}

func (b *servedBot) Rules() game.Rules { return b.rules }

func (b *servedBot) closePlayer() {
	if b.player != nil {
		_ = b.player.Close() // its successor does not depend on it
		b.player = nil
	}
}

func (b *servedBot) NewGame(ctx context.Context) (err error) {
	if b.player == nil {
		if b.player, err = b.spec.New(b.rules); err != nil {
			return fmt.Errorf("%w: %w", ugi.ErrNoPlayer, err)
		}
	}
	seed := b.seed
	b.seed = rng.Derive(seed, 1)
	return b.fatalIfPanic(b.player.NewGame(ctx, seed))
}

func (b *servedBot) fatalIfPanic(err error) error {
	if forfeit, ok := errors.AsType[*Forfeit](err); ok && forfeit.Ending == record.Crash && b.spec.runsUsersCode() {
		return ugi.Fatal{Err: err}
	}
	return err
}

func (b *servedBot) Search(ctx context.Context, s ugi.Search) (ugi.Answer, error) {
	if b.player == nil {
		if err := b.NewGame(context.WithoutCancel(ctx)); err != nil {
			return ugi.Answer{}, err
		}
	}
	turn := Turn{
		Position: s.Position, Start: s.Start, Moves: s.Moves,
		Limits: Limits{Depth: s.Limits.Depth, Nodes: s.Limits.Nodes, Time: s.Limits.MoveTime, Infinite: s.Limits.Infinite},
		Report: func(c Choice) { s.Report(b.answer(c)) },
	}
	for side := range turn.Clocks {
		turn.Clocks[side] = Clock{Left: s.Limits.Time[side], Increment: s.Limits.Increment[side]}
	}
	if clock := &turn.Clocks[s.Position.Side()]; *clock != (Clock{}) {
		clock.Moves = s.Limits.MovesToGo
	}
	choice, err := b.player.Choose(ctx, turn)
	err = b.fatalIfPanic(err)
	if errors.As(err, new(ugi.Fatal)) {
		return ugi.Answer{}, err
	} else if errors.Is(err, ErrResign) {
		return ugi.Answer{Resigned: true}, nil
	} else if err != nil && ctx.Err() != nil {
		return ugi.Answer{Move: s.Position.Moves()[0]}, nil // "stop" must get a move
	}
	return b.answer(choice), err
}

func (b *servedBot) answer(c Choice) ugi.Answer {
	return ugi.Answer{
		Move: c.Move, Score: int32(c.Score), Scored: c.Scored, Nodes: c.Nodes, Depth: c.Depth, Line: c.Line,
		// MCTS only guesses how long a win from the tables takes.
		LengthUnknown: b.spec.Kind() == "mcts" && b.spec.Value(endgameKey.Name) != "",
	}
}
