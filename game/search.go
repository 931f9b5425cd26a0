package game

import (
	"iter"
	"math/bits"
)

// This file lets a search play most moves without making a list of them.

// Step is a quiet step in one byte: 32 times the number of its direction, plus the
// point where it ends. [Position.AppendMoves] lists steps in this order.
type Step uint8

// stepDirections numbers the directions: Black's three forward, White's three, and the two sideways.
var stepDirections = [8]int8{alongFile, alongRising, alongFalling, -alongFile, -alongRising, -alongFalling, alongRank, -alongRank}

// stepEnds holds both points of each step.
var stepEnds = func() (table [256]Points) {
	for s := range table {
		m := Step(s).Move()
		table[s] = m.from.Set() | m.to.Set()
	}
	return table
}()

// To returns the point where s ends.
func (s Step) To() Point { return Point(s & 31) }

// Move returns s as a move.
func (s Step) Move() Move { return Move{from: s.To() - Point(stepDirections[s>>5]), to: s.To()} }

// MaxSteps bounds the steps of a position: the board has fewer lines between neighbours.
const MaxSteps = 64

// Steps is a set of steps.
type Steps [4]uint64

// Steps returns the mover's quiet steps. They are legal if it has no capture and the game goes on.
func (p Position) Steps() Steps {
	walkers, empty := p.walkers(), p.Empty()
	sideways := uint64(pairOf(walkers<<alongRank&empty, walkers>>alongRank&empty))
	slanting := walkers & Crossings
	if p.Side() == Black {
		return Steps{uint64(pairOf(walkers<<alongFile&empty, slanting<<alongRising&empty)), uint64(slanting << alongFalling & empty), 0, sideways}
	}
	return Steps{0, uint64(walkers>>alongFile&empty) << 32, uint64(pairOf(slanting>>alongRising&empty, slanting>>alongFalling&empty)), sideways}
}

// Count returns the number of steps in s.
func (s *Steps) Count() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// Has reports whether s holds a step.
func (s *Steps) Has(step Step) bool { return s[step>>6]>>(step&63)&1 != 0 }

// Remove takes a step out of s.
func (s *Steps) Remove(step Step) { s[step>>6] &^= 1 << (step & 63) }

// All yields the steps in order.
func (s *Steps) All() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for i := range s {
			for rest := s[i]; rest != 0; rest &= rest - 1 {
				if !yield(Step(i<<6 + bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}

// PlayStep is Play for a legal step.
func (p Position) PlayStep(s Step) Position {
	return Position{(p.pieces ^ pair(stepEnds[s])).swapped(), (p.state + 1<<quietShift) ^ sideBit}
}

// PlayAnyCapture plays one of the mover's captures, and tells where the piece ends and
// whether there was no other. It must be given p.Jumpers(), which must not be empty.
func (p Position) PlayAnyCapture(jumpers Points) (next Position, end Point, only bool) {
	origin, enemies := jumpers&-jumpers, p.Other()
	end, others := jumpers.First(), jumpers^origin
	gaps := gapsOf(p.Empty() | origin)
	for victims := gaps.victims(end, enemies); victims != 0; victims = gaps.victims(end, enemies) {
		victim := victims & -victims
		end, enemies, others = beyond(end, victim.First()), enemies^victim, others|(victims^victim)
	}
	return Position{pairOf(enemies, p.Mover()^origin^end.Set()), p.state&^quietBits ^ sideBit}, end, others == 0
}

// PlayOnlyCaptures plays on for as long as the mover has exactly one capture. It
// returns the position reached, and whether the mover there has a choice of captures.
func (p Position) PlayOnlyCaptures() (end Position, choice bool) {
	for p.StepsLeft() > 0 {
		jumpers := p.Jumpers()
		if jumpers == 0 || jumpers.several() {
			return p, jumpers != 0
		}
		next, _, only := p.PlayAnyCapture(jumpers)
		if !only {
			return p, true
		}
		p = next
	}
	return p, false
}
