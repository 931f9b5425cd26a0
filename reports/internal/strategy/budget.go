package strategy

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"alquerque/datasets"
	"alquerque/internal/parallel"
	"alquerque/internal/progress"
	"alquerque/selfplay/analysis"
	"alquerque/solver"
)

// Budget is what may be spent on true values.
type Budget struct {
	Tables *solver.Tables
	// Nodes is for proofs beyond the tables and the opening book. What they prove
	// depends on neither the machine nor Workers.
	Nodes int64
	// Time, if set, replaces Nodes.
	Time time.Duration
	// Cache is used only with Time, since what it holds would change the result.
	Cache   *solver.Cache
	Workers int
	// Progress is called from several goroutines, one at a time.
	Progress progress.Func
}

func (b Budget) timed() bool { return b.Time > 0 }

// allowance is a part of a budget: nanoseconds if that is timed, and otherwise nodes.
type allowance int64

// session shares out a budget among the stages, and holds an oracle for each worker.
type session struct {
	Budget
	ctx     context.Context
	left    allowance
	oracles chan *solver.Oracle // the idle ones
}

// The effort on one position.
const (
	searchNodes = 5_000
	proofNodes  = 300_000
)

func newSession(ctx context.Context, budget Budget) *session {
	const mostWorkers, memoryPerSecond = 16, 6 << 20
	budget.Workers = min(parallel.Workers(budget.Workers), mostWorkers)
	left, memory := allowance(max(0, budget.Nodes)), int64(64<<20)
	if budget.timed() {
		shared := min(max(int64(budget.Time.Seconds())*memoryPerSecond, 64<<20), 2<<30)
		left, memory, budget.Nodes = allowance(budget.Time), max(shared/int64(budget.Workers), 16<<20), 0
	} else {
		budget.Cache = nil
	}
	s := &session{budget, ctx, left, make(chan *solver.Oracle, budget.Workers)}
	for range budget.Workers {
		s.oracles <- solver.NewOracle(solver.OracleOptions{
			Tables: budget.Tables, Cache: budget.Cache, Limits: solver.Limits{Nodes: proofNodes}, Memory: memory,
		})
	}
	return s
}

// stage is one study's part of a session.
type stage struct {
	*session
	name    string
	allowed allowance
}

// stage takes a share of the budget that is left.
func (s *session) stage(name string, share float64) stage {
	return stage{s, "solving " + name, allowance(share * float64(s.left))}
}

// mostNodes returns what each of n proofs may take. A budget of nodes, unlike one
// of time, cannot stop a proof that has begun.
func (s stage) mostNodes(n int) int64 {
	if s.timed() {
		return math.MaxInt64
	}
	return max(proofNodes, int64(s.allowed)/int64(n))
}

// each calls work for 0 to n-1 on all workers. The context that work gets ends when
// the stage's allowance is spent, and with it the proofs; optional work is then skipped.
//
// Nodes are counted only between batches, and each call of work starts with an
// empty memory, so that no result depends on which worker came first.
func (s stage) each(n int, optional bool, work func(proving context.Context, oracle *solver.Oracle, i int)) {
	const batchSize = 32
	began, timeout := time.Now(), time.Duration(math.MaxInt64)
	if s.timed() {
		timeout = time.Duration(s.allowed)
	}
	proving, stop := context.WithTimeout(s.ctx, timeout)
	defer stop()
	var nodes atomic.Int64
	var reporting sync.Mutex
	do := func(i int) {
		if s.ctx.Err() != nil || optional && proving.Err() != nil {
			return
		}
		oracle := <-s.oracles
		before := oracle.Nodes()
		work(proving, oracle, i)
		if used := oracle.Nodes() - before; used > 0 && !s.timed() {
			nodes.Add(used)
			oracle.Reset()
		}
		s.oracles <- oracle
		reporting.Lock()
		defer reporting.Unlock()
		s.Progress.Report(s.name, int64(i), int64(n))
	}
	if s.timed() {
		parallel.Each(s.Workers, n, do)
		s.left -= min(s.left, s.allowed, allowance(time.Since(began)))
		return
	}
	for done := 0; done < n; {
		size := min(batchSize, n-done)
		if allowance(nodes.Load()) >= s.allowed {
			stop()
			size = n - done
		}
		parallel.Each(s.Workers, size, func(i int) { do(done + i) })
		done += size
	}
	s.left -= min(s.left, s.allowed, allowance(nodes.Load()))
}

// analyse finds the players' mistakes in a game, with proofs until proving ends.
func (s stage) analyse(proving context.Context, g *datasets.Game) analysis.Game {
	options := analysis.Options{Tables: s.Tables, Cache: s.Cache, Nodes: searchNodes, ProofMemory: 16 << 20}
	if proving.Err() == nil {
		options.ProofNodes = proofNodes
	}
	analyst := analysis.New(options)
	if deadline, _ := proving.Deadline(); s.timed() {
		analyst.ProveUntil(deadline)
	}
	return analyst.Recorded(s.ctx, g)
}
