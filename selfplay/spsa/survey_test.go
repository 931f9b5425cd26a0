package spsa

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// toy plays the move that leaves the fewest pieces open to capture, if "care" is well above zero.
type toy struct {
	care, effort float64
	// fails says whether it crashes in a position.
	fails func(game.Position) bool
}

func (toy) NewGame(context.Context, uint64) error { return nil }
func (toy) Close() error                          { return nil }

func (b toy) Choose(_ context.Context, turn bot.Turn) (bot.Choice, error) {
	if b.fails(turn.Position) {
		return bot.Choice{}, &bot.Forfeit{Ending: datasets.Crash, Note: "too careful"}
	}
	choice, best := bot.Choice{Nodes: int64(b.effort)}, math.Inf(-1)
	for _, m := range turn.Position.Moves() {
		after := turn.Position.Play(m)
		if worth := float64(rng.Mix(after.Key())%100) - b.care*float64(after.Jumpers().Count()); worth > best {
			best, choice.Move = worth, m
		}
	}
	return choice, nil
}

// defineToy returns a toy that crashes in endgames if its care is above one limit, and does not start above another.
func defineToy(t *testing.T, crashes, refuses float64, settings string) bot.Spec {
	key := func(name, value string) bot.Key {
		return bot.Key{Name: name, Type: bot.Integer, Min: -1000, Max: 1000, Default: value}
	}
	spec, err := bot.Define(bot.Definition{
		Name: "toy", Version: "1", Deterministic: true,
		Keys: []bot.Key{key("care", "0"), key("idle", "5"), key("effort", "100"), key("threads", "1"), key("max_depth", "3")},
		NewPlayer: func(s bot.Spec, _ game.Rules) (bot.Player, error) {
			if s.Number("care") > refuses {
				return nil, errors.New("too careful to start")
			}
			care := s.Number("care")
			return toy{care, s.Number("effort"), func(p game.Position) bool { return care > crashes && p.PieceCount() < 10 }}, nil
		},
	})
	testkit.Check(t, err)
	spec, err = bot.ParseWith("toy:"+settings, spec)
	testkit.Check(t, err)
	return spec
}

// cheapBook has openings that need no search.
func cheapBook(t *testing.T) *openings.Book {
	book, err := openings.Generate(openings.Options{Workers: 1})
	testkit.Check(t, err)
	return book
}

func TestTuneChoosesWhatToTuneAndMovesAWeightFromZero(t *testing.T) {
	r, err := Tune(t.Context(), defineToy(t, 1000, 1000, ""), nil, Options{Games: 400, Book: cheapBook(t)})
	testkit.Check(t, err)
	left := map[string]string{}
	for _, o := range r.Left {
		left[o.Name] = o.Reason
	}
	want := map[string]string{"idle": "it changes no move", "effort": "it changes how much the bot searches", "threads": "it is a resource", "max_depth": "it is the budget"}
	if !maps.Equal(left, want) || len(r.Parameters) != 1 {
		t.Fatalf("it tuned %v, and left %v", r.Parameters, left)
	}
	if !r.Improved || r.Tuned.Number("care") < 20 || r.Gain.EloLow <= 0 || r.Effects[0] < 0.1 {
		t.Errorf("care ended at %v with the effect %v, and the test says %s", r.Tested, r.Effects, r.Test.Verdict)
	}
}

func TestAChangeThatDoesNothingHasNoEffect(t *testing.T) {
	spec := defineToy(t, 1000, 1000, "")
	r, err := Tune(t.Context(), spec, []Parameter{{"care", 0, 0, 500, 40, true}, {"idle", 5, -900, 900, 200, true}}, Options{Games: 200, Book: cheapBook(t)})
	testkit.Check(t, err)
	if !r.Improved || r.Values[1] == 5 || r.Effects[0] < 0.1 || r.Effects[1] != 0 {
		t.Errorf("the values %v have the effects %v", r.Values, r.Effects)
	}
}

func TestTuneKeepsAwayFromValuesThatFail(t *testing.T) {
	testkit.Slow(t)
	// The survey meets a limit of 2, and only the games meet one of 20.
	for _, limit := range []float64{2, 20} {
		for kind, spec := range map[string]bot.Spec{"crash": defineToy(t, limit, 1000, ""), "refusal": defineToy(t, 1000, limit, "")} {
			t.Run(fmt.Sprint(kind, limit), func(t *testing.T) {
				options := Options{Games: 500, Batch: 8, TestGames: 100, Book: cheapBook(t), Dir: t.TempDir()}
				parameters := []Parameter{{Name: "care", Min: -1000, Max: 1000, Integer: true}}
				r, err := Tune(t.Context(), spec, parameters, options)
				testkit.Check(t, err)
				warnings := strings.Join(r.Warnings, "\n")
				if r.Parameters[0].Max > limit || r.Tested[0] < limit/2 || len(r.Test.Failures) > 0 || !strings.Contains(warnings, "fails with care=") {
					t.Errorf("it ended at %v in %v, and warns:\n%s", r.Tested, r.Parameters, warnings)
				}
				if strings.Contains(warnings, "were left out; first in game") != (limit == 20) {
					t.Errorf("it warns:\n%s", warnings)
				}
				again, err := Tune(t.Context(), spec, parameters, options)
				if err != nil || !slices.Equal(again.Tested, r.Tested) || !slices.Equal(again.Warnings, r.Warnings) {
					t.Errorf("read from the folder: %+v, %v", again, err)
				}
			})
		}
	}
}

func TestAFailureThatDoesNotRepeatNarrowsNoRange(t *testing.T) {
	failed := false
	spec, err := bot.Define(bot.Definition{Name: "toy", Version: "1", Keys: defineToy(t, 0, 0, "").Keys()[1:2],
		NewPlayer: func(s bot.Spec, _ game.Rules) (bot.Player, error) {
			if s.Number("care") > 0 && !failed {
				failed = true
				return nil, errors.New("the machine is busy")
			}
			return toy{s.Number("care"), 1, func(game.Position) bool { return false }}, nil
		},
	})
	testkit.Check(t, err)
	r, err := Tune(t.Context(), spec, nil, Options{Games: 2, TestGames: 2, Workers: 1})
	if err != nil || !failed || r.Parameters[0].Max != 1000 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestOnlyAnEngineThatNeedsItIsRestarted(t *testing.T) {
	for style, needsIt := range map[string]bool{"ordered": false, "ordered-at-start": true} {
		var log strings.Builder
		spec, _ := parse(t, testengine.Spec(style))
		options := Options{Games: 12, Batch: 2, TestGames: 2, Workers: 1}
		options.Refereeing.Log = &log
		options.Surveyed = func(Survey) { log.Reset() }
		r, err := Tune(t.Context(), spec, nil, options)
		testkit.Check(t, err)
		want := map[bool]int{false: 2, true: 12}[needsIt] + 2 // the test starts two more
		if starts := strings.Count(log.String(), "< ugi\n"); r.Restarts != needsIt || starts != want {
			t.Errorf("%s: %d starts after the survey %+v", style, starts, r.Survey)
		}
	}
}

func TestNothingToTuneSaysWhy(t *testing.T) {
	spec, _ := parse(t, testengine.Spec("steady"))
	if _, err := Tune(t.Context(), spec, nil, Options{}); err == nil || !strings.Contains(err.Error(), "option.Move Order: it changes no move") {
		t.Errorf("got %v", err)
	}
}
