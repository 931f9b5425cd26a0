package model

import (
	"slices"
	"sync"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/check/internal/questions"
)

// Style is a way to search and evaluate. Any style is correct; only a bug is not.
type Style struct {
	Depth int
	// SeesLeafEndings looks for the end of the game at the horizon too.
	SeesLeafEndings, Quiescence bool
	// Deepens searches ever deeper, and stops at the first win.
	Deepens bool
	// AnyWin does not prefer a quicker win.
	AnyWin bool
	// The weights are in hundredths of a piece. Enemy is the worth of an enemy piece.
	Own, Enemy, Advance, Mobility, Noise, Squares int
	// Draw is the worth of a draw to the bot, and Hop a bonus for each piece that its move takes.
	Draw, Hop int
	// Trained evaluates with the shipped weights, with their features alone, or as if no step had been made.
	Trained, NoNetwork, IgnoresCount bool
	// Extends counts no ply for an only move, and Reduces counts two for a step after the third.
	Extends, Reduces bool
	// Blunders is the share of moves played at random.
	Blunders float64
	Seed     uint64
}

const won = 1_000_000

// Material returns a plain search that only counts pieces.
func Material(depth int) Style { return Style{Depth: depth, Own: 100, Enemy: 100} }

// With returns a changed copy of s.
func (s Style) With(change func(*Style)) Style {
	change(&s)
	return s
}

type search struct {
	*Style
	me game.Side
}

// lists holds the moves of each ply. Only one search runs at a time.
var lists [40][]move

// choose returns a move and its score. A move that needed no search gets the evaluation.
func (s Style) choose(b board, choices []move, random *rng.Source) (m move, score int) {
	if len(choices) > 1 && random.Float64() >= s.Blunders {
		choices, score = s.best(b, choices)
	} else {
		score = (&search{Style: &s, me: b.side}).evaluate(b)
	}
	if b.has(ScoresForBlack) && b.side == game.White || b.has(ScoresForWhite) && b.side == game.Black {
		score = -score
	}
	// Half of all styles play the first of equal moves.
	return choices[random.IntN(len(choices))*int(s.Seed%2)], score
}

// best returns the choices that the bot likes most, and their score.
func (s Style) best(b board, choices []move) (best []move, top int) {
	engine, depth := search{Style: &s, me: b.side}, s.Depth
	if s.Deepens {
		depth = 1
	}
	for ; depth <= s.Depth && top < won/2; depth++ {
		top, best = -2*won, nil
		for _, m := range choices {
			bonus := s.Hop * m.taken.Count()
			score := bonus - engine.value(b.play(m), depth-1, 1, -3*won, bonus-top+1)
			if score > top {
				top, best = score, nil
			}
			if score == top {
				best = append(best, m)
			}
		}
	}
	return best, top
}

func (s *search) value(b board, depth, ply, alpha, beta int) int {
	if depth <= 0 && !s.SeesLeafEndings && !s.Quiescence || ply == len(lists) {
		return s.evaluate(b)
	}
	lists[ply] = b.moves(lists[ply][:0])
	moves := lists[ply]
	if score, over := s.ending(b, len(moves) > 0, ply); over && (depth > 0 || s.SeesLeafEndings || len(moves) > 0 && moves[0].hops) {
		return score
	}
	if depth <= 0 && (!s.Quiescence || len(moves) == 0 || !moves[0].hops) {
		return s.evaluate(b)
	}
	for i, m := range moves {
		left := depth - 1
		if s.Extends && len(moves) == 1 && ply < 8 {
			left++
		} else if s.Reduces && i >= 3 && !m.hops {
			left--
		}
		if alpha = max(alpha, -s.value(b.play(m), left, ply+1, -beta, -alpha)); alpha >= beta {
			break
		}
	}
	return alpha
}

func (s *search) ending(b board, canMove bool, ply int) (score int, over bool) {
	lost, draw := -won+1000*ply, s.Draw
	atLimit := b.quiet >= b.limit || b.has(SearchLimit39) && b.quiet >= 39 || b.has(SearchLimit20) && b.quiet >= 20
	if s.AnyWin {
		lost = -won
	}
	if b.side != s.me {
		draw = -draw
	}
	switch {
	case canMove && !atLimit:
		return 0, false
	case canMove && b.has(DrawEvaluated), !canMove && b.own() != 0 && b.has(BlockedEvaluated):
		return s.evaluate(b), true
	case canMove && b.has(LimitLoses):
		return lost, true
	case canMove && b.has(LimitWins):
		return -lost, true
	case canMove, b.has(NoMovesDraws), b.has(LimitBeforeBlock) && atLimit,
		b.has(NoPiecesDraws) && b.own() == 0, b.has(BlockedDraws) && b.own() != 0:
		return draw, true
	}
	return lost, true
}

