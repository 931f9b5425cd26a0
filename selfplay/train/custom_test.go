package train

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// walkers returns a set with one feature: the lead in pieces that can still step.
func walkers(t *testing.T, factor int) *eval.FeatureSet {
	set, err := eval.NewFeatureSet(nil, eval.CustomFeature{Name: "walkers", Count: func(p game.Position) int {
		return factor * ((p.Mover() &^ game.Rank(4)).Count() - (p.Other() &^ game.Rank(0)).Count())
	}})
	testkit.Check(t, err)
	return set
}

func TestGenerationsFitCustomFeaturesAndNoOthers(t *testing.T) {
	testkit.Slow(t)
	for _, noNetwork := range []bool{true, false} {
		options, dir := smallRun(t), t.TempDir()
		options.Features, options.NoNetwork, options.Generations, options.Games = walkers(t, 1), noNetwork, 1, 300
		_, err := Run(t.Context(), dir, options)
		testkit.Check(t, err)

		leftover := filepath.Join(dir, "generation-001", ".weights.json.ABCDEFGH.partial")
		testkit.Check(t, os.WriteFile(leftover, nil, 0o666))
		options.Features, options.Generations = walkers(t, 1), 2
		state, err := Run(t.Context(), dir, options)
		testkit.Check(t, err)
		if _, err := os.Stat(leftover); err == nil {
			t.Error("the file of a killed write is still there")
		}
		last, err := options.Features.Load((&run{dir: dir}).weightsPath(2))
		testkit.Check(t, err)
		if last.CustomWorth("walkers") < 0.5 || last.Worth(eval.Material) != 0 || (last.Network() == nil) != noNetwork || state.Version != 2 {
			t.Errorf("version %d, with the weights %.300s", state.Version, last.Encode())
		}

		for _, options.Features = range []*eval.FeatureSet{nil, walkers(t, 2)} {
			if _, err := Run(t.Context(), dir, options); err == nil || !strings.Contains(err.Error(), `features was "walkers@`) {
				t.Errorf("with %v: %v", options.Features, err)
			}
		}
		options.From = last
		if _, err := Run(t.Context(), t.TempDir(), options); !errors.Is(err, eval.ErrUnknownFeature) {
			t.Errorf("from weights with other features: %v", err)
		}
	}
}

func TestCustomFeaturesAreNotAddedToAStoredRun(t *testing.T) {
	stored := Settings{Games: 1}
	if got := difference(stored, Settings{Games: 1, Features: "x@1"}); got != `features was the default and is now "x@1"` {
		t.Errorf("got %q", got)
	}
}

func TestStateOfVersionTwoOpens(t *testing.T) {
	state, err := loadState("testdata/version-2.json")
	testkit.Check(t, err)
	if state.Settings.Features != walkers(t, 1).String() || !state.Settings.NoNetwork || state.Last().Number != 2 {
		t.Errorf("got %+v", state)
	}
}

// greedy is a user's player, which looks one move ahead with the weights that it is given.
type greedy struct{ weights *eval.Weights }

func (greedy) NewGame(context.Context, uint64) error { return nil }
func (greedy) Close() error                          { return nil }

func (g greedy) Choose(_ context.Context, turn bot.Turn) (bot.Choice, error) {
	worthToOpponent := func(m game.Move) eval.Score { return g.weights.Evaluate(turn.Position.Play(m)) }
	return bot.Choice{Move: slices.MinFunc(turn.Position.Moves(), func(a, b game.Move) int { return int(worthToOpponent(a) - worthToOpponent(b)) })}, nil
}

func TestAUsersPlayerIsTrainedInOneVersion(t *testing.T) {
	options, dir := smallRun(t), t.TempDir()
	options.NoNetwork, options.Generations, options.MatchGames = true, 1, 200
	train := func(version string) (*State, error) {
		spec, err := bot.Define(bot.Definition{Name: "greedy", Version: version, TakesWeights: true,
			NewPlayer: func(s bot.Spec, _ game.Rules) (bot.Player, error) { return greedy{s.Weights()}, nil }})
		testkit.Check(t, err)
		options.Player, options.Judge = spec, spec
		return Run(t.Context(), dir, options)
	}
	state, err := train("1")
	testkit.Check(t, err)
	if state.Last().AgainstChampion.EloLow <= 0 {
		t.Errorf("the fitted weights scored %v", state.Last().AgainstChampion)
	}
	if _, err := train("2"); err == nil || !strings.Contains(err.Error(), `bot was "greedy@1" and is now "greedy@2"`) {
		t.Errorf("another version: %v", err)
	}
}
