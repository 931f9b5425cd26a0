package openings_test

import (
	"slices"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

func TestSelectKeepsTheWantedValues(t *testing.T) {
	const won, drawn, hard = "2w2/1w3/5/1b1b1/2b2 b 36", "w4/5/5/5/4b b 36", "wwwww/wwwww/5/bbbbb/bbbbb b 0"
	book, _, err := openings.Read(testkit.File(t, "book.txt", won+"\n"+drawn+"\n"+hard+"\n"), game.Rules{})
	testkit.Check(t, err)
	for _, test := range []struct {
		options  openings.SelectOptions
		want     []string
		unsolved int
	}{
		{openings.SelectOptions{}, []string{won, drawn, hard}, 0},
		{openings.SelectOptions{Count: 2}, []string{won, drawn}, 0},
		{openings.SelectOptions{Values: []solver.Value{solver.Draw}}, []string{drawn}, 1},
	} {
		test.options.Oracle.Limits.Nodes = 20_000
		selected, unsolved, err := book.Select(t.Context(), test.options)
		testkit.Check(t, err)
		var got []string
		for _, opening := range selected {
			got = append(got, opening.Position().String())
		}
		if !slices.Equal(got, test.want) || unsolved != test.unsolved {
			t.Errorf("%+v: got %v and %d unsolved", test.options, got, unsolved)
		}
	}
}
