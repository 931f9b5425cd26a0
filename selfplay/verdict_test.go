package selfplay

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// scripted is a runner that makes up its games. They are draws unless it changes them.
type scripted func(g *datasets.Game, random *rng.Source)

func (script scripted) Play(_ context.Context, setup Setup, fixtures iter.Seq[Fixture], deliver func(*datasets.Game) error) error {
	for f := range fixtures {
		g := &datasets.Game{
			ID: f.ID, Pair: f.Pair, Black: setup.Bots[f.Black].Name(), White: setup.Bots[f.White].Name(),
			Start: f.Opening.Start, Moves: slices.Clone(f.Opening.Moves), OpeningPlies: len(f.Opening.Moves),
			Result: game.Draw, Ending: datasets.Agreement,
		}
		g.Moves = append(g.Moves, f.Opening.Position().Moves()[f.Black%2])
		g.Searches = make([]datasets.Search, len(g.Moves))
		script(g, new(rng.Source(rng.Derive(setup.Seed, uint64(f.ID)))))
		if err := deliver(g); err != nil {
			return err
		}
	}
	return nil
}

func lose(g *datasets.Game, loser string, ending game.Ending) {
	g.Result, g.Ending = game.BlackWins, ending
	if g.Black == loser {
		g.Result = game.WhiteWins
	}
}

// slips has the bot "new" lose one game in ten, for a score of 45%.
func slips(g *datasets.Game, random *rng.Source) {
	if random.Float64() < 0.1 {
		lose(g, "new", datasets.Resignation)
	}
}

const newBot, oldBot = "random:name=new", "random:name=old"

func bookOf(t *testing.T, count int) *openings.Book {
	generated, err := openings.Generate(openings.Options{})
	testkit.Check(t, err)
	list, _, err := generated.Select(t.Context(), openings.SelectOptions{Count: count})
	testkit.Check(t, err)
	var text strings.Builder
	testkit.Check(t, openings.Write(&text, list))
	book, _, err := openings.Read(testkit.File(t, "book.txt", text.String()), game.Rules{})
	testkit.Check(t, err)
	return book
}

func rateDirs(t *testing.T, options RateOptions, dirs ...string) *RateResult {
	t.Helper()
	set, err := datasets.OpenAll(dirs...)
	testkit.Check(t, err)
	result, err := Rate(t.Context(), set, options)
	testkit.Check(t, err)
	return result
}

func ratingOf(t *testing.T, ratings stats.Ratings, name string) stats.Rating {
	t.Helper()
	at := slices.IndexFunc(ratings.Players, func(r stats.Rating) bool { return r.Name == name })
	if at < 0 {
		t.Fatalf("%s is not among %v", name, ratings.Players)
	}
	return ratings.Players[at]
}

func TestRepeatedPairsAllCount(t *testing.T) {
	truth, book, dir := stats.Elo(0.45), bookOf(t, 30), t.TempDir()
	match := playMatch(t, newBot, oldBot, MatchOptions{Games: 3000, Book: book, Runner: scripted(slips), Dir: dir})
	tournament, err := Tournament(t.Context(), contestants(t, newBot, oldBot),
		TournamentOptions{Games: 3000, Book: book, Runner: scripted(slips), Anchor: "old"})
	testkit.Check(t, err)
	if match.Games != 3000 || match.RepeatedPairs < 1000 || match.EloLow > truth || match.EloHigh < truth || match.EloError > 20 {
		t.Errorf("%v in %d games with %d repeats, want %.1f", match.Estimate, match.Games, match.RepeatedPairs, truth)
	}
	for _, ratings := range []stats.Ratings{tournament.Ratings, rateDirs(t, RateOptions{Anchor: "old"}, dir).Ratings} {
		if r := ratingOf(t, ratings, "new"); math.Abs(r.Elo-match.Elo) > 0.1 || math.Abs(r.Elo-truth) > r.EloError {
			t.Errorf("got %+v, and the match %v", r, match.Estimate)
		}
	}
}

