package rooms

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alquerque/cmd/internal/board"
	"alquerque/datasets"
	"alquerque/internal/people"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

func (c client) game(round int64) *datasets.Game {
	c.t.Helper()
	g, err := c.lobby.Game(c.id, round)
	testkit.Check(c.t, err)
	return g
}

func TestActionForAnEarlierGameIsRefused(t *testing.T) {
	both := create(t, open(t, Options{}), Setup{Mode: Shared})
	same(t, both.do("resign again").Round, "2")
	before := both.state().Version
	for _, verb := range verbs {
		_, err := both.lobby.Act(both.id, both.token, Action{Verb: verb, Move: "c2-c3", Round: 1})
		refused(t, err, "meant for another game")
	}
	same(t, both.state().Version, fmt.Sprint(before))
	_, err := both.lobby.Act(both.id, both.token, Action{Verb: Resign, Round: 2})
	testkit.Check(t, err)
}

func TestFinishedGamesStayAsTheDatasetHasThem(t *testing.T) {
	dir := t.TempDir()
	ann := create(t, open(t, Options{Dir: dir}), Setup{Mode: Linked, Name: "Ann"})
	bo := ann.guest("Bo")
	ann.do("c2-c3 resign again")
	bo.do("again d3-c3 resign")
	_, err := bo.lobby.Act(bo.id, bo.token, Action{Verb: Rename, Name: "Bob"})
	testkit.Check(t, err)
	testkit.Check(t, ann.lobby.Close())

	ann.lobby = open(t, Options{Dir: dir})
	testgames.Same(t, []*datasets.Game{ann.game(1), ann.game(0)}, testgames.Load(t, dir))
	same(t, fmt.Sprint(ann.game(2).Black, ann.state().Black, ann.state().Earlier), "Bo{Bob person} [{1 Ann Bo white}]")
}

func TestOnlyTheLastFinishedGamesAreKept(t *testing.T) {
	both := create(t, open(t, Options{}), Setup{Mode: Shared})
	earlier := both.do(strings.Repeat("resign again ", maxFinished+1) + "c2-c3 again").Earlier
	same(t, fmt.Sprint(len(earlier), earlier[0].Round, earlier[len(earlier)-1].Round), "10 11 2")
	for _, round := range []int64{1, 12, 14} {
		_, err := both.lobby.Game(both.id, round)
		refused(t, err, "is not here")
	}
}

func TestVersion2Opens(t *testing.T) {
	text, err := os.ReadFile("testdata/rooms-v2.json")
	testkit.Check(t, err)
	dir := folderWith(t, 0, string(text))
	ann := client{t, open(t, Options{Dir: dir}), "ROOM", "ann"}
	same(t, fmt.Sprint(ann.state().Round, ann.state().You, ann.game(1).Tags), "2 [white] [{date 2030-01-31} {takebacks 0}]")
	testgames.Same(t, testgames.Load(t, dir), []*datasets.Game{ann.game(1)})
}

func TestFinishedRoomOfVersion1IsNotStoredAgain(t *testing.T) {
	dir := folderWith(t, 0, strings.Replace(sample(t), `"result": "unfinished"`, `"result": "draw", "ending": "agreement"`, 1))
	ann := client{t, open(t, Options{Dir: dir}), "ROOM", "ann"}
	ann.do("again")
	same(t, client{t, ann.lobby, "ROOM", "bo"}.do("again").Earlier, "[{1 Ann Bo draw}]")
	testkit.Check(t, ann.lobby.Close())
	same(t, len(stored(t, dir)), "1")
}

func TestTaggedGamesJoinAnUntaggedDataset(t *testing.T) {
	dir := testgames.Store(t, datasets.Settings{Kind: "serve"}, testgames.Many(2))
	// No fake clock here: Parquet pools its compressors, and one made in a synctest bubble fails outside it.
	began := time.Now()
	l := open(t, Options{Dir: dir, Levels: bot.Levels()}, "random:name=mine")
	create(t, l, Setup{Mode: AgainstBot, Bot: "level:3"}).do("c2-c3 take-back resign")
	create(t, l, Setup{Mode: AgainstBot, Bot: "mine", Side: board.White}).do("resign")
	create(t, l, Setup{Mode: Shared}).do("resign")
	testkit.Check(t, l.Close())
	today := strings.NewReplacer(began.UTC().Format(time.DateOnly), "today", time.Now().UTC().Format(time.DateOnly), "today")
	games := testgames.Load(t, dir)
	testgames.Same(t, games[:2], testgames.Many(2))
	same(t, today.Replace(fmt.Sprint(games[2].Tags)), "[{bot_hash "+people.BotHash(bot.Levels()[2])+"} {computer white} {date today} {level 3} {takebacks 1}]")
	same(t, today.Replace(fmt.Sprint(games[3].Tags[1:])), "[{computer black} {date today} {level mine} {takebacks 0}]")
	same(t, today.Replace(fmt.Sprint(games[4].Tags)), "[{date today} {takebacks 0}]")
}

func TestBotsVaryUnlessToldNotTo(t *testing.T) {
	const bot, quiet = "alphabeta:depth=2,weights=plain,name=mine", "wwwww/wwwww/5/5/bbbbb w 0"
	dir := t.TempDir() // which opens either way
	for _, c := range []struct {
		options Options
		spec    string
		varies  bool
	}{{Options{Dir: dir, NoVary: true}, bot, false}, {Options{Dir: dir}, bot, true}, {Options{}, bot + ",vary=false", false}} {
		l, moves := open(t, c.options, c.spec), map[string]bool{}
		for range 8 {
			moves[fmt.Sprint(create(t, l, Setup{Mode: AgainstBot, Bot: "mine", FEN: quiet}).until(answered).Moves)] = true
		}
		if len(moves) > 1 != c.varies {
			t.Errorf("%s with NoVary %t played %v", c.spec, c.options.NoVary, moves)
		}
		testkit.Check(t, l.Close())
	}
}

func TestLevelsVary(t *testing.T) {
	same(t, open(t, Options{Levels: bot.Levels()}).bots.specs["level:10"], "level:10,vary=true")
}

func TestEveryRoomLearnsThatSavingFailsAndWorksAgain(t *testing.T) {
	dir := t.TempDir()
	l := open(t, Options{Dir: dir})
	idle, busy := create(t, l, Setup{Mode: Shared}), create(t, l, Setup{Mode: Shared})
	obstacle := filepath.Join(dir, savedName)
	testkit.Check(t, os.Remove(obstacle))
	testkit.Check(t, os.Mkdir(obstacle, 0o777))
	busy.do("c2-c3")
	same(t, fmt.Sprint(idle.state().Version, idle.state().Unsaved), "2 true")
	testkit.Check(t, os.Remove(obstacle))
	same(t, idle.until(func(s State) bool { return !s.Unsaved }).Version, "3")
}

func TestHeldListsOnlyOwnSeats(t *testing.T) {
	l := open(t, Options{})
	own, other := create(t, l, Setup{Mode: Linked}), create(t, l, Setup{Mode: Shared})
	held := l.Held([]Claim{{"none", own.token}, {other.id, own.token}, {own.id, own.token}, {own.id, own.token}})
	if len(held) != 1 || held[0].ID != own.id {
		t.Errorf("got %+v", held)
	}
}
