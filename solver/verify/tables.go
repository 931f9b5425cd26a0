package verify

import (
	"context"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/solver"
)

// checkTables returns a flaw unless the value and the steps needed of every
// position follow from those after its moves. Only the true values do, because
// the steps needed fall with every quiet step of a forced result. It returns the
// number of positions checked: one for each set that the symmetries join.
func checkTables(ctx context.Context, tables lookup, pieces int, options Options) (positions int64, err error) {
	all := appendOccupations(nil, 0, game.Board, pieces)
	const batchSize = 1024
	check := func(_ context.Context, batch []game.Points) (int64, error) {
		return checkBatch(tables, options.Rules, batch)
	}
	done := 0
	for checked, err := range parallel.Map(ctx, options.Workers, parallel.Jobs(slices.Chunk(all, batchSize)), check) {
		if err != nil {
			return 0, err
		}
		positions, done = positions+checked, min(done+batchSize, len(all))
		options.Progress.Report("checking tables", int64(done), int64(len(all)))
	}
	return positions, nil
}

// appendOccupations appends every set that adds up to most of the free points to chosen.
func appendOccupations(sets []game.Points, chosen, free game.Points, most int) []game.Points {
	for ; free != 0 && most > 0; free &= free - 1 {
		larger := chosen | free.First().Set()
		sets = appendOccupations(append(sets, larger), larger, free&(free-1), most-1)
	}
	return sets
}

func checkBatch(tables lookup, rules game.Rules, batch []game.Points) (positions int64, err error) {
	var moves []game.Move
	for _, occupied := range batch {
		for black := (occupied - 1) & occupied; black != 0; black = (black - 1) & occupied {
			p := rules.Position(black, occupied^black, game.Black, 0)
			if p != p.Canonical() {
				continue
			}
			positions++
			moves = p.AppendMoves(moves[:0])
			value, steps := tables.Probe(p)
			if want, wantSteps := fromMoves(tables, p, moves); value != want || steps != wantSteps {
				return 0, flaw(fmt.Sprintf("the tables give %v as a %v needing %d steps, but its moves make it a %v needing %d",
					p, value, steps, want, wantSteps))
			}
		}
	}
	return positions, nil
}

// fromMoves works out the table entry of p from those after its moves.
func fromMoves(tables lookup, p game.Position, moves []game.Move) (best solver.Value, bestSteps int) {
	best = solver.Loss
	for _, m := range moves {
		next := p.Play(m)
		reply, over := finalValue(next)
		steps := 0
		if !over {
			reply, steps = tables.Probe(next)
		}
		value := reply.Opposite()
		steps++
		if value == solver.Draw {
			steps = 0
		} else if m.IsCapture() {
			steps = 1
		}
		// The winner wants to need few steps, and the loser many.
		fasterWin := value == solver.Win && steps < bestSteps
		slowerLoss := value == solver.Loss && steps > bestSteps
		if value > best || value == best && (fasterWin || slowerLoss) {
			best, bestSteps = value, steps
		}
	}
	return best, bestSteps
}
