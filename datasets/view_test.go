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

func TestSelectRefusesValuesThatItCannotOrder(t *testing.T) {
	games := siteGames()
	games[3].Tags = tagsOf("Date", "31/01/2026", "Player rating", "1,600")
	for text, want := range map[string]string{"date<2026-02": `game 3: date is "31/01/2026"`, "playerrating>5": `"1,600"`} {
		condition, err := datasets.ParseCondition(text)
		testkit.Check(t, err)
		_, err = openSet(t, games).Select(t.Context(), datasets.Filter{Tags: []datasets.Condition{condition}})
		wantError(t, err, want)
	}
}

func TestAnonymize(t *testing.T) {
	games := siteGames()
	games[0].Note = "ANN_LEE beat Bo's board; Lee, Ann left. Ask 田中さん, Cy Vance or bo@example.org"
	games[3].Tags = tagsOf("Annotator", "Cy Vance", "Event", "Bo v Sparky", "level", "3", "player", "black", "user_id", "4711")
	games[0].AddRestart(datasets.Restart{Ending: datasets.Hang, Note: "/home/ann_lee/bot"})
	anonymize := func(secret string) datasets.Set {
		set, err := openSet(t, games).Anonymize(t.Context(), datasets.Anonymity{Secret: secret, Keep: []string{"Sparky"}})
		testkit.Check(t, err)
		return set
	}
	set := anonymize("one")
	shown := testgames.Collect(t, set.Games())
	ann, bo, cy, tanaka := shown[0].Black, shown[1].White, shown[3].Tags.Get("annotator"), shown[4].Black
	for _, pseudonym := range []string{ann, bo, cy, tanaka, shown[3].Black, shown[3].Tags.Get("user_id")} {
		if !strings.HasPrefix(pseudonym, "person-") {
			t.Errorf("%q is no pseudonym", pseudonym)
		}
	}
	if want := fmt.Sprintf("%s beat %s's board; someone, someone left. Ask %sさん, %s or person-", ann, bo, tanaka, cy); !strings.HasPrefix(shown[0].Note, want) || strings.Contains(shown[0].Note, "@") {
		t.Errorf("the note is %q", shown[0].Note)
	}
	if got := shown[0].Restarts()[0].Note; got != "/home/"+ann+"/bot" {
		t.Errorf("the restart's note is %q", got)
	}
	tags := shown[3].Tags
	got := []string{shown[0].White, shown[2].Black, shown[2].White, shown[3].White, shown[4].White, tags.Get("event"), tags.Get("level"), tags.Get("player")}
	if want := []string{"level 3", bo, ann, "computer", "Sparky", bo + " v Sparky", "3", "black"}; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %q, want %q", got, want)
	}
	testgames.Same(t, testgames.Collect(t, anonymize("one").Games()), shown)
	random := anonymize("")[0].ShownName("Bo")
	if anonymize("two")[0].ShownName("Bo") == bo || anonymize("")[0].ShownName("Bo") == random {
		t.Error("a pseudonym does not depend on the secret")
	}
	for _, name := range []string{"Bo", bo} {
		selected, err := set.Select(t.Context(), datasets.Filter{Players: []string{name}})
		testkit.Check(t, err)
		testgames.Same(t, testgames.Collect(t, selected.Games()), shown[1:3])
		if selected[0].Selection != "player "+bo {
			t.Errorf("the selection is %q", selected[0].Selection)
		}
	}
}
