package rooms

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"alquerque/cmd/internal/board"
	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

func open(t *testing.T, options Options, bots ...string) *Lobby {
	t.Helper()
	l, err := tryOpen(t, options, bots...)
	testkit.Check(t, err)
	return l
}

func tryOpen(t *testing.T, options Options, bots ...string) (*Lobby, error) {
	for _, text := range bots {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		options.Bots = append(options.Bots, spec)
	}
	options.ThinkTime = cmp.Or(options.ThinkTime, time.Hour) // A slow machine must not cut a search short.
	l, err := Open(t.Context(), options)
	if err == nil {
		t.Cleanup(func() {
			if l.ctx.Err() == nil {
				testkit.Check(t, l.Close())
			}
		})
	}
	return l, err
}

// client is the holder of a token.
type client struct {
	t     *testing.T
	lobby *Lobby
	id    string
	token Token
}

func create(t *testing.T, l *Lobby, setup Setup) client {
	t.Helper()
	state, err := l.Create(setup)
	testkit.Check(t, err)
	return client{t, l, state.ID, state.Token}
}

func (c client) guest(name string) client {
	c.t.Helper()
	state, err := c.lobby.Join(c.id, "", name)
	testkit.Check(c.t, err)
	return client{c.t, c.lobby, c.id, state.Token}
}

// actionOf reads a verb or a move.
func actionOf(word string) Action {
	if slices.Contains(verbs, Verb(word)) {
		return Action{Verb: Verb(word)}
	}
	return Action{Verb: Move, Move: word}
}

func (c client) do(words string) (state State) {
	c.t.Helper()
	for word := range strings.FieldsSeq(words) {
		var err error
		state, err = c.lobby.Act(c.id, c.token, actionOf(word))
		testkit.Check(c.t, err)
	}
	return state
}

// cannot checks that an action is refused, and changes nothing.
func (c client) cannot(word, why string) {
	c.t.Helper()
	before := c.state()
	_, err := c.lobby.Act(c.id, c.token, actionOf(word))
	refused(c.t, err, why)
	if after := c.state(); after.Version != before.Version || after.Board.FEN != before.Board.FEN {
		c.t.Errorf("the refused %s changed the room", word)
	}
}

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got the error %v, want one with %q", err, why)
	}
}

func (c client) state() State {
	c.t.Helper()
	return c.until(func(State) bool { return true })
}

func (c client) until(done func(State) bool) (state State) {
	c.t.Helper()
	for {
		var err error
		state, err = c.lobby.Watch(c.t.Context(), c.id, c.token, state.Version)
		testkit.Check(c.t, err)
		if done(state) {
			return state
		}
	}
}

func over(s State) bool     { return s.Result != game.Unfinished }
func answered(s State) bool { return over(s) || slices.Contains(s.Can, Move) && s.DrawOffer == "" }

