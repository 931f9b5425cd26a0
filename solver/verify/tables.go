package verify

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"alquerque/game"
	"alquerque/solver"
)

// TableOptions says which tables CheckTables checks, and how.
type TableOptions struct {
	Rules   game.Rules
	Pieces  int
	Workers int // zero means one for each core
	// Progress, if set, is told the sets of occupied points checked, and their total.
	Progress func(done, total int64)
}

// CheckTables returns a Flaw unless the value and the steps needed of every
// position follow from those after its moves. Only the true values do, because
// the steps needed fall with every quiet step of a forced result. It returns the
// number of positions checked: one for each set that the symmetries join.
func CheckTables(ctx context.Context, tables Tables, options TableOptions) (positions int64, err error) {
	var (
		mutex       sync.Mutex
		done, total int64
		batch       []game.Points
	)
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(options.Workers, runtime.GOMAXPROCS(0)))
	start := func(batch []game.Points) {
		group.Go(func() error {
			n, err := checkBatch(tables, options.Rules, batch)
			mutex.Lock()
			defer mutex.Unlock()
			if positions, done = positions+n, done+int64(len(batch)); options.Progress != nil {
				options.Progress(done, total)
			}
			return err
		})
	}
	for range occupations(options.Pieces) {
		total++
	}
	for occupied := range occupations(options.Pieces) {
		if stopped.Err() != nil {
			break
		}
		if batch = append(batch, occupied); len(batch) == 1024 {
			start(batch)
			batch = nil
		}
	}
	start(batch)
	if err := group.Wait(); err != nil {
		return 0, err
	}
	return positions, ctx.Err()
}

// occupations yields every set of up to this many points.
func occupations(most int) iter.Seq[game.Points] {
	return func(yield func(game.Points) bool) {
		var extend func(chosen, free game.Points) bool
		extend = func(chosen, free game.Points) bool {
			for ; free != 0 && chosen.Count() < most; free &= free - 1 {
				if larger := chosen | free.First().Set(); !yield(larger) || !extend(larger, free&(free-1)) {
					return false
				}
			}
			return true
		}
		extend(0, game.Board)
	}
}

func checkBatch(tables Tables, rules game.Rules, batch []game.Points) (positions int64, err error) {
	var moves []game.Move
	for _, occupied := range batch {
		for black := (occupied - 1) & occupied; black != 0; black = (black - 1) & occupied {
			p := rules.Position(black, occupied^black, game.Black, 0)
			if p != p.Canonical() {
				continue
			}
			positions++
			moves = p.AppendMoves(moves[:0])
			value, steps := tables.Probe(p)
			if want, wantSteps := fromMoves(tables, p, moves); value != want || steps != wantSteps {
				return 0, Flaw(fmt.Sprintf("the tables give %v as a %v needing %d steps, but its moves make it a %v needing %d", p, value, steps, want, wantSteps))
			}
		}
	}
	return positions, nil
}

// fromMoves works out the table entry of p from those after its moves.
func fromMoves(tables Tables, p game.Position, moves []game.Move) (best solver.Value, bestSteps int) {
	best = solver.Loss
	for _, m := range moves {
		next := p.Play(m)
		reply, over := finalValue(next)
		steps := 0
		if !over {
			reply, steps = tables.Probe(next)
		}
		value := reply.Opposite()
		if steps++; value == solver.Draw {
			steps = 0
		} else if m.IsCapture() {
			steps = 1
		}
		if value > best || value == best && (value == solver.Win) == (steps < bestSteps) {
			best, bestSteps = value, steps
		}
	}
	return best, bestSteps
}
