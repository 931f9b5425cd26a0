// Package mcts is Monte Carlo tree search. Leaves are valued by the evaluation or
// by random playouts, proven results are backed up, and the tree is kept from
// one move to the next.
package mcts

import (
	"cmp"
	"context"
	"math"
	"time"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/solver"
)

// Options configures a [Searcher]. The zero value is the default bot, and
// Options{Playouts: true, NoProofs: true, NoReuse: true} is plain UCT.
type Options struct {
	// Playouts values a leaf by one random game, and chooses children by UCB1.
	// Otherwise all of a leaf's moves are evaluated, which gives them priors too.
	Playouts bool
	// Weights is the evaluation; nil means [eval.Default].
	Weights *eval.Weights
	// Evaluator, unless nil, is used in place of Weights.
	Evaluator eval.Evaluator
	// Policy, unless nil, gives the priors. With Playouts they scale UCB1's bonus.
	Policy Policy
	// Dirichlet is the share of noise in the root's priors, from 0 to 1.
	Dirichlet float64
	// Temperature, if positive, draws the move with odds of its [Result.Visits] to the
	// power 1/Temperature.
	Temperature float64
	// Tables, unless nil, proves endgames.
	Tables *solver.Tables
	// Explore scales the bonus of seldom tried moves; zero means 1.
	Explore float64
	// Averaging is the share of a move's value that is the mean of its leaves, the
	// rest being their minimax value; zero means [DefaultAveraging]. Playouts are
	// only ever averaged.
	Averaging float64
	// NoProofs treats finished games like any other leaf.
	NoProofs bool
	// NoReuse starts each search with a new tree.
	NoReuse bool
	// Vary lets the seed choose among moves that are worth about the same.
	Vary bool
	// MemoryBytes bounds the tree, which then stops growing; zero means 256 MiB.
	MemoryBytes int
}

// DefaultAveraging is the default of [Options.Averaging].
const DefaultAveraging = 0.4

// Limits ends a search at the first of its bounds that is not zero.
type Limits struct {
	Iterations int64
	Time       time.Duration
	// Report, unless nil, is called each time the iterations have doubled.
	Report func(Result)
}

// Result is the best move found.
type Result struct {
	// Move is the zero Move in a finished game.
	Move game.Move
	// Score is the mover's expected result on the scale of the evaluation. It is
	// that of the best move, whichever a temperature draws.
	Score eval.Score
	// Proven is the position's value if the search has proved it.
	Proven     solver.Value
	Iterations int64
	// Line is the expected play from Move on. The next search overwrites it.
	Line []game.Move
	// Visits has a count for each legal move, in the order of [game.Move.Compare], and
	// includes those of a kept tree. Proofs correct the counts, so that a policy can learn
	// from them: if the best move is proven, the moves proven just as good share all
	// visits, and otherwise a move proven to lose has none. The best move has the most, and
	// at least one. The next search overwrites them.
	Visits []int32
}

// Searcher keeps its tree between searches. It is not safe for concurrent use,
// and allocates only while the tree is larger than ever before.
type Searcher struct {
	options   Options
	explore   float32
	averaging float32
	scorer    *eval.Scorer
	tree      tree
	seed      uint64
	random    rng.Source
	path      []nodeIndex
	moves     []game.Move
	line      []game.Move

	// hasPriors is false for plain UCB1.
	hasPriors   bool
	priors      []float64
	cleanPriors []float32
	// lots draws the noise and the moves. The playouts have numbers of their own.
	lots   rng.Source
	visits []int32
	order  []nodeIndex
}

// New returns a searcher that is ready for a game.
func New(options Options) *Searcher {
	if options.Evaluator == nil {
		options.Evaluator = options.Weights
	}
	return &Searcher{
		options: options, tree: newTree(cmp.Or(options.MemoryBytes, 256<<20)),
		explore: float32(cmp.Or(options.Explore, 1)), averaging: float32(cmp.Or(options.Averaging, DefaultAveraging)),
		scorer: eval.NewScorer(options.Evaluator), moves: make([]game.Move, 0, 256),
		hasPriors: !options.Playouts || options.Policy != nil || options.Dirichlet > 0,
	}
}

// Reset drops the tree and seeds the playouts, the noise and the choice of moves.
func (s *Searcher) Reset(seed uint64) {
	s.tree.nodes = s.tree.nodes[:0]
	s.seed, s.random, s.lots = seed, rng.Source(seed), rng.Source(rng.Derive(seed, 1))
}

// Search returns the best move in p. It ends at a limit, when ctx does, or when
// the result is proven; whenever it ends, the move is legal.
func (s *Searcher) Search(ctx context.Context, p game.Position, limits Limits) Result {
	defer s.scorer.Release()
	if s.options.NoReuse || !s.tree.moveRootTo(p) {
		s.tree.reset(p)
	}
	if result, _ := p.Outcome(); result != game.Unfinished {
		final := finalValue(p)
		return Result{Proven: final, Score: provenScore(final, 0)}
	}
	if s.tree.nodes[root].children == 0 {
		s.tree.nodes[root].proven = solver.Unknown // the tables gave a value, but no move
		s.expand(root, p)
	}
	if s.options.Dirichlet > 0 {
		s.addNoise()
		defer s.removeNoise()
	}
	const pollInterval, firstReport = 64, 1024
	began, done := time.Now(), int64(0)
	for limit := cmp.Or(limits.Iterations, math.MaxInt64); done < limit && s.tree.nodes[root].proven == solver.Unknown; {
		s.iterate(p)
		done++
		if done%pollInterval != 0 {
			continue
		}
		if ctx.Err() != nil || limits.Time > 0 && time.Since(began) >= limits.Time {
			break
		}
		if limits.Report != nil && done >= firstReport && done&(done-1) == 0 {
			limits.Report(s.result(done, false))
		}
	}
	return s.result(done, true)
}

// result draws lots only when it is final, so that reports do not change the game.
func (s *Searcher) result(iterations int64, final bool) Result {
	nodes := s.tree.nodes
	first := s.bestChild(root)
	s.countVisits(&nodes[first])
	scored := first
	switch {
	case s.options.Temperature > 0 && final:
		first = s.drawByVisits()
	case s.options.Vary:
		first = s.anyAsGoodAs(first)
		scored = first
	}
	s.line = s.line[:0]
	for at := first; ; at = s.bestChild(at) {
		if s.line = append(s.line, nodes[at].move); nodes[at].children == 0 {
			break
		}
	}
	result := Result{Move: s.line[0], Proven: nodes[root].proven, Iterations: iterations, Line: s.line, Visits: s.visits}
	if result.Proven != solver.Unknown {
		result.Score = provenScore(result.Proven, nodes[root].plies)
	} else {
		const surest = 0.9999
		expected := float64(max(1-surest, min(surest, s.worth(&nodes[scored]))))
		score := math.Round(math.Log(expected/(1-expected)) * s.scorer.Scale() * float64(eval.Piece))
		result.Score = max(-eval.Limit, min(eval.Limit, eval.Score(score)))
	}
	return result
}
