package train

import (
	"cmp"
	"context"
	"slices"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/solver"
	"alquerque/stats"
)

// exam is a fixed set of the tables' largest endgames in which most moves give up
// value. It comes from the tables, so there is one for any quiet limit.
type exam struct {
	tables    *solver.Tables
	positions []game.Position
}

func newExam(tables *solver.Tables, rules game.Rules) exam {
	const size, mostWalks = 2000, 200_000
	e, dice := exam{tables: tables}, rng.Source(1)
	var moves []game.Move
	for walk := 0; walk < mostWalks && len(e.positions) < size; walk++ {
		for p := rules.Start(); p.PieceCount() >= tables.Pieces(); p = p.Play(moves[dice.IntN(len(moves))]) {
			if moves = p.AppendMoves(moves[:0]); len(moves) == 0 {
				break
			}
			if p.PieceCount() == tables.Pieces() && e.isCritical(p, moves) && !slices.Contains(e.positions, p) {
				e.positions = append(e.positions, p)
				break
			}
		}
	}
	return e
}

func (e exam) isCritical(p game.Position, moves []game.Move) bool {
	mistakes := 0
	for _, m := range moves {
		if e.isMistake(p, m) {
			mistakes++
		}
	}
	return !moves[0].IsCapture() && 2*mistakes > len(moves)
}

func (e exam) isMistake(p game.Position, m game.Move) bool {
	before, _ := e.tables.Probe(p)
	after, _ := e.tables.Probe(p.Play(m))
	return after != solver.Unknown && after.Opposite() < before
}

// take returns the share of the positions in which a bot with these weights errs.
func (e exam) take(ctx context.Context, spec bot.Spec, weights *eval.Weights, workers int) (stats.Share, error) {
	const sheets = 16
	spec, err := spec.WithWeights(weights)
	if err != nil {
		return stats.Share{}, err
	}
	var mistakes [sheets]int
	var failures [sheets]error
	parallel.Each(workers, sheets, func(i int) {
		mistakes[i], failures[i] = e.mistakesIn(ctx, spec, e.positions[i*len(e.positions)/sheets:(i+1)*len(e.positions)/sheets])
	})
	total := 0
	for _, n := range mistakes {
		total += n
	}
	return stats.Wilson(total, len(e.positions)), cmp.Or(append(failures[:], ctx.Err())...)
}

func (e exam) mistakesIn(ctx context.Context, spec bot.Spec, positions []game.Position) (mistakes int, err error) {
	if len(positions) == 0 {
		return 0, nil
	}
	player, err := spec.New(positions[0].Rules())
	if err != nil {
		return 0, err
	}
	defer player.Close()
	for _, p := range positions {
		if err := player.NewGame(ctx, p.Key()); err != nil {
			return 0, err
		}
		choice, err := player.Choose(ctx, bot.At(p))
		if err != nil {
			return 0, err
		}
		if e.isMistake(p, choice.Move) {
			mistakes++
		}
	}
	return mistakes, nil
}
