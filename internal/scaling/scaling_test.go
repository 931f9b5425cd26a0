package scaling

import (
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestForfeitsCountNowhere(t *testing.T) {
	games := testgames.Many(4)
	games[0].Moves, games[0].Searches = games[0].Moves[:4], games[0].Searches[:4]
	games[0].Result, games[0].Ending = game.WhiteWins, datasets.Crash
	stored, err := datasets.Open(testgames.Store(t, datasets.Settings{Bots: []datasets.Bot{{Name: "one"}, {Name: "two"}}}, games))
	testkit.Check(t, err)
	table, records, err := read(t.Context(), stored)
	testkit.Check(t, err)
	if rated, measured := table.Against("one", "two").Total(), records["two"].plies.Count; rated != 3 || measured != 3 {
		t.Errorf("of three games and a forfeit, %d are rated and %v measured", rated, measured)
	}
}
