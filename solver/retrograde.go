package solver

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"alquerque/game"
	"alquerque/internal/parallel"
)

// A capture leads to a smaller table and a forward step to a more advanced
// slice, so only sideways steps can cycle. They go to and fro between a slice
// and its colour swap. Such pairs are solved one by one, the most advanced
// first, and each is small enough to stay in the processor's cache.

// slicePair names a slice by its profiles, and with it its colour swap.
type slicePair struct{ mover, other profile }

func (p slicePair) swapped() slicePair { return slicePair{p.other.flipped(), p.mover.flipped()} }

// stagesOf groups the slice pairs of m's file by advance. Those of one stage do
// not depend on each other.
func stagesOf(m material) [][]slicePair {
	stages, l := make([][]slicePair, 4*(m.mover+m.other)+1), m.layout()
	for _, mover := range profiles[m.mover] {
		for _, other := range profiles[m.other] {
			pair := slicePair{mover, other}
			listedAsSwap := m.mover == m.other && pair.swapped().mover.code() < mover.code()
			if l.sliceOf(mover, other).size > 0 && !listedAsSwap {
				stage := len(stages) - 1 - mover.advance() - other.flipped().advance()
				stages[stage] = append(stages[stage], pair)
			}
		}
	}
	return stages
}

// solveFile fills the tables of m, which are installed in set and hold zeros.
// It calls solved from its own goroutine with the entries finished since the last call.
func solveFile(ctx context.Context, set *tableSet, m material, rules game.Rules, workers int, solved func(entries int64)) error {
	idle := make(chan *sliceSolver, parallel.Workers(workers))
	for range cap(idle) {
		idle <- newSliceSolver(set, m, rules)
	}
	for _, stage := range stagesOf(m) {
		var entries atomic.Int64
		failures := make([]error, len(stage))
		parallel.Each(workers, len(stage), func(i int) {
			if ctx.Err() == nil {
				s := <-idle
				failures[i] = s.solve(stage[i])
				entries.Add(int64(len(s.scores)))
				idle <- s
			}
		})
		if err := cmp.Or(ctx.Err(), cmp.Or(failures...)); err != nil {
			return err
		}
		solved(entries.Load())
	}
	return nil
}

// sliceSolver is one worker's scratch space.
type sliceSolver struct {
	set        *tableSet
	material   material
	rules      game.Rules
	beforeStep [256]score

	scores   []byte // the pair's two slices, end to end
	open     []openPosition
	sideways []uint32 // where the open positions' sideways steps lead, in scores
	moves    []game.Move
}

// openPosition is one whose score depends on others of its slice pair.
type openPosition struct {
	index uint32
	steps uint8 // how many sideways steps it has
	exit  score // the least score that a forward step leaves the opponent
}

func newSliceSolver(set *tableSet, m material, rules game.Rules) *sliceSolver {
	s := &sliceSolver{set: set, material: m, rules: rules}
	for i := range s.beforeStep {
		s.beforeStep[i] = score(i).beforeStep(rules.Limit())
	}
	return s
}

func (s *sliceSolver) solve(pair slicePair) error {
	swap := pair.swapped()
	here, there := &s.set[s.material.mover][s.material.other], &s.set[s.material.other][s.material.mover]
	first, second := here.sliceOf(pair.mover, pair.other), there.sliceOf(swap.mover, swap.other)
	secondAt := first.size
	if first == second {
		secondAt = 0
	}
	s.scores = append(s.scores[:0], make([]byte, secondAt+second.size)...)
	s.open, s.sideways = s.open[:0], s.sideways[:0]
	s.seed(pair, first, 0, second, secondAt)
	if first != second {
		s.seed(swap, second, secondAt, first, 0)
	}
	for s.relax() {
	}
	copy(here.scores[first.start:], s.scores[:first.size])
	copy(there.scores[second.start:], s.scores[secondAt:])
	return s.checkRange()
}

// seed scores the positions of a slice that have no sideways step, and lists the others as open.
func (s *sliceSolver) seed(pair slicePair, own *slice, ownAt uint32, next *slice, nextAt uint32) {
	own.each(pair.mover, pair.other, func(index uint32, mover, other game.Points) {
		p := s.rules.Position(mover, other, game.Black, 0)
		s.moves = p.AppendMoves(s.moves[:0])
		switch {
		case len(s.moves) == 0:
			s.store(ownAt+index, blocked)
		case s.moves[0].IsCapture():
			s.store(ownAt+index, s.bestCapture(p))
		default:
			s.seedSteps(p, ownAt+index, next, nextAt)
		}
	})
}

func (s *sliceSolver) store(index uint32, value score) { s.scores[index] = byte(value) }

func (s *sliceSolver) bestCapture(p game.Position) score {
	best := lossByCapture
	for _, m := range s.moves {
		switch reply := s.set.scoreOf(p.Play(m)); {
		case reply < 0:
			return winByCapture
		case reply == 0:
			best = 0
		}
	}
	return best
}

func (s *sliceSolver) seedSteps(p game.Position, index uint32, next *slice, nextAt uint32) {
	open, waiting := openPosition{index: index, exit: -blocked}, p.Other().Flip()
	for _, m := range s.moves {
		moved := p.Play(m).Other().Flip()
		if m.To() <= m.From()+1 {
			s.sideways = append(s.sideways, nextAt+next.index(waiting, moved))
			open.steps++
		} else {
			open.exit = min(open.exit, s.set.score(waiting, moved))
		}
	}
	if open.steps == 0 {
		s.store(index, s.beforeStep[byte(open.exit)])
	} else {
		s.open = append(s.open, open)
	}
}

// relax scores every open position from its successors, and reports whether any
// changed. All start as draws, and wins and losses only appear and get shorter,
// so the passes end at the exact distances.
func (s *sliceSolver) relax() (changed bool) {
	scores, sideways := s.scores, s.sideways
	var difference byte
	for _, open := range s.open {
		least := open.exit
		for _, next := range sideways[:open.steps] {
			least = min(least, score(scores[next]))
		}
		sideways = sideways[open.steps:]
		now := byte(s.beforeStep[byte(least)])
		difference |= now ^ scores[open.index]
		scores[open.index] = now
	}
	return difference != 0
}

// checkRange refuses a distance so long that the next one could not be stored.
func (s *sliceSolver) checkRange() error {
	if s.rules.Limit() <= mostSteps {
		return nil
	}
	for _, entry := range s.scores {
		if _, steps := score(entry).valueWith(mostSteps); steps == mostSteps {
			return fmt.Errorf("some %v wins need %d steps, the most that a table holds: use a quiet limit of at most %[2]d", s.material, mostSteps)
		}
	}
	return nil
}
