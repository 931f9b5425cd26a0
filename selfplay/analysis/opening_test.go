package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay/analysis"
	"alquerque/solver"
)

func TestGivenMovesAreNobodysMistakes(t *testing.T) {
	g := testgames.Played(t, won, "c1-b1 b4-c3 b2xd4 c5xe3xc1xa1")
	for _, options := range []analysis.Options{{Tables: testtables.Build(t, 5)}, {}} {
		for g.OpeningPlies = 1; g.OpeningPlies <= len(g.Moves); g.OpeningPlies++ {
			found := analysis.New(options).Recorded(t.Context(), g)
			if found.Turn != -1 || found.OpensAt() != g.OpeningPlies || strings.Contains(found.Verdict, "left a win for White") != (options.Tables != nil || g.OpeningPlies >= 3) {
				t.Errorf("with %d given moves: %+v", g.OpeningPlies, found)
			}
			for i, ply := range found.Plies {
				if ply.Given != (i < g.OpeningPlies) || ply.Mark != "" || ply.Better != nil || strings.HasPrefix(found.Annotations()[i].Comment, "Given") != ply.Given {
					t.Errorf("with %d given moves, ply %d is %+v", g.OpeningPlies, i, ply)
				}
			}
		}
	}
}

func TestAPlayersMistakeAfterTheOpeningIsMarked(t *testing.T) {
	g := testgames.Played(t, "1w3/1w3/5/1b1b1/2b2 w 0", "b5-c5 c1-b1 b4-c3 b2xd4 c5xe3xc1xa1")
	g.OpeningPlies = 1
	if found := analysis.New(analysis.Options{Tables: testtables.Build(t, 5)}).Recorded(t.Context(), g); found.Turn != 1 || found.Plies[1].Mark != analysis.Proved {
		t.Errorf("got %+v", found)
	}
}

func TestDefeatsNameTheirCause(t *testing.T) {
	const lost = "c1-b1 b4-c3 b2xd4 c5xe3xc1xa1"
	var games []*datasets.Game
	add := func(moves string, given int, result game.Result) {
		g := testgames.Played(t, won, moves)
		g.Black, g.White, g.OpeningPlies, g.Result = "mine", "other", given, result
		games = append(games, g)
	}
	whiteWins := game.White.Wins()
	add(lost, 0, whiteWins)
	add(lost, 1, whiteWins)
	add("b2-b3", 0, whiteWins) // by forfeit
	add("b2-b3", 0, game.Black.Wins())
	add("b2-b3", 0, game.Draw)
	type reason struct {
		analysis.Cause
		ply int
	}
	mistake, opening, forfeit := reason{analysis.OwnMistake, 0}, reason{analysis.GivenOpening, -1}, reason{analysis.OffTheBoard, -1}
	unproved, tables := reason{analysis.Unproved, -1}, testtables.Build(t, 5)
	for _, test := range []struct {
		options solver.OracleOptions
		player  string
		want    []reason
	}{
		{solver.OracleOptions{Tables: tables}, "mine", []reason{mistake, opening, forfeit}},
		{solver.OracleOptions{Tables: tables}, "", []reason{mistake, opening, forfeit, opening}},
		{solver.OracleOptions{MaxPieces: 4}, "mine", []reason{unproved, unproved, unproved}},
	} {
		var got []reason
		for d, err := range analysis.Defeats(t.Context(), test.options, parallel.Jobs(slices.Values(games)), test.player) {
			testkit.Check(t, err)
			got = append(got, reason{d.Cause, d.Ply})
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q with %d-piece tables: got %v, want %v", test.player, test.options.Tables.Pieces(), got, test.want)
		}
	}
}
