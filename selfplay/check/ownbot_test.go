package check_test

import (
	"context"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check"
)

// firstMover is a user's player. If it is fragile, it panics when it has to capture.
type firstMover struct{ fragile bool }

func (firstMover) NewGame(context.Context, uint64) error { return nil }
func (firstMover) Close() error                          { return nil }

func (f firstMover) Choose(_ context.Context, turn bot.Turn) (bot.Choice, error) {
	if f.fragile && turn.Position.Jumpers() != 0 {
		panic("a capture")
	}
	return bot.Choice{Move: turn.Position.Moves()[0]}, nil
}

func TestADefinedBotFailsOnlyIfItPanics(t *testing.T) {
	for _, fragile := range []bool{false, true} {
		spec, err := bot.Define(bot.Definition{Name: "first", Version: "1",
			NewPlayer: func(bot.Spec, game.Rules) (bot.Player, error) { return firstMover{fragile}, nil }})
		testkit.Check(t, err)
		result, err := check.Run(t.Context(), spec, check.Options{})
		testkit.Check(t, err)
		if failed := result.Count(check.Fail) > 0; failed != fragile {
			t.Errorf("fragile is %v, and the checks are %+v", fragile, result.Checks)
		}
		for _, c := range result.Checks {
			if c.Status == check.Fail && !strings.Contains(c.Failure.Got, "panic: a capture") {
				t.Errorf("%s failed with %q", c.Name, c.Failure.Got)
			}
		}
	}
}
