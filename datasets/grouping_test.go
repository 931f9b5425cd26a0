package datasets_test

import (
	"fmt"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestGroupBy(t *testing.T) {
	games := testgames.Many(100)
	for i, g := range games {
		g.Tags = datasets.Tags{
			{Name: "black_club", Value: "North"}, {Name: "date", Value: fmt.Sprintf("2030.%02d.%02d", 1+i/25, 1+i%25)},
			{Name: "device", Value: []string{"Phone", "phone", "desk"}[i%3]}, {Name: "level", Value: []string{"10", "9"}[i%2]},
			{Name: "rating", Value: fmt.Sprint(950 + i)}, {Name: "town", Value: fmt.Sprint("t", min(i, 50))}, {Name: "white_club", Value: "South"},
		}
	}
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "import"}, games))
	testkit.Check(t, err)
	for _, c := range []struct {
		tag    string
		groups int
		// first is the first group, and last is that of White in the last game.
		first, last string
	}{
		{"club", 2, "North", "South"}, {"Date", 4, "2030-01", "2030-04"}, {"device", 2, "desk", "Phone"}, {"level", 2, "9", "9"},
		{"rating", 10, "950 to 959", "1040 to 1049"}, {"town", 20, "t0", "t50"},
	} {
		grouping, err := set.GroupBy(t.Context(), c.tag)
		testkit.Check(t, err)
		if last := grouping.Of(games[99], game.White); len(grouping.Groups) != c.groups || grouping.Groups[0] != c.first || last != c.last {
			t.Errorf("%s: groups %q, and the last game in %q", c.tag, grouping.Groups, last)
		}
	}
}
