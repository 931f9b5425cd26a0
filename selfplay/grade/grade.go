// Package grade measures recorded play against the true values of its positions.
package grade

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/provers"
	"alquerque/internal/rng"
	"alquerque/solver"
)

// Options says what to grade and with what means. The zero value grades every game in full.
type Options struct {
	Pool provers.Pool
	// Games is the size of a random sample, or zero for all games. With the same
	// Seed, a larger sample contains a smaller one.
	Games int
	Seed  uint64
	// MaxPieces, unless zero, leaves positions with more pieces unsearched.
	MaxPieces int
	// Worst is the number of mistakes to list for each bot.
	Worst int
	Cache *Cache
	// Progress, if set, is told the games graded and their total.
	Progress func(done, total int64)
}

// source is a game and the dataset that it is from.
type source struct {
	*datasets.Game
	dataset string
}

// valued is a game with the value of the position before each move and after the last.
type valued struct {
	source
	positions []game.Position
	values    []solver.Value
}

// Datasets grades the moves that the players chose in games of one set of rules.
func Datasets(ctx context.Context, set datasets.Set, options Options) (*Result, error) {
	result := &Result{Format: "alquerque-grade", Version: 1, AllGames: set.Len(), TablePieces: options.Pool.Tables.Pieces(), Bots: []Bot{}}
	options.Pool.Remember = true // games share enough positions to halve the work
	games, total := sample(set, options.Games, options.Seed)
	bots := map[string]*ledger{}
	for g, err := range provers.Map(ctx, options.Pool, games, options.value) {
		if err = cmp.Or(err, options.Cache.save()); err != nil {
			return nil, err
		}
		for _, name := range slices.Compact([]string{g.Black, g.White}) {
			if bots[name] == nil {
				bots[name] = &ledger{name: name, keep: options.Worst}
			}
			bots[name].add(g)
		}
		if result.Games++; options.Progress != nil {
			options.Progress(int64(result.Games), int64(total))
		}
	}
	for _, l := range bots {
		result.Bots = append(result.Bots, l.summary())
	}
	slices.SortFunc(result.Bots, func(a, b Bot) int { return cmp.Compare(a.Name, b.Name) })
	return result, options.findRightMoves(ctx, result)
}

// sample yields the games whose places in the set have the lowest hashes.
func sample(set datasets.Set, size int, seed uint64) (games iter.Seq2[source, error], total int) {
	hash := func(place int) uint64 { return rng.Derive(seed, uint64(place)) }
	total, highest := set.Len(), ^uint64(0)
	if size > 0 && size < total {
		var lowest []uint64
		for place := range total {
			if h := hash(place); h <= highest {
				lowest = append(lowest, h)
			}
			if len(lowest) == 2*size || place == total-1 {
				slices.Sort(lowest)
				lowest, highest = lowest[:size], lowest[size-1]
			}
		}
		total = size
	}
	return func(yield func(source, error) bool) {
		first := 0
		for _, part := range set.Parts() {
			place, wanted := first, false
			for first < place+part.Len() {
				wanted, first = wanted || hash(first) <= highest, first+1
			}
			if !wanted {
				continue
			}
			for g, err := range part.Games() {
				if (err != nil || hash(place) <= highest) && !yield(source{g, part.Dataset().Dir}, err) {
					return
				}
				place++
			}
		}
	}, total
}

// value works from the end of a game, where each proof helps with the one before it.
func (o Options) value(ctx context.Context, pr *solver.Prover, g source) valued {
	v := valued{source: g, values: make([]solver.Value, len(g.Moves)+1)}
	for _, p := range g.Positions() {
		v.positions = append(v.positions, p)
	}
	v.positions = append(v.positions, g.Final())
	for ply := len(g.Moves); ply >= g.OpeningPlies && ctx.Err() == nil; ply-- {
		p := v.positions[ply]
		if ply < len(g.Moves) && (v.values[ply+1] == solver.Loss || v.values[ply+1] != solver.Unknown && !hasChoice(p)) {
			v.values[ply] = v.values[ply+1].Opposite()
		} else {
			v.values[ply] = o.solve(ctx, pr, p)
		}
	}
	return v
}

func (o Options) solve(ctx context.Context, pr *solver.Prover, p game.Position) solver.Value {
	tablePieces, limits := o.Pool.Tables.Pieces(), o.Pool.Limits
	if value, _ := o.Pool.Tables.Probe(p); value != solver.Unknown {
		return value
	}
	if o.MaxPieces > 0 && p.PieceCount() > o.MaxPieces {
		return solver.Unknown
	}
	if value, final := o.Cache.lookUp(p, tablePieces, limits); final {
		return value
	}
	solution := pr.Solve(ctx, p, limits)
	o.Cache.add(p, solution, tablePieces, limits)
	return solution.Value
}

// hasChoice reports whether the moves of p lead to more than one position.
func hasChoice(p game.Position) bool {
	moves := p.Moves()
	return slices.ContainsFunc(moves, func(m game.Move) bool { return p.Play(m) != p.Play(moves[0]) })
}

func (o Options) findRightMoves(ctx context.Context, result *Result) error {
	var mistakes []*Mistake
	for _, bot := range result.Bots {
		for i := range bot.Worst {
			mistakes = append(mistakes, &bot.Worst[i])
		}
	}
	find := func(ctx context.Context, pr *solver.Prover, mistake *Mistake) *Mistake {
		p := mistake.Position
		mistake.Right = slices.DeleteFunc(p.Moves(), func(m game.Move) bool { return o.solve(ctx, pr, p.Play(m)).Opposite() != mistake.Before })
		return mistake
	}
	for _, err := range provers.Map(ctx, o.Pool, provers.Jobs(slices.Values(mistakes)), find) {
		if err != nil {
			return err
		}
	}
	return o.Cache.save()
}
