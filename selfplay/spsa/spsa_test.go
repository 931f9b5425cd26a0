package spsa

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"alquerque/game"
	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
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

func TestTuningRemovesNoiseAndResumes(t *testing.T) {
	spec, parameters := parse(t, "alphabeta:nodes=60,weights=plain,noise=2", "noise=0:3")
	options := Options{Games: 400, Batch: 14, SPRT: &stats.SPRT{Elo1: 50}, Book: cheapBook(t), Workers: 1}
	want, err := Tune(t.Context(), spec, parameters, options)
	testkit.Check(t, err)
	if want.Values[0] > 1 || want.Test.Verdict != stats.Pass || want.Path[len(want.Path)-1].Games != 400 {
		t.Errorf("noise went from 2 to %v, and the test says %s", want.Values, want.Test.Verdict)
	}

	ctx, cancel := context.WithCancel(t.Context())
	options.Dir, options.Workers = t.TempDir(), 3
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

func TestABotAtItsBestIsHandedBackUnchanged(t *testing.T) {
	spec, dir := defineToy(t, 1000, 1000, "care=500"), t.TempDir()
	// The bounds let an equal bot pass, which shows no gain.
	for _, test := range []*stats.SPRT{nil, {Elo0: -200, Elo1: -100}} {
		r, err := Tune(t.Context(), spec, []Parameter{{Name: "care", Start: 500, Min: 200, Max: 900, Step: 90, Integer: true}},
			Options{Games: 64, SPRT: test, Book: cheapBook(t), Dir: dir})
		testkit.Check(t, err)
		saved, err := bot.ParseWith(r.File, spec)
		if err != nil || r.Improved || r.Gain != nil || saved.Number("care") != 500 || r.Values[0] != 500 {
			t.Errorf("saved %v (%v) for %+v", saved, err, r)
		}
	}
}

func TestALongerTimeGoesOnFromAFinishedRun(t *testing.T) {
	testkit.Slow(t)
	spec, options := defineToy(t, 1000, 1000, ""), Options{Book: cheapBook(t), Dir: t.TempDir(), TestGames: 200}
	run := func(limit time.Duration, games int64) *Result {
		options.Time, options.Games = limit, games
		r, err := Tune(t.Context(), spec, nil, options)
		testkit.Check(t, err)
		saved, err := bot.ParseWith(r.File, spec)
		if err != nil || filepath.Base(r.File) != botFile || saved.Number("care") != r.Values[0] {
			t.Errorf("%s holds %v (%v), and the values are %v", r.File, saved, err, r.Values)
		}
		return r
	}
	for range 2 {
		if r := run(time.Nanosecond, 0); r.Stop != OutOfTime || r.Games != DefaultBatch {
			t.Errorf("with no time it stopped after %d games: %s", r.Games, r.Stop)
		}
	}
	if r := run(0, 50); r.Stop != OutOfGames || r.Games != 50 {
		t.Errorf("it stopped after %d games: %s", r.Games, r.Stop)
	}
	state := func() string {
		text, err := os.ReadFile(filepath.Join(options.Dir, stateFile))
		testkit.Check(t, err)
		return string(text)
	}
	if before := state(); run(0, 50).Games != 50 || state() != before {
		t.Errorf("showing the result again changed the state to:\n%s", state())
	}
	settled := run(time.Hour, 0)
	if again := run(time.Hour, 0); settled.Stop != Settled || !settled.Improved || again.Games != settled.Games || again.Gain.StoredGames != again.Gain.Games {
		t.Errorf("it stopped after %d games (%s), and then after %d", settled.Games, settled.Stop, again.Games)
	}
	longer := run(2*time.Hour, 0)
	if end := len(settled.Path) - 1; longer.Games < 2*settled.Games || !slices.Equal(longer.Path[end].Values, settled.Path[end].Values) {
		t.Errorf("it went from %d games to %d, or by another path", settled.Games, longer.Games)
	}
}

func TestEachUseHasOpeningsOfItsOwn(t *testing.T) {
	first := func(book *openings.Book, count int) (list []openings.Opening) {
		for opening := range book.All() {
			if list = append(list, opening); len(list) == count {
				break
			}
		}
		return list
	}
	test, err := (&tuner{}).book(forTest, 0)
	testkit.Check(t, err)
	for _, list := range [][]openings.Opening{first(test, 10), first(cheapBook(t), leastToSplit)} {
		path, run := filepath.Join(t.TempDir(), "book.txt"), &tuner{}
		testkit.Check(t, openings.Save(path, list))
		run.Book, _, err = openings.Read(path, game.Rules{})
		testkit.Check(t, err)
		seen := map[game.Position]bool{}
		for _, u := range []use{forTuning, forTest, forGain} {
			book, err := run.book(u, 0)
			testkit.Check(t, err)
			for _, opening := range first(book, 20) {
				seen[opening.Position()] = true
			}
		}
		if want := min(len(list), 20) + 40; len(seen) != want {
			t.Errorf("with %d openings, the uses have %d distinct ones, want %d", len(list), len(seen), want)
		}
	}
}

func TestStoredStateOpensUnlessItIsNewerOrDamaged(t *testing.T) {
	sample, err := os.ReadFile("testdata/tune.json")
	testkit.Check(t, err)
	for _, c := range []struct{ old, new, want string }{{"", "", "<nil>"}, {`"version": 1`, `"version": 2`, "version 2"}, {`"values": [`, `"values": [1,`, "damaged"}} {
		run := &tuner{}
		run.Dir = filepath.Dir(testkit.File(t, stateFile, strings.Replace(string(sample), c.old, c.new, 1)))
		if err := run.load(); !strings.Contains(fmt.Sprint(err), c.want) || err == nil && run.state.last().Stop != OutOfGames {
			t.Errorf("with %s: %v, %+v", c.new, err, run.state)
		}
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
	if want := (Parameter{"option.Move Order", 3, 0, 9, 0, true}); got[0] != want {
		t.Errorf("got %+v, want %+v", got[0], want)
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
