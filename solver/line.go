package solver

import (
	"cmp"
	"context"
	"slices"

	"alquerque/game"
)

// BestMove returns the value of p and a move that keeps it. A winner takes the
// shortest proved way to the next capture, and a loser the defence that was
// hardest to beat. The move is zero if the game is over or the value Unknown.
func (pr *Prover) BestMove(ctx context.Context, p game.Position, limits Limits) MoveValue {
	pr.begin(ctx, p, limits)
	value := pr.value(p)
	m, ok := pr.keep(p, value)
	if result, _ := p.Outcome(); !ok && result == game.Unfinished {
		return MoveValue{}
	}
	return MoveValue{m, value}
}

// bestLine returns moves from p, chosen as by BestMove. A won line runs to the
// end of the game, and a drawn one until it repeats a board or enters the tables.
// A line is cut short, or empty, if the limits end first.
func (pr *Prover) bestLine(ctx context.Context, p game.Position, limits Limits) (line []game.Move) {
	pr.begin(ctx, p, limits)
	seen := map[uint64]bool{}
	for value := pr.value(p); ; value = value.Opposite() {
		if value == Draw && len(line) > 0 && (seen[p.Key()] || p.PieceCount() <= pr.tablePieces) {
			return line
		}
		m, ok := pr.keep(p, value)
		if !ok {
			return line
		}
		seen[p.Key()] = true
		line, p = append(line, m), p.Play(m)
	}
}

// keep returns a move that keeps the value, which p must have.
func (pr *Prover) keep(p game.Position, value Value) (game.Move, bool) {
	moves := p.Moves()
	if len(moves) == 0 || value == Unknown {
		return game.Move{}, false
	}
	q := question{p, p.Side().Opponent()}
	if value == Win {
		q.attacker = p.Side()
	}
	var best child
	if value == Loss {
		best = slices.MaxFunc(pr.childrenOf(q), func(a, b child) int {
			return cmp.Or(cmp.Compare(pr.memory.workOn(a.key), pr.memory.workOn(b.key)), cmp.Compare(a.bound, b.bound), compareGains(a, b))
		})
	} else if good := pr.suitable(q); len(good) == 0 {
		return game.Move{}, false
	} else if value == Win {
		best = slices.MinFunc(good, func(a, b child) int {
			return cmp.Or(cmp.Compare(a.boundBefore(), b.boundBefore()), compareGains(b, a), cmp.Compare(a.bound, b.bound))
		})
	} else {
		best = slices.MaxFunc(good, func(a, b child) int { return cmp.Or(cmp.Compare(a.boundBefore(), b.boundBefore()), compareGains(a, b)) })
	}
	return moves[best.move], true
}

// compareGains orders moves by the pieces that they take.
func compareGains(a, b child) int { return cmp.Compare(b.PieceCount(), a.PieceCount()) }

// childrenOf returns all children of q with their status, in a new slice.
func (pr *Prover) childrenOf(q question) []child {
	children := slices.Clone(pr.push(q))
	pr.pop(children)
	for i := range children {
		children[i].status = pr.look(children[i].question, children[i].key)
	}
	return children
}

// suitable returns the children known to give the mover of q its aim, which it
// must be able to reach. If the memory has lost them all, one is proved again.
func (pr *Prover) suitable(q question) []child {
	children := pr.childrenOf(q)
	suits := func(c child) bool { return c.suits(q.attacking()) }
	open := func(c child) bool { return !c.solved() }
	for nodes := int64(firstTurn); !slices.ContainsFunc(children, suits); nodes *= 2 {
		if pr.spent() || !slices.ContainsFunc(children, open) {
			return nil
		}
		for i, c := range children {
			if open(c) && !slices.ContainsFunc(children, suits) {
				children[i].status = pr.takeTurn(c.question, nodes)
			}
		}
	}
	return slices.DeleteFunc(children, func(c child) bool { return !suits(c) })
}
