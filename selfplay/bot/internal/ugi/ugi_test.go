package ugi

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// firstMover plays the first legal move. Under "depth 99" it waits to be stopped.
type firstMover struct{}

func (firstMover) Options() []Option             { return []Option{{"Hash size", "spin", "1", "1", "9", nil}} }
func (firstMover) Rules() game.Rules             { return game.Rules{} }
func (firstMover) NewGame(context.Context) error { return nil }

func (firstMover) SetOption(name, value string) error {
	return fmt.Errorf("%s is not\n%s", name, value)
}

func (firstMover) Search(ctx context.Context, s Search) (Answer, error) {
	if s.Limits.Depth == 99 {
		<-ctx.Done()
	}
	return Answer{Move: s.Position.Moves()[0], Nodes: s.Limits.Nodes}, nil
}

func TestSessions(t *testing.T) {
	for input, want := range map[string]string{
		"\ufeffugi\r\n": "option name Hash size type spin default 1 min 1 max 9\nugiok\n",
		"query p1turn\nposition startpos moves c2-c3\nquery p1turn\nquery result\nquery gameover": "response true\nresponse false\nresponse none\nresponse false\n",
		"position fen 5/5/1w3/1b3/5 b 0 moves b2xb4\nquery result\nquery gameover":                "response p1win\nresponse true\n",
		"position fen w4/5/5/5/4b b 40\nquery result\ngo nodes 1":                                 "response draw\ninfo string error: go: the game is over\nbestmove none\n",
		"position startpos moves c2-c3\ngo nodes 7":                                               "pv c4xc2\nbestmove c4xc2\n",
		"position startpos moves c2-c1\ngo nodes 7":                                               "the last position was refused\nbestmove none\n",
		"position startpos moves c2-c3\nquery moves\nquery perft 0\ngo perft 1":                   "response c4xc2\nresponse 1\nc4xc2: 1\nNodes searched: 1\n",
		"position fen w4/5/5/5/4b b 40\nquery moves\nquery perft 9":                               "response\nresponse 0\n",
		"query perft 8":                        fmt.Sprintln("response", game.Start().Perft(8)),
		"go perft 8":                           fmt.Sprintln("Nodes searched:", game.Start().Perft(8)),
		"go perft 100\nstop":                   "the count was stopped\n",
		"query perft -1":                       "a depth from 0 to 100\n",
		"go nodes many":                        "needs a whole number, not \"many\"\nbestmove none\n",
		"setoption name Hash size value a b c": "info string error: setoption: Hash size is not a b c\n",
		"hello\n\nisready":                     "quit)\nreadyok\n",
		"isready\nquit\nhello":                 "readyok\n",
	} {
		var out strings.Builder
		testkit.Check(t, Serve(t.Context(), strings.NewReader(input), &out, "test", firstMover{}))
		if !strings.HasSuffix(out.String(), want) {
			t.Errorf("%q gave %q, want it to end with %q", input, out.String(), want)
		}
	}
}

func TestReadyAndStopDuringASearch(t *testing.T) {
	for _, search := range []string{"go depth 99", "go infinite"} {
		in, send := io.Pipe()
		receive, out := io.Pipe()
		go func() { out.CloseWithError(Serve(t.Context(), in, out, "test", firstMover{})) }()
		lines := bufio.NewScanner(receive)
		expect := func(command string, answers ...string) {
			fmt.Fprintln(send, command)
			for _, want := range answers {
				if lines.Scan(); lines.Err() != nil || !strings.HasPrefix(lines.Text(), want) {
					t.Fatalf("%s, %s: got %q, want %s", search, command, lines.Text(), want)
				}
			}
		}
		expect(search)
		expect("isready", "readyok")
		expect("query p1turn", "response true")
		expect("stop", "info", "bestmove")
		expect("quit")
	}
}

func TestRequestsSurviveTheWire(t *testing.T) {
	var position positionLine // the same for all games, as in an engine
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.OneOf(rapid.Just(game.Start()), testkit.Positions(8)).Draw(t, "start")
		var moves []game.Move
		for p := start; len(p.Moves()) > 0 && rapid.IntRange(0, 9).Draw(t, "more") > 0; p = p.Play(moves[len(moves)-1]) {
			moves = append(moves, rapid.SampledFrom(p.Moves()).Draw(t, "move"))
		}
		position.of(start, moves[:rapid.IntRange(0, len(moves)).Draw(t, "sent before")])
		gotStart, gotMoves, err := parsePosition(game.Rules{}, strings.Fields(string(position.of(start, moves)))[1:])
		if err != nil || gotStart != start || !slices.Equal(gotMoves, moves) {
			t.Fatalf("got %v %v, %v", gotStart, gotMoves, err)
		}
	})
	limits := Limits{Nodes: 5, Depth: 6, MoveTime: time.Second, Time: [2]time.Duration{time.Minute, time.Hour}, Increment: [2]time.Duration{0, time.Millisecond}}
	line := string(appendGo(nil, limits))
	if got, err := parseGo(strings.Fields(line)[1:]); got != limits || err != nil || !strings.Contains(line, "p1time 60000 p2time 3600000") {
		t.Errorf("%q reads as %+v, %v", line, got, err)
	}
}

