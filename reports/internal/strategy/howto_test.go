package strategy

import (
	"fmt"
	"slices"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func TestHowToPlayAgreesWithTheBook(t *testing.T) {
	s := solved(t, collect(nil, 4), Budget{Tables: testtables.Build(t, 4), Nodes: 1})
	h, book := s.howTo, solver.OpeningBook()
	var got string
	for _, v := range slices.Concat(h.FirstMoves, h.Defences) {
		got += fmt.Sprint(v.Move, " ", v.Value, " ", len(v.Winning), "; ")
	}
	const want = "c2-c3 win 0; b2-c3 draw 0; d2-c3 loss 0; d3-c3 loss 0; " +
		"b4-b3 loss 1; b4-c3 loss 1; b4-c4 loss 2; c5-c4 loss 2; d4-c3 loss 1; d4-c4 loss 2; "
	if got != want || len(h.Traps) < 4 {
		t.Errorf("got %s and %d traps", got, len(h.Traps))
	}
	p := game.Start()
	for ply, m := range h.Defences[0].After {
		if ply > 0 && len(p.Moves()) != 1 {
			t.Errorf("%v is said to be forced", m)
		}
		p = p.Play(m)
	}
	for _, v := range slices.Concat(h.FirstMoves, h.Defences, h.Traps) {
		shown := datasets.Game{Start: game.Start(), Moves: slices.Concat(v.proved(), v.Searched)}
		shown.Result, shown.Ending = shown.Final().Outcome()
		testkit.Check(t, shown.Check())
		value := v.Value
		for ply := len(v.After) + 1; ply <= len(v.proved()); ply++ {
			value = value.Opposite()
			if known := book.Value(shown.After(ply)); known != solver.Unknown && known != value {
				t.Errorf("%v: after %d plies the value is %v, not %v", v.Move, ply, known, value)
			}
		}
	}
	for _, v := range h.Traps {
		for _, m := range book.Moves(playedOut(game.Start(), v.After)) {
			if wins := m.Value == solver.Win; wins != slices.Contains(v.Winning, m.Move) || wins && m.Move == v.Move {
				t.Errorf("after %v, %v is a %v, but the trap is %v and the right moves %v", v.After, m.Move, m.Value, v.Move, v.Winning)
			}
		}
	}
}

// Openings give d3-c3 and win with it. The players choose only b2-c3, or what follows the given move.
func TestGivenMovesGetNoScore(t *testing.T) {
	var games []*datasets.Game
	for i := range 120 {
		g := testgames.Played(t, game.Start().String(), []string{"d3-c3 b3xd3 e3xc3 b4-b3", "b2-c3", "d2-c3"}[i%3])
		g.Result, g.OpeningPlies, g.Black = game.BlackWins, []int{2, 0, 1}[i%3], fmt.Sprint(i)
		games = append(games, g)
	}
	o := numbers[*Openings](solved(t, collect(games, 0), Budget{}))
	var got string
	for _, b := range o.branches(o.Lines) {
		got += fmt.Sprintf("%s %t %.7q %d; ", b.Label, b.Given, b.Cells[:2], len(b.Branches))
	}
	if want := `1. b2-c3 false ["40\n100%" "100%\n91"] 0; 1. d3-c3 b3xd3 2. e3xc3 true ["–" "–"] 1; `; got != want || len(o.traps()) != 0 {
		t.Errorf("got %s and %d traps, want %s and none", got, len(o.traps()), want)
	}
}
