package solver

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync"

	"alquerque/game"
)

// Book holds proved values from the start of the standard game: every position
// within some plies of it, and Black's winning strategy against every defence as far as
// the endgame tables. It is safe for concurrent use. It knows no position under
// another quiet limit, and a nil *Book knows none at all.
type Book struct {
	bookHeader
	opening  map[uint64]knowledge
	strategy func() strategy // unpacked on first use, since it is large
}

// OpeningBook returns the book that ships with this package, or nil in a program
// built with the tag nobook.
func OpeningBook() *Book { return shippedBook() }

var shippedBook = sync.OnceValue(func() *Book {
	book, _ := parseBook(bookFile) // a test checks the file, which is empty under the tag
	return book
})

// Plies returns how far from the start b holds every position.
func (b *Book) Plies() int {
	if b == nil {
		return 0
	}
	return b.plies
}

// TablePieces returns the size of the tables in which b's strategy ends.
func (b *Book) TablePieces() int {
	if b == nil {
		return 0
	}
	return b.tablePieces
}

func (b *Book) serves(p game.Position) bool { return b != nil && p.Rules() == b.start.Rules() }

// Value returns the value of p for the side to move, or Unknown.
func (b *Book) Value(p game.Position) Value {
	if !b.serves(p) {
		return Unknown
	}
	if value := b.openingValue(p); value != Unknown {
		return value
	}
	return b.planFor(p).value
}

func (b *Book) openingValue(p game.Position) Value {
	return b.opening[p.Canonical().Key()].valueWith(p.StepsLeft())
}

func (b *Book) planFor(p game.Position) plan {
	if p.PieceCount() <= b.tablePieces {
		return plan{}
	}
	return b.strategy().planFor(p)
}

// Moves returns what each legal move is worth to its player, in the order of p.Moves.
func (b *Book) Moves(p game.Position) (values []MoveValue) {
	for _, m := range p.Moves() {
		values = append(values, MoveValue{m, b.Value(p.Play(m)).Opposite()})
	}
	return values
}

// BestMove returns the value of p and a move that keeps it, or zero if b has no
// such move. A winner follows the strategy, and a loser takes the defence that was
// hardest to beat. Outside the strategy, the move is the best by material.
func (b *Book) BestMove(p game.Position) MoveValue {
	value := b.Value(p)
	if value == Unknown {
		return MoveValue{}
	}
	if plan := b.planFor(p); plan.value != Unknown {
		return MoveValue{plan.moveIn(p), value}
	}
	right := slices.DeleteFunc(b.Moves(p), func(m MoveValue) bool { return m.Value != value })
	if len(right) == 0 {
		return MoveValue{}
	}
	var estimator Prover
	forOpponent := func(m MoveValue) outlook {
		return estimator.settle(question{p.Play(m.Move), p.Side()}, -decided, decided)
	}
	return slices.MinFunc(right, func(a, b MoveValue) int { return cmp.Compare(forOpponent(a), forOpponent(b)) })
}

// line returns best moves from p for as long as b has them. [Oracle.Line] goes on
// from there to the end of the game.
func (b *Book) line(p game.Position) (line []game.Move) {
	for best := b.BestMove(p); best.Value != Unknown; best = b.BestMove(p) {
		line, p = append(line, best.Move), p.Play(best.Move)
	}
	return line
}

// Positions yields positions from whose values all others in b follow, by symmetry
// or with another quiet count. The order is fixed, and starts with the opening.
func (b *Book) Positions() iter.Seq[game.Position] {
	return func(yield func(game.Position) bool) {
		if b == nil {
			return
		}
		opening, _ := positionsWithin(b.start, b.plies)
		for _, p := range opening {
			if !yield(p) {
				return
			}
		}
		rules, plans := b.start.Rules(), b.strategy()
		for _, key := range slices.Sorted(maps.Keys(plans)) {
			if !yield(rules.Position(game.Points(uint32(key)), game.Points(key>>32), game.Black, rules.Limit()-int(plans[key].steps))) {
				return
			}
		}
	}
}

// positionsWithin lists the canonical positions within some plies of start, the
// nearest first. Those from the index rim on take all the plies to reach.
func positionsWithin(start game.Position, plies int) (list []game.Position, rim int) {
	list = []game.Position{start.Canonical()}
	seen := map[game.Position]bool{list[0]: true}
	for range plies {
		last := list[rim:]
		rim = len(list)
		for _, p := range last {
			for _, m := range p.Moves() {
				if next := p.Play(m).Canonical(); !seen[next] {
					seen[next], list = true, append(list, next)
				}
			}
		}
	}
	return list, rim
}
