package solver

import (
	"context"
	"iter"
	"slices"
	"time"

	"alquerque/game"
	"alquerque/internal/parallel"
)

// Answer is the value of a position, with a best line and what it cost.
type Answer struct {
	Position game.Position `json:"fen"`
	Value    Value         `json:"value"`
	// Spent says why Value, or that of a move, is unknown.
	Spent Budget `json:"out_of,omitempty"`
	// Moves, if asked for, holds what each move is worth to its player.
	Moves map[game.Move]Value `json:"moves,omitzero"`
	Line  []game.Move         `json:"line"`
	// Nodes and Seconds are what the values cost, without the line.
	Nodes   int64   `json:"nodes"`
	Seconds float64 `json:"seconds"`
}

// Answer solves a position, and its moves too if asked.
func (o *Oracle) Answer(ctx context.Context, p game.Position, withMoves bool) Answer {
	a, began := Answer{Position: p, Line: []game.Move{}}, time.Now()
	solve := func(p game.Position) Value {
		s := o.solve(ctx, p)
		a.Nodes += s.Nodes
		if s.Value == Unknown {
			a.Spent = s.Spent
		}
		return s.Value
	}
	if withMoves {
		a.Moves = map[game.Move]Value{}
		for _, m := range p.Moves() {
			a.Moves[m] = solve(p.Play(m)).Opposite()
		}
	}
	a.Value = solve(p)
	a.Seconds = float64(time.Since(began).Microseconds()) / 1e6
	if a.Value != Unknown {
		a.Line = append(a.Line, o.Line(ctx, p)...)
	}
	return a
}

// Answers solves positions on all workers, and yields the answers in order, as [Map] does.
func Answers(ctx context.Context, options OracleOptions, positions []game.Position, withMoves bool) iter.Seq2[Answer, error] {
	options.Workers = min(parallel.Workers(options.Workers), len(positions)) // idle workers would get a share of the memory
	return Map(ctx, options, parallel.Jobs(slices.Values(positions)), func(ctx context.Context, o *Oracle, p game.Position) Answer {
		return o.Answer(ctx, p, withMoves)
	})
}

// proved returns the positions whose values a holds: its own, and those after its moves.
func (a Answer) proved() (positions []game.Position) {
	if a.Value != Unknown {
		positions = append(positions, a.Position)
	}
	for _, m := range a.Position.Moves() {
		if a.Moves[m] != Unknown {
			positions = append(positions, a.Position.Play(m))
		}
	}
	return positions
}
