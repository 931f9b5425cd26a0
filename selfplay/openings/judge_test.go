package openings

import (
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

func plainBalance(p game.Position, depth int) int {
	const lost = -2
	moves := p.Moves()
	if depth <= 0 && p.Jumpers() == 0 && p.CanMove() {
		return min(max(p.Mover().Count()-p.Other().Count(), lost), -lost)
	} else if result, _ := p.Outcome(); result == game.Draw {
		return 0
	} else if len(moves) > 1 {
		depth--
	}
	best := lost
	for _, m := range moves {
		best = max(best, -plainBalance(p.Play(m), depth))
	}
	return best
}

func TestTheJudgeAgreesWithMinimax(t *testing.T) {
	j := new(judge)
	rapid.Check(t, func(t *rapid.T) {
		board, depth := testkit.Positions(7).Draw(t, "position"), rapid.IntRange(1, 4).Draw(t, "depth")
		for _, p := range []game.Position{board.WithQuiet(0), board.WithQuiet(38)} {
			want := plainBalance(p, depth)
			for lead := -1; lead <= 1; lead++ {
				if j.leadIs(p, depth, lead) != (lead == want) {
					t.Fatalf("%v at depth %d: the lead is %d, and the judge is wrong about %d", p, depth, want, lead)
				}
			}
		}
	})
}
