package strategy

import (
	"cmp"
	"context"
	"slices"

	"alquerque/game"
	"alquerque/solver"
)

// Solving says how much of the games the true values cover.
type Solving struct {
	TablePieces int `json:"table_pieces"`
	// MostPieces bounds the positions in which steps and captures are compared.
	MostPieces int              `json:"most_pieces"`
	Seconds    float64          `json:"budget_seconds"`
	Nodes      int64            `json:"budget_nodes"`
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

// isSample reports whether some cases that arose are not among the solved ones.
func (c Coverage) isSample() bool { return c.Solved < c.Arose }

// verdict is what was found out about a sampled item.
type verdict[T, A any] struct {
	entry[T]
	stratum stratum
	answer  A
	solved  bool
}

// judgeStudy judges all of the sample that the tables cover, and as much of the
// other as the budget allows. It returns what was tried, in the order of the games.
func judgeStudy[T, A any](s stage, sampled *study[T], coverage *Strata[Coverage],
	judge func(context.Context, *solver.Oracle, T) (A, bool),
) (tried []verdict[T, A]) {
	for _, which := range strata {
		sample, turn := &sampled[which], s
		sample.trim()
		if which == inTables {
			turn.allowed = 0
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
