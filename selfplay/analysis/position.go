package analysis

import (
	"cmp"
	"context"
	"slices"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/solver"
)

// Position is the analysis of a position. Scores and values are for the side to move.
type Position struct {
	Position game.Position `json:"fen"`
	Value    solver.Value  `json:"value"`
	// Moves has the best first. It is empty in a finished game.
	Moves []Move `json:"moves"`
}

// Move is a move and what it is worth to its player.
type Move struct {
	Move game.Move `json:"move"`
	// Score is the search's estimate, in hundredths of a piece.
	Score eval.Score   `json:"score"`
	Value solver.Value `json:"value"`
	// Line starts with Move. If Value is known, both sides play correctly in it.
	Line []game.Move `json:"line"`
}

const (
	linePlies = 10
	// fullEffort is the number of moves beyond which they share the search.
	fullEffort = 32
)

func shorten(line []game.Move) []game.Move { return line[:min(len(line), linePlies)] }

// Position ranks the moves of p: proved wins first, proved losses last, and
// otherwise by score.
func (a *Analyst) Position(ctx context.Context, p game.Position) Position {
	found := Position{Position: p, Moves: []Move{}}
	legal := p.Moves()
	if len(legal) == 0 {
		found.Value = a.value(ctx, p)
		return found
	}
	// Capture paths that lead to one position are looked at once.
	byOutcome := map[game.Position]*Move{}
	var distinct []*Move
	for _, m := range legal {
		if byOutcome[p.Play(m)] == nil {
			distinct = append(distinct, &Move{Move: m})
			byOutcome[p.Play(m)] = distinct[len(distinct)-1]
		}
	}
	nodes := max(1, a.options.Nodes*fullEffort/int64(max(fullEffort, len(distinct))))
	for _, m := range distinct {
		m.Score, m.Line = a.try(ctx, p, m.Move, nodes)
	}
	slices.SortStableFunc(distinct, func(a, b *Move) int { return cmp.Compare(b.Score, a.Score) })
	a.proveMoves(ctx, p, distinct)
	for _, m := range legal {
		own := *byOutcome[p.Play(m)]
		own.Move, own.Line = m, append([]game.Move{m}, shorten(own.Line)[1:]...)
		found.Moves = append(found.Moves, own)
	}
	slices.SortStableFunc(found.Moves, func(a, b Move) int {
		return cmp.Or(cmp.Compare(cmp.Or(b.Value, solver.Draw), cmp.Or(a.Value, solver.Draw)), cmp.Compare(b.Score, a.Score))
	})
	if best := found.Moves[0].Value; best == solver.Win || !slices.ContainsFunc(found.Moves, func(m Move) bool { return m.Value == solver.Unknown }) {
		found.Value = best
	}
	return found
}

func (a *Analyst) proveMoves(ctx context.Context, p game.Position, moves []*Move) {
	a.withGrowingEffort(ctx, func(proving context.Context, oracle *solver.Oracle) (done bool) {
		done = true
		for _, m := range moves {
			if m.Value != solver.Unknown {
				continue
			}
			if m.Value = oracle.Value(proving, p.Play(m.Move)).Opposite(); m.Value == solver.Unknown {
				done = false
			} else {
				m.Line = append(m.Line[:1], a.quickLine(ctx, p.Play(m.Move))...)
			}
		}
		return done
	})
	// Slow lines come last, so that they take no time from the values.
	for _, m := range moves {
		if m.Value != solver.Unknown && len(m.Line) == 1 {
			m.Line = append(m.Line, a.line(ctx, p.Play(m.Move))...)
		}
	}
}
