package datasets_test

import (
	"testing"

	"alquerque/datasets"
	"alquerque/game"
)

func TestHashesTellGamesAndPairsApart(t *testing.T) {
	moves := game.Start().AppendMoves(nil)
	first := datasets.Game{Black: "a", White: "b", Start: game.Start(), Moves: moves[:1], Result: game.Draw}
	later, swapped, otherMove, won := first, first, first, first
	later.ID, later.Pair = 8, 4
	swapped.Black, swapped.White = "b", "a"
	otherMove.Moves = moves[1:2]
	won.Result = game.BlackWins
	for name, c := range map[string]struct {
		game                *datasets.Game
		sameMoves, samePair bool
	}{"later": {&later, true, true}, "swapped": {&swapped, true, false}, "another move": {&otherMove, false, false}, "won": {&won, true, false}} {
		sameMoves := c.game.MovesHash() == first.MovesHash()
		samePair := datasets.PairHash(c.game, &swapped) == datasets.PairHash(&swapped, &first)
		if sameMoves != c.sameMoves || samePair != c.samePair {
			t.Errorf("%s: same moves %v, same pair %v", name, sameMoves, samePair)
		}
	}
}
