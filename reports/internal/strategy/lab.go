package strategy

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"alquerque/game"
	"alquerque/reports/internal/tally"
	"alquerque/selfplay/analysis"
	"alquerque/solver"
)

// Budget is what may be spent on true values.
type Budget struct {
	Tables *solver.Tables
	// Time is for proofs beyond the tables.
	Time    time.Duration
	Workers int
	// Progress is called from several goroutines, one at a time.
	Progress func(stage string, done, total int64)
}

// Solving says how much of the games the true values cover.
type Solving struct {
	TablePieces int `json:"table_pieces"`
	// MostPieces bounds the positions in which steps and captures are compared.
	MostPieces int              `json:"most_pieces"`
	Seconds    float64          `json:"budget_seconds"`
	Steps      Strata[Coverage] `json:"steps"`
	Captures   Strata[Coverage] `json:"captures"`
	Leads      Strata[Coverage] `json:"leads"`
	Draws      Strata[Coverage] `json:"draws"`
	Openings   Coverage         `json:"openings"`
}

// Coverage counts the cases that arose, the random sample of them that was
// tried, and those of the sample that were solved.
type Coverage struct {
	Arose  int `json:"arose"`
	Tried  int `json:"tried"`
	Solved int `json:"solved"`
}

// representative reports whether so few cases were too hard that the rest can
// stand for all. The hard ones are not like the others: most are draws.
func (c Coverage) representative() bool { return c.Solved > 0 && c.Solved*10 >= c.Tried*8 }

// lab shares out the budget, and holds an analyst for each worker.
type lab struct {
	ctx      context.Context
	left     time.Duration
	analysts []*analysis.Analyst
	progress func(stage string, done, total int64)
}

// The effort on one position.
const (
	searchNodes = 5_000
	proofNodes  = 300_000
)

func newLab(ctx context.Context, budget Budget) *lab {
	const mostWorkers, memoryPerSecond = 16, 6 << 20
	memory := min(max(int64(budget.Time.Seconds())*memoryPerSecond, 64<<20), 2<<30)
	l := &lab{ctx: ctx, left: budget.Time, progress: budget.Progress}
	workers := min(cmp.Or(budget.Workers, runtime.GOMAXPROCS(0)), mostWorkers)
	options := analysis.Options{Tables: budget.Tables, Nodes: searchNodes}
	if budget.Time > 0 {
		options.ProofNodes, options.ProofMemory = proofNodes, max(memory/int64(workers), 16<<20)
	}
	for range workers {
		l.analysts = append(l.analysts, analysis.New(options))
	}
	return l
}

// stage is one study's turn in the lab.
type stage struct {
	*lab
	name string
	time time.Duration
}

func (l *lab) stage(name string, share float64) stage {
	return stage{l, "solving " + name, time.Duration(share * float64(max(0, l.left)))}
}

// each calls work for 0 to n-1 on all workers. Proofs stop when the stage's time
// is up; so does the work, if it is optional.
func (s stage) each(n int, optional bool, work func(a *analysis.Analyst, i int)) {
	began := time.Now()
	deadline := began.Add(s.time)
	var next atomic.Int64
	var workers sync.WaitGroup
	var reporting sync.Mutex
	for _, a := range s.analysts {
		a.ProveUntil(deadline)
		workers.Go(func() {
			for s.ctx.Err() == nil && (!optional || time.Now().Before(deadline)) {
				i := next.Add(1) - 1
				if i >= int64(n) {
					return
				}
				work(a, int(i))
				reporting.Lock()
				s.progress(s.name, i, int64(n))
				reporting.Unlock()
			}
		})
	}
	workers.Wait()
	s.left -= min(s.time, time.Since(began))
}

// verdict is what was found out about a sampled item.
type verdict[T, A any] struct {
	unit    tally.Unit
	stratum stratum
	item    T
	answer  A
	solved  bool
}

// judgeStudy judges all of the sample that the tables cover, and as much of the
// other as time allows. It returns what was tried, in the order of the games.
func judgeStudy[T, A any](s stage, sampled *study[T], coverage *Strata[Coverage],
	judge func(context.Context, *analysis.Analyst, T) (A, bool),
) (tried []verdict[T, A]) {
	for _, which := range strata {
		sample, turn := &sampled[which], s
		if sample.trim(); which == inTables {
			turn.time = 0
		}
		verdicts := make([]*verdict[T, A], len(sample.entries))
		turn.each(len(verdicts), which == beyondTables, func(a *analysis.Analyst, i int) {
			e := sample.entries[i]
			if answer, solved := judge(s.ctx, a, e.item); solved || a.Proving() {
				verdicts[i] = &verdict[T, A]{e.unit, which, e.item, answer, solved}
			}
		})
		counts := coverage.of(which)
		counts.Arose = sample.population()
		for _, v := range verdicts {
			if v != nil {
				tried = append(tried, *v)
				if counts.Tried++; v.solved {
					counts.Solved++
				}
			}
		}
	}
	slices.SortStableFunc(tried, func(a, b verdict[T, A]) int { return cmp.Compare(a.unit.Serial, b.unit.Serial) })
	return tried
}

func valuePosition(ctx context.Context, a *analysis.Analyst, p game.Position) (solver.Value, bool) {
	value := a.Value(ctx, p)
	return value, value != solver.Unknown
}

// rightMoves holds a position's value, and which of its moves keep that.
type rightMoves struct {
	value solver.Value
	keeps []bool // in the order of the position's moves
	count int
}

// matters reports whether some moves keep the value and some do not.
func (r rightMoves) matters() bool { return r.count > 0 && r.count < len(r.keeps) }

type judgedChoice = verdict[choice, rightMoves]

func valueMoves(ctx context.Context, a *analysis.Analyst, c choice) (rightMoves, bool) {
	right := rightMoves{value: a.Value(ctx, c.position)}
	if right.value == solver.Unknown || right.value == solver.Loss {
		return right, right.value == solver.Loss
	}
	for _, m := range c.position.Moves() {
		value := a.Value(ctx, c.position.Play(m)).Opposite()
		if value == solver.Unknown {
			return rightMoves{}, false
		}
		if right.keeps = append(right.keeps, value == right.value); value == right.value {
			right.count++
		}
	}
	return right, true
}
