package check

import (
	"context"
	"slices"
	"testing"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// stylePlayer plays a style in this process, which is far quicker than an engine.
type stylePlayer struct {
	style
	random rng.Source
}

func (s *stylePlayer) Close() error { return nil }

func (s *stylePlayer) NewGame(_ context.Context, seed uint64) error {
	s.random = rng.Source(seed)
	return nil
}

func (s *stylePlayer) Choose(_ context.Context, turn bot.Turn) (bot.Choice, error) {
	b, choices := follow(question{Turn: turn}, none, false)
	m, _ := b.asLegal(s.choose(b, choices, &s.random), turn.Position)
	return bot.Choice{Move: m}, nil
}

// failedTrials returns the checks whose trials a correct bot of this style fails.
func failedTrials(t *testing.T, odd style) (failed []Check) {
	spec, err := bot.Define(bot.Definition{Name: "odd", Version: "1",
		NewPlayer: func(bot.Spec, game.Rules) (bot.Player, error) { return &stylePlayer{style: odd}, nil }})
	testkit.Check(t, err)
	options := Options{Seed: odd.Seed, Workers: 1}
	standard, other := newSubject(spec, game.Rules{}, options), newSubject(spec, game.Rules{QuietLimit: otherLimit}, options)
	for _, r := range rules {
		var c Check
		if r.name == "quiet-limit-option" {
			c, err = other.runTrial(t.Context(), r.questionsOf("limit-late").underOtherLimit())
		} else if r.trials != nil {
			c, err = standard.runTrials(t.Context(), r)
		}
		testkit.Check(t, err)
		if c.Name = r.name; c.Status == Fail {
			failed = append(failed, c)
		}
	}
	return failed
}

// unseenStyle returns a correct bot that played no part in the choice of the controls.
func unseenStyle(seed uint64) style {
	odd := randomStyle(1_000_000 + seed)
	odd.Blunders = []float64{0, 0, 0, 0.03, 0.2}[seed%5]
	return odd
}

func TestOddBotsAreNeverAccused(t *testing.T) {
	for seed := range 100 * *seeds {
		odd := unseenStyle(seed)
		for _, c := range failedTrials(t, odd) {
			t.Errorf("%+v fails %s: %s", odd, c.Name, c.Reason)
		}
	}
}

// These bots never meet the ending that a trial tests, and their evaluation solves its controls.
func TestAGoodEvaluationIsNotTakenForDepth(t *testing.T) {
	for _, depth := range []int{1, 2} {
		odd := style{Depth: depth, Quiescence: true, Trained: true, IgnoresCount: true}
		for _, c := range slices.Concat(failedTrials(t, odd), failedTrials(t, odd.with(func(s *style) { s.Extends = true }))) {
			t.Errorf("at depth %d it fails %s: %s", depth, c.Name, c.Reason)
		}
	}
}
