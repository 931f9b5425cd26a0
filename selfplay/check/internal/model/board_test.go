package model

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/selfplay/check/internal/questions"
)

func TestTheModelWithoutABugPlaysByTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(8).Draw(t, "p").WithQuiet(0)
		if got, want := newBoard(p, Bugs{}).perft(2), p.Perft(2); got != want {
			t.Errorf("%v: got %d, want %d", p, got, want)
		}
	})
}

func TestStepsAndHopsAreTheOnlyMoveSomewhere(t *testing.T) {
	// The search found no position for these, which need the most blockers.
	forced := map[string]bool{"black [c1-c2]": true, "black [c3-c4]": true, "white [c3-d3]": true, "white [c3-b3]": true, "white [c5-d5]": true}
	for _, set := range questions.Sets() {
		for _, q := range set {
			forced[fmt.Sprint(q.Position.Side(), q.Position.Moves())] = true
		}
	}
	for _, side := range []game.Side{game.Black, game.White} {
		b := board{side: side}
		for at := range game.Board.All() {
			b.pieces[side], b.pieces[side.Opponent()] = at.Set(), 0
			moves := b.moves(nil)
			for enemy := range at.Neighbours().All() {
				b.pieces[side.Opponent()] = enemy.Set()
				moves = append(moves, b.moves(nil)...)
			}
			for _, m := range moves {
				if !forced[fmt.Sprint(side, []move{m})] {
					t.Errorf("%v is never forced to play %v", side, m)
				}
			}
		}
	}
}
