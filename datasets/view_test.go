package datasets_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func tagsOf(pairs ...string) (tags datasets.Tags) {
	for i := 0; i < len(pairs); i += 2 {
		tags = append(tags, datasets.Tag{Name: pairs[i], Value: pairs[i+1]})
	}
	return tags
}

func siteGames() []*datasets.Game {
	games := testgames.Many(5)
	for i, row := range []struct {
		black, white string
		tags         datasets.Tags
	}{
		{"Ann Lee", "level 3", tagsOf("Date", "2026.01.31", "level", "3", "Player rating", "950")},
		{"level 10", "Bo", tagsOf("Date", "2026-02-01T10:00:00Z", "level", "10", "Player rating", "1500.0")},
		{"Bo", "Ann Lee", tagsOf("Date", "????.??.??", "Event", "Club", "Player rating", "?")},
		{"3", "computer", tagsOf("level", "3")},
		{"田中", "Sparky", nil},
	} {
		games[i].Black, games[i].White, games[i].Tags = row.black, row.white, row.tags
	}
	return games
}

func openSet(t *testing.T, games []*datasets.Game) datasets.Set {
	t.Helper()
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "import"}, games))
	testkit.Check(t, err)
	return set
}

func TestTagsAreStoredAndResumed(t *testing.T) {
	games, dir := siteGames(), filepath.Join(t.TempDir(), "games")
	games[0].Tags = nil
	for i := range games {
		testgames.Extend(t, dir, settings, games[i:i+1])
		testgames.Same(t, testgames.Load(t, dir), games[:i+1])
	}
	set, err := datasets.OpenAll(dir)
	testkit.Check(t, err)
	if got := strings.Join(set.TagNames(), ","); got != "Date,Event,level,Player rating" {
		t.Errorf("the tags are %s", got)
	}
}

func TestSelect(t *testing.T) {
	set := openSet(t, siteGames())
	for _, c := range []struct{ players, tags, want string }{
		{"", "", "01234"},
		{"Bo", "", "12"},
		{"Bo;3", "", "123"},
		{"Bo", "level", "1"},
		{"", "LEVEL = 3", "03"},
		{"", "level=3;level==10", "013"},
		{"", "level!=3", "124"},
		{"", "level>3", "1"},
		{"", "level>=3;level<10", "03"},
		{"", "player_rating>=1000", "1"},
		{"", "player_rating=1500", "1"},
		{"", "event=club", "2"},
		{"", "date=2026-01-31", "0"},
		{"", "date<=2026-02-01", "01"},
		{"", "date>2026-01", "1"},
		{"", "date>=2026", "01"},
		{"ann", "", `no game has a player named "ann" (the players: "3", "Ann Lee", "Bo", "Sparky", "computer", "level 10", "level 3", "田中")`},
		{"", "elo>1", `no game has a tag named "elo" (the tags: "Date", "Event", "Player rating", "level")`},
		{"Bo", "level=3", "none of the 5 games has player Bo, level=3"},
	} {
		split := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == ';' }) }
		filter := datasets.Filter{Players: split(c.players)}
		for _, text := range split(c.tags) {
			condition, err := datasets.ParseCondition(text)
			testkit.Check(t, err)
			filter.Tags = append(filter.Tags, condition)
		}
		selected, err := set.Select(t.Context(), filter)
		got := ""
		for _, g := range testgames.Collect(t, selected.Games()) {
			got += fmt.Sprint(g.ID)
		}
		if selected.Len() != len(got) {
			t.Errorf("%+v: Len is %d for the games %s", c, selected.Len(), got)
		}
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	for _, text := range []string{"", "=3", "level=", "level=>3", "level!3", "date<01/02/2026", "event>club"} {
		if _, err := datasets.ParseCondition(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestConditions(t *testing.T) {
	const refused = "cannot compare"
	cases := []struct{ value, conditions, want string }{
		{"31/01/2026", "=2026-01 !=2026-01 <2026-02 !=2026 !=01/2026", refused},
		{"31 Jan 2026", "=2026-01-31 !=2026-01-31", refused},
		{"1/2/2026", "!=01/02/2026", refused},
		{"2026-01-31", "=31/01/2026 !=31/01/2026 !=2026-1-31", refused},
		{"2026-01", "!=2026-01-31 >2026-01-15", refused},
		{"46053", "<2026 !=2026 =2026-01", refused},
		{"１５００", "=1500 >5", "kept"},
		{"1,600", "=1600 !=1600 >5", refused},
		{"1600", "!=1,600", refused},
		{"Level 3", "=3 !=3", refused},
		{"hard", ">3 <=3", refused},
		{"hard", "=HARD !=3 !=easy", "kept"},
		{"31/01/2026", "=31/01/2026 !=15/02/2026", "kept"},
		{"2026-02", "=2026 !=2026-01 >2026-01-31", "kept"},
		{"2026.01.??", "=2026-01 <2026-02 !=2026-01-31", "kept"},
		{"2026.01.??", "!=2026-01 >=2026-01-15", "none of"},
		{"3.0", "=3 =3.00 >=3 !=4", "kept"},
		{"True", "=true =1 !=false >0", "kept"},
		{"False", "=0 !=TRUE", "kept"},
		{"300+2", "!=300", "kept"},
		{"n/a", "!=3 =N/A", "kept"},
		{"n/a", ">3 =3 <2026-01", "none of"},
		{"Zoe\u0308", "=zo\u00eb", "kept"},
	}
	games := testgames.Many(1)
	name := func(i int) string {
		if cases[i].value == "46053" { // a spreadsheet's count of days
			return "Date"
		}
		return fmt.Sprint("t", i)
	}
	for i, c := range cases {
		games[0].Tags = append(games[0].Tags, datasets.Tag{Name: name(i), Value: c.value})
	}
	set := openSet(t, games)
	for i, c := range cases {
		for text := range strings.FieldsSeq(c.conditions) {
			condition, err := datasets.ParseCondition(name(i) + text)
			testkit.Check(t, err)
			got := "kept"
			if _, err := set.Select(t.Context(), datasets.Filter{Tags: []datasets.Condition{condition}}); err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("%s %s: got %s, want %s", c.value, text, got, c.want)
			}
		}
	}
}

func TestSpellingsOfOneValue(t *testing.T) {
	const composed, decomposed = "Zo\u00eb", "Zoe\u0308"
	games := testgames.Many(3)
	for i, row := range [][]string{{composed, "3.0", "True"}, {decomposed, "3", "true"}, {decomposed, "03", "TRUE"}} {
		games[i].Black, games[i].Tags = row[0], tagsOf("level", row[1], "rated", row[2], "club", row[0])
	}
	set := openSet(t, games)
	for tag, want := range map[string]string{"level": "3", "rated": "true", "club": composed} {
		grouping, err := set.GroupBy(t.Context(), tag)
		testkit.Check(t, err)
		if len(grouping.Groups) != 1 || grouping.Groups[0] != want {
			t.Errorf("the groups of %s are %q", tag, grouping.Groups)
		}
	}
	hidden, err := set.Anonymize(t.Context(), datasets.Anonymity{})
	testkit.Check(t, err)
	for _, set := range []datasets.Set{set, hidden} {
		selected, err := set.Select(t.Context(), datasets.Filter{Players: []string{decomposed}})
		testkit.Check(t, err)
		if got := testgames.Collect(t, selected.Games()); len(got) != 3 || got[1].Black != got[0].Black {
			t.Errorf("the player has %d games, or two names", len(got))
		}
	}
}
