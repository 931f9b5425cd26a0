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

// PlayOnlyCapture plays the mover's capture if it has just one, and tells where the
// piece ends. It must be given p.Jumpers(), which must not be empty.
func (p Position) PlayOnlyCapture(jumpers Points) (next Position, end Point, only bool) {
	if jumpers.several() {
		return p, 0, false
	}
	end, enemies := jumpers.First(), p.Other()
	gaps := gapsOf(p.Empty() | jumpers)
	for victims := gaps.victims(end, enemies); victims != 0; victims = gaps.victims(end, enemies) {
		if victims.several() {
			return p, 0, false
		}
		end, enemies = beyond(end, victims.First()), enemies^victims
	}
	return Position{pairOf(enemies, p.Mover()^jumpers^end.Set()), p.state&^quietBits ^ sideBit}, end, true
}

// PlayOnlyCaptures plays on for as long as the mover has exactly one capture. It
// returns the position reached, and whether the mover there has a choice of captures.
func (p Position) PlayOnlyCaptures() (end Position, choice bool) {
	for p.StepsLeft() > 0 {
		jumpers, only := p.Jumpers(), false
		if jumpers == 0 {
			break
		}
		if p, _, only = p.PlayOnlyCapture(jumpers); !only {
			return p, true
		}
	}
	return p, false
}
