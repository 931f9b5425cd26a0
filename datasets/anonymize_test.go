package datasets_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

var hashes = regexp.MustCompile(`(person|hidden|bot|file)-[a-z2-7]{8}`)

// masked makes all pseudonyms alike.
func masked(v any) string { return hashes.ReplaceAllString(fmt.Sprint(v), "$1") }

func anonymized(t *testing.T, set datasets.Set, options datasets.Anonymity) (datasets.Set, []*datasets.Game) {
	t.Helper()
	set, err := set.Anonymize(t.Context(), options)
	testkit.Check(t, err)
	return set, testgames.Collect(t, set.Games())
}

func TestAnonymizeKeepsOnlyKnownTagsOfAKnownForm(t *testing.T) {
	games := testgames.Many(3)
	games[0].Black, games[0].White = "_white_", "Sparky"
	games[0].Tags = tagsOf("Date", "2026.01.??", "device", "phone", "hints", "2", "human_color", "white", "level", "3.0",
		"player", "black", "user_id", "4711", "WhiteElo", "1500.5")
	games[1].Tags = tagsOf("chat", "well played, hart", "Date", "192.0.2.7", "hart_rating", "1500", "hints", "48213", "human_color", "Hart",
		"level", "3 (Hart)", "meta", `{"who":"Zo\u00eb"}`, "round 🦊", "1", "user_id", "4711.0", "WhiteElo", "48213")
	games[2].Black, games[2].Tags = "Alq", tagsOf("level", "Alq")
	games[1].Note = "Hart left"
	games[1].AddRestart(datasets.Restart{Ending: datasets.Hang, Note: "/home/hart/bot"})
	var dropped datasets.Dropped
	set, shown := anonymized(t, openSet(t, games), datasets.Anonymity{
		Keep: []string{"Sparky"}, KeepTags: []string{"Device"}, Dropped: func(d datasets.Dropped) { dropped = d },
	})
	for _, c := range []struct {
		got  any
		want string
	}{
		{shown[0].Black + " " + shown[0].White, "person Sparky"},
		{shown[0].Tags, "[{Date 2026.01.??} {device phone} {hints 2} {human_color white} {level 3.0} {player black} {user_id person} {WhiteElo 1500.5}]"},
		{shown[1].Tags, "[{user_id person}]"},
		{shown[1].Tags.Get("user_id") == shown[0].Tags.Get("user_id") && shown[2].Tags.Get("level") == shown[2].Black, "true"},
		{shown[1].Note + shown[1].Restarts()[0].Note + string(shown[1].Restarts()[0].Ending), "hang"},
		{set.TagNames(), "[Date device hints human_color level player user_id WhiteElo]"},
		{dropped, "{[chat hart_rating meta round 🦊] [Date hints human_color level WhiteElo] 1}"},
	} {
		if masked(c.got) != c.want {
			t.Errorf("got %v, want %s", c.got, c.want)
		}
	}
	for text, want := range map[string]string{"chat=well played, hart": "a hidden tag", "hart_rating": "a hidden tag", "user_id=4711": "user_id=person", "device=phone": "device=phone"} {
		condition, err := datasets.ParseCondition(text)
		testkit.Check(t, err)
		selected, err := set.Select(t.Context(), datasets.Filter{Tags: []datasets.Condition{condition}})
		testkit.Check(t, err)
		if masked(selected[0].Selection) != want {
			t.Errorf("%s is described as %s", text, selected[0].Selection)
		}
	}
	_, err := set.GroupBy(t.Context(), "chat")
	wantError(t, err, "--keep-tag")
	_, err = openSet(t, games).Anonymize(t.Context(), datasets.Anonymity{KeepTags: []string{"devise"}})
	wantError(t, err, `no game has a tag named "devise"`)
}

func TestAnonymizeKeepsComputersAndHidesTheirText(t *testing.T) {
	names := [][2]string{
		{"Guest", "Guest"}, {"Level 3", "Level 3"}, {"mcts:iterations=100", "mcts:iterations=100"}, {"v2", "v2"}, {"bot48213", "person"},
		{"random:hart", "random:hidden"}, {"mcts:hart=1", "mcts:hidden"}, {"level:3,name=hart", "level:3,hidden"}, {"level:48213", "person"},
		{"alphabeta:nodes=5,weights=hart.json", "alphabeta:nodes=5,hidden"}, {"ugi:cmd=/home/hart/bot,depth=3", "ugi:depth=3,hidden"},
	}
	games := testgames.Many(len(names))
	for i, g := range games {
		g.Black = names[i][0]
	}
	engine := names[len(names)-1][0]
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{
		Kind: "match", Openings: "hart.txt", Plan: "gauntlet of hart", Bots: []datasets.Bot{{Name: "v2", Spec: "hart:x=1"}, {Name: engine, Spec: engine}},
	}, games))
	testkit.Check(t, err)
	set, shown := anonymized(t, set, datasets.Anonymity{})
	for i, g := range shown {
		if masked(g.Black) != names[i][1] {
			t.Errorf("%s became %s", names[i][0], g.Black)
		}
	}
	described, err := json.Marshal(set[0])
	testkit.Check(t, err)
	if strings.Contains(masked(string(described)), "hart") || set[0].Dir != "dataset-1" || set[0].Settings.Bots[1].Name != shown[len(shown)-1].Black {
		t.Errorf("the dataset is shown as %s", described)
	}
}

func TestPseudonymsFollowTheSecret(t *testing.T) {
	stored := openSet(t, siteGames())
	set, shown := anonymized(t, stored, datasets.Anonymity{Secret: "one"})
	bo := shown[1].White
	if want := "person-3zqyanky"; bo != want || shown[2].Black != want {
		t.Errorf("Bo is %s and %s", bo, shown[2].Black)
	}
	seen := map[string]bool{bo: true}
	for _, secret := range []string{"two", "", ""} {
		_, other := anonymized(t, stored, datasets.Anonymity{Secret: secret})
		seen[other[1].White] = true
	}
	if len(seen) != 4 {
		t.Errorf("four secrets give Bo the pseudonyms %v", seen)
	}
	for _, name := range []string{"Bo", bo} {
		selected, err := set.Select(t.Context(), datasets.Filter{Players: []string{name}})
		testkit.Check(t, err)
		testgames.Same(t, testgames.Collect(t, selected.Games()), shown[1:3])
		if selected[0].Selection != "player "+bo {
			t.Errorf("the selection is %q", selected[0].Selection)
		}
	}
	_, again := anonymized(t, openSet(t, shown), datasets.Anonymity{Secret: "two"})
	testgames.Same(t, again, shown)
}

func TestASitesGameNumbersAreHidden(t *testing.T) {
	games := testgames.Many(3)
	for i, g := range games {
		g.ID, g.Pair = int64(48213+i), int64(700+i/2)
	}
	stored := openSet(t, games)
	_, shown := anonymized(t, stored, datasets.Anonymity{Secret: "one"})
	testgames.Same(t, testgames.Collect(t, datasets.Anonymity{Secret: "one"}.Games(stored.Games())), shown)
	if got := fmt.Sprint(shown[0].ID, shown[1].ID, shown[2].ID, shown[0].Pair, shown[1].Pair, shown[2].Pair); got != "0 1 2 0 0 2" {
		t.Errorf("the ids and pairs are %s", got)
	}
}