func TestInfo(t *testing.T) {
	for line, want := range map[string]Answer{
		"depth 4 seldepth 9 score cp -57 nodes 197 pv a1-a2": {Depth: 4, Score: -57, Scored: true, Nodes: 197},
		"depth 3 score 54 nodes 1e3":                         {Depth: 3, Score: 54, Scored: true, Nodes: 1000},
		"score cp 12.5":                                      {Score: 13, Scored: true},
		"score -7.25":                                        {Score: -7, Scored: true},
		"score cp -Infinity":                                 {Score: -mateScore, Scored: true},
		"score cp NaN\nscore depth 2":                        {Depth: 2},
		"score mate 3":                                       {Score: mateScore - 3, Scored: true},
		"score mate -2":                                      {Score: 2 - mateScore, Scored: true},
		"score cp 99999999999":                               {Score: mateScore, Scored: true},
		"score mate 0":                                       {Score: -mateScore, Scored: true},
		"pv a1-a2 a5-a4 nodes 9 score cp 3 depth 2 multipv 1":          {Depth: 2, Score: 3, Scored: true, Nodes: 9},
		"depth 2 score cp 3\ndepth 3 score cp -80 nodes 9 multipv 2":   {Depth: 2, Score: 3, Scored: true, Nodes: 9},
		"score cp 3\nscore cp 50 lowerbound\nscore upperbound mate -4": {Score: 3, Scored: true},
		"depth 1 score 3 nodes 4\ndepth 2 score 5 nodes 9":             {Depth: 2, Score: 5, Scored: true, Nodes: 9},
		"depth 1 score 3 nodes 4\ndepth 2 nodes 9":                     {Depth: 2, Score: 3, Scored: true, Nodes: 9},
		"score cp 50 upperbound":                                       {},
		"nodes lots string depth 100":                                  {},
	} {
		if got := readInfos([]byte(line)); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q: got %+v, want %+v", line, got, want)
		}
	}
}

func TestScoresSurviveTheWire(t *testing.T) {
	for score, want := range map[int32]string{57: "cp 57", 19000: "cp 19000", mateScore - 1: "mate 1", mateScore - 7: "mate 7", 4 - mateScore: "mate -4"} {
		line := info(Answer{Move: game.Start().Moves()[0], Score: score, Scored: true, Nodes: 500}, time.Second/4)
		var got Answer
		if got.readInfo(line); got.Score != score || !strings.Contains(line, " score "+want+" nodes 500 time 250 nps 2000 pv ") {
			t.Errorf("%d is sent as %q, and read as %d", score, line, got.Score)
		}
	}
}

func TestOptionsAreReadAndChecked(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		line, name string
		values     map[string]string
	}{
		{"max depth type spin default 3 min 1 max 9", "max depth", map[string]string{"9": "9", "2.0": "2", "2.5": refused, "10": refused, "x": refused, "NaN": refused, Empty: "3"}},
		{"min default var type spin max 9 min 1 default 3", "min default var", map[string]string{"1": "1", "0": refused}},
		{"piece type value type spin default 3 min 0", "piece type value", map[string]string{"1e3": "1000", "9007199254740993": "9007199254740993", "-1": refused, "inf": refused}},
		{"Rate type spin default 0.5 min 0 max 1", "Rate", map[string]string{"0.25": "0.25"}},
		{"Rate type float default 1 min 0 max 1", "Rate", map[string]string{"0.25": "0.25", "2": refused}},
		{"explore type string default 1 min 0.01 max 4", "explore", map[string]string{"1.5": "1.5", "5": refused}},
		{"Motto type string default min is not max type spin", "Motto", map[string]string{"any words": "any words"}},
		{"Ponder type check default false", "Ponder", map[string]string{"TRUE": "true", "0": "false", "maybe": refused}},
		{"Style type combo default max var max var Very Safe", "Style", map[string]string{"very safe": "Very Safe", "max": "max", "wild": refused}},
		{"Clear Hash type button", "Clear Hash", map[string]string{"": "", "7": refused}},
	} {
		option := parseOption(strings.Fields("name " + c.line))
		if option.Name != c.name {
			t.Errorf("%q is named %q", c.line, option.Name)
		}
		for value, want := range c.values {
			if got, err := option.normalize(value); (err != nil) != (want == refused) || err == nil && got != want {
				t.Errorf("%q with %q: got %q, %v", c.line, value, got, err)
			}
		}
	}
}

func FuzzServe(f *testing.F) {
	f.Add("ugi\nposition fen w4/5/5/5/4b w 3 moves a5-a4\ngo p1time 5 p2inc -1\nquery result\nsetoption name value")
	f.Fuzz(func(t *testing.T, input string) {
		if strings.Contains(input, "99") || strings.Contains(input, "perft") {
			t.Skip("the search might wait for ever")
		}
		readInfos([]byte(input))
		_, _ = parseOption(strings.Fields(input)).normalize(input)
		var out strings.Builder
		testkit.Check(t, Serve(t.Context(), strings.NewReader(input+"\nstop\nisready\n"), &out, "test", firstMover{}))
		if !strings.Contains(input, "quit") && !strings.HasSuffix(out.String(), "readyok\n") {
			t.Errorf("the session ended with %q", out.String())
		}
	})
}