func TestRunWithDroppedRepeatsIsRatedUnbiased(t *testing.T) {
	options := MatchOptions{Games: 3000, Book: bookOf(t, 30), Runner: scripted(slips), Dir: t.TempDir()}
	settings := playMatch(t, newBot, oldBot, options).Settings
	var kept []*datasets.Game
	seen := map[uint64]bool{}
	for pair := range slices.Chunk(testgames.Load(t, options.Dir), 2) {
		if hash := datasets.PairHash(pair...); !seen[hash] {
			seen[hash], kept = true, append(kept, pair...)
		}
	}
	options.Dir = testgames.StoreAsVersionOne(t, settings, kept)
	if rated := rateDirs(t, RateOptions{}, options.Dir); rated.Games != 60 {
		t.Errorf("%d of the %d stored games were rated, want the first round", rated.Games, len(kept))
	}
}

func TestForfeitsNeverEarnAPass(t *testing.T) {
	crashes := func(share float64, names ...string) scripted {
		return func(g *datasets.Game, random *rng.Source) {
			if random.Float64() < share {
				lose(g, names[int(g.ID)%len(names)], datasets.Crash)
			}
		}
	}
	for name, c := range map[string]struct {
		runner  scripted
		verdict stats.Verdict
		because Obstacle
	}{
		"old always":   {crashes(1, "old"), stats.Undecided, TooManyForfeits},
		"both always":  {crashes(1, "old", "new"), stats.Undecided, TooManyForfeits},
		"new always":   {crashes(1, "new"), stats.Undecided, TooManyForfeits},
		"old at times": {crashes(0.02, "old"), stats.Undecided, OldForfeits},
		"new at times": {crashes(0.02, "new"), stats.Fail, ""},
		"a true gain": {func(g *datasets.Game, random *rng.Source) {
			if random.Float64() < 0.3 {
				lose(g, "old", datasets.Resignation)
			}
			crashes(0.02, "old")(g, random)
		}, stats.Pass, ""},
	} {
		result := playMatch(t, newBot, oldBot, MatchOptions{SPRT: &stats.SPRT{Elo0: -20}, Book: bookOf(t, 1500), Runner: c.runner})
		_, upper := result.SPRT.Limits()
		if result.Verdict != c.verdict || result.Obstacle != c.because || len(result.Failures) == 0 || (*result.LLR >= upper) != (c.verdict == stats.Pass) {
			t.Errorf("%s: %s because of %q at LLR %v, after %d games", name, result.Verdict, result.Obstacle, *result.LLR, result.Games)
		}
	}
}

func TestOverrunsNeverEarnAPass(t *testing.T) {
	book := bookOf(t, 300)
	spends := func(nodes int64, millis time.Duration) datasets.Search {
		return datasets.Search{Nodes: nodes, Time: millis * time.Millisecond}
	}
	for name, c := range map[string]struct {
		newLimit, oldLimit string
		new, old           datasets.Search
		// The new bot's first move takes hitch longer.
		hitch time.Duration
		want  stats.Verdict
	}{
		"time":              {"movetime=10ms", "movetime=10ms", spends(0, 12), spends(0, 10), 0, stats.Undecided},
		"nodes":             {"nodes=100", "nodes=100", spends(300, 0), spends(100, 0), 0, stats.Undecided},
		"both, new more":    {"nodes=100", "nodes=100", spends(30_000, 0), spends(10_000, 0), 0, stats.Undecided},
		"old has no limit":  {"movetime=10ms", "depth=3", spends(0, 90), spends(0, 90), 0, stats.Undecided},
		"a far larger lead": {"movetime=100ms", "depth=3", spends(0, 140), spends(0, 1), 0, stats.Pass},
		"both alike":        {"nodes=100", "nodes=200", spends(10_000, 0), spends(20_000, 0), 0, stats.Pass},
		"old more":          {"movetime=10ms", "movetime=10ms", spends(0, 20), spends(0, 40), 0, stats.Pass},
		"old finishes soon": {"movetime=10ms", "movetime=10ms", spends(0, 10), spends(0, 1), 0, stats.Pass},
		"one hitch":         {"movetime=10ms", "movetime=10ms", spends(0, 10), spends(0, 10), 100 * time.Millisecond, stats.Pass},
	} {
		runner := scripted(func(g *datasets.Game, random *rng.Source) {
			if random.Float64() < 0.7 {
				lose(g, "old", datasets.Resignation)
			}
			if g.Searches[g.OpeningPlies] = c.old; g.Player(g.After(g.OpeningPlies).Side()) == "new" {
				g.Searches[g.OpeningPlies] = c.new
				if g.Pair == 0 {
					g.Searches[g.OpeningPlies].Time += c.hitch
				}
			}
		})
		result := playMatch(t, "alphabeta:name=new,"+c.newLimit, "alphabeta:name=old,"+c.oldLimit, MatchOptions{SPRT: &stats.SPRT{Elo1: 10}, Book: book, Runner: runner})
		if result.Verdict != c.want || (result.Obstacle == NewOverruns) != (c.want != stats.Pass) || result.Games >= 600 {
			t.Errorf("%s: %s because of %q after %d games", name, result.Verdict, result.Obstacle, result.Games)
		}
	}
}

