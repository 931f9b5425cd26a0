package reports

import (
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/reports/internal/summary"
	"alquerque/selfplay"
	"alquerque/selfplay/grade"
	"alquerque/solver"
	"alquerque/stats"
)

// The compiler does not check templates, so every branch is tried here.
func TestEveryBranchOfTheProse(t *testing.T) {
	move := game.Start().Moves()[0]
	name := move.String()
	match := func(e stats.Estimate) *selfplay.MatchResult {
		return &selfplay.MatchResult{New: datasets.Bot{Name: "a"}, Old: datasets.Bot{Name: "b"}, Estimate: e}
	}
	played := func(players ...summary.Player) *reportNumbers {
		return &reportNumbers{Summary: &summary.Summary{Games: 1200, Players: players}}
	}
	converter := grade.Bot{Won: 4, Converted: 2}
	converter.Conversion.Value, converter.Conversion.Low, converter.Conversion.High = 0.5, 0.15, 0.85
	const met = "The bot “a” scored 0% in 0 games against “b”, each opening with both colours. "
	for _, test := range []struct {
		name string
		data any
		want string
	}{
		{"subtitle", &reportNumbers{Datasets: make([]reportDataset, 2)}, "2 datasets side by side"},
		{"subtitle", played(summary.Player{}), "1,200 games by 1 player"},
		{"subtitle", played(summary.Player{Name: "a"}, summary.Player{Name: "b"}), "1,200 games between a and b"},
		{"graded games", &grade.Result{Games: 1, AllGames: 1, TablePieces: 6}, "1 game, valued with 6-piece tables"},
		{"graded games", &grade.Result{Games: 5, AllGames: 9, TablePieces: 6}, "A sample of 5 of the 9 games, valued with 6-piece tables"},
		{"conversion", grade.Bot{}, "No position of a finished game was proved won for it."},
		{"conversion", converter, "It won 2 of the 4 games in which it had a won position: 50.0% (15.0% to 85.0%)."},
		{"mistake", grade.Mistake{Played: move, Before: solver.Win, After: solver.Draw, Times: 1}, name + " turned a win into a draw"},
		{"mistake", grade.Mistake{Played: move, Before: solver.Draw, After: solver.Loss, Times: 2, Right: []game.Move{move, move}},
			name + " turned a draw into a loss, 2 times; right: " + name + " " + name},
		{"checking match", match(stats.Estimate{EloLow: 1, EloHigh: 2}), met + "It is clearly the stronger."},
		{"checking match", match(stats.Estimate{EloLow: -2, EloHigh: -1}), met + "It is clearly the weaker."},
		{"checking match", match(stats.Estimate{EloLow: -1, EloHigh: 1}), met + "Neither was clearly the stronger."},
		{"checking match", match(stats.Estimate{EloLow: 1, Caveat: "few"}), met + "Neither was clearly the stronger."},
	} {
		if got := prose.Fill(test.name, test.data); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
