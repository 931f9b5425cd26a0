package compare

import (
	"slices"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/scatter"
	"alquerque/solver"
)

// truth knows the values of small positions, and how long their wins take. Only
// value and defence are safe for concurrent use.
type truth struct {
	tables *solver.Tables
	// lengths holds what is known of the plies to the end.
	lengths map[game.Position]lengthBounds
}

// lengthBounds says that a win takes more than over plies, and at most within unless that is zero.
type lengthBounds struct{ over, within int8 }

const (
	// mostPieces is in the default tables, so larger ones change no question.
	mostPieces = 6
	// Wins of up to longestAsked plies are asked about, and claims of up to longestChecked are measured.
	longestAsked   = 12
	longestChecked = 17
)

func (t *truth) value(p game.Position) solver.Value {
	if !p.CanMove() {
		return solver.Loss
	}
	value, _ := t.tables.Probe(p)
	return value
}

// endsWithin reports whether p is won or lost within some plies, with the winner hurrying and the loser delaying.
func (t *truth) endsWithin(p game.Position, plies int) bool {
	if !p.CanMove() {
		return plies >= 0
	}
	value, steps := t.tables.Probe(p)
	if value == solver.Draw || steps > plies {
		return false
	}
	key := p
	if plies <= p.StepsLeft() {
		key = p.WithQuiet(0) // the limit is out of reach
	}
	known := t.lengths[key]
	if plies <= int(known.over) || known.within > 0 && plies >= int(known.within) {
		return plies > int(known.over)
	}
	var scratch [32]game.Move
	ends := value == solver.Loss
	for _, m := range p.AppendMoves(scratch[:0]) {
		if next := p.Play(m); t.value(next) == value.Opposite() && t.endsWithin(next, plies-1) != ends {
			ends = !ends
			break
		}
	}
	if ends {
		known.within = int8(plies)
	} else {
		known.over = int8(plies)
	}
	const mostKept = 1 << 19
	if t.lengths == nil || len(t.lengths) >= mostKept {
		t.lengths = map[game.Position]lengthBounds{}
	}
	t.lengths[key] = known
	return ends
}

// length returns the plies in which p is won or lost, or zero if that takes more than most.
func (t *truth) length(p game.Position, most int) int {
	for plies := 1; plies <= most; plies++ {
		if t.endsWithin(p, plies) {
			return plies
		}
	}
	return 0
}

// defence returns a move that keeps the value of p, and puts off the next capture as long as it can.
func (t *truth) defence(p game.Position) (best game.Move) {
	value, longest := t.value(p), -1
	for _, m := range p.Moves() {
		if _, steps := t.tables.Probe(p.Play(m)); t.value(p.Play(m)) == value.Opposite() && steps > longest {
			best, longest = m, steps
		}
	}
	return best
}

// twoPliesOn returns p after each side's best move, if it is won or lost in so many plies, which are more than two.
func (t *truth) twoPliesOn(p game.Position, plies int) game.Position {
	for _, left := range [2]int{plies - 1, plies - 2} {
		moves := p.Moves()
		p = p.Play(moves[slices.IndexFunc(moves, func(m game.Move) bool {
			return t.value(p.Play(m)) == t.value(p).Opposite() && t.length(p.Play(m), left) == left
		})])
	}
	return p
}

// shortWin returns a random position that one side wins in about so many plies, and the
// quiet steps that this needs. It looks for one that needs at least leastSteps.
func (t *truth) shortWin(random *rng.Source, rules game.Rules, plies, leastSteps int) (p game.Position, steps int) {
	const patience = 1000 // small tables or a low quiet limit may have no such position
	for try := 0; ; try++ {
		p = scatter.Endgame(random, rules, 2+random.IntN(min(mostPieces, t.tables.Pieces())-1))
		_, steps = t.tables.Probe(p)
		if steps > 0 && try > patience || steps >= leastSteps && !t.endsWithin(p, plies-2) && t.endsWithin(p, plies) {
			return p, steps
		}
	}
}