func TestTestOnASmallBookEnds(t *testing.T) {
	habit := func(g *datasets.Game, random *rng.Source) {
		if x := rng.Mix(g.After(g.OpeningPlies).Key()) % 4; x < 2 && random.Float64() < 0.9 {
			lose(g, []string{"new", "old"}[x], datasets.Resignation)
		}
	}
	result := playMatch(t, newBot, oldBot, MatchOptions{SPRT: &stats.SPRT{Elo1: 10}, Book: bookOf(t, 30), Runner: scripted(habit)})
	if result.Obstacle != OutOfOpenings || !result.RanOut {
		t.Errorf("%s because of %q after %d games", result.Verdict, result.Obstacle, result.Games)
	}
}

func TestBookIsShuffledBySeed(t *testing.T) {
	book := bookOf(t, 40)
	order := func(options MatchOptions) (starts []game.Position) {
		options.Games, options.Book, options.Runner = 20, book, scripted(slips)
		playMatch(t, newBot, oldBot, options)
		for pair := range slices.Chunk(testgames.Load(t, options.Dir), 2) {
			starts = append(starts, Pair(pair).Opening().Position())
		}
		return starts
	}
	var top []game.Position
	for _, opening := range slices.Collect(book.All())[:10] {
		top = append(top, opening.Position())
	}
	one, same, other := order(MatchOptions{Dir: t.TempDir()}), order(MatchOptions{Dir: t.TempDir()}), order(MatchOptions{Dir: t.TempDir(), Seed: 2})
	if !slices.Equal(one, same) || slices.Equal(one, other) || !slices.ContainsFunc(one, func(p game.Position) bool { return !slices.Contains(top, p) }) {
		t.Error("the order does not follow the seed, or keeps to the top of the file")
	}
}

func TestEffortsAndOverruns(t *testing.T) {
	slow := func(g *datasets.Game, _ *rng.Source) {
		search := datasets.Search{Time: time.Millisecond, Nodes: 100}
		if g.Player(g.After(g.OpeningPlies).Side()) == "new" {
			search = datasets.Search{Time: 40 * time.Millisecond, Nodes: 50_000}
		}
		g.Searches[g.OpeningPlies] = search
		if g.ID == 2 {
			g.AddRestart(datasets.Restart{Side: game.White, Ending: datasets.Hang, Note: "no readyok"})
		}
	}
	const limited = "alphabeta:movetime=2ms,nodes=100,name="
	result := playMatch(t, limited+"new", limited+"old", MatchOptions{Games: 8, Runner: scripted(slow)})
	want := []Effort{
		{Bot: "new", Moves: 4, MeanSeconds: 0.04, MostSeconds: 0.04, MeanNodes: 50_000, TimeOverruns: 4, NodeOverruns: 4},
		{Bot: "old", Moves: 4, MeanSeconds: 0.001, MostSeconds: 0.001, MeanNodes: 100, Restarts: 1},
	}
	if !slices.Equal(result.Efforts, want) || len(result.Warnings) != 3 {
		t.Errorf("got %+v and %q", result.Efforts, result.Warnings)
	}
	wantWarning(t, result.Warnings, "new overran movetime=2ms in 4 of its 4 moves")
	wantWarning(t, result.Warnings, "old stalled or died between games, and was restarted 1 time; first before game 2")
}
