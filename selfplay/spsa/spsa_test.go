package spsa

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/internal/rng"
	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/stats"
)

func parse(t *testing.T, text string, params ...string) (spec bot.Spec, parameters []Parameter) {
	t.Helper()
	spec, err := bot.Parse(text)
	testkit.Check(t, err)
	for _, text := range params {
		p, err := ParseParameter(t.Context(), spec, text)
		testkit.Check(t, err)
		parameters = append(parameters, p)
	}
	return spec, parameters
}

func TestWalkFindsAKnownOptimum(t *testing.T) {
	parameters := []Parameter{{Start: 1, Max: 10, Step: 1}, {Start: 180, Max: 200, Step: 20, Integer: true}}
	elo := func(v []float64) float64 { return -4*math.Pow(v[0]-6, 2) - 4*math.Pow((v[1]-80)/20, 2) }
	// In the drawish games, a signal a quarter as strong meets noise a quarter as large.
	for _, undecided := range []float64{1, 1.0 / 16} {
		for seed := range uint64(10) {
			options := Options{}.withDefaults()
			w, dice := newWalk(parameters, options.Games/2, options.Rate, seed), rng.Source(seed)
			for w.done < w.total {
				trial := w.propose(options.Batch / 2)
				score, leads := stats.ExpectedScore((elo(trial.plus)-elo(trial.minus))/math.Sqrt(undecided)), make([]float64, trial.pairs)
				for game := range 2 * trial.pairs {
					if dice.Float64() < undecided {
						// Two independent halves of a point make a game with draws.
						leads[game/2] += math.Floor(dice.Float64()+score) + math.Floor(dice.Float64()+score) - 1
					}
				}
				w.advance(trial, leads)
			}
			if got := w.rounded(); elo(got) < -10 || got[1] != math.Trunc(got[1]) {
				t.Errorf("seed %d, %v of games open: from -200 Elo it reached only %.0f, at %v", seed, undecided, elo(got), got)
			}
		}
	}
}

func TestTuningRemovesNoiseAndResumes(t *testing.T) {
	spec, parameters := parse(t, "alphabeta:nodes=60,weights=plain,noise=2", "noise=0:3:0.8")
	options := Options{Games: 600, Batch: 14, SPRT: &stats.SPRT{Elo1: 50}, Runner: selfplay.Local{Workers: 1}}
	want, err := Tune(t.Context(), spec, parameters, options)
	testkit.Check(t, err)
	if want.Values[0] > 1 || want.Test.Verdict != stats.Pass || want.Path[len(want.Path)-1].Games != 600 {
		t.Errorf("noise went from 2 to %v, and the test says %s", want.Values, want.Test.Verdict)
	}

	ctx, cancel := context.WithCancel(t.Context())
	options.Dir, options.Runner = t.TempDir(), selfplay.Local{Workers: 3}
	options.Progress = func(_ string, done, _ int64) {
		if done > 200 {
			cancel()
		}
	}
	if _, err := Tune(ctx, spec, parameters, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	got, err := Tune(t.Context(), spec, parameters, options)
	testkit.Check(t, err)
	if !slices.Equal(got.Values, want.Values) || got.Test.Pairs != want.Test.Pairs {
		t.Errorf("resumed: %v %v, in one go: %v %v", got.Values, got.Test.Pairs, want.Values, want.Test.Pairs)
	}
	if saved, _ := parse(t, filepath.Join(options.Dir, botFile)); saved.String() != want.Tuned.String() {
		t.Errorf("saved %v, want %v", saved, want.Tuned)
	}
	parameters[0].Max = 4
	if _, err := Tune(t.Context(), spec, parameters, options); err == nil {
		t.Error("a run was resumed with another range")
	}
}

func TestAnotherBotFileIsKept(t *testing.T) {
	file := testkit.File(t, botFile, "mine")
	spec, parameters := parse(t, "mcts", "explore")
	_, err := Tune(t.Context(), spec, parameters, Options{Dir: filepath.Dir(file)})
	if text, _ := os.ReadFile(file); err == nil || string(text) != "mine" {
		t.Errorf("got %v, and the file holds %q", err, text)
	}
}

func TestEngineOptionsAreAskedFor(t *testing.T) {
	_, got := parse(t, testengine.Spec("steady"), "option.Move Order")
	if want := (Parameter{"option.Move Order", 3, 0, 9, 0.9, true}); got[0] != want {
		t.Errorf("got %+v, want %+v", got[0], want)
	}
}

func TestStepWithoutARangeSuitsTheStart(t *testing.T) {
	if _, got := parse(t, "alphabeta:nodes=300", "nodes"); got[0].Step != 100 {
		t.Errorf("the step is %v", got[0].Step)
	}
}

func TestBadParameters(t *testing.T) {
	spec, _ := parse(t, "alphabeta:noise=1,depth=3")
	for text, want := range map[string]string{
		"nosie": "accepted:", "exact": "not a number", "nodes": "give the bot nodes=VALUE", "noise=1": "MIN:MAX", "noise=0:2:1:1": "MIN:MAX",
		"noise=2:3": "outside the range", "noise=2:0": "empty", "noise=-1:2": "accepts only", "noise=0:2:0": "step", "noise=0:NaN": "empty", "depth=1.5:4": "whole number",
	} {
		if _, err := ParseParameter(t.Context(), spec, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestZeroSpecIsAnError(t *testing.T) {
	parameters := []Parameter{{Name: "noise", Max: 1, Step: 0.1}}
	if _, err := Tune(t.Context(), bot.Spec{}, parameters, Options{}); err == nil || !strings.Contains(err.Error(), "zero Spec") {
		t.Errorf("got %v", err)
	}
	if _, err := ParseParameter(t.Context(), bot.Spec{}, "noise"); err == nil {
		t.Error("a zero Spec has a parameter")
	}
}
