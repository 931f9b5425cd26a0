// Package alphabeta searches with iterative deepening, principal variation
// search and a transposition table. Captures are played out at the horizon.
package alphabeta

import (
	"cmp"
	"context"
	"math"
	"time"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/solver"
)

// maxDepth is the deepest iteration.
const maxDepth = 100

// Options configures a [Searcher]. The zero value is the default bot.
type Options struct {
	// Weights is the evaluation; nil means [eval.Default].
	Weights *eval.Weights
	// Evaluator, unless nil, is used in place of Weights.
	Evaluator eval.Evaluator
	// Tables, unless nil, gives exact values in the endgame.
	Tables *solver.Tables
	// HashBytes bounds the transposition table; zero means 16 MiB.
	HashBytes int
	// Exact turns off all that is unsound: reductions, pruning, extensions, and
	// scoring a repetition as a draw. The score is then that of plain minimax.
	Exact bool
	// Reduction scales how much less deeply late moves are searched; zero means 1.
	Reduction float64
	// Margin scales the lead at which a node is cut short; zero means 1.
	Margin float64
	// Noise is the standard deviation of an error added to each evaluation. It is
	// fixed for a position within a game, so the bot's plans stay consistent.
	Noise eval.Score
	// Vary lets the seed choose among moves that score about the same.
	Vary bool
}

// Limits ends a search at the first of its bounds that is not zero.
type Limits struct {
	Depth int
	// Nodes counts every position visited, in capture sequences too.
	Nodes int64
	Time  time.Duration
	// Report, unless nil, is called after each iteration.
	Report func(Result)
}

// Result is the best move found.
type Result struct {
	// Move is the zero Move in a finished game.
	Move game.Move
	// Score is for the mover.
	Score eval.Score
	// Depth is that of the last iteration that was completed.
	Depth int
	Nodes int64
	// Line is the expected play from Move on. The next search overwrites it.
	Line []game.Move
}

// Searcher keeps what it learns from one move to the next. It is not safe for
// concurrent use. Once warm, it does not allocate.
type Searcher struct {
	options   Options
	pruning   pruning
	table     table
	history   history
	evaluator evaluator
	variety   variety
	frames    [maxPly + 1]frame

	ctx       context.Context
	deadline  time.Time
	nodeLimit int64
	nextPoll  int64
	nodes     int64
	stopped   bool
	best      Result
}

// New returns a searcher that is ready for a game.
func New(options Options) *Searcher {
	if options.Evaluator == nil && options.Weights == nil {
		options.Evaluator = eval.Default()
	} else if options.Evaluator == nil {
		options.Evaluator = options.Weights
	}
	evaluator := newEvaluator(options)
	scale := evaluator.Scale()
	return &Searcher{
		options: options, evaluator: evaluator, pruning: newPruning(options, scale), variety: newVariety(options, scale),
		table: newTable(cmp.Or(options.HashBytes, 16<<20)),
	}
}

// Reset forgets all earlier searches, at next to no cost. The seed decides the
// noise, and the choice among equal moves.
func (s *Searcher) Reset(seed uint64) {
	s.table.forget()
	s.history = history{}
	s.evaluator.seed, s.variety.seed = seed, seed
}

// Search returns the best move in p. It ends at a limit, when ctx does, or when
// the result is proven; whenever it ends, the move is legal.
func (s *Searcher) Search(ctx context.Context, p game.Position, limits Limits) Result {
	s.begin(ctx, limits)
	defer s.evaluator.Release()
	s.table.useRules(p.Rules())
	root := &s.frames[0]
	root.moves = p.AppendMoves(root.moves[:0])
	if len(root.moves) == 0 {
		return Result{Score: finalScore(p, 0)}
	}
	root.dropRepeats(p)
	if score, known := probe(s.options.Tables, p, 0); known {
		return s.lookUp(p, score, limits.Report)
	}
	s.best = Result{Move: root.moves[0], Score: s.evaluator.withNoise(p, s.evaluator.Evaluate(p)), Line: append(s.best.Line[:0], root.moves[0])}
	for depth := 1; depth <= min(cmp.Or(limits.Depth, maxDepth), maxDepth); depth++ {
		s.deepen(p, depth)
		if s.stopped {
			break
		}
		s.best.Depth, s.best.Nodes = depth, s.nodes
		if limits.Report != nil {
			limits.Report(s.best)
		}
		if int(eval.Win-max(s.best.Score, -s.best.Score)) <= depth {
			break
		}
	}
	s.best.Nodes, s.ctx = s.nodes, nil
	return s.best
}

// lookUp answers from the tables. Of the moves that draw, it takes the one that
// the evaluation likes best, which leaves the opponent room to go wrong.
func (s *Searcher) lookUp(p game.Position, score eval.Score, report func(Result)) Result {
	root, best := &s.frames[0], -infinity
	s.variety.expect(p, 0)
	s.best = Result{Score: score, Depth: 1, Nodes: int64(len(root.moves)), Line: s.best.Line}
	for _, m := range root.moves {
		child := p.Play(m)
		answer, known := probe(s.options.Tables, child, 1)
		if !known {
			answer = finalScore(child, 1)
		} else if answer == 0 {
			answer = s.evaluator.AfterCaptures(child)
			answer = -s.variety.with(child, -answer)
		}
		if -answer > best {
			best, s.best.Move = -answer, m
		}
	}
	s.best.Line = append(s.best.Line[:0], s.best.Move)
	if report != nil {
		report(s.best)
	}
	return s.best
}

func (s *Searcher) begin(ctx context.Context, limits Limits) {
	s.ctx, s.nodes, s.nextPoll, s.stopped = ctx, 0, 0, false
	s.nodeLimit = cmp.Or(limits.Nodes, math.MaxInt64)
	s.deadline = time.Time{}
	if limits.Time > 0 {
		s.deadline = time.Now().Add(limits.Time)
	}
	s.history.halve()
}

// deepen runs one iteration, first in a narrow window around the last score.
func (s *Searcher) deepen(p game.Position, depth int) {
	alpha, beta := -infinity, infinity
	width := s.pruning.window
	s.variety.expect(p, s.best.Score)
	if depth > 3 && !s.options.Exact && !s.best.Score.Decisive() {
		alpha, beta = s.best.Score-width, s.best.Score+width
	}
	for {
		score := s.search(p, depth, 0, alpha, beta)
		width *= 3
		switch {
		case s.stopped:
			return
		case score <= alpha:
			alpha = max(score-width, -infinity)
		case score >= beta:
			beta = min(score+width, infinity)
		default:
			return
		}
	}
}

// adopt takes the root's line as the answer. A move that has been searched to
// the end counts, even if its iteration is then cut short.
func (s *Searcher) adopt(score eval.Score) {
	line := s.frames[0].line
	s.best.Move, s.best.Score, s.best.Line = line[0], score, append(s.best.Line[:0], line...)
}

// poll checks the limits. Reading the clock costs as much as a node, so it is rare.
func (s *Searcher) poll() {
	const interval = 256
	s.stopped = s.nodes >= s.nodeLimit ||
		s.nodes > 0 && (s.ctx.Err() != nil || !s.deadline.IsZero() && time.Until(s.deadline) <= 0)
	s.nextPoll = min(s.nodes+interval, s.nodeLimit)
}
