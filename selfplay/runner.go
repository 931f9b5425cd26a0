// Package selfplay plays games between bots on worker goroutines. Self-play,
// matches, tournaments and tuning all go through one [Runner].
//
// A game depends only on the seed and its id. With node, depth or iteration
// limits, any number of workers therefore plays the same games.
package selfplay

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// Setup is what all games of a run share.
type Setup struct {
	// Bots should have different names; see [bot.Distinct].
	Bots  []bot.Spec
	Rules game.Rules
	Seed  uint64
	// Refereeing adds clocks, adjudication and a protocol log.
	Refereeing Refereeing
	// Standby, unless nil, lets a runner keep engines running for its next Play.
	Standby *Standby
}

// Fixture is a game to be played.
type Fixture struct {
	ID, Pair int64
	// Black and White index the setup's bots.
	Black, White int
	Opening      openings.Opening
}

// Runner plays games, here or elsewhere.
type Runner interface {
	// Play plays the fixtures and hands each game to deliver, one at a time and in
	// the fixtures' order. It reads fixtures ahead, on another goroutine. It stops
	// at the first error, deliver's included, and returns that error.
	Play(ctx context.Context, setup Setup, fixtures iter.Seq[Fixture], deliver func(*datasets.Game) error) error
}

// Local is the [Runner] that plays on this machine.
type Local struct {
	// Workers is the number of games played at once; zero means one for each core.
	Workers int
}

// Play implements [Runner].
func (l Local) Play(ctx context.Context, setup Setup, fixtures iter.Seq[Fixture], deliver func(*datasets.Game) error) error {
	if err := cmp.Or(checkBots(setup.Bots...), setup.checkRefereeing()); err != nil {
		return err
	}
	external := slices.ContainsFunc(setup.Bots, bot.Spec.External)
	start := func() parallel.Worker[Fixture, *datasets.Game] {
		// The system keeps a thread and the engines that it wakes on one core.
		// Workers that swapped threads would crowd one, and leave another idle.
		if external {
			runtime.LockOSThread()
		}
		referee := setup.Standby.Take(setup)
		return parallel.Worker[Fixture, *datasets.Game]{Do: referee.Play, Close: func() {
			setup.Standby.Keep(referee)
			runtime.UnlockOSThread()
		}}
	}
	for g, err := range parallel.Ordered(ctx, l.Workers, parallel.Jobs(fixtures), start) {
		if err == nil {
			err = deliver(g)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkBots(bots ...bot.Spec) error {
	for i, spec := range bots {
		if spec.Kind() == "" {
			return fmt.Errorf("bot %d is a zero Spec: make it with bot.Parse", i+1)
		}
	}
	return nil
}

// Pairs yields two games for each opening, in which bots 0 and 1 take Black in
// turn. It starts at the game with id from, and ends before id to or with the openings.
func Pairs(book iter.Seq[openings.Opening], from, to int64) iter.Seq[Fixture] {
	return func(yield func(Fixture) bool) {
		id := int64(0)
		for opening := range book {
			for black := range 2 {
				if id >= to || id >= from && !yield(Fixture{id, id / 2, black, 1 - black, opening}) {
					return
				}
				id++
			}
		}
	}
}
