package analysis

import (
	"context"
	"iter"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/solver"
)

// Cause says why a game was lost.
type Cause string

// All but Unproved are proved.
const (
	// OwnMistake: the loser could have held a draw, and played into a lost position.
	OwnMistake Cause = "mistake"
	// GivenOpening: the loser stood lost at every one of its own moves.
	GivenOpening Cause = "opening"
	// OffTheBoard: the last position is not lost, as after some forfeits and resignations.
	OffTheBoard Cause = "off-the-board"
	Unproved    Cause = "unproved"
)

// Defeat explains a lost game.
type Defeat struct {
	Game  *datasets.Game `json:"-"`
	Loser game.Side      `json:"-"`
	Cause Cause          `json:"cause"`
	// Ply is the number of moves before the mistake that lost the game. It is -1
	// for another cause, or if the proofs do not tell which move that was.
	Ply int `json:"ply"`
}

// Defeats explains, in their order, the games that a player lost, or every decisive
// game if the name is empty. It proves values as [solver.Map] does, but only from
// the end of a game back to the mistake.
func Defeats(ctx context.Context, options solver.OracleOptions, games iter.Seq2[*datasets.Game, error], player string) iter.Seq2[Defeat, error] {
	lost := func(yield func(Defeat, error) bool) {
		for g, err := range games {
			if err != nil {
				yield(Defeat{}, err)
				return
			}
			for _, side := range []game.Side{game.Black, game.White} {
				if g.Result == side.Opponent().Wins() && (player == "" || g.Player(side) == player) && !yield(Defeat{Game: g, Loser: side}, nil) {
					return
				}
			}
		}
	}
	return solver.Map(ctx, options, lost, explain)
}

func explain(ctx context.Context, oracle *solver.Oracle, d Defeat) Defeat {
	g := d.Game
	forLoser := func(p game.Position) solver.Value {
		if p.Side() == d.Loser {
			return oracle.Value(ctx, p)
		}
		return oracle.Value(ctx, p).Opposite()
	}
	d.Cause, d.Ply = Unproved, -1
	if last := forLoser(g.Final()); last != solver.Loss {
		if last != solver.Unknown {
			d.Cause = OffTheBoard
		}
		return d
	}
	allLost := true // so far, from the end
	for ply := len(g.Moves) - 1; ply >= g.OpeningPlies; ply-- {
		p := g.After(ply)
		if p.Side() != d.Loser {
			continue
		}
		switch forLoser(p) {
		case solver.Unknown:
			allLost = false
		case solver.Draw, solver.Win:
			d.Cause = OwnMistake
			if allLost {
				d.Ply = ply
			}
			return d
		}
	}
	if allLost {
		d.Cause = GivenOpening
	}
	return d
}
