package check

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/model"
)

var (
	allPairs  = flag.Bool("pairs", false, "plant every pair of bugs, and not just a sample")
	pairsSeed = flag.Uint64("pairs-seed", 1, "chooses the sample of pairs, and the search that each is planted in")
)

// inProcess makes a bot of the engine that needs no protocol.
func inProcess(t *testing.T, e model.Engine) bot.Spec {
	spec, err := bot.Define(bot.Definition{Name: "model", Version: "1",
		NewPlayer: func(bot.Spec, game.Rules) (bot.Player, error) { return e.Player(), nil }})
	testkit.Check(t, err)
	return spec
}

// broken returns the checks that some bugs may fail.
func broken(bugs model.Bugs) (names []string) {
	for _, b := range bugs {
		if names = append(names, model.Breaks[b]); b == model.NoMovesDraws {
			names = append(names, "blocked")
		} else if b == model.LimitWins {
			names = append(names, "quiet-limit") // forty steps do not draw, and most searches show only that
		}
	}
	return names
}

func TestEveryRuleThatIsNamedIsBroken(t *testing.T) {
	var pairs []model.Bugs
	for a := model.RanksReversed; a < model.OptionIgnored; a++ {
		for b := a + 1; b < model.OptionIgnored; b++ {
			if model.Breaks[a] != model.Breaks[b] {
				pairs = append(pairs, model.Bugs{a, b})
			}
		}
	}
	random := rand.New(new(rng.Source(*pairsSeed)))
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	if testing.Short() {
		pairs = pairs[:5]
	} else if !*allPairs {
		pairs = pairs[:40]
	}
	var named [3]int
	for _, bugs := range pairs {
		// Most search as deep as they are told, and at first a single ply.
		e := model.Engine{Style: model.Ordinary[random.IntN(4)], Bugs: bugs, Strict: random.IntN(2) == 0}
		e.Style.Seed, e.Style.Depth = random.Uint64N(2), []int{0, 0, 0, 4}[random.IntN(4)]
		t.Run(fmt.Sprintf("%d,%d", bugs[0], bugs[1]), func(t *testing.T) {
			result, isRight := run(t, inProcess(t, e), 0), func(name string) bool { return slices.Contains(broken(bugs), name) }
			// Any illegal move breaks whole-games, which is named if no rule can be.
			got := slices.DeleteFunc(result.named(Fail), func(name string) bool { return name == "whole-games" && !isRight(name) })
			if named[min(len(got), 2)]++; result.Status() == Pass || len(slices.DeleteFunc(slices.Clone(got), isRight)) > 0 {
				t.Errorf("it breaks %v, and fails %v (strict: %v, depth %d)", broken(bugs), got, e.Strict, e.Style.Depth)
			}
		})
	}
	t.Logf("%d pairs have no rule named, %d one and %d two", named[0], named[1], named[2])
	if named[0] > 1+len(pairs)/20 {
		t.Error("too many have no rule named")
	}
}

// These are the bugs of engines that were written for other readings of the game. The bot that does not search is tempted by nothing.
func TestCommonBugsAreAllNamed(t *testing.T) {
	testkit.Slow(t)
	for _, bugs := range []model.Bugs{
		{model.NoStepSideways}, {model.NoStepBack}, {model.CaptureOptional}, {model.NoCaptureBackward},
		{model.NoStepSideways, model.CaptureOptional}, {model.NoStepBack, model.CaptureOptional}, {model.CaptureOptional, model.MayStopEarly},
		{model.CaptureOptional, model.NoCaptureBackward}, {model.NoStepBack, model.StepsOnFarRank},
	} {
		for i, e := range []model.Engine{
			{Style: model.Material(4), Strict: true},
			{Style: model.Material(0), WithoutMove: "resign"},
			{Style: model.Material(3), WithoutMove: "a1-a1"},
			{Style: model.Style{Blunders: 1, Seed: 1}},
		} {
			e.Bugs = bugs
			want := slices.DeleteFunc(broken(bugs), func(name string) bool { return name == "" })
			got := run(t, inProcess(t, e), 0).named(Fail)
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Errorf("engine %d fails %v, want %v", i, got, want)
			}
		}
	}
}
