// Package analysis ranks the moves of a position and finds where a game turned.
// Scores come from a search and are estimates. Values come from the tables and
// the prover, and are either exact or unknown.
package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"alquerque/alphabeta"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/solver"
)

// Options says how hard an Analyst looks. The zero value searches a little and proves nothing.
type Options struct {
	// Weights is the evaluation; nil means the default.
	Weights *eval.Weights
	Tables  *solver.Tables
	// Cache, if set, gives values that were proved before, and keeps new ones.
	Cache *solver.Cache
	// Nodes is searched for each move; zero means 20,000.
	Nodes int64
	// ProofNodes is spent on proving a position beyond the tables; zero means none.
	ProofNodes int64
	// ProofMemory bounds the prover's memory in bytes; zero means 64 MiB.
	ProofMemory int64
}

// Analyst keeps its proofs from one position to the next. It is not safe for
// concurrent use. When a context ends, a call returns promptly with what it has.
type Analyst struct {
	options  Options
	searcher *alphabeta.Searcher
	oracle   *solver.Oracle
	deadline time.Time
	// lastNode is the oracle's count of nodes at which proofs are no longer tried again.
	lastNode int64
}

// maxFailures is how many unknown positions in a row end a pass over a game.
const maxFailures = 3

// New returns an analyst.
func New(options Options) *Analyst {
	options.Nodes = cmp.Or(options.Nodes, 20_000)
	hashBytes := int(min(32*options.Nodes+1<<18, 64<<20))
	return &Analyst{
		options:  options,
		searcher: alphabeta.New(alphabeta.Options{Weights: options.Weights, Tables: options.Tables, HashBytes: hashBytes}),
		oracle: solver.NewOracle(solver.OracleOptions{
			Tables: options.Tables, Cache: options.Cache, Limits: solver.Limits{Nodes: options.ProofNodes},
			Memory: cmp.Or(options.ProofMemory, 64<<20), MaxFailures: maxFailures,
		}),
	}
}

// ProveUntil ends all proving at a time. Until then, [Analyst.Position] and
// [Analyst.Game] go back to what ProofNodes did not settle, with ever more effort.
func (a *Analyst) ProveUntil(deadline time.Time) { a.deadline, a.lastNode = deadline, math.MaxInt64 }

// nodesPerSecond is about what the prover does on one core.
const nodesPerSecond = 5_000_000

// ProveFor is [Analyst.ProveUntil] without a clock: it allows the nodes that take about
// this long, so a game gets the same analysis on any machine, however busy.
func (a *Analyst) ProveFor(d time.Duration) {
	a.deadline, a.lastNode = time.Time{}, a.oracle.Nodes()+int64(d.Seconds()*nodesPerSecond)
}

// proving returns the context of proofs. Once it has ended, values are only looked up.
func (a *Analyst) proving(ctx context.Context) (context.Context, context.CancelFunc) {
	switch {
	case a.options.ProofNodes <= 0:
		return context.WithTimeout(ctx, 0)
	case a.deadline.IsZero():
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, a.deadline)
}

// withGrowingEffort repeats a pass of proofs until it is done, or the time or the nodes
// are spent. Without either there is one pass.
func (a *Analyst) withGrowingEffort(ctx context.Context, pass func(context.Context, *solver.Oracle) (done bool)) {
	ctx, cancel := a.proving(ctx)
	defer cancel()
	for nodes := a.options.ProofNodes; !pass(ctx, a.oracle.Within(solver.Limits{Nodes: nodes})) && ctx.Err() == nil; {
		// Several proofs of a pass may fail, each at its limit.
		more := min(4*nodes, (a.lastNode-a.oracle.Nodes())/maxFailures, 1<<40)
		if more <= nodes {
			return
		}
		nodes = more
	}
}

func (a *Analyst) value(ctx context.Context, p game.Position) solver.Value {
	ctx, cancel := a.proving(ctx)
	defer cancel()
	return a.oracle.Value(ctx, p)
}

// quickLine returns play that keeps the proved value of p, or nothing if that is
// slow to find. It may run a little past the deadline.
func (a *Analyst) quickLine(ctx context.Context, p game.Position) []game.Move {
	const leastNodes = 100_000
	return a.oracle.Within(solver.Limits{Nodes: max(leastNodes, a.options.ProofNodes)}).Line(ctx, p)
}

// line is quickLine, but may spend the time that is left: a value from the cache
// comes without its proof.
func (a *Analyst) line(ctx context.Context, p game.Position) []game.Move {
	line := a.quickLine(ctx, p)
	if len(line) == 0 && len(p.Moves()) > 0 {
		a.withGrowingEffort(ctx, func(ctx context.Context, oracle *solver.Oracle) bool {
			line = oracle.Line(ctx, p)
			return len(line) > 0
		})
	}
	return line
}

// try searches the position after m, and returns the score and line for m's player.
func (a *Analyst) try(ctx context.Context, p game.Position, m game.Move, nodes int64) (eval.Score, []game.Move) {
	found := a.search(ctx, p.Play(m), nodes)
	return -found.Score, append([]game.Move{m}, found.Line...)
}

func (a *Analyst) search(ctx context.Context, p game.Position, nodes int64) alphabeta.Result {
	switch result, _ := p.Outcome(); result {
	case game.Unfinished:
		a.searcher.Reset(0)
		return a.searcher.Search(ctx, p, alphabeta.Limits{Nodes: nodes})
	case game.Draw:
		return alphabeta.Result{}
	}
	return alphabeta.Result{Score: -eval.Win}
}

// ScoreText writes a score in pieces, as in "+0.35", or as "won" or "lost" when
// the search sees the end.
func ScoreText(s eval.Score) string {
	switch {
	case s.Decisive() && s > 0:
		return "won"
	case s.Decisive():
		return "lost"
	case s == 0:
		return "0.00"
	}
	return fmt.Sprintf("%+.2f", float64(s)/float64(eval.Piece))
}
