package testbot

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
)

const (
	maxPly   = 120
	infinity = eval.Win + 1
)

type entry struct {
	key             uint64
	score           eval.Score
	depth           int8
	best            uint8
	atLeast, atMost bool
}

type engine struct {
	bugs           []string
	mate           string
	seeded         bool
	prune, advance eval.Score
	order, seed    uint64
	ownNodes       int64

	table        []entry
	moves        [maxPly + 1][]game.Move
	nodes, limit int64
	best         game.Move
	wasted       uint64
	// random is never seeded again.
	random rng.Source
}

func newEngine(s bot.Spec, _ game.Rules) (bot.Player, error) {
	return &engine{
		bugs: strings.Split(s.Value("bug"), "+"), mate: s.Value("mate"), seeded: s.Value("seeded") == "true",
		prune: eval.Score(s.Number("prune")), advance: eval.Score(s.Number("advance")),
		order: uint64(s.Number("order")), ownNodes: int64(s.Number("nodes")), table: make([]entry, 1<<int(s.Number("hash"))),
	}, nil
}

func (e *engine) has(bug string) bool { return slices.Contains(e.bugs, bug) }

func (e *engine) Close() error { return nil }

func (e *engine) NewGame(_ context.Context, seed uint64) error {
	if !e.has(TableSurvives) {
		clear(e.table)
	}
	if e.seeded {
		e.seed = seed
	}
	return nil
}

func (e *engine) Choose(_ context.Context, turn bot.Turn) (choice bot.Choice, _ error) {
	p := turn.Position
	switch {
	case e.has(Unseeded):
		e.seed = e.random.Uint64()
	case e.has(RareCrash) && rng.Mix(p.Key())%200 == 0:
		panic("index out of range")
	}
	e.nodes, e.limit = 0, math.MaxInt64 // the first iteration always ends
	for depth := 1; depth <= cmp.Or(turn.Limits.Depth, maxPly/2); depth++ {
		score := e.search(p, depth, 0, -infinity, infinity)
		if e.nodes >= e.limit {
			break
		}
		choice = bot.Choice{Move: e.best, Score: e.announced(score), Scored: e.mate != "silent", Depth: depth}
		e.limit = cmp.Or(turn.Limits.Nodes, e.ownNodes)
		if int(eval.Win-max(score, -score)) <= depth {
			break
		}
	}
	choice.Nodes = e.nodes
	if moves := p.Moves(); e.has(Blunders) && rng.Mix(p.Key())%4 == 0 && !choice.Score.Decisive() && p.PieceCount() > 6 ||
		e.has(LateChange) && p.PieceCount() == 7 && p.StepsLeft() == 3 && p.Lead() > 2 {
		choice.Move = moves[len(moves)-1]
	}
	if steps := p.Steps(); e.has(OptionalCaptures) && p.Jumpers() != 0 && p.Lead() <= 0 {
		for step := range steps.All() {
			choice.Move = step.Move()
		}
	}
	return choice, nil
}

// announced returns the score that the engine prints for one that it found.
func (e *engine) announced(score eval.Score) eval.Score {
	if !score.Decisive() {
		return score
	}
	sign, distance, top := eval.Score(cmp.Compare(score, 0)), eval.Win-max(score, -score), eval.Win
	if e.has(SlowWins) {
		distance = 2*maxPly - distance
	}
	switch e.mate {
	case "moves":
		distance = (distance + 1) / 2
	case "cp":
		top = 10_000
	case "flat":
		distance = 0
	}
	switch {
	case e.has(DistanceTooLong):
		distance++
	case e.has(DistanceTooShort):
		distance--
	}
	return sign * (top - distance)
}

func (e *engine) search(p game.Position, depth, ply int, alpha, beta eval.Score) eval.Score {
	e.nodes++
	if e.has(SlowLoop) {
		for range 100 {
			e.wasted = rng.Mix(e.wasted + 1)
		}
	}
	switch {
	case !p.CanMove():
		return -eval.Win + e.delay(ply)
	case p.StepsLeft() <= 0 || e.nodes >= e.limit:
		return 0
	case depth <= 0 && p.Jumpers() == 0 || ply == maxPly:
		return e.evaluate(p)
	}
	key := rng.Derive(p.Key(), uint64(p.Quiet()))
	if e.has(KeyWithoutQuiet) {
		key = rng.Derive(p.Key(), 0)
	}
	slot, first := &e.table[key&uint64(len(e.table)-1)], 0
	moves := e.ordered(p, ply)
	if slot.key == key {
		score := e.shifted(slot.score, -ply)
		if ply > 0 && int(slot.depth) >= depth && (slot.atLeast && score >= beta || slot.atMost && score <= alpha || slot.atLeast && slot.atMost) {
			return score
		}
		first = int(slot.best) % len(moves)
	}
	best, chosen := -infinity, first
	for turn := range moves {
		// A quiet move is skipped once the mover is far behind, even if all that were tried lose.
		if e.prune > 0 && ply > 0 && turn > 2 && depth <= 2 && p.Jumpers() == 0 && e.evaluate(p)+e.prune < 0 {
			break
		}
		i := (first + turn) % len(moves)
		if score := -e.search(p.Play(moves[i]), depth-min(1, len(moves)-1), ply+1, -beta, -max(alpha, best)); score > best {
			best, chosen = score, i
		}
		if best >= beta {
			break
		}
	}
	if e.nodes < e.limit {
		*slot = entry{key, e.shifted(best, ply), int8(max(depth, 0)), uint8(chosen), best > alpha, best < beta}
	}
	if ply == 0 {
		e.best = moves[chosen]
	}
	return best
}

// delay returns what a win loses by coming so many plies later.
func (e *engine) delay(ply int) eval.Score {
	if e.has(SlowWins) {
		return eval.Score(2*maxPly - ply)
	}
	return eval.Score(ply)
}

// shifted counts a win's distance from a position so many plies further on.
func (e *engine) shifted(score eval.Score, plies int) eval.Score {
	if !score.Decisive() || e.has(TableWithoutPly) {
		return score
	}
	return score + eval.Score(cmp.Compare(score, 0))*(e.delay(plies)-e.delay(0))
}

func (e *engine) ordered(p game.Position, ply int) []game.Move {
	moves := p.AppendMoves(e.moves[ply][:0])
	e.moves[ply] = moves
	if e.order%2 == 1 {
		slices.Reverse(moves)
	}
	if salt := e.seed + e.order/2; ply == 0 && salt != 0 {
		slices.SortFunc(moves, func(a, b game.Move) int {
			return cmp.Compare(rng.Derive(salt, p.Play(a).Key()), rng.Derive(salt, p.Play(b).Key()))
		})
	}
	return moves
}

func (e *engine) evaluate(p game.Position) eval.Score {
	black, white := p.Pieces(game.Black), p.Pieces(game.White).Flip()
	score := eval.Piece * eval.Score(black.Count()-white.Count())
	for rank := 1; rank < game.Size; rank++ {
		score += e.advance * eval.Score(rank*((black&game.Rank(rank)).Count()-(white&game.Rank(rank)).Count()))
	}
	if e.has(OneColour) {
		score += 3 * eval.Score((black & game.Crossings).Count())
	}
	if p.Side() == game.White {
		return -score
	}
	return score
}
