package positions

import (
	"context"
	"slices"

	"github.com/parquet-go/parquet-go"

	"alquerque/game"
	"alquerque/solver"
)

// LegalMoves returns the mover's moves in the order of [game.Move.Compare], in a new slice.
func (r Row) LegalMoves() []game.Move { return sortedMoves(nil, r.Position) }

// Visits returns a tree search's count for each of [Row.LegalMoves], or nil if none chose the move.
func (r Row) Visits() []int32 { return r.Game.VisitsAt(r.Ply) }

func sortedMoves(scratch []game.Move, p game.Position) []game.Move {
	moves := p.AppendMoves(scratch[:0])
	slices.SortFunc(moves, game.Move.Compare)
	return moves
}

// findRightMoves works from the game's end, where proofs are easiest and help the earlier ones.
func (c *chosenGame) findRightMoves(ctx context.Context, oracle *solver.Oracle) {
	c.right = make([][]game.Move, len(c.values))
	for _, ply := range slices.Backward(c.plies) {
		at := ply - c.plies[0]
		c.right[at] = rightMoves(ctx, oracle, c.game.After(ply), c.values[at], c.game.Moves[ply], c.values[at+1].Opposite())
	}
}

// rightMoves returns nil unless every move is settled: a part of the set would teach that
// the other right moves are wrong. The move that was played is known to be worth reached.
func rightMoves(ctx context.Context, oracle *solver.Oracle, p game.Position, value solver.Value, played game.Move, reached solver.Value) (right []game.Move) {
	if value == solver.Unknown {
		return nil
	}
	moves := sortedMoves(nil, p)
	for i, m := range moves {
		keeps, settled := reached == value, true
		switch {
		case right == nil && i == len(moves)-1: // some move keeps the value
			keeps = true
		case reached == solver.Unknown || p.Play(m) != p.Play(played):
			keeps, settled = oracle.Keeps(ctx, p, value, m)
		}
		if !settled {
			return nil
		}
		if keeps {
			right = append(right, m)
		}
	}
	return right
}

func policyColumns(options WriteOptions) []column {
	columns := []column{
		{name: "legal_moves", kind: wordKind, list: func(c *cursor, cells []parquet.Value) []parquet.Value {
			c.legal = sortedMoves(c.legal, c.Position)
			return c.appendMoves(cells, c.legal)
		}},
		{name: "visits", kind: wholeKind, list: func(c *cursor, cells []parquet.Value) []parquet.Value {
			for _, visits := range c.Visits() {
				cells = append(cells, parquet.Int64Value(int64(visits)))
			}
			return cells
		}},
	}
	if options.Values == nil {
		return columns
	}
	return append(columns, column{name: "right_moves", kind: wordKind, list: func(c *cursor, cells []parquet.Value) []parquet.Value {
		return c.appendMoves(cells, c.RightMoves)
	}})
}

func (c *cursor) appendMoves(cells []parquet.Value, moves []game.Move) []parquet.Value {
	for _, m := range moves {
		cells = append(cells, c.appended(m.AppendText(c.text)))
	}
	return cells
}