func same[T any](t *testing.T, got T, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestGuestWhoBringsATokenMayAskAgain(t *testing.T) {
	l := open(t, Options{})
	host, token := create(t, l, Setup{Mode: Linked}), newToken()
	_, err := l.Join(host.id, "short", "")
	refused(t, err, "at least 26")
	for _, c := range []struct {
		token Token
		want  string
	}{{host.token, "[black] open"}, {token, "[white] person"}, {token, "[white] person"}} {
		state, err := l.Join(host.id, c.token, "")
		testkit.Check(t, err)
		same(t, fmt.Sprint(state.You, " ", state.White.Kind), c.want)
	}
}

func TestDeclinedRematchIsAnnouncedUntilTheNextMove(t *testing.T) {
	black := create(t, open(t, Options{}), Setup{Mode: Linked})
	white := black.guest("")
	black.do("again")
	same(t, white.do("decline-again").AgainDeclined, "white")
	same(t, black.do("c2-c3 again").AgainDeclined, "")
	same(t, white.do("c4xc2").AgainDeclined, "white")
	same(t, black.do("c1xc3").AgainDeclined, "")
}

func TestEachSeatMovesOnlyItsOwnSide(t *testing.T) {
	l := open(t, Options{})
	white := create(t, l, Setup{Mode: Linked, Side: board.White})
	white.cannot("c2-c3", "Black's turn")
	white.cannot("resign", "No one has taken the other seat")
	black := white.guest("")
	_, err := l.Join(white.id, "", "third")
	refused(t, err, "Both seats are taken")
	elsewhere := create(t, l, Setup{Mode: Shared})
	for _, token := range []Token{"", "guess", Token(black.token.hash()), elsewhere.token} {
		watcher := client{t, l, white.id, token}
		watcher.cannot("c2-c3", "You are watching")
		watcher.cannot("resign", "You are watching")
		same(t, fmt.Sprint(watcher.state().You, watcher.state().Can), "[] []")
	}
	black.cannot("c2-c1", "c1 is occupied")
	stale := black.state().Board.FEN
	black.do("c2-c3")
	black.cannot("c4xc2", "White's turn")
	black.cannot("take-back", "cannot be taken back in a room")
	_, err = l.Act(white.id, white.token, Action{Verb: Resign, FEN: stale})
	refused(t, err, "position has changed")
	state := white.do("c4xc2")
	same(t, fmt.Sprint(state.Moves, state.You, state.Black, state.White), "[c2-c3 c4xc2] [white] {human 2 person} {human person}")
}

func TestDrawOffers(t *testing.T) {
	black := create(t, open(t, Options{}), Setup{Mode: Linked})
	white := black.guest("")
	white.cannot("accept-draw", "has not offered")
	black.do("offer-draw")
	black.cannot("accept-draw", "has not offered")
	same(t, white.do("decline-draw").DrawDeclined, "white")
	black.cannot("offer-draw", "after the next move")
	black.do("c2-c3 offer-draw")
	same(t, white.do("c4xc2").DrawOffer, "") // moving declines
	same(t, black.do("offer-draw c1xc3").DrawOffer, "black")
	state := white.do("accept-draw")
	same(t, fmt.Sprint(state.Result, " ", state.Ending, state.Can), "draw agreement[again rename]")
	white.cannot("a3xc1", "The game is over")
}

func TestNewGameInARoomNeedsBothAndChangesColours(t *testing.T) {
	first := create(t, open(t, Options{}), Setup{Mode: Linked, Name: "Ann"})
	second := first.guest("Bo")
	same(t, first.do("c2-c3 again").Moves, "[c2-c3]")
	first.cannot("again", "already")
	same(t, second.do("decline-again").AgainOffer, "")
	same(t, second.do("resign again").Result, "black")
	state := first.do("again")
	same(t, fmt.Sprint(state.Moves, state.You, state.Black, state.Result), "[] [white] {Bo person} unfinished")
}

func TestSharedDevice(t *testing.T) {
	both := create(t, open(t, Options{}), Setup{Mode: Shared})
	both.cannot("take-back", "no move to take back")
	same(t, both.do("c2-c3 c4xc2 take-back").Moves, "[c2-c3]")
	same(t, both.do("offer-draw").DrawOffer, "white")
	same(t, both.do("decline-draw resign").Result, "black")
	both.cannot("take-back", "The game is over")
	same(t, both.do("again offer-draw accept-draw").Ending, "agreement")
}

func TestNamesAndSetupsAreChecked(t *testing.T) {
	l := open(t, Options{}, "random")
	for why, setup := range map[string]Setup{
		"is not a mode":         {},
		"no bot named":          {Mode: AgainstBot, Bot: "alphabeta:depth=1"},
		"at most 40 characters": {Mode: Linked, Name: strings.Repeat("é", 41)},
		"control characters":    {Mode: Shared, SecondName: "a\x1b[2J"},
		"the name of a bot":     {Mode: Linked, Name: " random "},
		"cannot be read":        {Mode: Shared, FEN: "bbb"},
		"already over":          {Mode: Shared, FEN: "5/5/5/5/b4 w 0"},
	} {
		_, err := l.Create(setup)
		refused(t, err, why)
	}
	same(t, len(l.rooms), "0")
	_, err := tryOpen(t, Options{}, testengine.Spec("refuse"))
	refused(t, err, "no licence")
	_, err = tryOpen(t, Options{}, "random:name=human")
	refused(t, err, "is taken")
}

const plain = "alphabeta:depth=4,weights=plain,exact=true,name=plain"

func TestBotRepliesAndMovesAreTakenBackInPairs(t *testing.T) {
	l := open(t, Options{}, plain)
	black := create(t, l, Setup{Mode: AgainstBot, Bot: "plain"})
	black.do("c2-c3")
	same(t, black.until(answered).Moves, "[c2-c3 c4xc2]")
	same(t, black.do("take-back").Moves, "[]")

	white := create(t, l, Setup{Mode: AgainstBot, Bot: "plain", Side: board.White})
	same(t, len(white.until(answered).Moves), "1")
	white.cannot("take-back", "no move to take back")
}

func TestBotDecidesADrawByItsEvaluation(t *testing.T) {
	l := open(t, Options{}, plain, "random")
	for _, name := range []string{"plain", "random"} {
		for _, c := range []struct{ fen, words, want string }{
			{"wwww1/5/5/5/4b b 0", "offer-draw", "unfinished white"},
			{"wwww1/5/5/5/4b b 0", "e1-d1 offer-draw", "unfinished white"},
			{"4w/5/5/5/bbbb1 b 0", "offer-draw", "draw "},
			{"4w/5/5/5/bbbb1 b 0", "a1-a2 offer-draw", "draw "},
		} {
			// Holding every worker lets the offer arrive before the bot can move.
			var workers []worker
			for range cap(l.bots.free) {
				workers = append(workers, <-l.bots.free)
			}
			person := create(t, l, Setup{Mode: AgainstBot, Bot: name, FEN: c.fen})
			person.do(c.words)
			for _, w := range workers {
				l.bots.free <- w
			}
			state := person.until(answered)
			same(t, fmt.Sprint(state.Result, " ", state.DrawDeclined), c.want)
		}
	}
}

func TestThinkingIsLimitedAndCanBeInterrupted(t *testing.T) {
	const endless, quiet = "alphabeta:movetime=10h,exact=true,name=slow", "wwwww/wwwww/5/bbbbb/bbbbb w 0"
	limited := create(t, open(t, Options{ThinkTime: time.Nanosecond}, endless), Setup{Mode: AgainstBot, Bot: "slow", FEN: quiet})
	same(t, len(limited.until(answered).Moves), "1")

	l := open(t, Options{ThinkTime: time.Hour, Workers: 1}, endless, "random")
	first := create(t, l, Setup{Mode: AgainstBot, Bot: "slow", FEN: quiet})
	second := create(t, l, Setup{Mode: AgainstBot, Bot: "random", FEN: quiet})
	first.do("resign")
	same(t, len(second.until(answered).Moves), "1")
	same(t, first.state().Moves, "[]")
}

func TestFailingEngineForfeits(t *testing.T) {
	for fault, c := range map[string]struct {
		thinkTime time.Duration
		ending    game.Ending
	}{"crash": {time.Hour, datasets.Crash}, "illegal": {time.Hour, datasets.IllegalMove}, "hang": {time.Nanosecond, datasets.OutOfTime}} {
		l := open(t, Options{ThinkTime: c.thinkTime}, testengine.Spec(fault))
		state := create(t, l, Setup{Mode: AgainstBot, Bot: fault, Side: board.White}).until(over)
		same(t, fmt.Sprint(state.Result, " ", state.Ending), "white "+string(c.ending))
	}
}

func TestSeedDecidesTheBotsMoves(t *testing.T) {
	firstMoves := func(seed uint64, workers int) (moves []game.Move) {
		l := open(t, Options{Seed: seed, Workers: workers}, "random")
		for range 12 {
			moves = append(moves, create(t, l, Setup{Mode: AgainstBot, Bot: "random", Side: board.White}).until(answered).Moves...)
		}
		return moves
	}
	if one := firstMoves(1, 1); !slices.Equal(one, firstMoves(1, 3)) || slices.Equal(one, firstMoves(2, 1)) {
		t.Error("the moves do not depend on the seed alone")
	}
}

func TestOpeningsComeInTurnAndCannotBeTakenBack(t *testing.T) {
	book, _, err := openings.Read(testkit.File(t, "book.txt", "c2-c3 c4xc2\nd3-c3\n"), game.Rules{})
	testkit.Check(t, err)
	l := open(t, Options{Book: book})
	for _, want := range []string{"[c2-c3 c4xc2]", "[d3-c3]", "[c2-c3 c4xc2]"} {
		both := create(t, l, Setup{Mode: Shared})
		both.cannot("take-back", "no move to take back")
		same(t, both.do("resign again").Moves, want)
	}
}

func TestIdleRoomsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, Options{Idle: time.Hour})
		idle, busy := create(t, l, Setup{Mode: Linked}), create(t, l, Setup{Mode: Shared})
		began := time.Now()
		time.AfterFunc(50*time.Minute, func() { busy.do("c2-c3") })
		_, err := l.Watch(t.Context(), idle.id, "", idle.state().Version)
		refused(t, err, "may have expired")
		same(t, time.Since(began), "1h0m0s")
		same(t, busy.state().Moves, "[c2-c3]")
	})
}

func TestFullServerDropsOnlyGamesNotInProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t, Options{MaxRooms: 2})
		playing, finished := create(t, l, Setup{Mode: Shared}), create(t, l, Setup{Mode: Shared})
		playing.do("c2-c3")
		finished.do("c2-c3 resign")
		_, err := l.Create(Setup{Mode: Shared})
		refused(t, err, "limit of 2 games")
		time.Sleep(evictAfter)
		create(t, l, Setup{Mode: Shared}).do("c2-c3")
		_, err = l.Game(finished.id, 0)
		refused(t, err, "no such game")
		time.Sleep(evictAfter)
		_, err = l.Create(Setup{Mode: Shared})
		refused(t, err, "limit of 2 games")
		same(t, playing.state().Moves, "[c2-c3]")
	})
}
