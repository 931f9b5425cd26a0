package summary

import (
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/reports/internal/tally"
)

func summarise(rules game.Rules, games []*datasets.Game) Summary {
	ledger := tally.NewLedger(len(games), nil)
	c := NewCollector(rules)
	for i := range games {
		c.Add(ledger.Enter(games[i : i+1]))
	}
	return c.Summary()
}

// The same random moves, refereed under each shorter limit, must be drawn as often as predicted.
func TestShorterLimitsAgreeWithTheRules(t *testing.T) {
	const n = 1500
	s := summarise(game.Rules{}, testgames.Many(n))
	for _, limit := range []int{1, 3, 6, 10, 40} {
		draws := 0
		for id := range int64(n) {
			if testgames.Random(game.Rules{QuietLimit: limit}, id).Result == game.Draw {
				draws++
			}
		}
		if got := s.Quiet.Limits[limit-1].Reached.Hits(); got != draws {
			t.Errorf("limit %d: %d games are said to reach it, but it draws %d", limit, got, draws)
		}
	}
}

func TestCounts(t *testing.T) {
	played := func(fen, moves string, result game.Result, ending game.Ending) *datasets.Game {
		g := testgames.Played(t, fen, moves)
		g.Result, g.Ending = result, ending
		testkit.Check(t, g.Check())
		return g
	}
	s := summarise(game.Rules{}, []*datasets.Game{
		played("5/5/2w2/2b2/5 b 0", "c2xc4", game.BlackWins, game.NoPieces),
		played("4w/5/5/5/bb3 b 38", "a1-a2 e5-e4", game.Draw, game.QuietLimit),
		played("5/5/5/b4/4w b 39", "a2-a3", game.BlackWins, game.Blocked), // the fortieth step wins
		played("4w/5/5/5/b4 b 0", "a1-a2", game.WhiteWins, datasets.Crash),
		played("4w/5/5/5/b4 b 0", "a1-a2", game.Unfinished, ""),
	})
	for what, pair := range map[string][2]int{
		"games": {s.Games, 5}, "distinct": {s.Distinct, 4}, "unfinished": {s.Unfinished, 1}, "forfeits": {s.Forfeits, 1},
		"finished": {s.Black.Win.N, 4}, "black wins": {s.Black.Win.Hits(), 2}, "wins of two": {s.Players[1].AsWhite.Win.Hits(), 1},
		"plies": {s.Lengths.Mean.Hits(), 5}, "median": {s.Lengths.Median, 1}, "endings": {len(s.Endings), 4},
		"wins with a run of 40": {s.Quiet.LongestRun.Black[40], 1}, "pieces in the draw": {s.Quiet.Material[0].More, 2},
		"drawn by 40": {s.Quiet.Limits[39].Reached.Hits(), 1}, "wins cut by 39": {s.Quiet.Limits[38].WinsCut.Hits(), 1},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %d, want %d", what, pair[0], pair[1])
		}
	}
}
