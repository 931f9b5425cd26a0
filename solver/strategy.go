package solver

import (
	"slices"

	"alquerque/game"
)

// strategy holds, by the key of the canonical position, every board that can arise
// while a winner follows it. Boards in the tables are left out.
type strategy map[uint64]plan

// plan is a win or a loss, and what to play.
type plan struct {
	value Value
	steps uint8  // it holds with at least so many steps left
	move  uint16 // the place among the canonical position's moves
}

func (s strategy) planFor(p game.Position) plan {
	if found := s[p.Canonical().Key()]; p.StepsLeft() >= int(found.steps) {
		return found
	}
	return plan{}
}

// moveIn returns the plan's move as it is played in p, which may be a mirror image or a colour swap.
func (pl plan) moveIn(p game.Position) game.Move {
	canonical, moves := p.Canonical(), p.Moves()
	next := canonical.Play(canonical.Moves()[pl.move]).Canonical()
	return moves[slices.IndexFunc(moves, func(m game.Move) bool { return p.Play(m).Canonical() == next })]
}

// planner supplies a strategy's plans: the prover when a book is made, and the file
// when it is read. Both are asked in the same order, so a file names no board.
type planner interface {
	// steps returns how few steps left are enough for p to have the value, or zero if it cannot tell.
	steps(p game.Position, value Value) int
	// move returns a place among the moves of p, which has just those steps left.
	move(p game.Position, value Value, moves []game.Move) int
}

// fill adds the strategy that wins the start of a book, for one side or the other.
func (s strategy) fill(b *Book, source planner) {
	value := b.openingValue(b.start)
	if value == Draw {
		return
	}
	type pending struct {
		game.Position
		value Value
	}
	var queue []pending
	require := func(p game.Position, value Value) {
		if p.PieceCount() <= b.tablePieces || s.planFor(p).value != Unknown || !p.CanMove() {
			return
		}
		p = p.Canonical()
		steps := source.steps(p, value)
		if steps == 0 {
			return
		}
		s[p.Key()] = plan{value: value, steps: uint8(steps)}
		queue = append(queue, pending{p.WithQuiet(p.Rules().Limit() - steps), value})
	}
	var moves []game.Move
	for require(b.start, value); len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		moves = p.AppendMoves(moves[:0])
		chosen := 0
		if len(moves) > 1 {
			chosen = source.move(p.Position, p.value, moves)
		}
		// A board that is waiting again, with fewer steps, gets its move then.
		if chosen > 0 && int(s[p.Key()].steps) == p.StepsLeft() {
			s[p.Key()] = plan{p.value, uint8(p.StepsLeft()), uint16(chosen)}
		}
		for i, m := range moves {
			if i == chosen || p.value == Loss {
				require(p.Play(m), p.value.Opposite())
			}
		}
	}
}
