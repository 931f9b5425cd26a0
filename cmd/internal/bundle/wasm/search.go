//go:build bundled

package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"syscall/js"
	"time"

	"alquerque/game"
	"alquerque/selfplay/bot"
)

type playerKey struct {
	spec, weights string
	side          game.Side
}

// player is a bot on one side of the board. What it learns in a search bears on its
// later moves, so it plays as a native bot does only if it has met the same positions.
type player struct {
	bot.Player
	seed uint64
	// met holds the positions searched since the game began, and choice the move in the last.
	met    []game.Position
	choice game.Move
}

// search calls the request's done with a bot's move. JavaScript runs one search at a time.
func (e *engine) search(request js.Value) (object, error) {
	turns, err := e.replay(request)
	if err != nil {
		return nil, err
	}
	now := turns[len(turns)-1].Position
	if result, _ := now.Outcome(); result != game.Unfinished {
		return nil, errors.New("the game is over, so there is no move to choose")
	}
	seed, err := strconv.ParseUint(request.Get("seed").String(), 10, 64)
	if err != nil {
		return nil, err
	}
	p, err := e.playerFor(request.Get("bot"), now.Side())
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(turns, func(turn bot.Turn) bool { return turn.Position.Side() != now.Side() })
	go func() {
		ctx := &yieldingContext{Context: context.Background(), signal: request.Get("signal"), resumed: time.Now()}
		err := p.catchUp(ctx, seed, own)
		request.Call("done", answer(object{"move": p.choice.String()}, err))
	}()
	return nil, nil
}

func (e *engine) playerFor(entry js.Value, side game.Side) (*player, error) {
	key := playerKey{entry.Get("spec").String(), entry.Get("weights").String(), side}
	if e.players[key] == nil {
		spec, err := e.botOf(entry)
		if err != nil {
			return nil, err
		}
		started, err := spec.New(e.rules)
		if err != nil {
			return nil, err
		}
		e.players[key] = &player{Player: started}
	}
	return e.players[key], nil
}

// catchUp searches the turns that p has not met. After a move taken back or a
// cancelled search, those are all of them.
func (p *player) catchUp(ctx context.Context, seed uint64, turns []bot.Turn) error {
	goesOn := seed == p.seed && 0 < len(p.met) && len(p.met) <= len(turns) &&
		slices.EqualFunc(p.met, turns[:len(p.met)], func(met game.Position, turn bot.Turn) bool { return met == turn.Position })
	if !goesOn {
		p.seed, p.met = seed, nil
		if err := p.NewGame(ctx, seed); err != nil {
			return err
		}
	}
	for _, turn := range turns[len(p.met):] {
		choice, err := bot.Ask(ctx, p, turn)
		if err != nil {
			p.met = nil
			return err
		}
		p.met, p.choice = append(p.met, turn.Position), choice.Move
	}
	return nil
}

// yieldingContext ends when an AbortSignal is aborted. WebAssembly has one thread, so
// Err, which the searches call often, now and then lets the worker read its messages.
type yieldingContext struct {
	context.Context
	signal  js.Value
	resumed time.Time
	err     error
}

func (c *yieldingContext) Err() error {
	const slice = 50 * time.Millisecond
	if c.err == nil && time.Since(c.resumed) > slice {
		time.Sleep(time.Millisecond)
		c.resumed = time.Now()
		if c.signal.Get("aborted").Bool() {
			c.err = context.Canceled
		}
	}
	return c.err
}
