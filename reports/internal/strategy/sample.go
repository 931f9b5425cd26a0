package strategy

import (
	"cmp"
	"math"
	"slices"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/reports/internal/tally"
)

// sample keeps the items with the lowest hashes, one for each hash. That is a
// random sample whose every prefix is one too, and it needs no seed.
type sample[T any] struct {
	size    int
	ceiling uint64
	offered int
	// repeats says that an item may be offered many times.
	repeats bool
	entries []entry[T]
}

type entry[T any] struct {
	hash uint64
	unit tally.Unit
	item T
}

// wants counts an item, and reports whether to add it.
func (s *sample[T]) wants(hash uint64) bool {
	s.offered++
	return hash < s.ceiling
}

func (s *sample[T]) add(hash uint64, unit tally.Unit, item T) {
	s.entries = append(s.entries, entry[T]{hash, unit, item})
	if len(s.entries) >= 2*s.size {
		s.trim()
	}
}

// trim sorts the entries by hash, and drops repeats and the excess.
func (s *sample[T]) trim() {
	slices.SortStableFunc(s.entries, func(a, b entry[T]) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.unit.Serial, b.unit.Serial))
	})
	s.entries = slices.CompactFunc(s.entries, func(a, b entry[T]) bool { return a.hash == b.hash })
	if len(s.entries) > s.size {
		s.ceiling, s.entries = s.entries[s.size].hash, s.entries[:s.size]
	}
}

// population returns the number of distinct items offered to a trimmed sample.
// Once some have been dropped, repeats go unnoticed, and it is an estimate.
func (s *sample[T]) population() int {
	switch {
	case s.ceiling == math.MaxUint64:
		return len(s.entries)
	case s.repeats:
		return min(s.offered, int(float64(s.size)*math.MaxUint64/float64(s.ceiling)))
	}
	return s.offered
}

// stratum separates what the tables answer in full from what needs proofs. The
// two are sampled at very different rates, so they are never averaged together.
type stratum int

const (
	inTables stratum = iota
	beyondTables
)

// Strata holds a figure for the endgames in the tables, and one for positions
// with more pieces.
type Strata[T any] struct {
	Tables T `json:"in_tables"`
	Beyond T `json:"beyond_tables"`
}

func (s *Strata[T]) of(which stratum) *T {
	if which == inTables {
		return &s.Tables
	}
	return &s.Beyond
}

var strata = [...]stratum{inTables, beyondTables}

// reach is the number of pieces that the tables cover.
type reach int

func (r reach) stratum(p game.Position) stratum {
	if p.PieceCount() <= int(r) {
		return inTables
	}
	return beyondTables
}

// furthest is the most pieces with which every move of a position is valued.
func (r reach) furthest() int { return int(r) + 4 }

// study is a sample for each stratum.
type study[T any] [len(strata)]sample[T]

func newSample[T any](size int) sample[T] { return sample[T]{size: size, ceiling: math.MaxUint64} }

func newStudy[T any](size int) study[T] {
	return study[T]{newSample[T](size), newSample[T](size / 2)}
}

// choice is a position and the move that was played there.
type choice struct {
	position game.Position
	played   game.Move
}

func newChoiceStudy(size int) study[choice] {
	s := newStudy[choice](size)
	s[inTables].repeats, s[beyondTables].repeats = true, true
	return s
}

// offerChoice samples distinct positions; mirror images and colour swaps are the same.
func offerChoice(s *study[choice], r *record, ply int, tables reach) {
	p := r.positions[ply]
	if p.PieceCount() > tables.furthest() {
		return
	}
	if into, hash := &s[tables.stratum(p)], rng.Mix(p.Canonical().Key()); into.wants(hash) {
		into.add(hash, r.unit, choice{p, r.Moves[ply]})
	}
}
