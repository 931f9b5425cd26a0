// Package scatter makes random positions, of kinds that games from openings seldom reach.
package scatter

import (
	"alquerque/game"
	"alquerque/internal/rng"
)

// Endgame returns an unfinished position with so many pieces, at least two, and no quiet steps.
func Endgame(random *rng.Source, rules game.Rules, pieces int) game.Position {
	for {
		var sides [2]game.Points
		blacks := 1 + random.IntN(pieces-1)
		for placed := 0; placed < pieces; {
			if point := game.PointAt(random.IntN(game.Size), random.IntN(game.Size)).Set(); (sides[0]|sides[1])&point == 0 {
				sides[min(placed/blacks, 1)] |= point
				placed++
			}
		}
		if p := rules.Position(sides[0], sides[1], game.Side(random.IntN(2)), 0); p.CanMove() {
			return p
		}
	}
}

// Game returns random moves from the start, up to a number of plies, and the
// position after them. It stops before a move that would end the game.
func Game(random *rng.Source, rules game.Rules, plies int) (moves []game.Move, p game.Position) {
	for p = rules.Start(); len(moves) < plies; {
		legal := p.Moves()
		m := legal[random.IntN(len(legal))]
		if result, _ := p.Play(m).Outcome(); result != game.Unfinished {
			break
		}
		moves, p = append(moves, m), p.Play(m)
	}
	return moves, p
}

// Late returns p with more than half of the quiet steps used, but not all.
func Late(random *rng.Source, p game.Position) game.Position {
	limit := p.Rules().Limit()
	return p.WithQuiet(limit - 1 - random.IntN((limit+1)/2))
}
