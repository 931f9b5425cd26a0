package selfplay

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"alquerque/datasets"
	"alquerque/selfplay/bot"
)

// gameClock is one side's clock during a game.
type gameClock struct {
	bot.Clock
	start  bot.Clock
	margin time.Duration
}

func newGameClock(start bot.Clock, margin time.Duration) gameClock {
	c := gameClock{start, start, margin}
	c.Left = cmp.Or(start.Left, start.Increment) // under 0+0.1 the first move needs time too
	return c
}

func (c gameClock) running() bool { return c.start != bot.Clock{} }

// shown returns the clock as the players are told it.
func (c gameClock) shown() bot.Clock {
	if c.running() {
		c.Left = max(c.Left, time.Microsecond)
	}
	return c.Clock
}

// charge takes a move's time from the clock, and adds what the move earns. It
// returns the player's own failure, if any, unless the clock ran out first.
func (c *gameClock) charge(spent time.Duration, failure error) error {
	if !c.running() {
		return failure
	}
	if failure == nil && spent > c.Left+c.margin {
		return c.outOfTime(spent, "")
	}
	// An engine knows of no margin: once its time is up, it may answer "none".
	if forfeit, ok := errors.AsType[*bot.Forfeit](failure); ok && forfeit.Ending == datasets.IllegalMove && spent > c.Left {
		return c.outOfTime(spent, "; then "+forfeit.Note)
	}
	c.Left += c.Increment - spent
	if c.Moves == 1 {
		c.Left, c.Moves = c.Left+c.start.Left, c.start.Moves
	} else if c.Moves > 1 {
		c.Moves--
	}
	return failure
}

func (c gameClock) outOfTime(spent time.Duration, sequel string) error {
	note := fmt.Sprintf("the move took %v with %v on the clock", spent.Round(time.Millisecond), c.Left.Round(time.Millisecond))
	return &bot.Forfeit{Ending: datasets.OutOfTime, Note: note + sequel}
}
