package board

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// enter picks points one after another, as the page does.
func enter(t *testing.T, fen, points string) (picked Picked) {
	t.Helper()
	for name := range strings.FieldsSeq(points) {
		var point Point
		testkit.Check(t, point.UnmarshalText([]byte(name)))
		var err error
		picked, err = Pick(testkit.FEN(t, fen), picked.Board.Path, point)
		testkit.Check(t, err)
	}
	return picked
}

const (
	start = "wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0"
	turn  = "4w/5/1w3/w4/b3b b 0"
	steps = "b3w/5/2b2/1b3/5 b 0"
	ring  = "5/5/1w3/w1w2/bw3 b 0"
)

func TestRefusalsNameTheRule(t *testing.T) {
	for _, c := range []struct{ fen, points, want string }{
		{start, "c3", "There is no piece on c3"},
		{start, "c4", "The piece on c4 is white, and Black is to move"},
		{start, "a1", "has no empty point ahead of it or beside it"},
		{start, "c2 a1", "The piece on a1 has no empty point"},
		{start, "c2 b3", "b3 is occupied"},
		{steps, "a5", "on its far rank"},
		{steps, "c3 c2", "may not step backward"},
		{steps, "c3 c5", "none leads from c3 to c5"},
		{turn, "e1", "A jump is waiting at a1"},
		{turn, "a1 b1", "the piece on a1 can jump to a3"},
		{turn, "a1 c3", "hop by hop: first land on a3"},
		{turn, "a1 a3 a4", "must go on hopping, to c3"},
		{turn, "a1 a3 a3", "must go on hopping, to c3"},
		{turn, "a1 a3 e1", "must go on hopping, to c3"},
		{ring, "a1 b2", "can jump to c1 or a3"},
		{"5/5/5/5/b4 w 0", "a1", "The game is over"},
		{"4w/5/5/5/b4 b 40", "a1", "The game is over"},
	} {
		if got := enter(t, c.fen, c.points); !strings.Contains(got.Refusal, c.want) || got.Move != (game.Move{}) {
			t.Errorf("%s in %s: refusal %q and move %v, want %q", c.points, c.fen, got.Refusal, got.Move, c.want)
		}
	}
}

func TestBoardFollowsThePicks(t *testing.T) {
	for _, c := range []struct{ fen, points, want string }{
		{turn, "a1", "black [a1 e1] white [a2 b3 e5] path [a1] targets [a3] last <nil>"},
		{turn, "a1 a1", "black [a1 e1] white [a2 b3 e5] path [] targets [] last <nil>"},
		{turn, "a1 a3", "black [e1 a3] white [b3 e5] path [a1 a3] targets [c3] last &{[a1 a3] [a2]}"},
		{turn, "a1 a3 c3", "black [e1 c3] white [e5] path [] targets [] last &{[a1 a3 c3] [a2 b3]}"},
		{steps, "c3 b2", "black [b2 c3 a5] white [e5] path [b2] targets [a2 c2 a3 b3] last <nil>"},
		{ring, "a1 c1 c3 a3", "black [a3] white [a2] path [a1 c1 c3 a3] targets [a1] last &{[a1 c1 c3 a3] [b1 c2 b3]}"},
		{ring, "a1 c1 c3 a3 a1", "black [a1] white [] path [] targets [] last &{[a1 c1 c3 a3 a1] [b1 c2 b3 a2]}"},
	} {
		b := enter(t, c.fen, c.points).Board
		if got := fmt.Sprint("black ", b.Black, " white ", b.White, " path ", b.Path, " targets ", b.Targets, " last ", b.Last); got != c.want {
			t.Errorf("%s in %s:\n got %s\nwant %s", c.points, c.fen, got, c.want)
		}
	}
}

func TestImpossiblePathIsAnError(t *testing.T) {
	a1, a3, c3 := Point(game.PointAt(0, 0)), Point(game.PointAt(0, 2)), Point(game.PointAt(2, 2))
	for _, path := range [][]Point{{a3}, {a1, a1}, {a1, a3, c3}, {a1, a3, c3, a1}} {
		if _, err := Pick(testkit.FEN(t, turn), path, a1); err == nil {
			t.Errorf("the path %v was accepted", path)
		}
	}
}

// Every point is tried after every path: the marked ones, and no others, lead on,
// and together they give exactly the legal moves.
func TestMarksLeadToExactlyTheLegalMoves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(8).Draw(t, "position")
		var entered, legal []string
		var explore func(Board)
		explore = func(b Board) {
			marked := b.Targets
			if len(b.Path) == 0 {
				marked = b.Movable
			}
			for _, point := range listed(game.Board) {
				picked, err := Pick(p, b.Path, point)
				exchange := len(b.Path) == 1 && slices.Contains(b.Movable, point)
				switch {
				case err != nil || (picked.Refusal == "") != (exchange || slices.Contains(marked, point)):
					t.Fatalf("%v after %v with %v marked: %q, %v", point, b.Path, marked, picked.Refusal, err)
				case picked.Move != game.Move{}:
					entered = append(entered, picked.Move.String())
				case picked.Refusal == "" && !exchange:
					explore(picked.Board)
				}
			}
		}
		explore(Of(p, game.Move{}))
		for _, m := range p.Moves() {
			legal = append(legal, m.String())
		}
		slices.Sort(entered)
		slices.Sort(legal)
		if !slices.Equal(entered, legal) {
			t.Fatalf("entered %v, want %v", entered, legal)
		}
	})
}
