// Package analysis ranks the moves of a position and finds where a game turned.
// Scores come from a search and are estimates. Values come from the tables and
// the prover, and are either exact or unknown.
package analysis

import (
	"cmp"
	"context"
	"fmt"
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
	// Nodes is searched for each move; zero means 20,000.
	Nodes int64
	// ProofNodes is spent on proving a position beyond the tables; zero means none.
	ProofNodes int64
	// ProofMemory bounds the prover's memory in bytes; zero means 64 MiB.
	ProofMemory int64
}

// Analyst keeps its proofs from one call to the next. It is not safe for
// concurrent use. When a context ends, a call returns promptly with what it has.
type Analyst struct {
	options  Options
	searcher *alphabeta.Searcher
	prover   *solver.Prover
	deadline time.Time
}

// New returns an analyst.
func New(options Options) *Analyst {
	options.Nodes = cmp.Or(options.Nodes, 20_000)
	return &Analyst{
		options:  options,
		searcher: alphabeta.New(alphabeta.Options{Weights: options.Weights, Tables: options.Tables, HashBytes: int(min(32*options.Nodes+1<<18, 64<<20))}),
		prover:   solver.NewProver(options.Tables, cmp.Or(options.ProofMemory, 64<<20)),
	}
}

// ProveUntil ends all proving at a time. Until then, [Analyst.Position] and
// [Analyst.Game] go back to what ProofNodes did not settle, with ever more effort.
func (a *Analyst) ProveUntil(deadline time.Time) { a.deadline = deadline }

// Proving reports whether a may still prove positions beyond the tables.
func (a *Analyst) Proving() bool {
	return a.options.ProofNodes > 0 && (a.deadline.IsZero() || time.Now().Before(a.deadline))
}

func (a *Analyst) limits(nodes int64) solver.Limits {
	limits := solver.Limits{Nodes: nodes}
	if !a.deadline.IsZero() {
		limits.Time = max(1, time.Until(a.deadline))
	}
	return limits
}

// Value returns the true value of p for the side to move, or Unknown.
func (a *Analyst) Value(ctx context.Context, p game.Position) solver.Value {
	return a.ValueWithin(ctx, p, a.options.ProofNodes)
}

// ValueWithin is Value with another number of proof nodes.
func (a *Analyst) ValueWithin(ctx context.Context, p game.Position, nodes int64) solver.Value {
	switch result, _ := p.Outcome(); result {
	case game.Draw:
		return solver.Draw
	case p.Side().Opponent().Wins():
		return solver.Loss
	}
	if value, _ := a.options.Tables.Probe(p); value != solver.Unknown || !a.Proving() {
		return value
	}
	return a.prover.Solve(ctx, p, a.limits(nodes)).Value
}

// withGrowingEffort repeats a pass until it is done or the time is up.
func (a *Analyst) withGrowingEffort(ctx context.Context, pass func(nodes int64) (done bool)) {
	nodes := a.options.ProofNodes
	for !pass(nodes) && !a.deadline.IsZero() && a.Proving() && ctx.Err() == nil {
		nodes = min(4*nodes, 1<<40)
	}
}

// Line returns up to so many plies of play that keeps the value of p, which
// should be proved already. The line is empty if that cannot be done quickly.
func (a *Analyst) Line(ctx context.Context, p game.Position, plies int) []game.Move {
	const leastNodes = 100_000
	line := a.prover.BestLine(ctx, p, solver.Limits{Nodes: max(leastNodes, a.options.ProofNodes)})
	return line[:min(len(line), plies)]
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
