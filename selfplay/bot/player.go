package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/record"
)

// Player is a running bot. It plays one game at a time, on one goroutine.
type Player interface {
	// NewGame forgets earlier games. Any randomness in the next comes from seed.
	NewGame(ctx context.Context, seed uint64) error
	// Choose picks a move in an unfinished position. When ctx ends it returns
	// promptly, with its best move so far if it has one. It resigns by
	// returning [ErrResign].
	Choose(ctx context.Context, turn Turn) (Choice, error)
	// Close frees what the player holds.
	Close() error
}

// Turn asks for a move.
type Turn struct {
	// Position is where to move. It is reached from Start by Moves.
	Position, Start game.Position
	Moves           []game.Move
	// Limits, unless zero, replace those of the bot's spec.
	Limits Limits
	// Clocks holds each side's time. It is zero in a game without clocks.
	Clocks [2]Clock
	// TimeMargin is how far past its clock the mover may go before it loses.
	TimeMargin time.Duration
	// Report, unless nil, is told of the best move so far while the search runs.
	Report func(Choice)
}

// At returns the turn of a game that starts at p.
func At(p game.Position) Turn { return Turn{Position: p, Start: p} }

// Limits ends a search at the first of its bounds that is not zero.
type Limits struct {
	Depth int
	// Nodes counts iterations for MCTS.
	Nodes int64
	Time  time.Duration
	// Infinite searches until the context ends or the result is proven.
	Infinite bool
}

// Limits returns the bounds that the spec sets, or the level that it names. They may be zero.
func (s Spec) Limits() Limits { return s.Resolved().limits() }

// Clock is a side's time, and what each move adds.
type Clock struct {
	Left      time.Duration `json:"left"`
	Increment time.Duration `json:"increment"`
	// Moves is how many moves Left is for, after which the time at the start is
	// added again. Zero means the rest of the game.
	Moves int `json:"moves,omitempty"`
}

// Choice is a move and what the search behind it found.
type Choice struct {
	Move game.Move
	// Score is for the mover. It counts only if Scored.
	Score  eval.Score
	Scored bool
	Depth  int
	Nodes  int64
	// Line is the expected play, starting with Move. It may be empty, and is
	// valid until the player's next call.
	Line []game.Move
	// Visits is empty, or has a tree search's count for each legal move, in the order
	// of [game.Move.Compare]. It is stored with the game, and valid as long as Line.
	Visits []int32
}

// Forfeit is the error of a player that has failed and loses this game, but can
// play the next. Any other error ends a run.
type Forfeit struct {
	Ending game.Ending
	// Note gives the cause and the engine's last output.
	Note string
}

func (f *Forfeit) Error() string { return fmt.Sprintf("%s: %s", f.Ending, f.Note) }

// Ask returns a player's choice, and a [*Forfeit] if the move is not legal. Once
// ctx has ended it returns that error instead, because a search that was cut
// short says nothing about the player.
func Ask(ctx context.Context, player Player, turn Turn) (Choice, error) {
	choice, err := player.Choose(ctx, turn)
	switch {
	case ctx.Err() != nil:
		return Choice{}, ctx.Err()
	case err == nil && !turn.Position.Legal(choice.Move):
		return Choice{}, &Forfeit{Ending: record.IllegalMove, Note: fmt.Sprintf("%v is not legal in %v", choice.Move, turn.Position)}
	}
	return choice, err
}

// limits returns the bounds of a built-in search: the turn's, else the spec's,
// cut to a share of the clock. With none of these it returns fallback.
func (t Turn) limits(own, fallback Limits) Limits {
	if t.Limits != (Limits{}) {
		own = t.Limits
	}
	if clock := t.Clocks[t.Position.Side()]; clock != (Clock{}) {
		const movesToPlan = 20
		moves := time.Duration(min(cmp.Or(clock.Moves, movesToPlan), movesToPlan))
		share := max(time.Microsecond, min(clock.Left/moves+clock.Increment*3/4, clock.Left/2))
		if own.Time == 0 || share < own.Time {
			own.Time = share
		}
	}
	if own == (Limits{}) {
		return fallback
	}
	return own
}

var errGameOver = errors.New("the game is over, so there is no move to choose")
