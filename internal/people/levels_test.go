package people

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// Logs hold these hashes, so a change to the recipe would orphan the games of bots that state no ladder.
func TestBotHashFollowsPlayAlone(t *testing.T) {
	hash := func(text string) string {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		return BotHash(spec)
	}
	want := hash("level:3")
	for text, same := range map[string]bool{
		"level:3,name=Easy,vary=true": true, "alphabeta:noise=1.94,nodes=74,exact=false,weights=default": true,
		"level:4": false, "alphabeta:nodes=74,noise=1.94,weights=plain": false,
	} {
		if (hash(text) == want) != same {
			t.Errorf("%s: the same as level:3 should be %v", text, same)
		}
	}
	if got := hash("random"); got != "q7a3ckp3vxl3" {
		t.Errorf("random has the hash %s", got)
	}
}

func TestRecordsSayWhichLadderWasPlayed(t *testing.T) {
	own := Levels{Elos: []float64{0, 300.4, 600, 900}, Hashes: map[int]string{1: "aaaaaaaaaaaa", 2: "bbbbbbbbbbbb", 3: "cccccccccccc", 4: "dddddddddddd"}}
	assumed, named := shipped, shipped
	assumed.Hashes, named.Assumed = map[int]string{7: "gggggggggggg"}, false
	against := func(name string, tags ...string) *datasets.Game {
		return logged("Ann", name, game.BlackWins, append(tags, "computer", "white", "level", name)...)
	}
	bundled := func(name string, level int, date string, offers ...int) *datasets.Game {
		var hashes []string
		for _, level := range offers {
			hashes = append(hashes, own.Hashes[level])
		}
		tags := []string{"date", date, "bot_hash", own.Hashes[level]}
		for tag, value := range own.Tags(level, hashes) {
			tags = append(tags, tag, value)
		}
		return against(name, tags...)
	}
	easy := func() *datasets.Game { return bundled("Easy", 2, "2030-01-02", 2, 3) }
	for _, c := range []struct {
		name   string
		levels Levels
		games  []*datasets.Game
		// want has the number of levels and of games counted, and the levels on offer.
		want, warning string
	}{
		{"own names", assumed, []*datasets.Game{easy()}, "4 1 2Easy 3", ""},
		{"own ladder, named as levels names it", assumed, []*datasets.Game{bundled("level 2", 2, "", 2)}, "4 1 2", ""},
		{"the site changed", assumed, []*datasets.Game{easy(), bundled("Old", 2, "2030-01-01", 2, 4), bundled("Hard", 4, "2030-01-01", 2, 4)}, "4 3 2Easy 3", ""},
		{"the wrong ladder is named", named, []*datasets.Game{easy()}, "4 1 2Easy 3", "Nobody played the ladder that you named"},
		{"the right one is named", own, []*datasets.Game{easy(), against("Copy", "bot_hash", own.Hashes[3])}, "4 2 2Easy 3Copy", ""},
		{"older records of ours", assumed, []*datasets.Game{easy(), easy(), against("level:2")}, "4 2 2Easy 3", "none of the ladder's levels"},
		{"older records of theirs", assumed, []*datasets.Game{easy(), against("level 3"), against("level 3")}, "4 3 2Easy 3", "In 2 games the log does not say"},
		{"mostly ours", assumed, []*datasets.Game{easy(), against("level:2"), against("level:5")}, "10 2 2 5", "1 game against the levels of another ladder"},
		{"ours by its hash", assumed, []*datasets.Game{against("Hard", "bot_hash", "gggggggggggg")}, "10 1 7Hard", ""},
		{"not ours, whatever its name", assumed, []*datasets.Game{against("level:7", "bot_hash", own.Hashes[1])}, "10 0", "name that with --ladder"},
		{"a ladder without its bots", Levels{Elos: own.Elos}, []*datasets.Game{against("level 2", "bot_hash", own.Hashes[2])}, "4 1 2", ""},
		{"made up", assumed, []*datasets.Game{against("Easy", "ladder_elos", "0 99999", "ladder_level", "1"), against("Easy", "ladder_elos", "5")}, "10 0", "of another ladder"},
	} {
		for i, g := range c.games {
			g.ID, g.Pair = int64(i), int64(i)
		}
		set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "import"}, c.games))
		testkit.Check(t, err)
		hidden, err := set.Anonymize(t.Context(), datasets.Anonymity{})
		testkit.Check(t, err)
		for _, set := range []datasets.Set{set, hidden} {
			result, err := Rate(t.Context(), set, c.levels, nil)
			testkit.Check(t, err)
			got := fmt.Sprint(len(result.LevelElos), result.Games)
			for _, l := range result.Levels {
				if l.Offered {
					got += fmt.Sprint(" ", l.Level, l.Name)
				}
			}
			warnings := strings.Join(slices.DeleteFunc(result.Warnings, func(w string) bool { return !strings.Contains(w, "ladder") }), " ")
			if got != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("%s: got %q and %q", c.name, got, warnings)
			}
			for _, p := range result.Players {
				if !result.Levels[p.Suits.AsBlack.Level-1].Offered || set[0] == hidden[0] && p.Name == "Ann" {
					t.Errorf("%s: %s is sent to level %d", c.name, p.Name, p.Suits.AsBlack.Level)
				}
			}
		}
	}
}

func TestServeWithOwnBotsHasPeople(t *testing.T) {
	settings := datasets.Settings{Kind: "serve", Bots: []datasets.Bot{{Name: "mine", Spec: "random:name=mine"}}}
	set, err := datasets.OpenAll(testgames.Store(t, settings, []*datasets.Game{logged("Ann", "level:3", game.Draw)}))
	testkit.Check(t, err)
	if result, err := Rate(t.Context(), set, shipped, nil); err != nil || result.Games != 1 {
		t.Errorf("got %+v (%v)", result, err)
	}
}

func TestAMadeUpRecordRevealsNobody(t *testing.T) {
	games := []*datasets.Game{logged("Bo", "Ann", game.Draw, "computer", "white", "bot_hash", "aaaaaaaaaaaa"), logged("Ann", "level:3", game.Draw)}
	games[1].ID, games[1].Pair = 1, 1
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "import"}, games))
	testkit.Check(t, err)
	set, err = set.Anonymize(t.Context(), datasets.Anonymity{})
	testkit.Check(t, err)
	if g := testgames.Collect(t, set.Games())[1]; g.Black == "Ann" {
		t.Errorf("got %+v", g)
	}
}