var featuresOnly = sync.OnceValue(func() *eval.Weights { return eval.Default().WithNetwork(nil) })

// evaluate scores a board for its mover.
func (s *search) evaluate(b board) int {
	p := game.Rules{}.Position(b.pieces[game.Black], b.pieces[game.White], b.side, min(b.quiet, game.DefaultQuietLimit))
	if s.Trained {
		weights := eval.Default()
		if s.NoNetwork {
			weights = featuresOnly()
		}
		if s.IgnoresCount {
			p = p.WithQuiet(0)
		}
		return int(weights.Evaluate(p))
	}
	score := s.Own*b.pieces[s.me].Count() - s.Enemy*b.pieces[s.me.Opponent()].Count() +
		s.placing(b, s.me) - s.placing(b, s.me.Opponent())
	if s.Noise > 0 {
		score += int(rng.Mix(p.Key()^s.Seed)%uint64(2*s.Noise)) - s.Noise
	}
	if b.side != s.me {
		return -score
	}
	return score
}

func (s *search) placing(b board, side game.Side) (score int) {
	if b.side = side; s.Mobility != 0 {
		var scratch [16]move
		score = s.Mobility * len(b.moves(scratch[:0]))
	}
	if s.Advance == 0 && s.Squares == 0 {
		return score
	}
	own := b.own()
	if side == game.White {
		own = own.Flip()
	}
	for at := range own.All() {
		score += s.Advance*at.Rank() + int(rng.Mix(s.Seed+uint64(at))%uint64(2*s.Squares+1)) - s.Squares
	}
	return score
}

// MissRate is the chance that a bot which breaks ties at random gives no legal move, or no right one.
func (s Style) MissRate(q questions.Question, with Bug) float64 {
	b, choices := follow(q, Bugs{with}, false)
	if len(choices) == 0 {
		return 1
	}
	best, _ := s.best(b, choices)
	missed := 0
	for _, m := range best {
		if legal, ok := b.asLegal(m, q.Position); !ok || q.Right != nil && !slices.Contains(q.Right, legal) {
			missed++
		}
	}
	return float64(missed) / float64(len(best))
}

// RandomStyle returns a correct bot, most often a weak or odd one.
func RandomStyle(seed uint64) Style {
	random := rng.Source(seed)
	pick := func(values ...int) int { return values[random.IntN(len(values))] }
	s := Style{
		Depth: pick(1, 1, 2, 2, 2, 3, 3, 4), SeesLeafEndings: pick(0, 1) == 1, Quiescence: pick(0, 1) == 1, AnyWin: pick(0, 1) == 1,
		Own: pick(100, 100, 100, 100, -100, 0, 30), Advance: pick(0, 0, 0, 10, -10, 60), Mobility: pick(0, 0, 0, 5, 50),
		Noise: pick(0, 0, 0, 5, 60, 300), Squares: pick(0, 0, 0, 20, 100),
		Draw: pick(0, 0, 0, 50, -50, 500, -500), Hop: pick(0, 0, 0, 300), Trained: pick(0, 0, 0, 0, 0, 0, 1, 1) == 1, Seed: seed,
	}
	s.Enemy = s.Own * pick(1, 1, 1, 4)
	s.NoNetwork, s.IgnoresCount = pick(0, 0, 1) == 1, pick(0, 1) == 1
	s.Extends, s.Reduces = pick(0, 0, 1) == 1, pick(0, 0, 0, 1) == 1
	return s
}

// Ordinary are the searches that must get every question of a trial right, and
// that its tests must catch if they have the bug.
var Ordinary = []Style{
	Material(4),
	Material(3).With(func(s *Style) { s.SeesLeafEndings = true }),
	Material(5).With(func(s *Style) { s.Advance = 8 }),
	Material(4).With(func(s *Style) { s.Deepens, s.Quiescence, s.SeesLeafEndings = true, true, true }),
	Material(6).With(func(s *Style) { s.AnyWin = true }),
}
