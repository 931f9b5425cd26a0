package selfplay

import (
	"math"
	"slices"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/stats"
)

// laterWins lets the bot with the later name win three games in ten, and lose one.
func laterWins(g *datasets.Game, random *rng.Source) {
	earlier, later := g.Black, g.White
	if versionKey(later) < versionKey(earlier) {
		earlier, later = later, earlier
	}
	switch x := random.Float64(); {
	case x < 0.3:
		lose(g, earlier, datasets.Resignation)
	case x < 0.4:
		lose(g, later, datasets.Resignation)
	}
}

func storedMatch(t *testing.T, book int, newer, older string) string {
	options := MatchOptions{Games: 400, Book: bookOf(t, book), Runner: scripted(laterWins), Dir: t.TempDir()}
	playMatch(t, newer, older, options)
	return options.Dir
}

func TestRateChainsVersionsAndKeepsGroupsApart(t *testing.T) {
	first, second := storedMatch(t, 200, "random:name=v9", "random:name=v2"), storedMatch(t, 200, "random:name=v10", "random:name=v9")
	result := rateDirs(t, RateOptions{Anchor: "v2"}, storedMatch(t, 200, "random:name=y", "random:name=x"), first, second)
	var names []string
	for _, p := range result.Players {
		names = append(names, p.Name)
	}
	best, last := result.Players[0], result.Players[4]
	if !slices.Equal(names, []string{"v10", "v9", "v2", "y", "x"}) || !slices.Equal(result.History, []string{"v2", "v9", "v10"}) {
		t.Fatalf("got %v with the history %v", names, result.History)
	}
	if math.Abs(best.Elo-141) > best.EloError || *best.LOSNext < 0.99 || best.Group != 1 || last.Group != 2 || result.Players[2].LOSNext != nil {
		t.Errorf("got %+v", result.Players)
	}
	wantWarning(t, result.Warnings, "2 groups")
	for _, patterns := range [][]string{{"v2", "x"}, {"w*"}} {
		if series, err := history(result.Players, patterns, nil); err == nil {
			t.Errorf("%v gives the history %v", patterns, series)
		}
	}
	if series, _ := history([]stats.Rating{{Name: "new (a1)"}, {Name: "new (f0)"}}, nil, []string{"f0", "a1"}); !slices.Equal(series, []string{"new (f0)", "new (a1)"}) {
		t.Errorf("versions of one name are in the order %v", series)
	}
}

func TestRateCountsSharedGamesAsOneSample(t *testing.T) {
	dir := storedMatch(t, 200, newBot, oldBot)
	once, twice := rateDirs(t, RateOptions{}, dir), rateDirs(t, RateOptions{}, dir, storedMatch(t, 200, newBot, oldBot))
	if a, b := once.Players[0].EloError, twice.Players[0].EloError; twice.Games != 800 || b < 0.98*a {
		t.Errorf("a copy of the games narrows the interval from %v to %v", a, b)
	}
}

func TestRateTellsBotsOfOneNameApart(t *testing.T) {
	first, second := storedMatch(t, 40, "mcts:name=new", oldBot), storedMatch(t, 40, "alphabeta:name=new", oldBot)
	apart, merged := rateDirs(t, RateOptions{}, first, second), rateDirs(t, RateOptions{MergeNames: true}, first, second)
	if ratingOf(t, apart.Ratings, "new ("+second+")").Games.Total() != 400 || ratingOf(t, merged.Ratings, "new").Games.Total() != 800 {
		t.Errorf("got %v and %v", apart.Players, merged.Players)
	}
	wantWarning(t, apart.Warnings, "rated apart")
	wantWarning(t, merged.Warnings, "rated as one")
}

func TestRateLinksAVersionWhateverItsName(t *testing.T) {
	commit := func(newer, older string) string {
		return storedMatch(t, 40, "alphabeta:name=new,depth="+newer, "alphabeta:name=old,depth="+older)
	}
	second, third, unchanged := commit("2", "1"), commit("3", "2"), commit("3", "3")
	result := rateDirs(t, RateOptions{Anchor: "best"}, second, third, unchanged,
		storedMatch(t, 40, "alphabeta:depth=3,name=v3", "mcts"), storedMatch(t, 40, "alphabeta:depth=3,name=best", "mcts"))
	want := map[string]int64{"old (" + second + ")": 80, "new (" + second + ")": 160, "best": 240, "mcts": 160}
	for _, p := range result.Players {
		if p.Group != 0 || p.Games.Total() != want[p.Name] {
			t.Errorf("%s has %d games in group %d", p.Name, p.Games.Total(), p.Group)
		}
	}
	wantWarning(t, result.Warnings, "v3 and best are one bot")
}

func TestRateKeepsClocksApart(t *testing.T) {
	long, short := bot.Clock{Left: time.Minute}, bot.Clock{Left: time.Second}
	var dirs []string
	for _, refereeing := range []Refereeing{{Clock: long}, {Clock: short}, {Clocks: []bot.Clock{long, short}}, {Clocks: []bot.Clock{{}, short}}} {
		dirs = append(dirs, t.TempDir())
		playMatch(t, "alphabeta", "random", MatchOptions{Games: 20, Book: bookOf(t, 10), Runner: scripted(laterWins), Refereeing: refereeing, Dir: dirs[len(dirs)-1]})
	}
	ratings := rateDirs(t, RateOptions{}, dirs...).Ratings
	for name, games := range map[string]int64{"alphabeta (" + long.String() + ")": 40, "alphabeta (1s)": 20, "alphabeta (no clock)": 20, "random": 80} {
		if got := ratingOf(t, ratings, name).Games.Total(); got != games {
			t.Errorf("%s has %d games, want %d", name, got, games)
		}
	}
}

