package serve

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func asJSON[T any](t *testing.T, v T) string {
	text, err := json.Marshal(v)
	testkit.Check(t, err)
	return string(text)
}

func (s *site) text(t *testing.T, route, body string) string {
	_, text, err := s.send(s.request(t.Context(), route, "", body))
	testkit.Check(t, err)
	return string(text)
}

// lostGames returns games that "old" lost with Black, whose only move that does not lose is
// c2-c3: by its first move, by that same move given, and by resigning a won position.
func lostGames(t *testing.T) []*datasets.Game {
	var games []*datasets.Game
	for id, c := range []struct {
		moves string
		given int
	}{{"d3-c3 b3xd3", 0}, {"d3-c3 b3xd3", 1}, {"c2-c3 c4xc2", 1}} {
		g := testgames.Played(t, game.Start().String(), c.moves)
		g.ID, g.Pair, g.Black, g.OpeningPlies = int64(id), int64(id), "old", c.given
		g.Result, g.Ending = game.WhiteWins, datasets.Resignation
		g.Note, g.Tags = "a note", datasets.Tags{{Name: "level", Value: "3"}}
		games = append(games, g)
	}
	return games
}

func serveLostGames(t *testing.T, options Options) *site {
	options.Dataset = testgames.Store(t, datasets.Settings{Kind: "import"}, lostGames(t))
	return start(t, options)
}

func TestPDNFromAnalysisIsTheDatasets(t *testing.T) {
	s := serveLostGames(t, Options{})
	in := pdnRequest{record: call[record](t, s, "api/dataset/games/1", "", "")}
	want := s.text(t, "api/dataset/games/1/pdn", "")
	for tried, moves := range map[string]string{
		"":                  "1. d3-c3 b3xd3 *",
		"d3-c3":             "1. d3-c3 b3xd3 *",
		"c2-c3 c4xc2":       "1. d3-c3 (1. c2-c3 c4xc2) 1... b3xd3 *",
		"d3-c3 b3xd3 e3xc3": "1. d3-c3 b3xd3 (1... b3xd3 2. e3xc3) *",
	} {
		in.Tried = strings.Fields(tried)
		if got := s.text(t, "api/pdn", asJSON(t, in)); got != strings.Replace(want, "1. d3-c3 b3xd3 *", moves, 1) {
			t.Errorf("with the side line %q:\n%s", tried, got)
		}
		if g := s.pdn(t, "api/pdn", asJSON(t, in)); g.ID != 1 || g.OpeningPlies != 1 || len(g.Moves) != 2 || g.Result != game.WhiteWins {
			t.Errorf("with the side line %q, it reads %+v", tried, g)
		}
	}
}

func TestPartialReplayGivesWhatHolds(t *testing.T) {
	s := start(t, Options{})
	for body, want := range map[string]string{
		`"moves":["c2-c3","c4x"],"opening_plies":2,"result":"black","ending":"resignation"`: "[c2-c3] 1 unfinished Ply 2",
		`"moves":["c2-c3"],"result":"black","ending":"resig"`:                               "[c2-c3] 0 unfinished The game cannot",
		`"start":"wwwww/ww","moves":["c2-c3"]`:                                              "[] 0 unfinished The position cannot",
	} {
		out := call[replayed](t, s, "api/replay", "", `{"partial":true,`+body+`}`)
		got := fmt.Sprintf("%v %d %v %s", out.Game.Moves, out.Game.OpeningPlies, out.Game.Result, out.Fault)
		if !strings.HasPrefix(got, want) || len(out.Boards) != len(out.Game.Moves)+1 {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestReviewBlamesOnlyChosenMoves(t *testing.T) {
	s := start(t, Options{SolveTime: time.Hour})
	for id, want := range []string{"{0 [{?? false} { false}]}", "{-1 [{ true} { false}]}"} {
		found := call[struct {
			Turn  int
			Plies []struct {
				Mark  string
				Given bool
			}
		}](t, s, "api/review", "", asJSON(t, recordOf(lostGames(t)[id])))
		if fmt.Sprint(found) != want {
			t.Errorf("game %d: got %v, want %s", id, found, want)
		}
	}
}

func TestMistakesAreListedAsTheyAreFound(t *testing.T) {
	s := serveLostGames(t, Options{SolveTime: time.Nanosecond}) // so that a request explains one game
	for _, want := range []causes{{Pending: 2}, {Opening: 1, Pending: 1}, {Opening: 1, OffTheBoard: 1}, {Opening: 1, OffTheBoard: 1}} {
		l := call[listing](t, s, "api/dataset/games?bot=old&result=mistake", "", "")
		if *l.OtherLosses != want || l.Matching != 1 || l.Games[0].ID != 0 || l.Games[0].Mistake != 1 {
			t.Errorf("got %+v and %+v, want %+v", l.Games, *l.OtherLosses, want)
		}
	}
	if l := call[listing](t, s, "api/dataset/games?bot=two&result=mistake", "", ""); l.Matching != 0 || *l.OtherLosses != (causes{}) {
		t.Errorf("the winner has %+v", l)
	}
}

func TestDatasetThatIsMadeAgainIsListedAnew(t *testing.T) {
	s := serveLostGames(t, Options{})
	testkit.Check(t, os.RemoveAll(s.options.Dataset))
	testgames.Extend(t, s.options.Dataset, datasets.Settings{Kind: "import"}, namedGames(len(lostGames(t))))
	if l := call[listing](t, s, "api/dataset/games", "", ""); fmt.Sprint(l.Total, l.Bots) != "3 [new old third]" {
		t.Errorf("got %+v", l)
	}
}
