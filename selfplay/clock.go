package selfplay

import (
	"fmt"
	"time"

	"alquerque/datasets"
	"alquerque/selfplay/bot"
)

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