func TestRateTakesUnpairedGamesFromTheStart(t *testing.T) {
	games := testgames.Many(200)
	for i, g := range games {
		g.Pair, g.OpeningPlies, g.Searches, g.Black, g.White = g.ID, 0, nil, []string{"ann", "bo", "cy"}[i%3], []string{"ann", "bo"}[i%2]
	}
	games[1].Moves, games[1].Black, games[1].Result, games[1].Ending = nil, "cy", game.Unfinished, ""
	result := rateDirs(t, RateOptions{}, testgames.Store(t, datasets.Settings{Kind: "import"}, games))
	if p := ratingOf(t, result.Ratings, "cy"); result.Games != 132 || p.Caveat != "" || math.Abs(p.Elo) > 2*p.EloError || p.EloError > 100 {
		t.Errorf("%d games give %+v", result.Games, p)
	}
	wantWarning(t, result.Warnings, "1 unfinished game")
	wantWarning(t, result.Warnings, "67 games with the same name")
}

func TestTournamentTakesOneMoreBot(t *testing.T) {
	var played []*datasets.Game
	options := TournamentOptions{Games: 20, Book: bookOf(t, 40), Dir: t.TempDir()}
	options.Runner = scripted(func(g *datasets.Game, random *rng.Source) {
		laterWins(g, random)
		played = append(played, g)
	})
	bots := contestants(t, "random:name=v4", "random:name=v3", "random:name=v2", "random:name=v1")
	first, err := Tournament(t.Context(), bots[1:], options)
	testkit.Check(t, err)
	played = nil
	whole, err := Tournament(t.Context(), bots, options)
	testkit.Check(t, err)
	if len(played) != 60 || whole.Games != 120 || whole.StoredGames != first.Games ||
		slices.ContainsFunc(played, func(g *datasets.Game) bool { return g.Black != "v4" && g.White != "v4" }) {
		t.Errorf("%d games played, %d counted, %d of them stored", len(played), whole.Games, whole.StoredGames)
	}
	games := testgames.Load(t, options.Dir)
	if _, err := Tournament(t.Context(), bots[1:], options); err == nil {
		t.Error("a bot was dropped")
	}

	options.Dir = testgames.Store(t, whole.Settings, games[:75])
	_, err = Tournament(t.Context(), bots, options)
	testkit.Check(t, err)
	testgames.Same(t, testgames.Load(t, options.Dir), games)

	options.Runner = nil
	if _, err := Tournament(t.Context(), append(bots, contestants(t, "ugi:cmd=./missing")...), options); err == nil {
		t.Error("a missing engine played")
	}
	if again, err := Tournament(t.Context(), bots, options); err != nil || again.StoredGames != 120 {
		t.Errorf("after a newcomer that could not start: %v", err)
	}
}

func TestForfeitsTakeARatingsInterval(t *testing.T) {
	runner := scripted(func(g *datasets.Game, random *rng.Source) {
		laterWins(g, random)
		if (g.Black == "v1" || g.White == "v1") && random.Float64() < 0.2 {
			lose(g, "v1", datasets.Crash)
		}
	})
	for anchor, doubted := range map[string]int{"v3": 1, "v1": 3} {
		result, err := Tournament(t.Context(), contestants(t, "random:name=v3", "random:name=v2", "random:name=v1"),
			TournamentOptions{Book: bookOf(t, 100), Runner: runner, Anchor: anchor})
		testkit.Check(t, err)
		for place, p := range result.Players {
			if (p.Caveat != "") != (place >= 3-doubted) || (p.LOSNext != nil) != (place == 0) {
				t.Errorf("from %s: %+v", anchor, p)
			}
		}
	}
}

// The three are equal, but flaky crashes in four of ten games against lucky. The log has no moves.
func TestRateLeavesForfeitsOut(t *testing.T) {
	var games []*datasets.Game
	play := func(a, b, loser string, ending game.Ending) {
		for _, seats := range [][2]string{{a, b}, {b, a}} {
			id := int64(len(games))
			g := &datasets.Game{ID: id, Pair: id, Black: seats[0], White: seats[1], Start: game.Start()}
			lose(g, loser, ending)
			games = append(games, g)
		}
	}
	for range 15 {
		for _, pairing := range [][2]string{{"lucky", "plain"}, {"lucky", "flaky"}, {"plain", "flaky"}} {
			play(pairing[0], pairing[1], pairing[0], datasets.Resignation)
			play(pairing[0], pairing[1], pairing[1], datasets.OutOfTime) // a loss, in an imported game
		}
		play("lucky", "flaky", "flaky", datasets.Crash)
	}
	play("broken", "plain", "broken", datasets.Hang)
	result := rateDirs(t, RateOptions{Anchor: "plain"}, testgames.Store(t, datasets.Settings{Kind: "import"}, games))
	if p := ratingOf(t, result.Ratings, "lucky"); math.Abs(p.Elo) > 0.01 || p.Caveat != "" || p.EloError > 85 || p.Games.Total() != 120 {
		t.Errorf("got %+v", p)
	}
	if last := result.Players[3]; last.Name != "broken" || last.Caveat == "" || result.Games != 182 || len(result.Failures) != 2 {
		t.Errorf("got %+v", result)
	}
	wantWarning(t, result.Warnings, "Not counted in the ratings: 30 forfeited games")
}
