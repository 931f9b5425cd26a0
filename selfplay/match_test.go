package selfplay

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testengine"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

const (
	deepBot    = "alphabeta:depth=3,exact=true,weights=plain,hash=1"
	shallowBot = "alphabeta:depth=1,exact=true,weights=plain,hash=1"
)

func contestants(t testing.TB, texts ...string) (specs []bot.Spec) {
	t.Helper()
	for _, text := range texts {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		specs = append(specs, spec)
	}
	return specs
}

func playMatch(t testing.TB, newBot, oldBot string, options MatchOptions) *MatchResult {
	t.Helper()
	bots := contestants(t, newBot, oldBot)
	result, err := Match(t.Context(), bots[0], bots[1], options)
	testkit.Check(t, err)
	return result
}

func smallBook(t *testing.T) *openings.Book {
	book, _, err := openings.Read(testkit.File(t, "book.txt", "wwwww/ww3/5/3bb/bbbbb b 0\nwwww1/w1w1w/5/b1b1b/bbbb1 b 0\nw1www/1w1w1/5/1b1b1/bbb1b b 0\n"), game.Rules{})
	testkit.Check(t, err)
	return book
}

func wantWarning(t *testing.T, warnings []string, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(warnings, "\n"), text) {
		t.Errorf("no warning says %q: %q", text, warnings)
	}
}

var ignoreTimes = cmpopts.IgnoreFields(Effort{}, "MeanSeconds", "MostSeconds")

func sameResult(t *testing.T, got, want *MatchResult) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(MatchResult{}, "Worst", "StoredGames"), ignoreTimes); diff != "" {
		t.Errorf("the result differs (-want +got):\n%s", diff)
	}
}

func TestVerdictDoesNotDependOnWorkers(t *testing.T) {
	options := MatchOptions{SPRT: &stats.SPRT{Elo1: 30}, Seed: 3, Runner: Local{Workers: 1}}
	one := playMatch(t, deepBot, "random", options)
	options.Runner = Local{Workers: 5}
	sameResult(t, playMatch(t, deepBot, "random", options), one)
	_, upper := one.SPRT.Limits()
	if first := slices.IndexFunc(one.LLRPath, func(llr float64) bool { return llr >= upper }); one.Verdict != stats.Pass || int64(first+1) != one.Pairs.Total() {
		t.Errorf("%s after %d pairs, and the LLR first passed after %d", one.Verdict, one.Pairs.Total(), first+1)
	}
}

func TestWeakerBotFailsAndShowsItsWorstPairs(t *testing.T) {
	result := playMatch(t, "random", deepBot, MatchOptions{SPRT: &stats.SPRT{Elo0: -30}})
	if result.Verdict != stats.Fail || result.EloHigh >= 0 || len(result.Worst) != worstPairs {
		t.Fatalf("got %s, %v and %d worst pairs", result.Verdict, result.Estimate, len(result.Worst))
	}
	for _, pair := range result.Worst {
		if pair.Points() != 0 || pair[0].Black != "random" || pair[1].White != "random" {
			t.Errorf("pair %d is not among the worst", pair[0].Pair)
		}
	}
}

func TestMatchResumesExactly(t *testing.T) {
	whole := MatchOptions{Games: 60, SPRT: &stats.SPRT{Elo1: 1}, Dir: t.TempDir()}
	want := playMatch(t, shallowBot, "random", whole)
	if want.Verdict != stats.Undecided || want.Games != 60 {
		t.Fatalf("%s after %d games", want.Verdict, want.Games)
	}
	games := testgames.Load(t, whole.Dir)

	t.Run("after an interruption", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		options := whole
		options.Dir, options.Watch = t.TempDir(), func(*MatchResult) { cancel() }
		options.Games = 1e6
		bots := contestants(t, shallowBot, "random")
		if _, err := Match(ctx, bots[0], bots[1], options); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		options.Games = whole.Games
		sameResult(t, playMatch(t, shallowBot, "random", options), want)
	})
	t.Run("in the middle of a pair", func(t *testing.T) {
		options := whole
		options.Dir = testgames.Store(t, want.Settings, games[:13])
		sameResult(t, playMatch(t, shallowBot, "random", options), want)
		if !slices.EqualFunc(testgames.Load(t, options.Dir), games, func(a, b *datasets.Game) bool { return a.ID == b.ID && slices.Equal(a.Moves, b.Moves) }) {
			t.Error("the stored games differ")
		}
	})
	t.Run("not with other bots", func(t *testing.T) {
		bots := contestants(t, deepBot, "random")
		if _, err := Match(t.Context(), bots[0], bots[1], whole); err == nil {
			t.Error("games of different bots were mixed")
		}
	})
}

