package selfplay

import (
	"fmt"
	"time"

	"alquerque/datasets"
	"alquerque/selfplay/bot"
)

// gameClock is one side's clock during a game.
type gameClock struct {
	bot.Clock
	margin  time.Duration
	running bool
}

func newGameClock(start bot.Clock, margin time.Duration) gameClock {
	return gameClock{start, margin, start != bot.Clock{}}
}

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
	if spent > c.Left+c.margin {
		note := fmt.Sprintf("the move took %v with %v on the clock", spent.Round(time.Millisecond), c.Left.Round(time.Millisecond))
		return &bot.Forfeit{Ending: datasets.OutOfTime, Note: note}
	}
	c.Left += c.Increment - spent
	return nil
}
