package selfplay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
)

// Referee plays one game after another on one goroutine, and keeps the players
// between them. Every [Runner] is built on it.
type Referee struct {
	setup    Setup
	names    []string
	players  map[playerKey]bot.Player
	moves    []game.Move
	searches []datasets.Search
}

// playerKey names a running player. A bot that meets itself needs a second one.
type playerKey struct {
	bot    int
	second bool
}

// NewReferee returns a referee that starts each bot when it is first needed.
func NewReferee(setup Setup) *Referee {
	r := &Referee{setup: setup, players: map[playerKey]bot.Player{}}
	for _, spec := range setup.Bots {
		r.names = append(r.names, spec.Name())
	}
	return r
}

// Close stops the players.
func (r *Referee) Close() {
	for _, player := range r.players {
		_ = player.Close() // the games are played; a player that ends badly changes none
	}
}

func (r *Referee) player(s playerKey) (player bot.Player, err error) {
	if s.bot < 0 || s.bot >= len(r.setup.Bots) {
		return nil, fmt.Errorf("a fixture names bot %d of %d", s.bot, len(r.setup.Bots))
	}
	if player = r.players[s]; player == nil {
		if player, err = r.setup.Bots[s.bot].New(r.setup.Rules); err != nil {
			return nil, err
		}
		r.players[s] = player
	}
	return player, nil
}

// Play plays one game. A player's forfeit is a result, not an error.
func (r *Referee) Play(ctx context.Context, f Fixture) (_ *datasets.Game, err error) {
	var players [2]bot.Player
	for side, s := range [2]playerKey{{f.Black, false}, {f.White, f.White == f.Black}} {
		if players[side], err = r.player(s); err != nil {
			return nil, err
		}
	}
	if limit := f.Opening.Start.Rules().Limit(); limit != r.setup.Rules.Limit() {
		return nil, fmt.Errorf("the openings are for a quiet limit of %d, and the games for %d", limit, r.setup.Rules.Limit())
	}
	g := &datasets.Game{
		ID: f.ID, Pair: f.Pair, Black: r.names[f.Black], White: r.names[f.White],
		Start: f.Opening.Start, OpeningPlies: len(f.Opening.Moves),
	}
	r.moves = append(r.moves[:0], f.Opening.Moves...)
	r.searches = append(r.searches[:0], make([]datasets.Search, len(r.moves))...)
	failed, err := r.playOut(ctx, g, players, f.Opening.Position())
	if ctx.Err() != nil {
		return nil, ctx.Err() // a search that was cut short must not reach a record
	}
	if forfeit, ok := errors.AsType[*bot.Forfeit](err); ok {
		g.Result, g.Ending, g.Note = failed.Opponent().Wins(), forfeit.Ending, forfeit.Note
	} else if err != nil {
		return nil, fmt.Errorf("game %d, %s: %w", f.ID, g.Player(failed), err)
	}
	g.Moves, g.Searches = slices.Clone(r.moves), slices.Clone(r.searches)
	return g, nil
}

// playOut plays from p to the end and sets g's result, or returns the side that failed.
func (r *Referee) playOut(ctx context.Context, g *datasets.Game, players [2]bot.Player, p game.Position) (game.Side, error) {
	for side, player := range players {
		if err := player.NewGame(ctx, rng.Derive(r.setup.Seed, uint64(g.ID), uint64(side))); err != nil {
			return game.Side(side), err
		}
	}
	clocks := [2]gameClock{newGameClock(r.setup.Clock), newGameClock(r.setup.Clock)}
	began := time.Now()
	for {
		side := p.Side()
		g.Result, g.Ending = p.Outcome()
		if g.Result != game.Unfinished {
			return side, nil
		}
		turn := bot.Turn{Position: p, Start: g.Start, Moves: r.moves, Clocks: [2]bot.Clock{clocks[0].shown(), clocks[1].shown()}}
		asked := time.Since(began)
		choice, err := bot.Ask(ctx, players[side], turn)
		spent := time.Since(began) - asked
		if err == nil {
			err = clocks[side].charge(spent)
		}
		if err != nil {
			return side, err
		}
		r.moves = append(r.moves, choice.Move)
		r.searches = append(r.searches, datasets.Search{Score: int32(choice.Score), Scored: choice.Scored, Nodes: choice.Nodes, Time: spent})
		p = p.Play(choice.Move)
	}
}

// timeMargin is how far below zero a clock may run, so that a busy machine does
// not decide games. It is granted once a game, not once a move.
const timeMargin = 100 * time.Millisecond

// gameClock is one side's clock during a game.
type gameClock struct {
	bot.Clock
	running bool
}

func newGameClock(start bot.Clock) gameClock { return gameClock{start, start != bot.Clock{}} }

// shown returns the clock as the players are told it.
func (c gameClock) shown() bot.Clock {
	if c.running {
		c.Left = max(c.Left, time.Microsecond)
	}
	return c.Clock
}

// charge takes a move's time from the clock, and adds the increment.
func (c *gameClock) charge(spent time.Duration) error {
	if !c.running {
		return nil
	}
	if spent > c.Left+timeMargin {
		note := fmt.Sprintf("the move took %v with %v on the clock", spent.Round(time.Millisecond), c.Left.Round(time.Millisecond))
		return &bot.Forfeit{Ending: datasets.OutOfTime, Note: note}
	}
	c.Left += c.Increment - spent
	return nil
}