func TestIdenticalBotsEndPromptly(t *testing.T) {
	testkit.Slow(t)
	for test, want := range map[stats.SPRT]stats.Verdict{{Elo1: 5}: stats.Fail, {Elo0: -5}: stats.Pass, {Elo0: -2, Elo1: 2}: stats.Undecided} {
		result := playMatch(t, shallowBot, shallowBot, MatchOptions{SPRT: &test})
		if result.Verdict != want || result.Pairs != (stats.Pairs{2: samePairsToStopIfAlike}) {
			t.Errorf("%v: %s with %v", test, result.Verdict, result.Pairs)
		}
		wantWarning(t, result.Warnings, "played the same games")
	}
	if result := playMatch(t, testengine.Spec("old"), testengine.Spec("new"), MatchOptions{}); !result.SameGames || result.Pairs.Total() != samePairsToStop {
		t.Errorf("two builds that play alike: %v", result.Pairs)
	}
}

func TestBotsThatNeverVaryRunOutOfOpenings(t *testing.T) {
	testkit.Slow(t)
	// We know that the first is deterministic, and can only see it of the second.
	for opponent, games := range map[string]int64{shallowBot: 6, testengine.Spec("steady") + noTimeout: 6 + 200} {
		options := MatchOptions{Book: smallBook(t), Dir: t.TempDir()}
		result := playMatch(t, deepBot, opponent, options)
		if stored := len(testgames.Load(t, options.Dir)); result.Games != games || int64(stored) != games || result.Caveat == "" {
			t.Errorf("%d games counted and %d stored, %v", result.Games, stored, result.Estimate)
		}
		wantWarning(t, result.Warnings, "The openings ran out")
		sameResult(t, playMatch(t, deepBot, opponent, options), result)
		options.SPRT = &stats.SPRT{Elo0: -100}
		if result := playMatch(t, deepBot, opponent, options); result.Verdict != stats.Undecided || result.Obstacle != OutOfOpenings {
			t.Errorf("three openings give %s, because of %q", result.Verdict, result.Obstacle)
		}
	}
}

func TestRandomBotsReuseOpenings(t *testing.T) {
	result := playMatch(t, "random", "random", MatchOptions{Games: 39, Book: smallBook(t)})
	if result.Games != 40 || result.Openings != 3 || result.RanOut {
		t.Errorf("%d games, %+v", result.Games, result.OpeningUse)
	}
	wantWarning(t, result.Warnings, "used again")
}

func TestTournamentSchedules(t *testing.T) {
	bots := contestants(t, deepBot, shallowBot, "random", "random")
	for pairings, options := range map[int]TournamentOptions{6: {}, 3: {Gauntlet: true}, 5: {Reach: 2}} {
		options.Games, options.Dir, options.Anchor = 4, t.TempDir(), "random"
		_, err := Tournament(t.Context(), bots, options)
		testkit.Check(t, err)
		options.Games = 20
		extended, err := Tournament(t.Context(), bots, options)
		testkit.Check(t, err)

		seatings := map[game.Position]map[[2]string]bool{}
		for _, g := range testgames.Load(t, options.Dir) {
			start := g.After(g.OpeningPlies)
			if seatings[start] == nil {
				seatings[start] = map[[2]string]bool{}
			}
			seatings[start][[2]string{g.Black, g.White}] = true
		}
		for start, seen := range seatings {
			if len(seatings) != 10 || len(seen) != 2*pairings {
				t.Fatalf("%s: %d openings, and %v has %d seatings", options.plan(), len(seatings), start, len(seen))
			}
		}
		options.Dir = t.TempDir()
		fresh, err := Tournament(t.Context(), bots, options)
		testkit.Check(t, err)
		if diff := cmp.Diff(fresh, extended, ignoreTimes, cmpopts.IgnoreFields(TournamentResult{}, "StoredGames"), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Errorf("an extended %s differs:\n%s", options.plan(), diff)
		}
		if best := fresh.Players[0]; best.Name != bots[0].Name() || best.Elo < 100 {
			t.Errorf("%s: the best is %+v", options.plan(), best)
		}
	}
}
