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

func (firstMover) Options() []Option             { return []Option{{"Hash size", "spin", "1", "1", "9"}} }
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
				if lines.Scan(); !strings.HasPrefix(lines.Text(), want) {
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
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.OneOf(rapid.Just(game.Start()), testkit.Positions(8)).Draw(t, "start")
		var moves []game.Move
		for p := start; len(p.Moves()) > 0 && rapid.IntRange(0, 9).Draw(t, "more") > 0; p = p.Play(moves[len(moves)-1]) {
			moves = append(moves, rapid.SampledFrom(p.Moves()).Draw(t, "move"))
		}
		gotStart, gotMoves, err := parsePosition(game.Rules{}, strings.Fields(string(appendPosition(nil, start, moves)))[1:])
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
		"score mate 3":                {Score: mateScore - 6, Scored: true},
		"score mate -2":               {Score: 4 - mateScore, Scored: true},
		"score cp 99999999999":        {Score: mateScore, Scored: true},
		"nodes lots string depth 100": {},
	} {
		var got Answer
		if got.readInfo(line); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q: got %+v, want %+v", line, got, want)
		}
	}
}

func FuzzServe(f *testing.F) {
	f.Add("ugi\nposition fen w4/5/5/5/4b w 3 moves a5-a4\ngo p1time 5 p2inc -1\nquery result\nsetoption name value")
	f.Fuzz(func(t *testing.T, input string) {
		if strings.Contains(input, "99") {
			t.Skip("the search might wait for ever")
		}
		new(Answer).readInfo(input)
		parseOption(strings.Fields(input))
		var out strings.Builder
		testkit.Check(t, Serve(t.Context(), strings.NewReader(input+"\nstop\nisready\n"), &out, "test", firstMover{}))
		if !strings.Contains(input, "quit") && !strings.HasSuffix(out.String(), "readyok\n") {
			t.Errorf("the session ended with %q", out.String())
		}
	})
}
