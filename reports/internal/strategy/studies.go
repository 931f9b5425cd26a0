package strategy

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/internal/progress"
	"alquerque/selfplay/analysis"
	"alquerque/solver"
)

// Budget is what may be spent on true values.
type Budget struct {
	Tables *solver.Tables
	// Cache is used only with some Time, so that a report without is reproducible.
	Cache *solver.Cache
	// Time is for proofs beyond the tables.
	Time    time.Duration
	Workers int
	// Progress is called from several goroutines, one at a time.
	Progress progress.Func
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

// session shares out a budget among the stages, and holds an oracle for each worker.
type session struct {
	Budget
	ctx     context.Context
	left    time.Duration
	oracles chan *solver.Oracle // the idle ones
}

// The effort on one position.
const (
	searchNodes = 5_000
	proofNodes  = 300_000
)

func newSession(ctx context.Context, budget Budget) *session {
	const mostWorkers, memoryPerSecond = 16, 6 << 20
	memory := min(max(int64(budget.Time.Seconds())*memoryPerSecond, 64<<20), 2<<30)
	budget.Workers = min(parallel.Workers(budget.Workers), mostWorkers)
	if budget.Time <= 0 {
		budget.Cache = nil
	}
	s := &session{budget, ctx, budget.Time, make(chan *solver.Oracle, budget.Workers)}
	for range budget.Workers {
		s.oracles <- solver.NewOracle(solver.OracleOptions{
			Tables: budget.Tables, Cache: budget.Cache, Limits: solver.Limits{Nodes: proofNodes},
			Memory: max(memory/int64(budget.Workers), 16<<20),
		})
	}
	return s
}

// stage is one study's part of a session.
type stage struct {
	*session
	name string
	time time.Duration
}

// stage takes a share of the time that is left.
func (s *session) stage(name string, share float64) stage {
	return stage{s, "solving " + name, time.Duration(share * float64(max(0, s.left)))}
}

// each calls work for 0 to n-1 on all workers. The context that work gets ends when
// the stage's time is up, and with it the proofs; optional work is then skipped.
func (s stage) each(n int, optional bool, work func(proving context.Context, oracle *solver.Oracle, i int)) {
	began := time.Now()
	proving, cancel := context.WithTimeout(s.ctx, s.time)
	defer cancel()
	var reporting sync.Mutex
	parallel.Each(s.Workers, n, func(i int) {
		if s.ctx.Err() != nil || optional && proving.Err() != nil {
			return
		}
		oracle := <-s.oracles
		work(proving, oracle, i)
		s.oracles <- oracle
		reporting.Lock()
		defer reporting.Unlock()
		s.Progress.Report(s.name, int64(i), int64(n))
	})
	s.left -= min(s.time, time.Since(began))
}

// analyse finds the mistakes of a game, with proofs until proving ends.
func (s stage) analyse(proving context.Context, start game.Position, moves []game.Move) analysis.Game {
	analyst := analysis.New(analysis.Options{Tables: s.Tables, Cache: s.Cache, Nodes: searchNodes, ProofNodes: proofNodes, ProofMemory: 16 << 20})
	deadline, _ := proving.Deadline()
	analyst.ProveUntil(deadline)
	return analyst.Game(s.ctx, start, moves)
}

// verdict is what was found out about a sampled item.
type verdict[T, A any] struct {
	entry[T]
	stratum stratum
	answer  A
	solved  bool
}

// judgeStudy judges all of the sample that the tables cover, and as much of the
// other as time allows. It returns what was tried, in the order of the games.
func judgeStudy[T, A any](s stage, sampled *study[T], coverage *Strata[Coverage],
	judge func(context.Context, *solver.Oracle, T) (A, bool),
) (tried []verdict[T, A]) {
	for _, which := range strata {
		sample, turn := &sampled[which], s
		sample.trim()
		if which == inTables {
			turn.time = 0
		}
		verdicts := make([]*verdict[T, A], len(sample.entries))
		turn.each(len(verdicts), which == beyondTables, func(proving context.Context, oracle *solver.Oracle, i int) {
			e := sample.entries[i]
			if answer, solved := judge(proving, oracle, e.item); solved || proving.Err() == nil {
				verdicts[i] = &verdict[T, A]{e, which, answer, solved}
			}
		})
		counts := coverage.of(which)
		counts.Arose = sample.population()
		for _, v := range verdicts {
			if v != nil {
				tried = append(tried, *v)
				counts.Tried++
				if v.solved {
					counts.Solved++
				}
			}
		}
	}
	slices.SortStableFunc(tried, func(a, b verdict[T, A]) int { return cmp.Compare(a.unit.Serial, b.unit.Serial) })
	return tried
}

func valuePosition(ctx context.Context, oracle *solver.Oracle, p game.Position) (solver.Value, bool) {
	value := oracle.Value(ctx, p)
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

func valueMoves(ctx context.Context, oracle *solver.Oracle, c choice) (rightMoves, bool) {
	right := rightMoves{value: oracle.Value(ctx, c.position)}
	if right.value == solver.Unknown || right.value == solver.Loss {
		return right, right.value == solver.Loss
	}
	for _, m := range c.position.Moves() {
		keeps, settled := oracle.Keeps(ctx, c.position, right.value, m)
		if !settled {
			return rightMoves{}, false
		}
		right.keeps = append(right.keeps, keeps)
		if keeps {
			right.count++
		}
	}
	return right, true
}
