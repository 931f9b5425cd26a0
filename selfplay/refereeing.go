package selfplay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay/bot"
	"alquerque/solver"
)

// DefaultTimeMargin keeps a busy machine from deciding games.
const DefaultTimeMargin = 100 * time.Millisecond

// Refereeing says how games are timed, ended and logged. The zero value plays
// every game to its end, with no clock.
type Refereeing struct {
	// Clock, unless zero, is each side's time at the start.
	Clock bot.Clock
	// Clocks, unless empty, holds a clock for each bot, in place of Clock.
	// A zero Clock leaves that bot to its own limits.
	Clocks []bot.Clock
	// TimeMargin is how far below zero a clock may run. It is granted once a game,
	// not once a move. Zero means [DefaultTimeMargin], and less than zero none.
	TimeMargin time.Duration
	// Tables, unless nil, end a game at the first position that they hold, with
	// the result of perfect play.
	Tables *solver.Tables
	// Log, unless nil, gets every line to and from external engines, in one Write
	// each and never two at once. An error from it ends the run.
	Log io.Writer
}

// String says what r changes about the games, as a dataset's settings record it
// next to Clock. It is empty if r changes nothing else.
func (r Refereeing) String() string {
	var parts []string
	if len(r.Clocks) > 0 {
		var clocks []string
		for _, clock := range r.Clocks {
			clocks = append(clocks, cmp.Or(clock.String(), "none"))
		}
		parts = append(parts, "clocks "+strings.Join(clocks, ","))
	}
	if r.margin() != DefaultTimeMargin {
		parts = append(parts, fmt.Sprintf("time margin %v", r.margin()))
	}
	if r.Tables != nil {
		parts = append(parts, fmt.Sprintf("adjudication at %d pieces", r.Tables.Pieces()))
	}
	return strings.Join(parts, " and ")
}

// storedClock reads a bot's clock back from a dataset's settings. It is empty for none.
func storedClock(settings datasets.Settings, index int) string {
	list, each := strings.CutPrefix(settings.Refereeing, "clocks ")
	list, _, _ = strings.Cut(list, " and ")
	if clocks := strings.Split(list, ","); each && index < len(clocks) && clocks[index] != "none" {
		return clocks[index]
	}
	return settings.Clock
}

func (r Refereeing) margin() time.Duration { return max(0, cmp.Or(r.TimeMargin, DefaultTimeMargin)) }

// adjudicate returns the result of perfect play from p, or Unfinished if the tables do not hold p.
func (r Refereeing) adjudicate(p game.Position) game.Result {
	switch value, _ := r.Tables.Probe(p); value {
	case solver.Win:
		return p.Side().Wins()
	case solver.Loss:
		return p.Side().Opponent().Wins()
	case solver.Draw:
		return game.Draw
	}
	return game.Unfinished
}

// clockOf returns the clock with which a bot starts its games.
func (r Refereeing) clockOf(index int) bot.Clock {
	if len(r.Clocks) > 0 {
		return r.Clocks[index]
	}
	return r.Clock
}

// timed reports whether any bot plays against a clock.
func (r Refereeing) timed() bool {
	return r.Clock != bot.Clock{} || slices.ContainsFunc(r.Clocks, func(c bot.Clock) bool { return c != bot.Clock{} })
}

// checkRefereeing refuses what could not be done, or would silently do nothing.
func (s Setup) checkRefereeing() error {
	switch r := s.Refereeing; {
	case len(r.Clocks) > 0 && r.Clock != bot.Clock{}:
		return errors.New("give one clock for all bots or a clock for each, not both")
	case len(r.Clocks) > 0 && len(r.Clocks) != len(s.Bots):
		return fmt.Errorf("%d bots need as many clocks, not %d", len(s.Bots), len(r.Clocks))
	case r.TimeMargin != 0 && !r.timed():
		return errors.New("a time margin needs a clock; under movetime, an engine's key timeout says how late it may be")
	case r.Tables != nil:
		twoPieces, err := s.Rules.ParseFEN("w4/5/5/5/4b b 0")
		if err == nil && r.adjudicate(twoPieces) == game.Unfinished {
			return fmt.Errorf("the tables to adjudicate by are closed, or not for a quiet limit of %d", s.Rules.Limit())
		}
		return err
	}
	return nil
}
