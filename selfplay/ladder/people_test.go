package ladder

import (
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestPeopleAreRatedOnTheLadderThatIsNamed(t *testing.T) {
	games := []*datasets.Game{{Black: "Ann", White: "level:2"}, {ID: 1, Pair: 1, Black: "Bo", White: "Level 3"}}
	for _, g := range games {
		g.Start, g.Result, g.Ending = game.Start(), game.BlackWins, datasets.Resignation
	}
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "import"}, games))
	testkit.Check(t, err)
	own, err := Load("testdata/v1")
	testkit.Check(t, err)
	for _, c := range []struct {
		ladder           *Result
		top              float64
		assumed, foreign bool
	}{{nil, 986, true, false}, {Shipped(), 986, false, false}, {own, own.Levels[3].Elo, false, true}} {
		result, err := RatePeople(t.Context(), set, PeopleOptions{Ladder: c.ladder})
		testkit.Check(t, err)
		warnings := strings.Join(result.Warnings, " ")
		if len(result.Players) != 2 || slices.Max(result.LevelElos) != c.top ||
			strings.Contains(warnings, "does not say which ladder") != c.assumed || strings.Contains(warnings, "as the built-in levels are") != c.foreign {
			t.Errorf("%+v: got %+v", c, result)
		}
	}
	if _, err := RatePeople(t.Context(), set, PeopleOptions{Ladder: &Result{}}); err == nil {
		t.Error("a ladder without levels was accepted")
	}
}
