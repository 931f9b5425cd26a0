package ladder

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/people"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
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
	}{{nil, 986, true, false}, {Shipped(), 986, true, false}, {own, own.Levels[3].Elo, false, true}} {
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

// A ladder made in another folder names its weights by a path that no longer holds.
func TestLoadFindsTheMeasuredBots(t *testing.T) {
	weights, err := filepath.Abs("../../eval/testdata/version-1.json")
	testkit.Check(t, err)
	edited := testkit.File(t, "level-01.toml", fmt.Sprintf("kind = \"alphabeta\"\nname = \"Easy\"\nnodes = 99\nweights = %q\n", weights))
	want, err := bot.Parse("alphabeta:nodes=40,vary=true,weights=" + weights)
	testkit.Check(t, err)
	level := Level{Level: 1, Spec: `alphabeta:name=level 1,nodes=40,weights="else,where/w.json"`}
	if got := level.findBot(filepath.Dir(edited)); people.BotHash(got) != people.BotHash(want) {
		t.Errorf("got %v", got)
	}
	if got := level.findBot(t.TempDir()); got.Kind() != "" {
		t.Errorf("without its file, got %v", got)
	}
}
