package rooms

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/rooms-v1.json")
	testkit.Check(t, err)
	return string(text)
}

// folderWith returns a dataset with so many games, and a rooms.json.
func folderWith(t *testing.T, games int, saved string) string {
	dir := testgames.Store(t, datasets.Settings{Kind: "serve"}, testgames.Many(games))
	testkit.Check(t, os.WriteFile(filepath.Join(dir, savedName), []byte(saved), 0o666))
	return dir
}

func stored(t *testing.T, dir string) (games []string) {
	for _, g := range testgames.Load(t, dir) {
		testkit.Check(t, g.Check())
		games = append(games, fmt.Sprintf("%d %s-%s %v %v %s %s", g.ID, g.Black, g.White, g.Moves, g.Result, g.Ending, g.Note))
	}
	return games
}

func TestVersion1Opens(t *testing.T) {
	dir := folderWith(t, 0, sample(t))
	l := open(t, Options{Dir: dir}, "random")
	client{t, l, "ROOM", "bo"}.do("accept-draw")
	person := client{t, l, "BOT", "cy"}
	same(t, len(person.until(answered).Moves), "4") // the bot goes on by itself
	person.do("take-back resign")
	testkit.Check(t, l.Close())
	same(t, strings.Join(stored(t, dir), "|"),
		"0 Di-Ed [d3-c3] black resignation |1 Ann-Bo [c2-c3] draw agreement |2 human-random [c2-c3 c4xc2] white resignation takebacks: 2")
	same(t, testgames.Load(t, dir)[2].Searches[1], "{-5 true 90 4µs}")
}

func TestGameThatReachedTheDatasetIsNotAddedAgain(t *testing.T) {
	dir := folderWith(t, 1, sample(t))
	testkit.Check(t, open(t, Options{Dir: dir}).Close())
	testgames.Same(t, testgames.Load(t, dir), testgames.Many(1))
}

// A copy of rooms.json, taken as soon as a call returns, is the least that a crash leaves.
func TestAnsweredChangesSurviveACrash(t *testing.T) {
	dir := t.TempDir()
	l := open(t, Options{Dir: dir})
	black := create(t, l, Setup{Mode: Linked, Name: "Ann"})
	white := black.guest("Bo")
	black.do("c2-c3")
	white.do("resign")
	text, err := os.ReadFile(filepath.Join(dir, savedName))
	testkit.Check(t, err)
	if strings.Contains(string(text), string(black.token)) {
		t.Error("the file gives a token away")
	}

	dir = folderWith(t, 0, string(text))
	for range 2 {
		white.lobby = open(t, Options{Dir: dir})
		same(t, fmt.Sprint(white.state().You, white.state().Moves, white.state().Result), "[white] [c2-c3] black")
		_, err = white.lobby.Act(white.id, white.token, Action{Verb: Rename, Name: "Bob"})
		testkit.Check(t, err)
		testkit.Check(t, white.lobby.Close())
		same(t, stored(t, dir), "[0 Ann-Bo [c2-c3] black resignation ]")
	}
}

func TestGameWaitsForItsBotAndBotsAreNotMixed(t *testing.T) {
	dir := t.TempDir()
	person := create(t, open(t, Options{Dir: dir}, plain), Setup{Mode: AgainstBot, Bot: "plain"})
	_, err := tryOpen(t, Options{Dir: dir})
	refused(t, err, "in use")
	testkit.Check(t, person.lobby.Close())

	_, err = tryOpen(t, Options{Dir: dir}, "random:name=plain")
	refused(t, err, `a bot named "plain" with other settings`)
	_, err = tryOpen(t, Options{Dir: dir, Rules: game.Rules{QuietLimit: 30}})
	refused(t, err, "quiet limit of 40, not 30")

	person.lobby = open(t, Options{Dir: dir})
	same(t, person.do("c2-c3").White, "{plain absent-bot}")
	testkit.Check(t, person.lobby.Close())
	person.lobby = open(t, Options{Dir: dir}, plain)
	same(t, person.until(answered).Moves, "[c2-c3 c4xc2]")
}

func TestDamagedFileIsRefusedAndKept(t *testing.T) {
	for _, c := range []struct{ old, new, why string }{
		{`"version": 1`, `"version": 3`, "upgrade alquerque"},
		{`"c4xc2"`, `"c4-c3"`, "room 2: ply 2: c4-c3 is not legal"},
		{`"d3-c3"`, `"d3-d4"`, "finished game 0: ply 1"},
		{`"mode": "room"`, `"mode": "bot"`, "room 1: its seats do not fit"},
		{`"BOT"`, `"ROOM"`, "room 2 has the id of an earlier one"},
		{`"started": 3,`, `"started": 3`, "rooms.json:6: not valid JSON"},
	} {
		damaged := strings.Replace(sample(t), c.old, c.new, 1)
		dir := folderWith(t, 0, damaged)
		_, err := tryOpen(t, Options{Dir: dir})
		refused(t, err, c.why)
		if text, _ := os.ReadFile(filepath.Join(dir, savedName)); string(text) != damaged {
			t.Errorf("the file with %s was changed", c.new)
		}
	}
}

// A folder in the place of a file makes its writing fail. No later change of a game is needed to repeat it.
func TestFailedSaveIsReportedAndRetried(t *testing.T) {
	for _, name := range []string{savedName, "games-000000.parquet"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, warnings := t.TempDir(), make(chan error, 10)
			l := open(t, Options{Dir: dir, Warn: func(err error) { warnings <- err }})
			obstacle := filepath.Join(dir, name)
			testkit.Check(t, os.MkdirAll(filepath.Join(obstacle, "full"), 0o777))
			both := create(t, l, Setup{Mode: Shared})
			both.do("c2-c3 resign")
			refused(t, <-warnings, "until this is fixed")
			same(t, both.state().Unsaved, "true")
			testkit.Check(t, os.RemoveAll(obstacle))
			both.until(func(s State) bool { return !s.Unsaved })
			both.do("again d2-c3 resign")
			testkit.Check(t, l.Close())
			same(t, len(warnings), "0")
			same(t, stored(t, dir), "[0 human-human 2 [c2-c3] black resignation  1 human-human 2 [d2-c3] black resignation ]")
		})
	}
}

// Whatever is accepted as a room can be shown and saved again.
func FuzzSavedRoom(f *testing.F) {
	var file savedFile[json.RawMessage]
	testkit.Check(f, json.Unmarshal([]byte(sample(f)), &file))
	for _, text := range file.Rooms {
		f.Add([]byte(text))
	}
	l := &Lobby{bots: &botPool{}}
	f.Fuzz(func(t *testing.T, text []byte) {
		var saved savedRoom
		if json.Unmarshal(text, &saved) != nil {
			return
		}
		if r, err := saved.restore(game.Rules{}); err == nil {
			same(t, l.state(r, "ann").Board.FEN, r.game.Final().String())
			_, err = r.encode()
			testkit.Check(t, err)
		}
	})
}
