package train

import (
	"context"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/suite"
	"alquerque/solver"
	"alquerque/stats"
)

// exam is a fixed suite of the tables' largest endgames in which most moves give up
// value. It comes from the tables, so there is one for any quiet limit.
type exam struct{ suite.Suite }

func newExam(tables *solver.Tables, rules game.Rules) exam {
	const size, mostWalks = 2000, 200_000
	e, random, seen := exam{suite.Suite{Rules: rules}}, rng.Source(1), map[game.Position]bool{}
	// Every position asked about is in the tables, so nothing needs to be cancelled.
	ctx, oracle := context.Background(), solver.NewOracle(solver.OracleOptions{Tables: tables})
	var moves []game.Move
	for walk := 0; walk < mostWalks && len(e.Problems) < size; walk++ {
		for p := rules.Start(); p.PieceCount() >= tables.Pieces(); p = p.Play(moves[random.IntN(len(moves))]) {
			if moves = p.AppendMoves(moves[:0]); len(moves) == 0 {
				break
			}
			value, _ := tables.Probe(p)
			if value == solver.Unknown || moves[0].IsCapture() || seen[p] {
				continue
			}
			if right := oracle.RightMoves(ctx, p, value); 2*len(right) < len(moves) {
				e.Problems, seen[p] = append(e.Problems, suite.Problem{Position: p, Value: value, Right: right}), true
				break
			}
		}
	}
	return e
}

// take returns the share of the positions in which a bot with these weights errs.
func (e exam) take(ctx context.Context, spec bot.Spec, weights *eval.Weights, workers int) (stats.Share, error) {
	spec, err := spec.WithWeights(weights)
	if err != nil {
		return stats.Share{}, err
	}
	result, err := e.Run(ctx, spec, suite.RunOptions{SeedByPosition: true, Workers: workers})
	if err != nil {
		return stats.Share{}, err
	}
	score, _ := e.Score(result)
	return stats.Wilson(score.Positions-score.Right, score.Positions), nil
}
