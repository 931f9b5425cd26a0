package stats

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

// playRated draws a result whose expected score fits a rating difference.
func playRated(source *rng.Source, elo float64) game.Result {
	score := ExpectedScore(elo)
	draws := 1.4 * min(score, 1-score)
	switch x := source.Float64(); {
	case x < draws:
		return game.Draw
	case x < score+draws/2:
		return game.BlackWins
	}
	return game.WhiteWins
}

// addFresh counts a pair from an opening that no other games share.
func (c *Crosstable) addFresh(a, b string, first, second game.Result) {
	c.AddPairFrom(OpeningKey(len(c.meetings)), a, b, first, second)
}

// Along a chain, each gap is that of its own score, however few its games beside the others.
func TestAChainIsRatedByItsScores(t *testing.T) {
	var table Crosstable
	for range 50_000 {
		table.addFresh("a", "b", game.BlackWins, game.Draw)
		table.addFresh("a", "b", game.Draw, game.WhiteWins)
	}
	table.addFresh("c", "a", game.BlackWins, game.WhiteWins)
	ratings, err := table.Rate("b")
	testkit.Check(t, err)
	// c has two wins and a virtual draw against a, so five points in six.
	for i, want := range []float64{400 * math.Log10(3*5), 400 * math.Log10(3), 0} {
		if got := ratings.Players[i]; math.Abs(got.Elo-want) > 1e-6 {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
}

func TestRatingIntervalsCoverTheTruth(t *testing.T) {
	const runs, advantage = 200, -30
	names, truth := []string{"a", "b", "c"}, map[string]float64{"a": 0, "b": 80, "c": 250}
	source, covered := rng.Source(1), map[string]int{}
	for range runs {
		var table Crosstable
		for i, a := range names {
			for _, b := range names[:i] {
				for range 100 {
					table.addFresh(a, b, playRated(&source, truth[a]-truth[b]+advantage), playRated(&source, truth[b]-truth[a]+advantage))
				}
			}
		}
		ratings, err := table.Rate("a")
		testkit.Check(t, err)
		for _, r := range ratings.Players {
			if math.Abs(r.Elo-truth[r.Name]) <= r.EloError {
				covered[r.Name]++
			}
		}
		if math.Abs(ratings.BlackAdvantage-advantage) <= ratings.BlackAdvantageError {
			covered["colour"]++
		}
	}
	for _, name := range []string{"b", "c", "colour"} {
		if share := float64(covered[name]) / runs; share < 0.91 || share > 0.99 {
			t.Errorf("%s: the interval held the truth in %v of the runs", name, share)
		}
	}
}

func TestUnbeatenPlayer(t *testing.T) {
	var table Crosstable
	for range 50 {
		table.addFresh("best", "b", game.BlackWins, game.WhiteWins)
		table.addFresh("b", "c", game.BlackWins, game.Draw)
		table.addFresh("c", "b", game.Draw, game.BlackWins)
		table.addFresh("c", "b", game.WhiteWins, game.WhiteWins)
	}
	ratings, err := table.Rate("b")
	testkit.Check(t, err)
	if best := ratings.Players[0]; best.Name != "best" || best.Elo < 600 || best.Elo > 1200 || best.EloError < 200 || !strings.Contains(best.Remark, "cannot be measured") {
		t.Errorf("got %+v", best)
	}
	if got := table.Against("b", "c"); got != (Games{50, 100, 150}) {
		t.Errorf("b against c: %v", got)
	}
}

func TestRatingsNeedLinkedPlayers(t *testing.T) {
	var table Crosstable
	table.addFresh("a", "b", game.Draw, game.Unfinished)
	if _, err := table.Rate("z"); err == nil {
		t.Error("an unknown anchor was accepted")
	}
	table.addFresh("c", "d", game.Draw, game.Unfinished)
	if _, err := table.Rate(""); err == nil {
		t.Error("separate groups were rated")
	}
}

func TestAnyLinkedResultsGiveFiniteRatings(t *testing.T) {
	results := rapid.SampledFrom([]game.Result{game.BlackWins, game.WhiteWins, game.Draw})
	rapid.Check(t, func(t *rapid.T) {
		var table Crosstable
		for i := range rapid.IntRange(1, 8).Draw(t, "links") {
			a, b := string(rune('b'+i)), string(rune('a'+rapid.IntRange(0, i).Draw(t, "opponent")))
			first, second := results.Draw(t, "first"), game.Result(rapid.IntRange(0, 3).Draw(t, "second"))
			for range rapid.IntRange(1, 500).Draw(t, "times") {
				table.addFresh(a, b, first, second)
			}
		}
		ratings, err := table.Rate("")
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range ratings.Players {
			if !(math.Abs(r.Elo) < 2e4 && r.EloError > 0 && r.EloError < 2e4) {
				t.Fatalf("got %+v", r)
			}
		}
	})
}
